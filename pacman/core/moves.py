"""Moves are numbers from 0. The maze and the grid share the four of the compass."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pacman.jit import BoolTable, Cells, CellTable, Frozen, primitives, unchecked

Item = TypeVar("Item", bound=np.generic)
NORTH, SOUTH, EAST, WEST, STOP = range(5)
LETTERS = "NSEWX"
NAMES = ("north", "south", "east", "west", "stop")
ARROWS = "↑↓→←·"

# y grows to the north, as in the lectures.
DX = np.array([0, 0, 1, -1, 0])
DY = np.array([1, -1, 0, 0, 0])
REVERSE = np.array([SOUTH, NORTH, WEST, EAST, STOP])

# In the maze, a set of directions is a mask in which bit `move` is set.
MASKS: BoolTable = np.array([[mask >> move & 1 for move in range(4)] for mask in range(16)], bool)
MOVE_COUNT = MASKS.sum(axis=1)
MOVES_IN = np.array(
    [([move for move in range(4) if mask >> move & 1] + [STOP] * 4)[:4] for mask in range(16)],
    np.uint8,  # unsigned, so that indexing with a move needs no test for a negative index
)


class MoveSets(Frozen):
    """The different sets of legal moves that a world has. A state holds only its set's number."""

    allows: BoolTable  # [set, move]
    members: CellTable  # [set, k]
    sizes: Cells

    def __init__(self, allows: BoolTable) -> None:
        self.allows, self.sizes = allows, allows.sum(axis=1)
        self.members = np.argsort(~allows, axis=1, kind="stable").astype(np.uint16)
        self.tuples = [tuple(np.flatnonzero(row).tolist()) for row in allows]

    @property
    def moves(self) -> int:
        return int(self.allows.shape[1])

    @unchecked
    def moves_in(self, number: int) -> Cells:
        row = np.uint64(number)
        members: Cells = self.members[row]
        return primitives.front(members, self.sizes[row])


def distinct_rows(table: NDArray[Item]) -> tuple[NDArray[Item], NDArray[np.intp]]:
    """The different rows, and for each of the table's the number of its own."""
    table = np.ascontiguousarray(table)
    whole = table.view(f"V{table.itemsize * table.shape[1]}").ravel()  # far quicker than axis=0
    _, first, numbers = np.unique(whole, return_index=True, return_inverse=True)
    return table[first], numbers
