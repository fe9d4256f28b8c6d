"""A grid's view as a figure for a slide: a still picture, or an animation of how it came about."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image
from pygame import Rect

from pacman.api import GridRun
from pacman.core import files
from pacman.errors import InputError
from pacman.gridworld.grid import Grid
from pacman.jit.cache import is_our_class
from pacman.learning.run import Run
from pacman.learning.solver import Solver
from pacman.ui.animation import image_of, write_gif
from pacman.ui.canvas import Canvas, new_surface
from pacman.ui.grid import sweeps
from pacman.ui.grid.frame import Q_NUMBERS_FROM, margins
from pacman.ui.grid.legend import draw_legend
from pacman.ui.grid.notes import Note
from pacman.ui.grid.palette import Palette
from pacman.ui.grid.snapshot import BESIDE, Q_VALUES, VIEWS, Snapshot
from pacman.ui.grid.view import GUTTER, HEADING, draw_view
from pacman.ui.pen import Pen, ScreenPen

BORDER, TITLE, LEGEND, NOTE = 16, 58, 28, 56
USUAL_BOARD, LARGEST_BOARD, NARROWEST = (1120, 600), (1500, 1000), 560
LARGEST_CELL, LONGEST_METHOD = 140, 40
EVERY_SWEEP_UP_TO, LEARNING_FRAMES = 30, 48
FRAME_MS, SWEEP_MS, FIRST_MS, LAST_MS = 160, 400, 800, 2500
UNSEEN = 5e-4  # of the colour scale; a smaller difference shows in neither a colour nor a number


def figure_size(grid: Grid, view: str, has_note: bool = False) -> tuple[int, int]:
    """As a slide has room for; or more, if that gives the cells their numbers."""
    left, top, bottom = margins(grid)
    pair = (1, 2) if grid.width > 2 * grid.height else (2, 1)
    across, down = pair if view == BESIDE else (1, 1)
    usual, largest = (
        min(width / across / grid.width, height / down / grid.height)
        for width, height in (USUAL_BOARD, LARGEST_BOARD)
    )
    cell = min(max(usual, Q_NUMBERS_FROM) if largest >= Q_NUMBERS_FROM else usual, LARGEST_CELL)
    width = across * (cell * grid.width + left) + GUTTER * (across - 1)
    height = down * (max(cell * grid.height, 1) + top + bottom + HEADING * (view == BESIDE))
    around = TITLE + LEGEND + NOTE * has_note + 2 * BORDER
    return math.ceil(max(width, NARROWEST)) + 2 * BORDER, math.ceil(height) + around


def draw_figure(
    pen: Pen, area: Rect, shown: Snapshot, view: str, palette: Palette, note: Note | None = None
) -> None:
    area = area.inflate(-2 * BORDER, -2 * BORDER)

    def write(text: str, y: float, size: float, is_muted: bool = False, bold: bool = False) -> None:
        color = palette.muted if is_muted else palette.text
        pen.text(text, (area.centerx, y), size, color, bold=bold, width=area.w)

    title, subtitle = _titles(shown, view)
    write(title, area.y + 11, 21, bold=True)
    write(subtitle, area.y + 37, 14, is_muted=True)
    board = Rect(area.x, area.y + TITLE, area.w, area.h - TITLE - LEGEND - NOTE * bool(note))
    draw_view(pen, board, shown, view, palette)
    draw_legend(pen, Rect(area.x, board.bottom + 6, area.w, LEGEND - 6), shown, view, palette)
    if note:
        write(note.heading, area.bottom - 40, 13, is_muted=True)
        write(note.formula, area.bottom - 14, 20)


def _titles(shown: Snapshot, view: str) -> tuple[str, str]:
    run, agent, options = shown.run, shown.run.agent, shown.run.world.options
    if isinstance(agent, Solver):
        progress = "solved" if agent._is_solved_ else f"after {_count(agent.sweeps, 'sweep')}"
    else:
        progress = f"after {_count(run.episodes, 'episode')}" if run.learns else "exact"
    lacks_q = view == Q_VALUES and shown.estimates.q is None
    what = "it has no Q values" if lacks_q else VIEWS[view]
    reward = f"{options.living_reward:g}".replace("-", "−")
    physics = f"γ {options.gamma:g}, noise {options.noise:g}, living reward {reward}"
    # Most bundled agents' descriptions start with the method's name.
    method = str(agent.__doc__).partition(":")[0] if is_our_class(type(agent)) else ""
    method = method if 0 < len(method) <= LONGEST_METHOD and "," not in method else run.agent_name
    return f"{method} on {run.world.name}", f"{what}  ·  {progress}  ·  {physics}"


def _with_scale_of(shown: Snapshot, last: Snapshot) -> Snapshot:
    """Unlike the window, a figure knows how many visits there will be."""
    power = math.ceil(math.log10(max(int(last.visits.max()), 10)))
    return replace(shown, most_visits=10**power)


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def save_picture(
    shown: Snapshot, path: files.PathLike, view: str, palette: Palette, note: Note | None = None
) -> None:
    from pacman.ui.printing import printed

    size = figure_size(shown.mdp.grid, view, note is not None)
    with printed(path, size, palette.paper) as pen:
        draw_figure(pen, Rect((0, 0), size), _with_scale_of(shown, shown), view, palette, note)


def check_animation(run: GridRun, episodes: int) -> None:
    """`episodes` is how many it will have trained for."""
    if not (episodes or isinstance(run.agent, Solver)):
        cause = "has had no training" if run.learns else "learns nothing"
        raise InputError(f"there is nothing to animate: {run.agent_name} {cause}")


def save_gif(run: GridRun, path: files.PathLike, view: str, palette: Palette) -> None:
    """The run is made again from its seed, and left as it is. The last frame is the run itself."""
    check_animation(run, run.episodes)
    last, size = Snapshot.of(run), figure_size(run.world.layout, view)
    is_solver = isinstance(run.agent, Solver)

    def shoot(shown: Snapshot, milliseconds: int) -> Image.Image:
        canvas = Canvas(new_surface(size, palette.paper), 1.0)
        draw_figure(ScreenPen(canvas), canvas.area, _with_scale_of(shown, last), view, palette)
        image = image_of(canvas.surface)
        image.info["duration"] = milliseconds
        return image

    again: GridRun = Run(run.request.afresh())
    ends = shoot(Snapshot.of(again, last.limit), FIRST_MS), shoot(last, LAST_MS)

    def frames() -> Iterator[Image.Image]:
        yield ends[0]
        for pause in _solving(again, last) if is_solver else _learning(again, run.episodes):
            yield shoot(Snapshot.of(again, last.limit), pause)
        yield ends[1]

    write_gif(path, frames(), ends, FRAME_MS, colors=255)


def _solving(again: GridRun, last: Snapshot) -> Iterator[int]:
    """Stops for a frame after each of the first sweeps, and then ever less often."""
    solver, done, due = sweeps.solver_of(again), sweeps.solver_of(last.run), 1.0
    for count in sweeps.sweeping(again):
        if count >= done.sweeps and not done._is_solved_:
            return
        if count >= due:
            yield SWEEP_MS if count <= EVERY_SWEEP_UP_TO // 2 else FRAME_MS
            due = count + 1 if count < EVERY_SWEEP_UP_TO else count * 1.15
        if done._is_solved_ and np.allclose(solver.V, done.V, 0, UNSEEN * min(last.limit, 10)):
            return


def _learning(again: GridRun, episodes: int) -> Iterator[int]:
    """Most is learned early, so the stops are spaced evenly on a log scale."""
    for stop in np.unique(np.geomspace(1, episodes, LEARNING_FRAMES).round())[:-1].tolist():
        again.train(int(stop) - again.episodes)
        yield FRAME_MS
