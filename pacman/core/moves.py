"""The four moves. A set of moves is a mask in which bit `move` is set."""

import numpy as np

NORTH, SOUTH, EAST, WEST, STOP = range(5)
LETTERS = "NSEWX"
NAMES = ("north", "south", "east", "west", "stop")
ALL_MOVES = 0b1111

# y grows to the north, as in the lectures.
DX = np.array([0, 0, 1, -1, 0])
DY = np.array([1, -1, 0, 0, 0])
REVERSE = np.array([SOUTH, NORTH, WEST, EAST, STOP])

# For each mask: how many moves it holds, and which.
MOVE_COUNT = np.array([mask.bit_count() for mask in range(16)])
MOVES_IN = np.array(
    [([move for move in range(4) if mask >> move & 1] + [STOP] * 4)[:4] for mask in range(16)],
    np.uint8,  # unsigned, so that indexing with a move needs no test for a negative index
)
