"""A search's transposition table: what it has found out about the positions that it has met."""

import numpy as np

from pacman.core.random import GOLDEN
from pacman.jit import Floats, Frozen, Ints, compiled, inlined, unchecked
from pacman.maze.state import State, ghost_code

SLOTS = 2**15
FEW_DOTS = 8  # with no more left, the search may eat them all, so it matters which they are
NOT_FOUND = -1.0


@unchecked
def _mixed(key: int, word: int) -> int:
    bits = np.uint64(key)
    return int(np.int64((bits ^ bits >> np.uint64(29) ^ np.uint64(word)) * GOLDEN))


class SearchMemory(Frozen):
    """A position has one slot, and drives out whatever was in it."""

    keys: Ints
    notes: Floats  # four for each slot: the cost, and the bound, games and turns that it came from

    def __init__(self) -> None:
        self.keys, self.notes = np.zeros(SLOTS, np.int64), np.zeros(4 * SLOTS)

    @compiled
    def forget(self) -> None:
        for slot in range(SLOTS):
            self.keys[slot] = 0

    @inlined
    def key(self, s: State, seeks_dot: bool) -> int:
        """Dots are left out where they make no difference, so that more routes meet."""
        maze, key = (
            s.maze,
            _mixed(1 + seeks_dot, s.pacman | s.situation() << 16 | s.turnabout << 32),
        )
        for ghost in s.ghosts:
            key = _mixed(key, ghost_code(ghost))
        first = 0 if s.dots_left <= FEW_DOTS else maze.dot_count
        key = _mixed(key, s.dots_left * seeks_dot)  # the real game's, which their number tells
        for cell in range(first, maze.dot_count + maze.capsule_count):
            if s.items[np.uint64(cell)]:
                key = _mixed(key, cell + 1)
        return key

    @inlined
    def recall(self, key: int, bound: float, games: int, turns: int) -> float:
        """The cost, if a search about as thorough has settled it or put it past `bound`."""
        slot, notes = key >> 40 & SLOTS - 1, self.notes
        if (
            self.keys[slot] != key
            or 2 * notes[4 * slot + 2] <= games
            or notes[4 * slot + 3] < turns
        ):
            return NOT_FOUND
        cost = float(notes[4 * slot])
        return cost if cost < notes[4 * slot + 1] or cost >= bound else NOT_FOUND

    @inlined
    def note(self, key: int, cost: float, bound: float, games: int, turns: int) -> None:
        slot, notes = key >> 40 & SLOTS - 1, self.notes
        self.keys[slot], notes[4 * slot], notes[4 * slot + 1] = key, cost, bound
        notes[4 * slot + 2], notes[4 * slot + 3] = games, turns
