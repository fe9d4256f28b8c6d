"""The strength and speed of `neural`: python -m benchmarks.network --help"""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import click
import gymnasium

import pacman
from benchmarks.inputs import reference_maze
from benchmarks.strength import CLASSICS, print_table

FIRST_SEED = 200  # from here on, none was used in choosing the defaults
TARGETS = {
    (None, "random"): (99, 99, 90),
    (None, "chase"): (99, 97, 60),
    ("strong", "random"): (99.5, 99.5, 99),
    ("strong", "chase"): (99, 98, 82),
}
SOLVABLE = ("smallGrid", "mediumGrid", "trappedClassic", "minimaxClassic")
GHOSTS = ("random", "chase")
GENERATED = [f"generated:{number}" for number in range(1001, 1021)]
PEER_STEPS = 40_000
Table = Iterator[list[str]]


@dataclass(frozen=True)
class Plan:
    folder: Path | None
    seeds: int
    games: int
    episodes: int | None

    def measure(self, maze: str, **options: object) -> tuple[pacman.Results, float, int]:
        """Over all the seeds: the games, the CPU seconds of training, and its moves."""
        games, seconds, moves = pacman.Results(), 0.0, 0
        for seed in range(FIRST_SEED, FIRST_SEED + self.seeds):
            run = pacman.train(
                "neural", maze, episodes=1, seed=seed, cooling=self.episodes, **options
            )
            started = time.process_time()  # it has been compiled by now
            moves += run.train((self.episodes or run.default_episodes) - 1).moves
            seconds += time.process_time() - started
            games += run.evaluate(self.games)
        return games, seconds, moves


def percent(count: int, games: pacman.Results) -> str:
    return f"{100 * count / games.games:.1f}"


def targets(plan: Plan) -> Table:
    yield ["features", "ghosts", "maze", "wins %", "target", "time-outs %", "CPU s", "M moves/s"]
    for (features, ghosts), wanted in TARGETS.items():
        for name, target in zip(CLASSICS, wanted, strict=True):
            maze = reference_maze(name, plan.folder)
            games, seconds, moves = plan.measure(maze, ghosts=ghosts, features=features)
            yield [
                features or "none",
                ghosts,
                Path(maze).stem,
                percent(games.wins, games),
                str(target if plan.folder else ""),
                percent(games.timeouts, games),
                f"{seconds / plan.seeds:.0f}",
                f"{moves / seconds / 1e6:.2f}",
            ]


def exact(plan: Plan) -> Table:
    """Mazes that are small enough to solve."""
    yield ["maze", "ghosts", "wins %", "best possible", "time-outs %"]
    mazes = ["tiny", *(reference_maze(name, plan.folder) for name in SOLVABLE if plan.folder)]
    for maze, ghosts in itertools.product(mazes, GHOSTS):
        best = pacman.MazeWorld.make(maze, ghosts=ghosts).best_win_chance()
        games, *_ = plan.measure(maze, ghosts=ghosts)
        wins, timeouts = percent(games.wins, games), percent(games.timeouts, games)
        yield [Path(maze).stem, ghosts, wins, f"{100 * best:.1f}", timeouts]


def unseen(plan: Plan) -> Table:
    """Mazes that played no part in choosing the inputs or the settings."""
    yield ["ghosts", "wins %", "worst maze", "its wins %", "time-outs %"]
    for ghosts in (None, *GHOSTS):
        options = {"ghosts": ghosts} if ghosts else {"num_ghosts": 0}
        results = {maze: plan.measure(maze, **options)[0] for maze in GENERATED}
        total = sum(results.values(), pacman.Results())
        worst = min(results, key=lambda maze: results[maze].wins)
        lowest = percent(results[worst].wins, results[worst])
        timeouts = percent(total.timeouts, total)
        yield [ghosts or "none", percent(total.wins, total), worst, lowest, timeouts]


def speed(plan: Plan) -> Table:
    """Training on one core. Stable-Baselines3 has its default settings."""
    if not find_spec("stable_baselines3"):
        raise click.UsageError("this needs Stable-Baselines3: install the `peers` extra")
    import stable_baselines3
    import torch

    torch.set_num_threads(1)
    maze = reference_maze("mediumClassic", plan.folder)
    _, seconds, moves = plan.measure(maze)
    yield ["learner", "moves/s", "`neural` is this many times as fast"]
    yield ["`neural`", f"{moves / seconds:,.0f}", ""]
    for name in "PPO", "DQN":
        env = gymnasium.make("pacman.envs:Pacman-v0", layout=maze)
        model = getattr(stable_baselines3, name)("MlpPolicy", env, seed=FIRST_SEED, device="cpu")
        started = time.process_time()
        rate = model.learn(PEER_STEPS).num_timesteps / (time.process_time() - started)
        yield [f"Stable-Baselines3's {name}", f"{rate:,.0f}", f"{moves / seconds / rate:,.0f}"]


TABLES = {table.__name__: table for table in (targets, exact, unseen, speed)}


@click.command()
@click.argument("tables", type=click.Choice(list(TABLES)), nargs=-1)
@click.option(
    "--mazes", type=click.Path(exists=True, path_type=Path), help="CS188's layouts folder."
)
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True)
@click.option("--games", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--episodes", type=click.IntRange(2), help="In place of the default training.")
def main(
    tables: tuple[str, ...], mazes: Path | None, seeds: int, games: int, episodes: int | None
) -> None:
    """Print these tables, or all of them, in Markdown."""
    for table in tables or TABLES:
        print_table(TABLES[table](Plan(mazes, seeds, games, episodes)))
        print()


if __name__ == "__main__":
    main()
