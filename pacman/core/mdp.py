"""A finite Markov decision process: what solvers are given, and what learners are measured by."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from pacman.core.moves import MoveSets
from pacman.jit import (
    Array,
    Bools,
    BoolTable,
    Floats,
    FloatTable,
    Frozen,
    Indices,
    Unsigned,
    compiled,
    compiled_property,
    in_python,
    inlined,
    primitives,
    threaded,
    unchecked,
)

Numbers = Annotated[NDArray[np.uint32], Array(np.uint32)]
NumberTable = Annotated[NDArray[np.uint32], Array(np.uint32, 2)]
Outcome = tuple[float, int, float]  # its probability, the next state and the reward
TIE = 1e-11  # relative; Q values this close count as equal, so rounding can't flip a policy
SKIP, BEST = -1, -2  # in place of a state's choice of move, in a sweep


@dataclass(frozen=True)
class Patterns:
    """States whose moves have the same chances and rewards share a pattern.

    A pattern names each outcome's next state by a way: a place in the state's own successors.
    So a grid of a million cells holds twelve outcomes, and four successors for each cell.
    """

    sets: MoveSets
    legal: Numbers  # each pattern's set of moves
    ends: Bools  # an episode is over on arriving in such a state
    payoff: Floats  # what such a state then still pays, as a grid's exit does
    first: NumberTable  # move a's outcomes are those from first[pattern, a] to first[pattern, a+1]
    way: Numbers
    chance: Floats
    reward: Floats


class MDP(Frozen):
    """States are numbers from 0. Every reward is a transition's, and a terminal state is worth 0.

    A terminal state keeps a move without outcomes, so a Bellman sum needs no special case.
    """

    gamma: float
    size: int
    pattern: Numbers
    first_way: Numbers
    successor: Numbers
    starts: Numbers
    start_chance: Floats

    sets: MoveSets
    legal: Numbers
    ends: Bools
    payoff: Floats
    first: NumberTable
    way: Numbers
    chance: Floats
    reward: Floats

    def __init__(
        self,
        gamma: float,
        patterns: Patterns,
        pattern: Numbers,
        first_way: Numbers,
        successor: Numbers,
        starts: dict[int, float],
    ) -> None:
        self.gamma, self.size = gamma, len(pattern)
        self.pattern, self.first_way, self.successor = pattern, first_way, successor
        self.starts, self.start_chance = np.array([*starts]), np.array([*starts.values()])
        for name, value in vars(patterns).items():
            setattr(self, name, value)

    # The model as the textbook has it

    @compiled_property
    def states(self) -> Sequence[int]:
        return range(self.size)

    @inlined
    def actions(self, s: int) -> Sequence[int]:
        """The moves that are open in `s`."""
        return self.sets.moves_in(int(self.legal[self.pattern[self._checked(s)]]))  # type: ignore[return-value]

    @in_python(actions)
    def _actions(self, s: int) -> Sequence[int]:
        return self.sets.tuples[self.legal[self.pattern[self._state(s)]]]  # type: ignore[no-any-return]

    @inlined
    def transitions(self, s: int, a: int) -> Iterable[Outcome]:
        """(probability, next state, reward) for each way in which move `a` can go in `s`."""
        if not 0 <= a < self.first.shape[1] - 1:
            raise IndexError("there is no such move")
        first = self.first[self.pattern[self._checked(s)]]
        return primitives.items(
            self, self.first_way[s], first[np.uint64(a)], first[np.uint64(a + 1)]
        )

    @in_python(transitions)
    def _transitions(self, s: int, a: int) -> Iterable[Outcome]:
        if (known := self._listed.get((s, a))) is None:
            if a not in self.actions(s):
                raise IndexError(f"{a!r} is not one of the moves of state {s}: {self.actions(s)}")
            span = slice(*self.first[self.pattern[s], a : a + 2].tolist())
            successors = self.successor[self.first_way[s] + self.way[span]].tolist()
            merged: dict[tuple[int, float], float] = {}
            for p, to, r in zip(
                self.chance[span].tolist(), successors, self.reward[span].tolist(), strict=True
            ):
                merged[to, r] = merged.get((to, r), 0.0) + p
            known = tuple((p, to, r) for (to, r), p in merged.items())
            if len(self._listed) < 1_000_000:
                self._listed[s, a] = known
        return known

    @inlined
    def is_terminal(self, s: int) -> bool:
        """Nothing follows it."""
        first = self.first[self.pattern[self._checked(s)]]
        return bool(first[0] == first[len(first) - 1])

    def label(self, s: int) -> str:
        """The state as people name it."""
        return str(s)

    # Underneath

    @cached_property
    def _listed(self) -> dict[tuple[int, int], tuple[Outcome, ...]]:
        return {}

    def _state(self, s: int) -> int:
        if not 0 <= (number := operator.index(s)) < self.size:
            raise IndexError("there is no such state")
        return number

    @unchecked
    def _checked(self, s: int) -> Unsigned:
        if not 0 <= s < len(self.pattern):
            raise IndexError("there is no such state")
        return np.uint64(s)

    @unchecked
    def _item_(self, first_way: int, index: int) -> tuple[float, Unsigned, float]:
        i = np.uint64(index)
        return self.chance[i], self.successor[np.uint64(first_way) + self.way[i]], self.reward[i]

    @property
    def moves(self) -> int:
        return self.sets.moves

    @cached_property
    def ending(self) -> Bools:
        """For each state: an episode is over on arriving there."""
        return self.ends[self.pattern]

    @cached_property
    def allowed(self) -> BoolTable:
        """[state, move]"""
        return self.sets.allows[self.legal[self.pattern]]

    def at_start(self, values: Floats) -> float:
        """The mean over the starts."""
        return float(self.start_chance @ values[self.starts])

    # What is known of its shape, which spares the solvers finding it out

    is_ordered = False  # states are numbered by their distance from an end
    is_from_start = False  # or from the start, and few moves lead back towards it
    always_ends = False  # from every state, some policy surely gets to an end

    def check_bounded(self) -> None:
        """Raise an UnboundedError if it is plain that values aren't finite."""

    @cached_property
    def reward_range(self) -> tuple[float, float]:
        """The lowest and the highest reward of a move that doesn't end the episode."""
        rewards = self.reward[~self.ending[self.successor]]  # one way for each outcome
        return (rewards.min(), rewards.max()) if rewards.size else (0.0, 0.0)

    @property
    def least_cost(self) -> float:
        """If above 0: an episode of n moves returns at most `most_to_gain` − n times this."""
        return -self.reward_range[1]

    @cached_property
    def most_to_gain(self) -> float:
        return float(self.reward.max(initial=0.0))

    @unchecked
    def draw(self, s: int, a: int, luck: float) -> Unsigned:
        """The number of the outcome that happens, for luck from 0 to 1."""
        first = self.first[self.pattern[np.uint64(s)]]
        outcome = np.uint64(first[np.uint64(a)])
        for i in range(first[np.uint64(a)], first[np.uint64(a + 1)] - 1):
            luck -= self.chance[np.uint64(i)]
            outcome += np.uint64(luck >= 0)
        return outcome

    @unchecked
    def q(self, V: Floats, s: int, a: int) -> float:
        total = 0.0
        for p, s_next, r in self.transitions(s, a):
            total += p * (r + self.gamma * V[s_next])
        return total

    @unchecked
    def backup(self, V: Floats, s: int, choice: int, chances: FloatTable) -> float:
        """The best Q value, or their mean under the policy's `choice`."""
        value = -math.inf if choice == BEST else 0.0
        for a in self.actions(s):
            if choice == BEST:
                value = max(value, self.q(V, s, a))
            elif chances[choice, a]:
                value += chances[choice, a] * self.q(V, s, a)
        return value

    @threaded
    def _sweep(self, V: Floats, choice: Indices, chances: FloatTable, order: Indices) -> float:
        """Back up each state in place, and return the largest change."""
        change, V, chances = 0.0, primitives.borrow(V), primitives.borrow(chances)
        for s in order:
            if choice[s] != SKIP:
                value = self.backup(V, s, choice[s], chances)
                change, V[s] = max(change, abs(value - V[s])), value
        return change

    @unchecked
    def best_move(self, V: Floats, s: int, old: int) -> int:
        """The old move, unless another is clearly better."""
        move, best = old, self.q(V, s, old)
        for a in self.actions(s):
            q = self.q(V, s, a)
            if q > best + TIE * (1 + abs(q)):
                move, best = a, q
        return move

    @compiled
    def _improve(self, V: Floats, plan: Indices) -> None:
        """π(s) ← argmax Q(s,a), where a plan holds one move for each state."""
        V = primitives.borrow(V)
        for s in self.states:
            plan[s] = self.best_move(V, s, plan[s])
