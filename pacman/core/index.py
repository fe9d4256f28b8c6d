"""Gives each state a row, in the order met: a hash table from codes to numbers."""

import numpy as np

from pacman.core.random import GOLDEN
from pacman.jit import Frozen, Indices, Ints, IntTable, compiled, put, unchecked

UNKNOWN = 0  # the row of every terminal state, and of every state that hasn't been given one
SPARE_ROWS = 256  # for the states that a user's code imagines during one move


class StateIndex(Frozen):
    codes: IntTable  # each row's state
    slots: Indices
    rows: int
    cap: int  # the most states that it will hold
    needs_room: bool

    def __init__(self, width: int, cap: int) -> None:
        self.cap, self.rows = cap, 1
        self.codes, self.slots = np.zeros((1, width), np.int64), np.zeros(2, np.int32)

    @property
    def is_full(self) -> bool:
        return self.rows > self.cap

    def hold(self, codes: IntTable, capacity: int | None = None) -> None:
        """Take these rows, by default with room for as many again."""
        rows = len(codes)
        capacity = capacity or min(max(2 * rows, 1024), max(rows, self.cap)) + 2 * SPARE_ROWS
        put(self, codes=np.pad(codes, ((0, capacity - rows), (0, 0))), rows=rows)
        put(self, slots=np.zeros(2 << capacity.bit_length(), np.int32), needs_room=False)
        self._fill_slots()

    def grow(self) -> None:
        self.hold(self.codes[: self.rows])

    @unchecked
    def row_of(self, code: Ints, may_add: bool) -> int:
        slot = self._slot_of(code)
        # The last row is never given out: it shows a table what its new rows are to hold.
        if self.slots[slot] == UNKNOWN and may_add and self.rows < len(self.codes) - 1:
            for i in range(len(code)):
                self.codes[self.rows, i] = code[i]
            self.slots[slot] = self.rows
            self.rows += 1
            self.needs_room = self.rows > min(self.cap, len(self.codes) - SPARE_ROWS)
        return int(self.slots[slot])

    @unchecked
    def _slot_of(self, code: Ints) -> int:
        """Where the code is, or would go. Whole codes are compared, so states never collide."""
        slots, codes = self.slots, self.codes
        mixed = np.uint64(0)
        for word in code:
            mixed = (mixed ^ mixed >> np.uint64(29) ^ np.uint64(word)) * GOLDEN
        slot = int(np.int64(mixed >> np.uint64(36)) & (len(slots) - 1))
        while slots[slot] != UNKNOWN:
            differences = 0
            for i in range(len(code)):
                differences = codes[slots[slot], i] ^ code[i]
                if differences:
                    break
            if not differences:
                break
            slot = (slot + 1) & (len(slots) - 1)
        return slot

    @compiled
    def _fill_slots(self) -> None:
        for row in range(1, self.rows):
            self.slots[self._slot_of(self.codes[row])] = row
