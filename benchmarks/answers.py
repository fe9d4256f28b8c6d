"""Exact answers, and how near the default learners get: python -m benchmarks.answers --help"""

import time
from pathlib import Path

import click

import pacman

# From listing every state with CS188's engine: the best score and chance, random and chase.
KNOWN: dict[str, list[tuple[float, float]]] = {
    "smallGrid": [(504.0, 1), (503.2, 1)],
    "mediumGrid": [(527.8244, 1), (526.9645, 1)],
    "trappedClassic": [(15.0, 0.5), (-398.6, 0.1)],
    "minimaxClassic": [(359.3992, 0.8455), (9.5652, 0.5017)],
}
GRIDS = ("book", "bridge", "cliff", "maze", "discount")
ENVIRONMENTS = ("FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", "Taxi-v4")


def solve_mazes(folder: Path) -> None:
    print("| Maze | Ghosts | States | Best score | Best chance | Seconds |\n" + "|---" * 6 + "|")
    pacman.train("value", ghosts="chase")  # compiles
    for name, answers in KNOWN.items():
        for ghosts, known in zip(("random", "chase"), answers, strict=True):
            started = time.perf_counter()
            run = pacman.train("value", folder / f"{name}.lay", ghosts=ghosts)
            seconds = time.perf_counter() - started
            found = round(run.optimal_value, 4), round(run.world.best_win_chance(), 4)
            states = len(run.world.listing.ends) - 2
            print(f"| {name} | {ghosts} | {states:,} | {found[0]} | {found[1]} | {seconds:.3f} |")
            if found != known:
                raise click.ClickException(f"that should be {known}")


def count_good_seeds(agents: list[str], seeds: range) -> None:
    print(f"\nOf {len(seeds)} seeds, those with a loss within 5% of the largest exit:\n")
    print(f"| | {' | '.join(GRIDS)} |\n" + "|---" * (len(GRIDS) + 1) + "|")
    for agent in agents:
        runs = ([pacman.train_grid(agent, grid, seed=seed) for seed in seeds] for grid in GRIDS)
        counts = (
            sum(run.policy_loss() <= 0.05 * run.world.mdp.payoffs.max() for run in each)
            for each in runs
        )
        print(f"| `{agent}` | {' | '.join(map(str, counts))} |", flush=True)
    print()
    for name in ENVIRONMENTS:
        environment = pacman.from_gym(name)
        worst = max(pacman.train_gym("qlearn", environment, seed=s).policy_loss() for s in seeds)
        print(f"`qlearn`'s worst policy loss on {name}: {worst:.4f}")


@click.command()
@click.option("--mazes", type=click.Path(exists=True, path_type=Path), help="CS188's layouts.")
@click.option("--agents", default="qlearn,sarsa,explorer,dyna", show_default=True)
@click.option("--seeds", default=20, show_default=True, help="They start at 1,000.")
def main(mazes: Path | None, agents: str, seeds: int) -> None:
    if mazes:
        solve_mazes(mazes)
    if seeds:
        count_good_seeds(agents.split(","), range(1000, 1000 + seeds))


if __name__ == "__main__":
    main()
