"""Goes through all the ways in which the ghosts can choose in one turn, like an odometer."""

import numpy as np

from pacman import limits
from pacman.core.moves import MOVE_COUNT, MOVES_IN
from pacman.jit import Frozen, Indices, internal, unchecked


class Forks(Frozen):
    """Play the turn again after each `advance`, until that returns False."""

    is_active: bool
    chance: float  # of the choices made so far in this playing of the turn
    made: int = 0  # their number
    taken: Indices  # at each choice, which of its moves
    offered: Indices  # and out of how many

    def __init__(self) -> None:
        self.taken, self.offered = np.zeros((2, limits.GHOSTS), np.int32)

    @unchecked
    def start(self) -> None:
        for fork in range(len(self.taken)):
            self.taken[fork] = 0
        self.made, self.chance = 0, 1.0

    @internal
    def either(self, first: int, chance: float, second: int) -> int:
        """This time's move out of the two masks; see `GhostPolicy.either`."""
        fork, moves = self.made % len(self.taken), first | second
        move = MOVES_IN[moves, self.taken[fork] & 3]
        self.offered[fork], self.made = MOVE_COUNT[moves], fork + 1
        share = chance * (first >> move & 1) / MOVE_COUNT[first]
        self.chance *= share + (1 - chance) * (second >> move & 1) / MOVE_COUNT[second]
        return int(move)

    @unchecked
    def advance(self) -> bool:
        last, self.made, self.chance = self.made - 1, 0, 1.0
        for fork in range(last, -1, -1):
            self.taken[fork] += 1
            if self.taken[fork] < self.offered[fork]:
                return True
            self.taken[fork] = 0
        return False
