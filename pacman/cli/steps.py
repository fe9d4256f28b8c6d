"""The steps that runs in both worlds go through: check, train, save, evaluate, report."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from pacman import limits
from pacman.cli.terminal import Terminal, command
from pacman.core import files
from pacman.errors import InputError
from pacman.experiments import plots
from pacman.learning.loader import bundled_name
from pacman.learning.results import Results
from pacman.learning.run import Progress, Run
from pacman.learning.setup import make_run
from pacman.learning.table import TableAgent, TableFull
from pacman.storage import saves

SHOWN_WEIGHTS = 64


@dataclass
class Request:
    """A command line, split into what to do and the `options` of the agent and its world."""

    agent: str | None = None
    seed: int | None = None
    episodes: int | None = None
    games: int | None = None
    save: str | None = None
    load: str | None = None
    record: str | None = None
    gif: str | None = None
    game: str | None = None
    plot: str | None = None
    runs: int | None = None
    cells: str | None = None
    show_learning: bool = False
    headless: bool = False
    as_json: bool = False
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        """Finds what is wrong with the outputs now, not after the training."""
        own = {item.name for item in fields(cls)} - {"options"}
        request = cls(**{name: value for name, value in given.items() if name in own})
        request.options = {name: value for name, value in given.items() if name not in own}
        request.headless |= request.as_json
        for option, count in (("--train", request.episodes), ("--games", request.games)):
            limits.whole(option, count or 0, 0, limits.COUNT)
        if request.plot is not None:
            plots.check_plot_path(request.plot)
        inputs = [request.agent, *(given.get(name) for name in ("layout", "trials", "policy"))]
        inputs += str(given.get("features", "")).split(",")
        # --save may replace the loaded agent, which is how one trains on; nothing else may.
        files.check_outputs([request.save, request.record, request.gif, request.plot], inputs)
        files.check_outputs([request.record, request.gif, request.plot], [request.load])
        return request

    def refuse(self, names: str, reason: str) -> None:
        for name in names.split():
            if getattr(self, name):
                option = "train" if name == "episodes" else name.replace("_", "-")
                raise InputError(f"--{option} doesn't apply: {reason}")


def prepare(request: Request, world: str, default_agent: str) -> Run:
    """The run, new or loaded, with the number of episodes settled and the save's place checked."""
    if request.load is not None:
        run = saves.load(request.load, request.agent, seed=request.seed, **request.options)
        if run.world.kind != world:
            raise InputError(f"{request.load} is for the {run.world.kind}, not the {world}")
        request.episodes = request.episodes or 0
    else:
        run = make_run(world, request.agent or default_agent, request.seed, **request.options)
    if not run.agent.learns():
        request.refuse(
            "episodes save plot show_learning", f"{run.agent_name} has no `learn` method"
        )
    if request.episodes is None:
        request.episodes = run.default_episodes
    if request.save is None and request.episodes:
        request.save = str(saves.default_name(run))
    if request.save is not None:
        files.check_writable(request.save)
        saves.describe(run)
    return run


def train(run: Run, request: Request, terminal: Terminal, work: Callable[[Progress], Any]) -> bool:
    """Do the training, report it and save. Returns False if Ctrl-C cut it short."""
    finished = True
    try:
        with terminal.episodes("Training, with exploration", request.episodes or 0) as progress:
            work(progress)
    except KeyboardInterrupt:
        finished = False
        terminal.json["interrupted"] = True
        terminal.note("Interrupted. What has been learned so far is kept.")
    except TableFull as full:
        terminal.note(f"Training stopped early: {full}.")
    keep(run, request, terminal)
    return finished


def keep(run: Run, request: Request, terminal: Terminal) -> None:
    """Report the training, and save its result."""
    done = run.training
    terminal.json["seed"] = run.seed
    terminal.json["train"] = {"episodes": done.games, "moves": done.moves, "seconds": done.seconds}
    if done.moves:
        terminal.say(
            f"Trained for {done.games:,} episodes ({done.moves:,} moves) in {done.seconds:.2f} s"
        )
    if isinstance(run.agent, TableAgent):
        terminal.json["table_states"] = run.agent.states
        terminal.say(f"The table holds {run.agent.states:,} states")
    if run.weights:
        terminal.json["weights"] = run.weights
    if request.save is not None:
        terminal.json["saved"] = str(saves.save(run, request.save))


def evaluate(run: Run, games: int, terminal: Terminal) -> Results:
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
        terminal.say(f"\nIn {games:,} new games, with learning and exploration off:")
        terminal.say(
            f"  Win rate    {results.win_rate:.1%}  (95% interval {low:.1%} to {high:.1%})",
            style="bold",
        )
        terminal.say(
            f"  Mean score  {results.mean_score:,.{1 if run.world.kind == 'maze' else 3}f}"
        )
        terminal.say(f"  Mean moves  {results.mean_moves:,.1f}\n  Time-outs   {results.timeouts:,}")
    return results


def report_weights(run: Run, terminal: Terminal) -> None:
    for name in (function.__name__ for function in run.world.user_functions):
        is_counted = run.training.moves and run.agent_name == "approxq" and name in run.weights
        if is_counted and not run.agent.updates[list(run.weights).index(name)]:
            terminal.note(f"Your feature {name} was 0 for every move made in training.")
    if 0 < len(run.weights) <= SHOWN_WEIGHTS and run.world.feature_set != "onehot":
        terminal.say("\nWeights:")
        terminal.table(["", ""], [[f"  {name}", f"{w:+,.2f}"] for name, w in run.weights.items()])


def report_watching(run: Run, request: Request, terminal: Terminal) -> None:
    if (path := request.save or request.load) is None:
        return
    words = ["watch", f"./{path}" if path.startswith("-") else Path(path)]
    if not bundled_name(type(run.agent)):
        words += ["--agent", str(request.agent)]
    if not request.save:  # the file doesn't hold what this command changed
        changed = {"seed": request.seed} | request.options
        for name in ("layout", "ghosts", "num_ghosts", "lives", "levels", "max_moves", "seed"):
            if changed.get(name) is not None:
                words += [f"--{name.replace('_', '-')}", str(changed[name])]
    if run.world.user_functions:
        words += ["--features", request.options["features"]]
    terminal.say(f"\nSaved to {path}. To watch it:" if request.save else "\nTo watch it:")
    terminal.say(f"  {command(*words)}", style="bold cyan")


def window_opens(request: Request, terminal: Terminal) -> bool:
    if request.headless:
        return False
    from pacman.ui.display import has_display

    if not (found := has_display()):
        terminal.note("There is no display here, so no window opens.")
    return found


def need_window(request: Request, what: str) -> None:
    if request.headless:
        raise InputError(f"{what} needs a window, so --headless and --json don't apply")
    from pacman.ui.display import has_display

    if not has_display():
        raise InputError(
            f"{what} needs a display, and there is none. To train without one: --agent approxq"
        )
