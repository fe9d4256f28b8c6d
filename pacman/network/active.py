"""A list of the inputs that are on, made once and filled again for every move."""

import numpy as np

from pacman.jit import Frozen, Indices, primitives, unchecked


class Active(Frozen):
    room: Indices
    count: int = 0
    basic_count: int = 0  # those at the front that leave out the ghosts' cells

    def __init__(self, most: int) -> None:
        self.room = np.zeros(most + 1, np.int32)

    @unchecked
    def add(self, number: int) -> None:
        self.add_if(True, number)

    @unchecked
    def add_if(self, is_on: bool, number: int) -> None:
        """Without a branch, which the processor would guess wrong half of the time."""
        count = self.count
        self.room[np.uint64(count)] = number
        self.count = count + is_on

    @unchecked
    def basic(self) -> Indices:
        return primitives.front(self.room, self.basic_count)

    @unchecked
    def whole(self) -> Indices:
        return primitives.front(self.room, self.count)
