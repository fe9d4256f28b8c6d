"""A run, a replay, a maze, a state, a grid and a sweep, each as HTML."""

import itertools
import math
from functools import singledispatch
from typing import cast

from PIL import Image

from pacman.api import GymRun
from pacman.errors import InputError
from pacman.experiments.comparison import Comparison
from pacman.gridworld.grid import Grid
from pacman.gridworld.world import GridWorld
from pacman.learning.run import AnyRun, Run
from pacman.maze.layout import Layout
from pacman.maze.state import State
from pacman.maze.world import MazeWorld
from pacman.notebook.html import captioned, picture, png_of, table
from pacman.notebook.player import player
from pacman.storage.replays import Replay, record
from pacman.ui import environment, pictures

MOST_FRAMES = 500  # a longer game is shown faster
TURN_MS, SIDE, SHOWN_WEIGHTS = 130, 560, 32


@singledispatch
def html_of(thing: object) -> str | None:
    return None


@html_of.register
def _(replay: Replay) -> str:
    frames = pictures.replay_frames(replay, max(1, min(len(replay.turns), MOST_FRAMES)))
    return player(frames, replay.title or "A game of Pacman", TURN_MS)


@html_of.register
def _(state: State) -> str:
    return picture(png_of(pictures.draw(state, SIDE)), repr(state))


@html_of.register
def _(layout: Layout) -> str:
    start = MazeWorld.make(layout).new_state()
    return captioned(f"{layout.name}: {layout.description}", html_of(start) or "")


@html_of.register
def _(grid: Grid) -> str:
    world = GridWorld.make(grid)
    pixels = pictures.Camera(world, SIDE).pixels(world.new_state())
    drawn = picture(png_of(Image.fromarray(pixels)), grid.name)
    return captioned(f"{grid.name}: {grid.description}", drawn)


@html_of.register
def _(sweep: Comparison) -> str:
    drawn = picture(sweep.plot()._repr_png_(), "Learning curves")
    caption = "Means over the seeds, with 95% confidence intervals"
    failures = [table(["failed"], [[row.error] for row in sweep.failures[:5]])] * bool(
        sweep.failures
    )
    return captioned(caption, table(*sweep.table()), *failures, drawn)


@html_of.register(Run)
def _(run: AnyRun) -> str:
    facts = [f"{run.agent_name} on {run.world.summary}"]
    facts += [f"{run.episodes:,} episodes"] * run.learns
    if run.world.is_measured:
        measures = {"RMS error": run.rms_error(), "policy loss": run.policy_loss()}
        facts += [
            f"{name} {value:.4f}" for name, value in measures.items() if not math.isnan(value)
        ]
    weights = [[name, f"{weight:+,.2f}"] for name, weight in run.weights.items()]
    listed = [table(["feature", "weight"], weights)] * (0 < len(weights) <= SHOWN_WEIGHTS)
    return captioned(" · ".join(facts), _main_view(run), *listed)


def _main_view(run: AnyRun) -> str:
    if isinstance(run.world, GridWorld):
        return picture(png_of(pictures.draw(run, SIDE)), "Its values and policy")
    if isinstance(run.world, MazeWorld):
        return html_of(run.world.new_state() if run.agent.is_human else record(run)) or ""
    try:
        game = itertools.islice(environment.Player(cast(GymRun, run)).game(0), MOST_FRAMES)
    except InputError:  # it has no renderer
        values = cast(list[object], run.values)[:SHOWN_WEIGHTS] if run.world.is_measured else []
        rows = zip(values, cast(list[object], run.policy), strict=False) if values else ()
        return table(
            ["state", "value", "action"], ([*map(str, (s, *r))] for s, r in enumerate(rows))
        )
    return player((Image.fromarray(frame.pixels) for frame in game), "A game", environment.FRAME_MS)
