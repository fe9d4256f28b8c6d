"""Exploration that finds what chance alone would not: the far side of a bridge, or of a maze."""

import numpy as np

from pacman.core.finite import ModelledWorld
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.jit import FloatTable, internal, unchecked
from pacman.learning.kept import Kept

REACH = 0.9  # how much of the next state's novelty a move inherits
STALE = 0.999


class Novelty(Kept):
    """B(s,a) starts at 1, and fades with each try.

    B(s,a) ← B(s,a) + β · (0.9 · max B(s',a') − B(s,a))

    So a well-worn move stays attractive while it leads towards untried ones.
    """

    worn: FloatTable  # 1 − B, so that it starts as zeros; the last column is for each state's max B

    def __init__(self, states: int, moves: int) -> None:
        self.worn = np.zeros((states, moves + 1))

    def is_spent(self, world: World) -> bool:
        """Nothing is new any more. In a large world, finding out would cost more than it saves."""
        if not (0 < len(self.worn) < 1000 and isinstance(world, ModelledWorld)):
            return not len(self.worn)
        return bool(((self.worn[:, -1] == 1) | world.mdp.ending).all())

    @unchecked
    def of(self, s: AnyState, a: int) -> float:
        return float(1 - self.worn[s, np.uint64(a)])

    @unchecked
    def most(self, s: AnyState) -> float:
        return self.of(s, self.worn.shape[1] - 1)

    @internal
    def fade(self, s: AnyState, a: int, s_next: AnyState, beta: float) -> None:
        worn, B = self.worn, self.of(s, a)
        B += beta * (REACH * self.most(s_next) * (not s_next.terminal) - B)
        worn[s, np.uint64(a)], least = 1.0 if 1 - B > STALE else 1 - B, 1.0
        for move in s.legal_moves:
            least = min(least, worn[s, move])
        worn[s, np.uint64(worn.shape[1] - 1)] = least
