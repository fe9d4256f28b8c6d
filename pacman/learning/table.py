"""Agents with one Q value for each state and move."""

from typing import Any

import numpy as np

from pacman import limits
from pacman.core.random import GOLDEN
from pacman.core.world import AnyState, World, checked_move
from pacman.errors import InputError
from pacman.jit import FloatTable, Indices, Ints, IntTable, compiled, inlined, put
from pacman.learning.agent import Explanation
from pacman.learning.settings import setting
from pacman.learning.values import ValueLearner, decayed, grid_rates

UNKNOWN = 0  # the row, all zeros, of every state that training has not met


class TableFull(InputError):
    """Training can't go on, but what was learned is whole."""


class TableAgent(ValueLearner):
    """`Q[s.row, a]` is a value and `N[s.row, a]` counts its updates. Rows appear as needed."""

    default_layout = "tiny"

    ne: int = setting(0, "explore by optimism: a move looks worth R+ until tried this often")
    r_plus: float = setting(1000.0, "the optimistic value R+", -limits.REWARD, limits.REWARD)
    max_states: int = setting(2_000_000, "the table's cap", 1, limits.TABLE_STATES)

    Q: FloatTable
    N: FloatTable
    codes: IntTable  # each row's state
    slots: Indices  # a hash table from codes to rows
    rows: int
    optimistic: bool

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        if world.kind == "grid":
            return grid_rates(world) | {"r_plus": world.optimism}
        return {
            "alpha": 0.5,
            "alpha_halflife": 20.0,
            "gamma": 0.9,
            "epsilon": 0.1,
            "epsilon_halflife": 500.0,
        }

    @classmethod
    def check_settings(cls, given: dict[str, Any]) -> dict[str, Any]:
        checked = super().check_settings(given)
        if "r_plus" in checked and "ne" not in checked:
            raise InputError("r_plus applies only to exploring by optimism: give --ne too")
        return ({"epsilon": 0.0} if checked.get("ne") else {}) | checked

    @classmethod
    def default_episodes(cls, world: World) -> int:
        return 50_000 if world.size < 100 else max(10, 5_000_000 // world.size)

    def prepare(self, world: Any) -> None:
        width = len(world.new_state().code)
        self._cap = min(self.max_states, limits.TABLE_BYTES // (8 * width + 80))
        self._hold(np.zeros((1, width), np.int64), np.zeros((1, 4)), np.zeros((1, 4)))

    @property
    def states(self) -> int:
        return self.rows - 1

    @compiled
    def q(self, s: AnyState, a: int) -> float:
        """Q(s,a); or, while it is choosing optimistically, the exploration function f(Q, N)."""
        a = checked_move(a)
        is_untried = self.optimistic and self.N[s.row, a] < self.ne
        return self.r_plus if is_untried else self.Q[np.uint64(s.row), a]

    @inlined
    def explore(self, s: AnyState) -> int:
        """Optimism steers the choice only. In the targets it would outlive the exploration."""
        self.optimistic = self.learning and self.ne > 0
        a = self.epsilon_greedy(s)
        self.optimistic = False
        return a

    @compiled
    def act(self, s: AnyState) -> int:
        return self.explore(s)

    @inlined
    def visit(self, s: AnyState, a: int) -> float:
        """Count one more update of Q(s, a), and return the step size for it."""
        alpha = decayed(self.alpha, self.alpha_halflife, self.N[s.row, checked_move(a)])
        self.N[s.row, a] += 1
        return alpha

    def explain(self, s: Any) -> Explanation:
        visits = {a: int(self.N[s.row, a]) for a in s.legal_moves}
        return Explanation(super().explain(s).values, visits=visits)

    @compiled
    def observe(self, s: AnyState) -> None:
        s.encode()
        slot = self._slot_of(s.code)
        if self.slots[slot] == UNKNOWN and self.learning and self.rows < len(self.codes):
            for i in range(len(s.code)):
                self.codes[self.rows, i] = s.code[i]
            self.slots[slot] = self.rows
            self.rows += 1
            self.needs_room = self.rows + 2 > len(self.codes)
        s.row = self.slots[slot]

    @inlined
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
    def _index_rows(self) -> None:
        for row in range(1, self.rows):
            self.slots[self._slot_of(self.codes[row])] = row

    def _hold(self, codes: IntTable, q: FloatTable, n: FloatTable) -> None:
        """Take these rows, with room for as many again."""
        rows = len(codes)
        spare = max(2, min(max(rows, 1024), self._cap + 2 - rows))
        room = ((0, spare), (0, 0))
        put(self, codes=np.pad(codes, room), Q=np.pad(q, room), N=np.pad(n, room))
        put(self, slots=np.zeros(2 << (rows + spare).bit_length(), np.int32))
        self.rows, self.needs_room = rows, False
        self._index_rows()

    def tend(self) -> None:
        if self.learning and self.states >= self._cap:
            raise TableFull(
                f"the table has reached its cap of {self._cap:,} states. This world has too many "
                "for a table: try --agent approxq, which generalises from features"
            )
        if self.needs_room:
            self._hold(self.codes[: self.rows], self.Q[: self.rows], self.N[: self.rows])

    def export(self) -> dict[str, Any]:
        table = {name: getattr(self, name)[: self.rows] for name in ("codes", "Q", "N")}
        return super().export() | table

    def restore(self, learned: dict[str, Any]) -> None:
        codes, q, n = (np.asarray(learned.get(name, ())) for name in ("codes", "Q", "N"))
        fits = codes.dtype == np.int64 and codes.shape[1:] == self.codes.shape[1:] and len(codes)
        if not fits or not all(
            part.shape == (len(codes), 4) and part.dtype == float and np.isfinite(part).all()
            for part in (q, n)
        ):
            raise InputError("the saved table can't be used with this agent and world")
        super().restore(learned)
        self._hold(codes, q, n)
