"""How often the agents win with their default settings: python -m benchmarks.strength --help"""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from joblib import Parallel, delayed

import pacman
from benchmarks.inputs import random_maze, reference_maze
from pacman.experiments.statistics import mean_interval
from pacman.maze.features import SETS

SEEDS = range(100, 105)  # none of these was used in choosing the defaults
CLASSICS = ("smallClassic", "mediumClassic", "originalClassic")
TARGETS = {
    ("approxq", "random"): (96, 98, 97),
    ("approxq", "chase"): (70, 82, 50),
    ("policysearch", "random"): (99, 99, 99),
    ("policysearch", "chase"): (80, 90, 70),
    ("lookahead", "random"): (99.5, 99.5, 99.5),
    ("lookahead", "chase"): (95, 98, 92),
}
# CS188's engine, for a Pacman who moves at random: (mean, standard deviation) of 10,000 games.
FINGERPRINT = {
    ("smallClassic", "random"): ((-421.2, 83.5), (37.19, 33.7)),
    ("smallClassic", "chase"): ((-459.3, 38.0), (12.30, 6.7)),
    ("mediumClassic", "random"): ((-407.3, 77.3), (62.42, 47.5)),
    ("mediumClassic", "chase"): ((-441.7, 41.6), (29.75, 16.2)),
}


def one_seed(agent: str, seed: int, games: int, mazes: Any, options: Any) -> list[pacman.Results]:
    """Train once, then evaluate on each maze; None is the one that it trained on."""
    with tempfile.TemporaryDirectory() as folder:
        path = pacman.save(pacman.train(agent, seed=seed, **options), Path(folder, "agent"))
        return [pacman.load(path, layout=maze).evaluate(games) for maze in mazes]


def on_mazes(agent: str, mazes: Any, games: int, **options: Any) -> list[Sequence[pacman.Results]]:
    """For each maze, the results of each seed."""
    seeds = Parallel(-1)(delayed(one_seed)(agent, seed, games, mazes, options) for seed in SEEDS)
    return list(zip(*seeds, strict=True))


def over_seeds(agent: str, games: int = 0, **options: Any) -> Sequence[pacman.Results]:
    return on_mazes(agent, [None], games or (60 if agent == "lookahead" else 1000), **options)[0]


def wins(runs: Sequence[pacman.Results]) -> str:
    """The mean, with the wider of the 95% intervals over the seeds and over the games."""
    total = sum(runs, pacman.Results())
    by_seed, by_game = mean_interval([run.win_rate for run in runs]), total.win_interval
    low, high = max(0, min(by_seed.low, by_game[0])), min(1, max(by_seed.high, by_game[1]))
    return f"{100 * total.win_rate:.1f} ({100 * low:.1f}–{100 * high:.1f})"


def details(runs: Sequence[pacman.Results]) -> list[str]:
    total = sum(runs, pacman.Results())
    pace = f"{1000 * total.seconds / total.moves:.3f}"
    return [f"{total.mean_score:,.0f}", f"{100 * total.timeouts / total.games:.2f}", pace]


def targets(agents: Sequence[str], folder: Path | None) -> Iterator[list[str]]:
    yield ["agent", "ghosts", "maze", "wins %", "target", "score", "time-outs %", "ms a move"]
    for (agent, ghosts), wanted in TARGETS.items():
        for name, target in zip(CLASSICS, wanted, strict=True) if agent in agents else ():
            maze = reference_maze(name, folder)
            runs = over_seeds(agent, layout=maze, ghosts=ghosts)
            yield [
                agent,
                ghosts,
                Path(maze).stem,
                wins(runs),
                str(target if folder else ""),
                *details(runs),
            ]


def unseen(agents: Sequence[str], folder: Path | None) -> Iterator[list[str]]:
    """Mazes that played no part in choosing the features or the settings."""
    yield ["agent", "maze", "ghosts", "trained there", "trained on `medium`", "time-outs %"]
    mazes = [*map(pacman.load_layout, ("rings", "portals", "crossroads")), random_maze(21, 3)]
    for agent, ghosts in itertools.product(agents, ("random", "chase", "arcade")):
        games = 10 if agent == "lookahead" else 400
        transfers = on_mazes(agent, mazes, games, layout="medium", ghosts=ghosts)
        for maze, moved in zip(mazes, transfers, strict=True):
            own = over_seeds(agent, games, layout=maze, ghosts=ghosts)
            yield [agent, maze.name, ghosts, wins(own), wins(moved), details(own)[1]]


def ablation(agents: Sequence[str], folder: Path | None) -> Iterator[list[str]]:
    small, medium, large = (reference_maze(name, folder) for name in CLASSICS)
    cases = [
        (small, "chase"),
        (medium, "chase"),
        (large, "chase"),
        ("traps", "random"),
        (medium, "random"),
    ]
    yield ["without", *(f"{Path(maze).stem}, {ghosts}" for maze, ghosts in cases), "its score"]
    names = [feature.name for feature in SETS["strong"]]
    for dropped in ["nothing", *names[1:]]:
        kept = [name for name in names if name != dropped]
        totals = [
            sum(
                over_seeds(agents[0], games=500, layout=maze, ghosts=ghosts, features=kept),
                pacman.Results(),
            )
            for maze, ghosts in cases
        ]
        yield [
            dropped,
            *(f"{100 * t.win_rate:.1f}" for t in totals),
            f"{totals[-1].mean_score:,.0f}",
        ]


def fingerprint(agents: Sequence[str], folder: Path | None) -> Iterator[list[str]]:
    if folder is None:
        raise click.UsageError("the fingerprint is of CS188's mazes: give --mazes")
    yield ["maze", "ghosts", "measure", "ours", "CS188", "standard errors apart"]
    for (name, ghosts), expected in FINGERPRINT.items():
        ours = pacman.train("random", reference_maze(name, folder), ghosts=ghosts, seed=0).evaluate(
            10**6
        )
        for measure, (mean, deviation) in zip(("mean_score", "mean_moves"), expected, strict=True):
            value = getattr(ours, measure)
            yield [
                name,
                ghosts,
                measure,
                f"{value:.2f}",
                str(mean),
                f"{(value - mean) / (deviation / 100):+.1f}",
            ]


def print_table(rows: Iterator[list[str]]) -> None:
    for index, row in enumerate(rows):
        print(
            "|",
            " | ".join(row),
            "|" + ("" if index else "\n" + "|---" * len(row) + "|"),
            flush=True,
        )


TABLES = {table.__name__: table for table in (targets, unseen, ablation, fingerprint)}


@click.command()
@click.argument("table", type=click.Choice(list(TABLES)), default="targets")
@click.option("--agent", "agents", default="approxq,policysearch,lookahead", show_default=True)
@click.option(
    "--mazes", type=click.Path(exists=True, path_type=Path), help="CS188's layouts folder."
)
def main(table: str, agents: str, mazes: Path | None) -> None:
    """Print one table, in Markdown. Each figure is the mean of 5 training seeds."""
    print_table(TABLES[table](agents.split(","), mazes))


if __name__ == "__main__":
    main()
