"""Goes through all the ways in which the ghosts can choose in one turn, like an odometer."""

import numpy as np

from pacman import limits
from pacman.core.moves import MOVE_COUNT, MOVES_IN
from pacman.jit import Frozen, Indices, internal, unchecked


@unchecked
def _share(move: int, first: int, chance: float, second: int) -> float:
    share = chance * (first >> move & 1) / MOVE_COUNT[first]
    return float(share + (1 - chance) * (second >> move & 1) / MOVE_COUNT[second])


class Forks(Frozen):
    """Play the turn again after each `advance`, until that returns False."""

    is_active: bool
    chance: float  # of the choices made so far in this playing of the turn
    is_aimed: bool  # `point` decides the choices, in place of the odometer
    point: float  # how far it lies into the stretch that the choices so far leave, from 0 to 1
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
        if self.is_aimed:
            return self._at_point(first, chance, second)
        fork, moves = self.made % len(self.taken), first | second
        move = MOVES_IN[moves, self.taken[fork] & 3]
        self.offered[fork], self.made = MOVE_COUNT[moves], fork + 1
        self.chance *= _share(move, first, chance, second)
        return int(move)

    @unchecked
    def _at_point(self, first: int, chance: float, second: int) -> int:
        """Each move gets a stretch as long as its chance, and the point falls in one of them."""
        moves = first | second
        for choice in range(MOVE_COUNT[moves]):
            move = MOVES_IN[moves, choice]
            share = _share(move, first, chance, second)
            if self.point < share:
                self.point, self.chance = self.point / share, self.chance * share
                break
            self.point -= share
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
