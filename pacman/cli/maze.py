"""`python -m pacman`: play, or train an agent in the maze and watch it."""

import contextlib
import functools
from typing import Any

from pacman import limits
from pacman.cli import steps
from pacman.cli.main import INTERRUPTED
from pacman.cli.steps import Request
from pacman.cli.terminal import Terminal, command
from pacman.core import files
from pacman.errors import InputError
from pacman.experiments import curves, plots
from pacman.learning.loader import bundled_name, find_agent
from pacman.learning.run import Progress, Run
from pacman.learning.setup import WORLD_OPTIONS
from pacman.maze.layout import load_layout
from pacman.storage import replays


def run(given: dict[str, Any]) -> int:
    request = Request.of(given)
    with Terminal(request.as_json).open() as terminal:
        if (
            request.load is None
            and bundled_name(find_agent(request.agent or "keyboard")) == "keyboard"
        ):
            return _play(request, terminal)
        return carry_out(steps.prepare(request, "maze", "keyboard"), request, terminal)


def carry_out(run: Run, request: Request, terminal: Terminal) -> int:
    game = _chosen_game(request)
    ghosts = f"{len(run.world.start.ghosts)} {run.world.options['ghosts']} ghost"
    plural = "" if ghosts.startswith("1 ") else "s"
    terminal.say(
        f"{run.agent_name} on {run.world.name}, {ghosts}{plural}, seed {run.seed}", style="bold"
    )
    probes = curves.Curves()

    def learn(bar: Progress) -> None:
        if request.plot:
            curves.train_and_measure(run, probes, request.episodes, progress=bar)
        else:
            run.train(request.episodes, bar)

    if request.show_learning:
        finished = _train_in_window(run, request, terminal)
    else:
        finished = steps.train(run, request, terminal, learn)
    if not finished:
        steps.report_watching(run, request, terminal)
        return INTERRUPTED

    try:
        games = run.agent.default_games(run.world) if request.games is None else request.games
        steps.evaluate(run, games, terminal)
        steps.report_weights(run, terminal)
        if request.plot:
            plots.plot(run, request.plot, probes)
            terminal.say(f"\nThe learning curves are in {request.plot}")
        if game is None and (game := run.first_loss()) is None:
            terminal.note("It won every game that was tried, so the first game stands in.")
        if request.record or request.gif:
            _write(replays.record(run, game or 0), request, terminal)
    finally:
        steps.report_watching(run, request, terminal)
    if not request.show_learning and steps.window_opens(request, terminal):
        from pacman.ui import windows

        windows.watch(run, game or 0)
    return 0


def _train_in_window(run: Run, request: Request, terminal: Terminal) -> bool:
    """It saves as soon as training ends, or the window closes. Returns False after Ctrl-C."""
    steps.need_window(request, "--show-learning")
    from pacman.ui import windows

    keep, finished = functools.cache(lambda: steps.keep(run, request, terminal)), False
    with contextlib.suppress(KeyboardInterrupt):
        windows.show_learning(run, request.episodes or 0, keep)
        finished = True
    keep()
    return finished


def _chosen_game(request: Request) -> int | None:
    """Counted from 0; None for the first one lost."""
    if request.game is None:
        return 0
    if request.headless and not (request.record or request.gif):
        request.refuse("game", "with no window, --record or --gif, no game is shown")
    if request.game.lower() == "lost":
        return None
    if not request.game.isdecimal() or len(request.game) > 15:
        raise InputError(f"--game takes a number or `lost`, not {request.game!r:.40}")
    return limits.whole("--game", int(request.game), 1, limits.COUNT) - 1


def _write(replay: replays.Replay, request: Request, terminal: Terminal) -> None:
    if request.record:
        replay.save(request.record)
        terminal.say(f"\nTo see the recorded game:\n  {command('replay', request.record)}")
    if request.gif:
        from pacman.ui.pictures import save_gif

        save_gif(replay, request.gif)
        terminal.say(f"\nThe animation is in {request.gif}")


def _play(request: Request, terminal: Terminal) -> int:
    hint = "you are the player. To train an agent, add --agent approxq"
    request.refuse("episodes games save plot show_learning game", hint)
    if stray := [
        name for name in request.options if name == "features" or name not in WORLD_OPTIONS["maze"]
    ]:
        raise InputError(f"--{stray[0].replace('_', '-')} doesn't apply: {hint}")
    if "layout" in request.options:
        request.options["layout"] = load_layout(request.options["layout"])
    steps.need_window(request, "playing with the keyboard")
    from pacman.ui import windows

    recorded = 0

    def keep(replay: replays.Replay) -> None:
        """The first game gets the names given; later ones are numbered, and replace nothing."""
        nonlocal recorded
        record, gif = (
            files.numbered(p) if recorded and p else p for p in (request.record, request.gif)
        )
        _write(replay, Request(record=record, gif=gif), terminal)
        recorded += 1

    if request == Request():
        windows.title()
    else:
        windows.play(request.seed, request.options, keep)
    return 0
