"""`python -m pacman`: play, or train an agent in the maze and watch it."""

import contextlib
import functools

from pacman import limits
from pacman.api import MazeRun
from pacman.cli import measured, pictures, steps, transfer, update
from pacman.cli.options import Given
from pacman.cli.status import INTERRUPTED
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.core import files
from pacman.core.commands import command
from pacman.errors import InputError
from pacman.experiments import curves, plots
from pacman.learning.loader import find_agent
from pacman.learning.run import Progress
from pacman.learning.solver import Solver
from pacman.maze.exact import START
from pacman.maze.layout import load_layout
from pacman.maze.world import MazeWorld
from pacman.storage import replays
from pacman.storage.learned import warning_of_losses

HARDLY = 0.05  # of its games won


def run(given: Given) -> int:
    task = Task.of(given)
    with Terminal(task.as_json).open() as terminal:
        if task.update is not None:
            pictures.check_for_update(task)
            update.show(steps.prepare(task, MazeWorld, "approxq"), task, terminal)
            return 0
        if task.load is None and _is_human(task.agent or "keyboard"):
            return _play(task, terminal)
        return carry_out(steps.prepare(task, MazeWorld, "keyboard"), task, terminal)


def edit(name: str | None) -> int:
    from pacman.maze.drafts import blank
    from pacman.ui.menus.document import Document

    document = Document(blank()) if name is None else Document.open(name)
    steps.need_window(Task(), "the editor")
    from pacman.ui import windows

    windows.edit(document)
    return 0


def _is_human(agent: str) -> bool:
    """A user's file isn't run just to ask."""
    return agent.lower() in files.bundled("agents", ".py") and find_agent(agent).is_human


def carry_out(run: MazeRun, task: Task, terminal: Terminal) -> int:
    game = _chosen_game(task)
    pictures.check_for_maze(task)
    if task.as_ghost:
        task.refuse("show_learning", "with --as-ghost the window opens on your game")
        steps.need_window(task, "--as-ghost")
        from pacman.ui.maze.haunt import check_for_ghosts

        check_for_ghosts(run)
    transfer.check(run, task)
    is_solver = isinstance(run.agent, Solver)
    if task.exact:
        _ = run.measures  # so that a maze with too many states is refused before the training
    steps.announce(run, task, terminal)
    if is_solver or task.exact:
        terminal.json["states"] = states = run.measures.mdp.size - START
        terminal.say(f"{states:,} states can be reached")
    probes = curves.Curves()

    def learn(bar: Progress | None) -> None:
        if task.plot:
            curves.train_and_measure(run, probes, task.training, progress=bar)
        else:
            run.train(task.training, bar)

    if task.show_learning:
        finished = _train_in_window(run, task, terminal)
    else:
        finished = steps.train(run, task, terminal, learn)
    if not finished:
        steps.report_watching(run, task, terminal)
        return INTERRUPTED

    try:
        if is_solver or task.exact:
            measured.report(run, terminal)
            terminal.json["best_win_chance"] = chance = run.world.best_win_chance()
            terminal.say(f"Best chance to win, by any policy: {chance:.2%}")
        games = run.default_games if task.games is None else task.games
        results = steps.evaluate(run, games, terminal)
        if not (games or task.games == 0):
            terminal.note("In so large a maze, a game takes it minutes. For one, give --games 1.")
        if task.is_default_training and task.episodes and results.win_rate < HARDLY:
            terminal.note(f"It hasn't learned to win here. {_advice(run)}.")
        if task.unseen is not None:
            transfer.report_unseen(run, task.unseen, task.games, terminal)
        steps.report_weights(run, terminal)
        if task.plot and is_solver:
            measured.plot_convergence(run, task, terminal)
        elif task.plot:
            plots.plot(run, task.plot, probes)
            terminal.say(f"\nThe learning curves are in {task.plot}")
        if game is None and (game := run.first_loss()) is None:
            terminal.note("It won every game that was tried, so the first game stands in.")
        if task.record or task.gif:
            _write(replays.record(run, game or 0), task, terminal)
        pictures.write_maze(run, task, terminal, game or 0)
    finally:
        steps.report_watching(run, task, terminal)
    if not task.show_learning and steps.window_opens(task, terminal):
        from pacman.ui import windows

        (windows.haunt if task.as_ghost else windows.watch)(run, game or 0)
    return 0


def _advice(run: MazeRun) -> str:
    if not run.world.feature_names:
        return "Give a larger --train, or try --agent approxq, whose features generalise"
    return "Give a larger --train, or make it easier: more --lives, or fewer ghosts with -k"


def _train_in_window(run: MazeRun, task: Task, terminal: Terminal) -> bool:
    """It saves as soon as training ends, or the window closes. Returns False after Ctrl-C."""
    steps.need_window(task, "--show-learning")
    from pacman.ui import windows

    warning_of_losses(run)
    keep, finished = functools.cache(lambda: steps.keep(run, task, terminal)), False
    with contextlib.suppress(KeyboardInterrupt):
        windows.show_learning(run, task.episodes or 0, keep)
        finished = True
    keep()
    return finished


def _chosen_game(task: Task) -> int | None:
    """Counted from 0; None for the first one lost."""
    if task.game is None:
        return 0
    if task.headless and not (task.record or task.gif or task.picture):
        task.refuse("game", "with no window, --record or --gif, no game is shown")
    if task.game.lower() == "lost":
        return None
    if not task.game.isdecimal() or len(task.game) > 15:
        raise InputError(f"--game takes a number or `lost`, not {task.game!r:.40}")
    return limits.whole("--game", int(task.game), 1, limits.COUNT) - 1


def _write(replay: replays.Replay, task: Task, terminal: Terminal) -> None:
    if task.record:
        replay.save(task.record)
        terminal.say(f"\nTo see the recorded game:\n  {command('replay', task.record)}")
    if task.gif:
        from pacman.ui.pictures import save_gif

        save_gif(replay, task.gif)
        terminal.say(f"\nThe animation is in {task.gif}")


def _play(task: Task, terminal: Terminal) -> int:
    hint = "you are the player. To train an agent, add --agent approxq"
    task.refuse("episodes games save plot show_learning as_ghost unseen game exact", hint)
    if stray := [
        name
        for name in task.options
        if name in ("features", "fresh_maze") or name not in MazeWorld.option_class.names()
    ]:
        raise InputError(f"--{stray[0].replace('_', '-')} doesn't apply: {hint}")
    if "layout" in task.options:
        task.options["layout"] = load_layout(task.options["layout"])
    if task.picture:
        task.refuse("record gif", "--picture draws the maze, and no game is played")
        pictures.write_maze(None, task, terminal)
        return 0
    steps.need_window(task, "playing with the keyboard")
    from pacman.ui import windows

    recorded = 0

    def keep(replay: replays.Replay) -> None:
        """The first game gets the names given; later ones are numbered, and replace nothing."""
        nonlocal recorded
        record, gif = (files.numbered(p) if recorded and p else p for p in (task.record, task.gif))
        _write(replay, Task(record=record, gif=gif), terminal)
        recorded += 1

    if task == Task():
        windows.title()
    else:
        windows.play(task.seed, task.options, keep)
    return 0
