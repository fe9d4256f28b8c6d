"""The steps that runs in both worlds go through: check, train, save, evaluate, report."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self, TypeVar, cast

from pacman import limits
from pacman.api import make_run
from pacman.cli.options import Given
from pacman.cli.terminal import Terminal
from pacman.core import files
from pacman.core.commands import command
from pacman.core.plugins import blame_users_files
from pacman.core.world import World
from pacman.errors import InputError
from pacman.experiments import plots
from pacman.learning.agent import Agent
from pacman.learning.interrupt import deferred_interrupt
from pacman.learning.learner import reshaping
from pacman.learning.linear import LinearAgent
from pacman.learning.loader import bundled_name
from pacman.learning.results import Results
from pacman.learning.run import AnyRun, Progress, Run
from pacman.learning.solver import Solver
from pacman.learning.table import TableAgent, TableFull, table_states
from pacman.storage import saves
from pacman.storage.learned import warning_of_losses

W = TypeVar("W", bound=World)
SHOWN_WEIGHTS = 64
WATCH_OPTIONS = ("layout", "rules", "ghosts", "num_ghosts", "lives", "levels", "max_moves", "seed")


@dataclass
class Task:
    """A command line, split into what to do and the `options` of the agent and its world."""

    agent: str | None = None
    seed: int | None = None
    episodes: int | None = None
    is_default_training: bool = False
    games: int | None = None
    save: str | None = None
    load: str | None = None
    record: str | None = None
    gif: str | None = None
    picture: str | None = None
    view: str | None = None
    theme: str | None = None
    update: int | None = None
    game: str | None = None
    plot: str | None = None
    unseen: int | None = None
    runs: int | None = None
    cells: str | None = None
    curves: str | None = None
    exact: bool = False
    show_learning: bool = False
    as_ghost: bool = False
    headless: bool = False
    as_json: bool = False
    options: Given = field(default_factory=dict)

    @classmethod
    def of(cls, given: Given) -> Self:
        """Finds what is wrong with the outputs now, not after the training."""
        own = {item.name for item in fields(cls)} - {"options"}
        task = cls(**{name: value for name, value in given.items() if name in own})
        task.options = {name: value for name, value in given.items() if name not in own}
        task.headless |= task.as_json
        for option, count in (("--train", task.episodes), ("--games", task.games)):
            limits.whole(option, count or 0, 0, limits.COUNT)
        for figure in (task.plot, task.picture):
            if figure is not None:
                plots.check_plot_path(figure)
        inputs = [task.agent, *(given.get(name) for name in ("layout", "trials", "policy"))]
        inputs += str(given.get("features", "")).split(",")
        # --save may replace the loaded agent, which is how one trains on; nothing else may.
        files.check_outputs([task.save, task.record, task.gif, task.plot, task.picture], inputs)
        files.check_outputs([task.record, task.gif, task.plot, task.picture], [task.load])
        return task

    @property
    def training(self) -> int | None:
        """For `Run.train`."""
        return None if self.is_default_training else self.episodes

    def refuse(self, names: str, reason: str) -> None:
        for name in names.split():
            if getattr(self, name):
                option = "train" if name == "episodes" else name.replace("_", "-")
                raise InputError(f"--{option} doesn't apply: {reason}")


def prepare(task: Task, world: type[W], default_agent: str) -> Run[W, Agent]:
    """The run, new or loaded, with the number of episodes settled and the save's place checked."""
    if task.load is not None:
        loaded = saves.load(task.load, task.agent, seed=task.seed, **task.options)
        if loaded.world.kind != world.kind:
            raise InputError(f"{task.load} is for the {loaded.world.kind}, not the {world.kind}")
        run, task.episodes = cast(Run[W, Agent], loaded), task.episodes or 0
    else:
        run = make_run(world, task.agent or default_agent, task.seed, **task.options)
    if not run.learns:
        names = "episodes save show_learning" + " plot" * (not isinstance(run.agent, Solver))
        task.refuse(names, f"{run.agent_name} has no `learn` method")
    if task.episodes is None:
        task.episodes, task.is_default_training = run.default_episodes, True
    if task.save is None and task.episodes:
        task.save = str(saves.default_name(run))
    if task.save is not None:
        files.check_writable(task.save)
    return run


def announce(run: AnyRun, task: Task, terminal: Terminal) -> None:
    terminal.say(f"{run.agent_name} on {run.world.summary}, seed {run.seed}", style="bold")
    if task.episodes and (changes := reshaping(run.agent)):
        terminal.say(f"It learns from the game's reward, {changes}")


def train(
    run: AnyRun, task: Task, terminal: Terminal, work: Callable[[Progress | None], object]
) -> bool:
    """Do the training, report it and save. Returns False if Ctrl-C cut it short."""
    finished = True
    try:
        with terminal.episodes("Training, with exploration", task.episodes or 0) as progress:
            work(warning_of_losses(run, progress) if task.save else progress)
    except KeyboardInterrupt:
        finished = False
    except SystemExit as request:
        finished = False
        terminal.note(f"{blame_users_files(request)}.")
    except TableFull as full:
        terminal.note(f"Training stopped early: {full}.")
    if not (finished := keep(run, task, terminal) and finished):
        terminal.json["interrupted"] = True
        terminal.note("Interrupted. What has been learned so far is kept.")
    return finished


def keep(run: AnyRun, task: Task, terminal: Terminal) -> bool:
    """Report the training and save its result. Returns False if Ctrl-C came meanwhile."""
    with suppress(KeyboardInterrupt), deferred_interrupt(patient=True) as pressed:
        done = run.training
        terminal.json["seed"] = run.seed
        terminal.json["train"] = {
            "episodes": done.games,
            "moves": done.moves,
            "seconds": done.seconds,
            "mean_return": done.mean_score,
        } | ({"sweeps": run.agent.sweeps} if isinstance(run.agent, Solver) else {})
        if isinstance(run.agent, Solver) and run.agent._changes_:
            sweeps, change = run.agent.sweeps, run.agent._changes_[-1]
            did = "Solved in" if run.agent._is_solved_ else "Stopped after"
            is_telling = change < (1e-3 if run.agent._is_solved_ else math.inf)
            last = f", with a largest change of {change:.2g} in the last" * is_telling
            terminal.say(f"{did} {sweeps:,} sweep{'s' * (sweeps != 1)}{last}")
        if done.moves:
            terminal.say(
                f"Trained for {done.games:,} episodes ({done.moves:,} moves) "
                f"in {done.seconds:.2f} s"
            )
        if isinstance(run.agent, TableAgent):
            terminal.json["table_states"] = states = table_states(run.agent)
            terminal.say(f"The table holds {states:,} states")
        if run.weights:
            terminal.json["weights"] = run.weights
        if task.save is not None:
            terminal.json["saved"] = str(saves.save(run, task.save))
    return not pressed.is_set()


def evaluate(run: AnyRun, games: int, terminal: Terminal) -> Results:
    with terminal.episodes("Evaluating", games) as progress:
        results = run.evaluate(games, progress)
    names = (
        "games",
        "wins",
        "timeouts",
        "win_rate",
        "mean_score",
        "mean_moves",
        "moves",
        "seconds",
    )
    terminal.json["eval"] = {name: getattr(results, name) for name in names}
    if games:
        low, high = results.win_interval
        terminal.say(
            f"\nIn {games:,} new game{'s' * (games != 1)}, with learning and exploration off:"
        )
        terminal.say(
            f"  Win rate    {results.win_rate:.1%}  (95% interval {low:.1%} to {high:.1%})",
            style="bold",
        )
        terminal.say(f"  Mean score  {results.mean_score:,.{run.world.score_decimals}f}")
        terminal.say(f"  Mean moves  {results.mean_moves:,.1f}\n  Time-outs   {results.timeouts:,}")
    return results


def report_weights(run: AnyRun, terminal: Terminal) -> None:
    for name in (function.__name__ for function in run.world.user_functions):
        agent = run.agent if run.training.moves and name in run.weights else None
        if isinstance(agent, LinearAgent) and not agent._updates_[list(run.weights).index(name)]:
            terminal.note(f"Your feature {name} was 0 for every move made in training.")
    if 0 < len(run.weights) <= SHOWN_WEIGHTS:
        terminal.say("\nWeights:")
        terminal.table(["", ""], [[f"  {name}", f"{w:+,.2f}"] for name, w in run.weights.items()])


def report_watching(run: AnyRun, task: Task, terminal: Terminal) -> None:
    if (path := task.save or task.load) is None:
        return
    words = ["watch", f"./{path}" if path.startswith("-") else Path(path)]
    if not bundled_name(type(run.agent)):
        words += ["--agent", str(task.agent)]
    if not task.save and run.world.layouts:  # the file doesn't hold what this command changed
        changed = {"seed": task.seed} | task.options
        for name in WATCH_OPTIONS:
            if changed.get(name) is not None:
                words += [f"--{name.replace('_', '-')}", str(changed[name])]
    if run.world.user_functions:
        words += ["--features", task.options["features"]]
    terminal.say(f"\nSaved to {path}. To watch it:" if task.save else "\nTo watch it:")
    terminal.say(f"  {command(*words)}", style="bold cyan")


def window_opens(task: Task, terminal: Terminal) -> bool:
    if task.headless:
        return False
    from pacman.ui.display import has_display

    if not (found := has_display()):
        terminal.note("There is no display here, so no window opens.")
    return found


def need_window(task: Task, what: str) -> None:
    if task.headless:
        raise InputError(f"{what} needs a window, so --headless and --json don't apply")
    from pacman.ui.display import has_display

    if not has_display():
        raise InputError(
            f"{what} needs a display, and there is none. To train without one: --agent approxq"
        )
