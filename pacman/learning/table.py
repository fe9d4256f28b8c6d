"""Agents with one Q value for each state and move."""

from dataclasses import replace
from typing import cast

import numpy as np

from pacman import limits
from pacman.core.state import NO_SUCH_MOVE, AnyState
from pacman.core.world import World
from pacman.errors import InputError
from pacman.jit import FloatTable, Row, inlined, internal, primitives, put
from pacman.jit.fields import array_of
from pacman.jit.layout import layout_of
from pacman.learning import dictionaries, tuning
from pacman.learning.agent import Explanation
from pacman.learning.counts import PlanningModel
from pacman.learning.kept import Kept
from pacman.learning.learner import ExploringLearner
from pacman.learning.reading import counts_visits, mentions
from pacman.learning.settings import Setting, setting
from pacman.learning.values import argmax

NE = Setting(0, "explore by optimism: a move looks worth R+ until tried this often")
R_PLUS = Setting(1000.0, "the optimistic value R+", -limits.REWARD, limits.REWARD)


class TableFull(InputError):
    """Training can't go on, but what was learned is whole."""


class TableAgent(ExploringLearner, tuning=tuning.table):
    """`Q[s, a]` is a value, and `N[s, a]` counts its earlier updates.

    In the maze, rows appear as needed. So they do in any other array that has as many as `Q`.
    """

    default_layout = "tiny"
    _dictionaries_ = ("Q", "N")
    _kept_as_ = dictionaries.as_kept

    ne: int = cast(int, replace(NE, implies={"epsilon": 0.0}))
    r_plus: float = cast(float, replace(R_PLUS, needs="ne"))
    max_states: int = setting(2_000_000, "the table's cap in the maze", 1, limits.TABLE_STATES)

    Q: FloatTable
    N: FloatTable
    _is_counting_: bool  # the rule keeps N itself

    @inlined
    def q(self, s: AnyState, a: int) -> float:
        if not 0 <= a < self.Q.shape[1]:
            raise IndexError(NO_SUCH_MOVE)
        return float(self.Q[s, np.uint64(a)])

    @inlined
    def explore(self, s: AnyState) -> int:
        """ε-greedy, and with `ne` greedy for the exploration function f(Q, N).

        Optimism steers the choice only. In the targets it would outlive the exploration.
        """
        moves = s.legal_moves
        if self.random.uniform() < self.epsilon and self.learning:
            return int(moves[self.random.below(len(moves))])
        if not (self.ne and self.learning):
            return self._curious_move_(s) if self._is_curious_(s) else self.best_move(s)
        values = primitives.scratch(len(moves))
        for i, a in enumerate(moves):
            values[i] = self.r_plus if self.N[s, a] < self.ne else self.q(s, a)
        return int(moves[argmax(values, self.random)])

    @inlined
    def step_size(self, s: Row, a: int) -> float:
        """α for the next update of Q(s, a), whichever move has just been made."""
        if not (0 <= s < len(self.N) and 0 <= a < self.N.shape[1]):
            raise IndexError("there is no such state or move")
        return self._alpha_.after(self.N[np.uint64(s), np.uint64(a)], self.alpha)

    @inlined
    def visit(self, s: Row, a: int) -> float:
        """Count one more update of Q(s, a), and return the step size for it."""
        alpha = self.step_size(s, a)
        self.N[np.uint64(s), np.uint64(a)] += 1
        return alpha

    @internal
    def _lesson_(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        if s_next.terminal:  # whatever the table started with
            for move in range(self.Q.shape[1]):
                self.Q[s_next, move] = 0.0
        updates = self.N[s, np.uint64(a)]
        self.alpha = self._alpha_.advance(updates, self.alpha)
        self._note_try_(s, a, s_next)
        self.learn(s, a, self._shaped_(reward, s_next), s_next)
        if not self._is_counting_ and self.N[s, np.uint64(a)] == updates:
            self.N[s, np.uint64(a)] = updates + 1

    def explain(self, s: AnyState) -> Explanation:
        s = self._admit_(s)
        counts = array_of(self, "N")[s]
        return replace(super().explain(s), visits={a: int(counts[a]) for a in s.legal_moves})

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        if (rows := world.rows) is None:
            width = len(world.new_state().code)
            has_model = any(f.kind is PlanningModel for f in layout_of(type(self)).fields.values())
            row_bytes = 8 * width + 80 + has_model * world.moves * (16 + 12 * world.branching)
            world.space.start_index(width, min(self.max_states, limits.TABLE_BYTES // row_bytes))
            rows = len(world.space.index.codes)
        self.Q, self.N = np.zeros((rows, world.moves)), np.zeros((rows, world.moves))
        self._is_counting_ = counts_visits(type(self))

    def _edited_(self) -> None:
        dictionaries.follow_assignment(self, "Q")
        has_own_counts = isinstance(self.N, dict)  # ours still set the step size
        kind = type(self)
        self._is_counting_ = mentions(kind, "visit") if has_own_counts else counts_visits(kind)

    def _tend_(self) -> None:
        index, rows = self._space_.index, len(array_of(self, "Q"))
        if self._space_.is_indexed and index.is_full:
            raise TableFull(
                f"the table has reached its cap of {index.cap:,} states. This world has too many "
                "for a table: try --agent approxq, which generalises from features"
            )
        if index.needs_room:
            index.grow()
            done: dict[int, FloatTable] = {}
            arrays = {name: array_of(self, name) for name in self._dictionaries_}
            for name, value in (vars(self) | arrays).items():
                if isinstance(value, Kept):
                    value.make_room(len(index.codes))
                grown = _grown(value, rows, len(index.codes), done)
                if grown is not value and name in layout_of(type(self)).fields:
                    put(self, **{name: grown})
                else:
                    vars(self)[name] = grown


def _grown(value: object, rows: int, wanted: int, done: dict[int, FloatTable]) -> object:
    """New rows are like the last one, which no state has had."""
    if isinstance(value, np.ndarray) and value.shape[:1] == (rows,):
        return (
            done[id(value)]
            if id(value) in done
            else done.setdefault(id(value), with_rows(value, wanted))
        )
    if isinstance(value, list) and len(value) <= 8:  # as double Q-learning's pair
        value[:] = [_grown(item, rows, wanted, done) for item in value]
    return value


def with_rows(table: FloatTable, rows: int) -> FloatTable:
    longer = np.zeros((rows, *table.shape[1:]), table.dtype)  # zeros cost no memory until used
    longer[: len(table)] = table
    if np.any(table[-1]):
        longer[len(table) :] = table[-1]
    return longer


def table_states(agent: TableAgent) -> int:
    """How many states it has met in training."""
    if agent._space_.is_indexed:
        return agent._space_.index.rows - 1
    return int(np.count_nonzero(array_of(agent, "N").any(axis=1)))
