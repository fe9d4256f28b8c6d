"""How an agent fares in mazes that it has never seen."""

from collections.abc import Iterator
from itertools import count, islice

from pacman import limits
from pacman.learning.results import Results
from pacman.learning.run import AnyRun, Progress
from pacman.maze.layout import Layout, generated_layout
from pacman.storage.moving import move

FIRST_UNSEEN = 1000  # the bundled agents were tuned only on generated mazes below this
USUAL_MAZES = 20


def checked_mazes(mazes: object) -> int:
    return limits.whole("the number of unseen mazes", mazes, 1, limits.UNSEEN_MAZES)


def unseen_layouts(run: AnyRun, mazes: int) -> Iterator[Layout]:
    """`generated:1000` and those that follow, but not the run's own maze."""
    layouts, own = map(generated_layout, count(FIRST_UNSEEN)), run.world.options.layout_rows
    return islice((one for one in layouts if list(one.rows) != own), checked_mazes(mazes))


def evaluate_unseen(
    run: AnyRun,
    mazes: int = USUAL_MAZES,
    games: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Results]:
    """The results in each of that many generated mazes, by name. `games` is for each of them."""
    games = max(1, run.default_games // checked_mazes(mazes)) if games is None else games
    games = limits.whole("the number of games", games, 1, limits.COUNT)
    results: dict[str, Results] = {}
    for layout in unseen_layouts(run, mazes):
        results[layout.name] = latest = move(run, layout).evaluate(games)
        if progress:
            progress(sum(results.values(), Results()), latest)
    return results


def worst_maze(results: dict[str, Results]) -> str:
    return min(results, key=lambda name: (results[name].win_rate, results[name].mean_score))
