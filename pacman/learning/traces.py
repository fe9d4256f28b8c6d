"""Eligibility traces: how much each recent move is to be credited with what happens now."""

import numpy as np

from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.jit import Cells, Floats, Frozen, Indices, inlined

NEGLIGIBLE = 1e-4
MOST_TRACES = 4096


class Traces(Frozen):
    """e(s,a), for only the pairs where it isn't negligible. The oldest come first."""

    rows: Indices
    moves: Cells
    strengths: Floats
    length: int = 0

    def __init__(self, world: World) -> None:
        self.rows, self.moves = np.zeros(MOST_TRACES, np.int32), np.zeros(MOST_TRACES, np.uint16)
        self.strengths, self._home_ = np.zeros(MOST_TRACES), world.space

    @inlined
    def clear(self) -> None:
        self.length = 0

    @inlined
    def mark(self, s: AnyState, a: int, decay: float) -> None:
        """e ← decay · e everywhere, and then e(s,a) ← 1."""
        rows, moves, strengths, kept = self.rows, self.moves, self.strengths, np.uint64(0)
        for old in range(self.length == MOST_TRACES, self.length):
            i = np.uint64(old)
            rows[kept], moves[kept], strengths[kept] = rows[i], moves[i], strengths[i] * decay
            is_replaced = (rows[kept] == s.row) & (moves[kept] == a)
            kept += np.uint64((strengths[kept] >= NEGLIGIBLE) & (not is_replaced))
        rows[kept], moves[kept], strengths[kept] = s.row, s.checked(a), 1.0
        self.length = int(kept) + 1

    @inlined
    def trace(self, i: int) -> tuple[int, int, float]:
        """The row of a state, a move, and e for them."""
        at = np.uint64(i)
        if not 0 <= i < self.length:
            raise IndexError("there is no such trace")
        return int(self.rows[at]), int(self.moves[at]), float(self.strengths[at])
