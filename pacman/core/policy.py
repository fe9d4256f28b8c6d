"""A policy over an MDP's states, which may be random."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacman.core.mdp import MDP
from pacman.core.moves import MoveSets, distinct_rows
from pacman.core.random import Random
from pacman.jit import FloatTable, Frozen, Indices, in_python, inlined, primitives, unchecked


class Policy(Frozen):
    """Each state has a row of `chances`. Row a, for each move a, is "always a"."""

    choice: Indices
    chances: FloatTable
    sets: MoveSets  # the moves that each row may make

    def __init__(self, choice: Indices, chances: FloatTable) -> None:
        self.choice, self.chances, self.sets = choice, chances, MoveSets(chances > 0)

    @classmethod
    def of_moves(cls, mdp: MDP, moves: ArrayLike) -> Policy:
        """One move for each state."""
        choice = np.array(moves)
        if choice.shape != (mdp.size,) or choice.dtype.kind not in "iu":
            raise ValueError(f"a policy needs one move for each of the {mdp.size} states")
        # Where an episode is over, any move will do.
        choice[mdp.ending] = mdp.sets.members[mdp.legal[mdp.pattern[mdp.ending]], 0]
        is_move = (choice >= 0) & (choice < mdp.moves)
        if not (is_move.all() and mdp.sets.allows.all()):
            is_legal = is_move & mdp.allowed[np.arange(mdp.size), choice * is_move]
            for s in np.flatnonzero(~is_legal)[:1].tolist():
                raise ValueError(f"the policy's move {choice[s]} isn't open in {mdp.label(s)}")
        return cls(choice, np.eye(mdp.moves))

    @classmethod
    def of_weights(cls, weights: NDArray[np.bool_ | np.uint8]) -> Policy:
        """Each move as likely as its weight in [state, move] says."""
        moves = weights.shape[1]
        choice, is_random = weights.argmax(axis=1), np.count_nonzero(weights, axis=1) > 1
        mixes, numbers = distinct_rows(weights[is_random])
        choice[is_random] = moves + numbers
        return cls(choice, np.vstack([np.eye(moves), mixes / mixes.sum(axis=1, keepdims=True)]))

    def moves(self, s: int) -> tuple[int, ...]:
        """Those that it may make in `s`."""
        return self.sets.tuples[int(self.choice[s])]

    @property
    def likeliest(self) -> Indices:
        if len(self.chances) == self.chances.shape[1]:
            return self.choice.copy()
        moves: Indices = self.chances.argmax(axis=1).astype(np.int32)[self.choice]
        return moves

    @inlined
    def chances_in(self, s: int) -> Iterable[tuple[int, float]]:
        """(a, π(a|s)) for each move that it may make in `s`."""
        if not 0 <= s < len(self.choice):
            raise IndexError("there is no such state")
        choice = np.uint64(self.choice[np.uint64(s)])
        return primitives.items(self, choice, 0, self.sets.sizes[choice])

    @in_python(chances_in)
    def _chances_in(self, s: int) -> Iterable[tuple[int, float]]:
        return [(a, float(self.chances[self.choice[s], a])) for a in self.moves(s)]

    @unchecked
    def _item_(self, choice: int, index: int) -> tuple[int, float]:
        a = self.sets.members[np.uint64(choice), np.uint64(index)]
        return int(a), float(self.chances[np.uint64(choice), a])

    @inlined
    def draw(self, s: int, random: Random) -> int:
        if not 0 <= s < len(self.choice):
            raise IndexError("there is no such state")
        choice, chances = self.choice[np.uint64(s)], self.chances
        if choice < chances.shape[1]:
            return int(choice)
        luck, drawn = random.uniform(), 0
        for a in range(chances.shape[1]):
            if chances[choice, a] and luck >= 0:
                luck, drawn = luck - chances[choice, a], a
        return drawn
