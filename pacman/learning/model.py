"""Grid-world agents that learn a model from counts, and plan with it."""

from typing import Any, ClassVar

import numpy as np

from pacman.errors import InputError
from pacman.gridworld.world import GridState, GridWorld
from pacman.jit import Bools, FloatCube, FloatTable, IndexCube, Indices, compiled, inlined, virtual
from pacman.learning.cells import CellAgent

OUTCOMES = 5  # a move ends in one of four neighbours, or where it began
MAX_SWEEPS = 50  # a young model may have no way out, and then its values never settle
SETTLED = 1e-7
BACKUPS_PER_MOVE = 32


class ModelAgent(CellAgent):
    memory: ClassVar[tuple[str, ...]] = (
        *("N", "R", "successor", "count"),
        *("seen", "known", "known_count", "unplanned"),
    )

    N: FloatTable  # [s, a]: how often it was tried
    R: FloatTable  # [s, a]: its mean reward
    successor: IndexCube  # [s, a, k]: the k-th different cell that it led to
    count: FloatCube  # [s, a, k]: how often
    seen: Bools
    known: Indices  # the seen cells that aren't exits, in the order met
    known_count: int
    unplanned: int  # moves since the last plan

    def prepare(self, world: GridWorld) -> None:
        super().prepare(world)
        self.N, self.R = np.zeros((world.size, 4)), np.zeros((world.size, 4))
        self.successor = np.zeros((world.size, 4, OUTCOMES), np.int32)
        self.count = np.zeros((world.size, 4, OUTCOMES))
        self.seen, self.known = np.zeros(world.size, bool), np.zeros(world.size, np.int32)

    @virtual
    def rate(self, cell: int, a: int) -> float:
        """The Q value to plan and act with."""
        return self.expected(cell, a)

    @virtual
    def backup(self, cell: int) -> float:
        """U(s) = max Q(s,a)."""
        best = -np.inf
        for a in range(4):
            best = max(best, self.rate(cell, a))
        return best

    @compiled
    def q(self, s: GridState, a: int) -> float:
        return self.rate(s.cell, a)

    @inlined
    def expected(self, cell: int, a: int) -> float:
        """R(s,a) + γ · Σ P(s'|s,a) · U(s'), with P from the counts; 0 if the move is untried."""
        total = 0.0
        for k in range(OUTCOMES):
            total += self.count[cell, a, k] * self.U[self.successor[cell, a, k]]
        return float(self.R[cell, a] + self.gamma * total / max(self.N[cell, a], 1.0))

    def probability(self, cell: int, a: int, to: int) -> float:
        """The learned P(to | cell, a)."""
        times = self.count[cell, a] @ (self.successor[cell, a] == to)
        return float(times / max(self.N[cell, a], 1.0))

    @compiled
    def record(self, s: GridState, a: int, reward: float, s_next: GridState) -> None:
        """Count one transition."""
        self.meet(s)
        self.meet(s_next)
        self.N[s.cell, a] += 1
        self.R[s.cell, a] += (reward - self.R[s.cell, a]) / self.N[s.cell, a]
        for k in range(OUTCOMES):
            if self.count[s.cell, a, k] == 0 or self.successor[s.cell, a, k] == s_next.cell:
                self.successor[s.cell, a, k] = s_next.cell
                self.count[s.cell, a, k] += 1
                break

    @compiled
    def meet(self, s: GridState) -> None:
        if not self.seen[s.cell]:
            self.seen[s.cell] = True
            self.U[s.cell] = s.final_value if s.terminal else self.backup(s.cell)
            if not s.terminal and self.known_count < len(self.known):
                self.known[self.known_count] = s.cell
                self.known_count += 1

    @compiled
    def replan(self, s: GridState, s_next: GridState) -> None:
        """Value iteration on the model, from the last values.

        A small model is solved after every move. A large one is solved less often, so that the
        work per move stays bounded, and always when a trial ends.
        """
        self.U[s.cell] = self.backup(s.cell)
        self.unplanned += 1
        if self.unplanned * BACKUPS_PER_MOVE < self.known_count and not s_next.terminal:
            return
        self.unplanned = 0
        for _ in range(
            MAX_SWEEPS if self.known_count <= BACKUPS_PER_MOVE or s_next.terminal else 2
        ):
            change = 0.0
            for index in range(self.known_count - 1, -1, -1):
                cell = self.known[index]
                value = self.backup(cell)
                change = max(change, abs(value - self.U[cell]))
                self.U[cell] = value
            if change < SETTLED:
                break

    def restore(self, learned: dict[str, Any]) -> None:
        super().restore(learned)
        cells = np.concatenate([self.successor.ravel(), self.known])
        if (
            cells.min() < 0
            or cells.max() >= len(self.U)
            or not 0 <= self.known_count <= len(self.U)
        ):
            raise InputError("the saved model names cells that the grid doesn't have")
