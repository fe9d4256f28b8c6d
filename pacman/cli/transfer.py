"""`transfer` and `--unseen`: what an agent takes along to mazes that it has never seen."""

from itertools import product

from pacman import limits
from pacman.api import MazeRun, make_run
from pacman.cli.options import Given
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.experiments.transfer import USUAL_MAZES, checked_mazes, evaluate_unseen, worst_maze
from pacman.learning.results import Results
from pacman.learning.solver import Solver
from pacman.learning.table import TableFull
from pacman.maze.world import MazeWorld

Unseen = dict[str, Results]
HEADINGS = ["Agent", "Trained in", "Wins there", "Wins in unseen mazes", "Worst maze", "Its wins"]


def check(run: MazeRun, task: Task) -> None:
    """What can't be done is refused before the training."""
    if run.world.options.fresh_maze and task.episodes:
        task.refuse("show_learning exact", "with --fresh-maze, the maze keeps changing")
    if task.unseen is not None:
        checked_mazes(task.unseen)
        limits.whole(
            "with --unseen, --games", 1 if task.games is None else task.games, 1, limits.COUNT
        )
        if isinstance(run.agent, Solver):
            task.refuse("unseen", f"{run.agent_name} solves one maze")


def report_unseen(run: MazeRun, mazes: int, games: int | None, terminal: Terminal) -> None:
    results = _evaluate(run, mazes, games, terminal)
    total, worst = sum(results.values(), Results()), worst_maze(results)
    terminal.json["unseen"] = _as_json(results)
    terminal.say(f"\nIn {total.games:,} games, in {mazes:,} generated mazes that it never saw:")
    terminal.say(f"  Win rate    {total.win_rate:.1%}", style="bold")
    terminal.say(f"  Worst maze  {results[worst].win_rate:.1%}, in {worst}")
    terminal.say(f"  Time-outs   {total.timeouts:,}")


def _evaluate(run: MazeRun, mazes: int, games: int | None, terminal: Terminal) -> Unseen:
    with terminal.bar("Unseen mazes", mazes) as update:
        return evaluate_unseen(
            run, mazes, games, lambda so_far, latest: update(so_far.games // latest.games)
        )


def _as_json(results: Unseen) -> dict[str, object]:
    total = sum(results.values(), Results())
    return {
        "games": total.games,
        "win_rate": total.win_rate,
        "mean_score": total.mean_score,
        "timeouts": total.timeouts,
        "worst_maze": worst_maze(results),
        "win_rates": {name: one.win_rate for name, one in results.items()},
    }


def run(given: Given) -> int:
    options = dict(given)
    agents, layouts = options.pop("agent", ["qlearn", "approxq"]), options.pop("layout", [None])
    episodes, games = options.pop("episodes", None), options.pop("games", None)
    mazes, seed = checked_mazes(options.pop("unseen", USUAL_MAZES)), options.pop("seed", 0)
    if games is not None:
        limits.whole("--games", games, 1, limits.COUNT)
    with Terminal(options.pop("as_json")).open() as terminal:
        # All are made first, so that a slip in the last shows before any training.
        runs = [
            make_run(MazeWorld, agent, seed, layout=layout, **options)
            for agent, layout in product(agents, layouts)
        ]
        rows, records = [], []
        for one in runs:
            place = one.world.name + " and fresh mazes" * bool(one.world.options.fresh_maze)
            _train(one, episodes, terminal)
            away, home = _evaluate(one, mazes, games, terminal), one.evaluate(games).win_rate
            total, worst = sum(away.values(), Results()), worst_maze(away)
            rates = [f"{home:.1%}", f"{total.win_rate:.1%}", worst, f"{away[worst].win_rate:.1%}"]
            rows.append([one.agent_name, place, *rates])
            labels = {"agent": one.agent_name, "layout": place}
            records.append(labels | {"win_rate": home, "unseen": _as_json(away)})
        terminal.json = {"seed": seed, "runs": records}
        terminal.table(HEADINGS, rows, left=2)
    return 0


def _train(run: MazeRun, episodes: int | None, terminal: Terminal) -> None:
    count = run.default_episodes if episodes is None or not run.learns else episodes
    try:
        with terminal.episodes(f"Training {run.agent_name}", count) as progress:
            run.train(episodes if run.learns else None, progress)
    except TableFull as full:
        terminal.note(f"Training stopped early: {full}.")
