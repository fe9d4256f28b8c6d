"""A model of the world, learned by counting what each move has led to."""

import math

import numpy as np

from pacman.core.moves import MoveSets
from pacman.core.random import Random
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import InputError
from pacman.jit import (
    Bools,
    FloatCube,
    FloatTable,
    IndexCube,
    IndexTable,
    Indices,
    inlined,
    primitives,
    put,
    unchecked,
)
from pacman.learning.kept import Kept

MOST_OUTCOMES = 200_000_000
REMEMBERED = 256  # imagined moves


class CountedModel(Kept):
    sets: MoveSets
    N: FloatTable  # [s, a]: how often it was tried
    R: FloatTable  # [s, a]: its mean reward
    successor: IndexCube  # [s, a, k]: the k-th different state that it led to
    count: FloatCube  # [s, a, k]: how often
    seen: Bools
    legal: Indices  # each seen state's set of moves
    known: Indices  # the seen states that aren't terminal, in the order met
    known_count: int = 0
    unplanned: int = 0  # moves since the last plan

    def __init__(self, world: World) -> None:
        states, moves = world.rows or len(world.space.index.codes), world.moves
        if states * moves * world.branching > MOST_OUTCOMES:
            raise InputError("this world is too large to learn a model of: try --agent qlearn")
        self.sets, self._home_ = world.space.sets, world.space
        self.N, self.R = np.zeros((states, moves)), np.zeros((states, moves))
        self.successor = np.zeros((states, moves, world.branching), np.int32)
        self.count, self.seen = np.zeros(self.successor.shape), np.zeros(states, bool)
        self.legal, self.known = np.zeros(states, np.int32), np.zeros(states, np.int32)

    @unchecked
    def add(self, s: int, a: int, reward: float, s_next: int) -> None:
        self.N[s, a] += 1
        self.R[s, a] += (reward - self.R[s, a]) / self.N[s, a]
        for k in range(self.count.shape[2]):
            if self.count[s, a, k] == 0 or self.successor[s, a, k] == s_next:
                self.successor[s, a, k] = s_next
                self.count[s, a, k] += 1
                break

    def outcomes(self, s: int, a: int) -> dict[int, float]:
        """The learned P(s' | s, a) for each s' that has followed."""
        pairs = zip(self.successor[s, a].tolist(), self.count[s, a].tolist(), strict=True)
        return {to: times / self.N[s, a] for to, times in pairs if times}

    def make_room(self, rows: int) -> None:
        for name in ("N", "R", "successor", "count", "seen", "legal", "known"):
            old = getattr(self, name)
            new = np.zeros((rows, *old.shape[1:]), old.dtype)
            new[: len(old)] = old
            put(self, **{name: new})

    def is_sound(self) -> bool:
        states, sets = len(self.seen), len(self.sets.sizes)
        bounds = [(self.successor, states), (self.known, states), (self.legal, sets)]
        are_within = (part.min() >= 0 and part.max() < limit for part, limit in bounds)
        return 0 <= self.known_count <= states and all(are_within)


class PlanningModel(CountedModel):
    """One for a table to imagine moves with. It names states by their rows."""

    imagined: IndexTable  # the latest (s, a), since the last real move
    imagined_count: int = 0

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.imagined = np.zeros((REMEMBERED, 2), np.int32)

    @inlined
    def record(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        """Count one real move."""
        if s.row >= len(self.seen) or s_next.row >= len(self.seen):
            raise IndexError("this model has no room for that state")
        if not self.seen[s] and self.known_count < len(self.known):
            self.seen[s], self.known[self.known_count] = True, s.row
            self.known_count += 1
        self.legal[s], self.legal[s_next] = s.legal, s_next.legal
        self.add(s.row, s.checked(a), reward, s_next.row)
        self.imagined_count = 0

    @inlined
    def pick(self, random: Random) -> tuple[int, int]:
        """A state that it has been in, and a move that it has tried there."""
        if not self.known_count:
            raise IndexError("the model has no move to pick before it has recorded one")
        s, moves = np.uint64(self.known[np.uint64(random.below(self.known_count))]), self.N.shape[1]
        tried, count = primitives.scratch(moves), 0
        for move in range(moves):
            tried[np.uint64(count)] = move
            count += self.N[s, move] > 0
        a = int(tried[np.uint64(random.below(count))]) if count else 0
        latest = np.uint64(self.imagined_count & (REMEMBERED - 1))
        self.imagined[latest, 0], self.imagined[latest, 1] = s, a
        self.imagined_count += 1
        return int(np.int64(s)), a

    @inlined
    def future(self, Q: FloatTable, s: int, a: int) -> float:
        """Σ P(s'|s,a) · max Q(s',a'), with P from the counts."""
        if not (0 <= s < len(self.N) <= len(Q) and 0 <= a < self.N.shape[1] == Q.shape[1]):
            raise IndexError("there is no such state or move")
        at, total, tries = (np.uint64(s), np.uint64(a)), 0.0, 0.0
        counts, successors = self.count[at], self.successor[at]
        for k in range(len(counts)):
            if not counts[k]:
                break
            s_next, best = np.uint64(successors[k]), -math.inf
            for a_next in self.sets.moves_in(self.legal[s_next]):
                best = max(best, Q[s_next, a_next])
            total, tries = total + counts[k] * best, tries + counts[k]
        return total / max(tries, 1.0)
