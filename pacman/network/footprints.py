"""Where Pacman has been since his last dot.

Values that are a little wrong can lead him round in a circle. The board doesn't show that, so
without a ghost to disturb him he would circle for ever.
"""

import numpy as np

from pacman import limits
from pacman.jit import Frozen, Ints, IntTable, unchecked
from pacman.maze.board import Board


class Footprints(Frozen):
    """Training and evaluation each have their own, since one may interrupt the other's game."""

    meals: Ints
    counts: IntTable  # [is training, cell]
    dates: IntTable  # the meal after which each count began

    def __init__(self) -> None:
        self.meals = np.zeros(2, np.int64)
        self.counts, self.dates = (np.zeros((2, limits.MAZE_SIDE**2), np.int64) for _ in range(2))

    @unchecked
    def leave(self, s: Board, is_training: bool) -> None:
        whose = np.uint64(is_training)
        self.meals[whose] += s.hunger == 0
        self.counts[whose, s.pacman] = self.count(s, s.pacman, is_training) + 1
        self.dates[whose, s.pacman] = self.meals[whose]

    @unchecked
    def count(self, s: Board, cell: int, is_training: bool) -> int:
        whose = np.uint64(is_training)
        is_fresh = (self.dates[whose, cell] == self.meals[whose]) & (s.hunger > 0)
        return int(self.counts[whose, cell] * is_fresh)
