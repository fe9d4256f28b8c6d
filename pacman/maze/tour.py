"""A game that moves on to a new maze every few levels. Each maze is a world of its own."""

from itertools import count

from pacman import limits
from pacman.jit import put
from pacman.maze.layout import GENERATED, Layout, generated_layout
from pacman.maze.options import MazeOptions
from pacman.maze.state import State

LEVELS_IN_A_MAZE = 2
FIRST_STOP = "arcade"  # the bundled maze from which the tour sets out
FULL_HOUSE = 4  # no generated maze has more ghosts


def next_maze(options: MazeOptions, level: int) -> Layout | None:
    """Where a person plays that level, if not where they played the one before.

    It is the next generated maze with enough ghosts. Any other maze was chosen for its own sake.
    """
    kind, _, number = options.layout.name.partition(":")
    is_generated = kind == GENERATED and number.isdecimal()
    is_due = options.rules == "arcade" and level > 1 and (level - 1) % LEVELS_IN_A_MAZE == 0
    if not (is_due and (is_generated or options.layout.name == FIRST_STOP)):
        return None
    numbers = count(int(number) + 1 if is_generated else 1)
    mazes = (generated_layout(number % (limits.SEED + 1)) for number in numbers)
    ghosts = min(len(options.ghost_starts), FULL_HOUSE)
    return next(maze for maze in mazes if len(maze.ghost_starts) >= ghosts)


def carry_over(start: State, cleared: State) -> None:
    """Make a new maze's first position the outcome of the turn that cleared the last maze."""
    kept = ("score", "lives", "level", "moves", "move", "event")
    put(start, **{name: getattr(cleared, name) for name in kept})
    start._edited_()
