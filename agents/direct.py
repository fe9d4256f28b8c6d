import numpy as np

from pacman.gridworld.world import GridState, GridWorld
from pacman.jit import Floats, Indices, compiled
from pacman.learning.cells import PassiveAgent


class DirectUtilityEstimation(PassiveAgent):
    """Passive, direct estimation: U(s) is the mean of the rewards-to-go seen from s.

    Every visit counts. A trial that timed out has no known reward-to-go, and is dropped.
    """

    cells: Indices  # this trial so far
    rewards: Floats

    def prepare(self, world: GridWorld) -> None:
        super().prepare(world)
        longest = min(world.max_moves, 50_000_000)
        self.cells, self.rewards = np.zeros(longest, np.int32), np.zeros(longest)

    @compiled
    def learn(self, s: GridState, a: int, reward: float, s_next: GridState) -> None:
        if s.moves < len(self.cells):
            self.cells[s.moves], self.rewards[s.moves] = s.cell, reward

    @compiled
    def finish(self, s: GridState) -> None:
        if not s.terminal or s.moves > len(self.cells):
            return
        to_go = s.final_value
        for t in range(s.moves - 1, -1, -1):
            cell, to_go = self.cells[t], self.rewards[t] + self.gamma * to_go
            self.N[cell] += 1
            self.U[cell] += (to_go - self.U[cell]) / self.N[cell]
