"""How often the agents win with their default settings: python -m benchmarks.strength --help"""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import click
from joblib import Parallel, delayed

import pacman
from benchmarks.inputs import reference_maze
from pacman import Results
from pacman.api import MazeRun
from pacman.cli.options import with_extra
from pacman.experiments.statistics import mean_interval
from pacman.experiments.transfer import FIRST_UNSEEN, USUAL_MAZES, worst_maze
from pacman.learning.settings import settings_of
from pacman.maze.features import SETS

T = TypeVar("T")
Rows = Iterator[list[str]]

FIRST_SEED = 200  # no seed from here on was used in choosing the defaults
GHOSTS = ("random", "chase")
CLASSICS = ("smallClassic", "mediumClassic", "originalClassic")
UNSEEN = [f"generated:{FIRST_UNSEEN + number}" for number in range(USUAL_MAZES)]
SOLVED = ("smallGrid", "mediumGrid", "trappedClassic", "minimaxClassic")
# Wins in % on the classics. After a +, the features that the agent is given.
TARGETS: dict[tuple[str, str], dict[str, float]] = {
    case: dict(zip(CLASSICS, wins, strict=True))
    for case, wins in {
        ("approxq", "random"): (96, 98, 99),
        ("approxq", "chase"): (84, 87, 68),
        ("policysearch", "random"): (99, 99, 98.5),
        ("policysearch", "chase"): (94, 91, 74),
        ("neural", "random"): (99, 99, 90),
        ("neural", "chase"): (99, 97, 60),
        ("neural+strong", "random"): (99.5, 99.5, 99),
        ("neural+strong", "chase"): (99, 98, 82),
        ("lookahead", "random"): (99.7, 99.7, 99.7),
        ("lookahead", "chase"): (100, 100, 98),
    }.items()
}
TARGETS["lookahead", "chase"]["crossroads"] = 80
# CS188's engine, for a Pacman who moves at random: (mean, standard deviation) of 10,000 games.
FINGERPRINT = {
    ("smallClassic", "random"): ((-421.2, 83.5), (37.19, 33.7)),
    ("smallClassic", "chase"): ((-459.3, 38.0), (12.30, 6.7)),
    ("mediumClassic", "random"): ((-407.3, 77.3), (62.42, 47.5)),
    ("mediumClassic", "chase"): ((-441.7, 41.6), (29.75, 16.2)),
}


@dataclass(frozen=True)
class Trial:
    """What the command line asked for."""

    agents: Sequence[str]
    folder: Path | None
    seeds: int
    games: int | None
    episodes: int | None
    workers: int
    extra: dict[str, Any]  # settings and options for every run

    def each_seed(self, measure: Callable[[MazeRun], T], agent: str, **options: Any) -> list[T]:
        name, _, features = agent.partition("+")
        options = (
            {"features": features or None, "episodes": self.episodes, "threads": 1}
            | self.extra
            | options
        )

        def one(seed: int) -> T:
            return measure(pacman.train(name, seed=seed, **options))

        seeds = range(FIRST_SEED, FIRST_SEED + self.seeds)
        return list(Parallel(self.workers)(delayed(one)(seed) for seed in seeds))

    def games_for(self, run: MazeRun) -> int:
        """Fewer for an agent that thinks, which its own default shows."""
        return self.games or (1000 if run.default_games > 20 else 60)

    def evaluate(self, run: MazeRun) -> Results:
        """Its seconds are the CPU's."""
        run.evaluate(1)  # compiles
        started = time.process_time()
        return replace(run.evaluate(self.games_for(run)), seconds=time.process_time() - started)

    def evaluate_unseen(self, run: MazeRun) -> dict[str, Results]:
        return pacman.evaluate_unseen(run, games=self.games or self.games_for(run) // USUAL_MAZES)

    def maze(self, name: str) -> str:
        return reference_maze(name, self.folder) if name in CLASSICS + SOLVED else name


def wins(runs: Sequence[Results]) -> str:
    """The mean, with the wider of the 95% intervals over the seeds and over the games."""
    total = sum(runs, Results())
    low, high = total.win_interval
    if len(runs) > 2:
        by_seed = mean_interval([run.win_rate for run in runs])
        low, high = max(0, min(by_seed.low, low)), min(1, max(by_seed.high, high))
    return f"{100 * total.win_rate:.1f} ({100 * low:.1f}–{100 * high:.1f})"


def time_outs(runs: Sequence[Results]) -> str:
    total = sum(runs, Results())
    return f"{100 * total.timeouts / total.games:.2f}"


def targets(trial: Trial) -> Rows:
    yield [
        "agent",
        "ghosts",
        "maze",
        "games",
        "wins %",
        "target",
        "score",
        "time-outs %",
        "ms a move",
    ]
    for (agent, ghosts), wanted in TARGETS.items():
        for name, target in wanted.items() if agent in trial.agents else ():
            maze = trial.maze(name)
            runs = trial.each_seed(trial.evaluate, agent, layout=maze, ghosts=ghosts)
            total, shown = sum(runs, Results()), Path(maze).stem
            case = [
                agent,
                ghosts,
                shown,
                f"{total.games:,}",
                wins(runs),
                str(target) * (shown == name),
            ]
            pace = f"{1000 * total.seconds / total.moves:.3f}"
            yield [*case, f"{total.mean_score:,.0f}", time_outs(runs), pace]


def solved(trial: Trial) -> Rows:
    """Small mazes, where the best chance to win is known exactly."""
    yield ["agent", "maze", "ghosts", "wins %", "best chance %"]
    mazes = ["tiny", *map(trial.maze, SOLVED if trial.folder else ())]
    for agent, maze, ghosts in itertools.product(trial.agents, mazes, GHOSTS):
        best = pacman.MazeWorld.make(maze, ghosts=ghosts).best_win_chance()
        runs = trial.each_seed(trial.evaluate, agent, layout=maze, ghosts=ghosts)
        yield [agent, Path(maze).stem, ghosts, wins(runs), f"{100 * best:.1f}"]


def unseen(trial: Trial) -> Rows:
    """Trained on `medium`, and tested in generated mazes that nothing was tuned on."""
    yield ["agent", "ghosts", "games", "wins %", "worst maze", "its wins %", "time-outs %"]
    for agent, ghosts in itertools.product(trial.agents, GHOSTS):
        seeds = trial.each_seed(trial.evaluate_unseen, agent, layout="medium", ghosts=ghosts)
        yield [agent, ghosts, *over_mazes(seeds)]


def generated(trial: Trial) -> Rows:
    """Trained in each of those mazes."""
    yield ["agent", "ghosts", "games", "wins %", "worst maze", "its wins %", "time-outs %"]
    for agent, ghosts in itertools.product(trial.agents, GHOSTS):
        mazes = [trial.each_seed(trial.evaluate, agent, layout=m, ghosts=ghosts) for m in UNSEEN]
        seeds = [dict(zip(UNSEEN, results, strict=True)) for results in zip(*mazes, strict=True)]
        yield [agent, ghosts, *over_mazes(seeds)]


def over_mazes(seeds: list[dict[str, Results]]) -> list[str]:
    runs = [sum(seed.values(), Results()) for seed in seeds]
    mazes = {name: sum((seed[name] for seed in seeds), Results()) for name in seeds[0]}
    games, worst = sum(run.games for run in runs), worst_maze(mazes)
    return [f"{games:,}", wins(runs), worst, f"{100 * mazes[worst].win_rate:.1f}", time_outs(runs)]


def timeouts(trial: Trial) -> Rows:
    """In %, trained in each of the unseen mazes."""
    yield ["agent", "features", "random ghosts", "no ghosts"]
    for agent, features in itertools.product(trial.agents, sorted(SETS.keys() - {"classic"})):
        row = [agent, features]
        for ghosts in (None, 0):
            options = {"features": features, "num_ghosts": ghosts}
            runs = (trial.each_seed(trial.evaluate, agent, layout=m, **options) for m in UNSEEN)
            row.append(time_outs([run for seeds in runs for run in seeds]))
        yield row


def weights(trial: Trial) -> Rows:
    """The first agent's, over the classics, `medium` and both kinds of ghost."""
    yield ["feature", "lowest weight", "highest weight"]
    learned = [
        one
        for maze, ghosts in itertools.product(map(trial.maze, (*CLASSICS, "medium")), GHOSTS)
        for one in trial.each_seed(
            lambda run: run.weights, trial.agents[0], layout=maze, ghosts=ghosts
        )
    ]
    for name in learned[0]:
        yield [name, *(f"{end(one[name] for one in learned):+.0f}" for end in (min, max))]


def ablation(trial: Trial) -> Rows:
    """The first agent's wins, with each of its features left out in turn."""
    cases = [(trial.maze(name), "chase") for name in CLASSICS]
    cases += [("traps", "random"), (trial.maze("mediumClassic"), "random")]
    yield ["without", *(f"{Path(maze).stem}, {ghosts}" for maze, ghosts in cases), "its score"]
    agent = trial.agents[0]
    names, settings = replace(trial, seeds=1).each_seed(
        lambda run: (run.world.feature_names, run.settings), agent, episodes=0
    )[0]
    known = settings_of(pacman.find_agent(agent.partition("+")[0]))
    settings = {name: value for name, value in settings.items() if not known[name].needs}
    for dropped in ["nothing", *names[1:]]:
        options = settings | {"features": [name for name in names if name != dropped]}
        runs = (
            trial.each_seed(trial.evaluate, agent, layout=maze, ghosts=ghosts, **options)
            for maze, ghosts in cases
        )
        totals = [sum(seeds, Results()) for seeds in runs]
        rates = [f"{100 * total.win_rate:.1f}" for total in totals]
        yield [dropped, *rates, f"{totals[-1].mean_score:,.0f}"]


def fingerprint(trial: Trial) -> Rows:
    if trial.folder is None:
        raise click.UsageError("the fingerprint is of CS188's mazes: give --mazes")
    yield ["maze", "ghosts", "measure", "ours", "CS188", "standard errors apart"]
    for (name, ghosts), expected in FINGERPRINT.items():
        ours = pacman.train("random", trial.maze(name), ghosts=ghosts, seed=0).evaluate(10**6)
        for measure, (mean, deviation) in zip(("mean_score", "mean_moves"), expected, strict=True):
            value = getattr(ours, measure)
            apart = f"{(value - mean) / (deviation / 100):+.1f}"
            yield [name, ghosts, measure, f"{value:.2f}", str(mean), apart]


def print_table(rows: Rows) -> None:
    for index, row in enumerate(rows):
        rule = "" if index else "\n" + "|---" * len(row) + "|"
        print(f"| {' | '.join(row)} |{rule}", flush=True)


TABLES = {
    table.__name__: table
    for table in (targets, solved, unseen, generated, timeouts, weights, ablation, fingerprint)
}


@click.command()
@click.argument("table", type=click.Choice(list(TABLES)), default="targets")
@click.option("--agent", "agents", default="approxq,policysearch,lookahead", show_default=True)
@click.option(
    "--mazes", "folder", type=click.Path(exists=True, path_type=Path), help="CS188's layouts."
)
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True)
@click.option("--games", type=click.IntRange(1), help="For each seed and maze.")
@click.option("--train", "episodes", type=click.IntRange(0), help="In place of the default.")
@click.option("--set", "extra", multiple=True, metavar="NAME=VALUE", help="For every run.")
@click.option("--workers", type=int, default=-1, help="Processes.  [default: every core]")
def main(table: str, agents: str, extra: tuple[str, ...], **options: Any) -> None:
    """Print one table, in Markdown. `neural+strong` is that agent with those features."""
    trial = Trial(agents.split(","), extra=with_extra({"extra": extra}), **options)
    print_table(TABLES[table](trial))


if __name__ == "__main__":
    main()
