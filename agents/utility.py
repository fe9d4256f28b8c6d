from typing import Any

import numpy as np

from pacman import limits
from pacman.gridworld.world import GridState, GridWorld
from pacman.jit import Floats, FloatTable, IndexTable, compiled
from pacman.learning.model import ModelAgent
from pacman.learning.settings import setting


class UtilityAgent(ModelAgent):
    """Knows where moves lead (P), learns what cells pay (R), and maximises expected utility."""

    memory = ("reward",)

    r_plus: float = setting(2.0, "the value of an unseen cell", -limits.REWARD, limits.REWARD)

    neighbor: IndexTable  # with `chance`, the transition model that it is given
    chance: FloatTable
    reward: Floats  # learned: what arriving in each cell pays

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        return {"r_plus": world.optimism}

    def prepare(self, world: GridWorld) -> None:
        super().prepare(world)
        self.U[:] = self.r_plus
        self.reward = np.zeros(world.size)

    def follow_world(self, world: GridWorld) -> None:
        super().follow_world(world)
        self.neighbor, self.chance = world.mdp.neighbor.astype(np.int32), world.mdp.chance

    @compiled
    def rate(self, cell: int, a: int) -> float:
        total = 0.0
        for direction in range(4):
            to = self.neighbor[cell, direction]
            total += self.chance[a, direction] * (self.reward[to] + self.gamma * self.U[to])
        return total

    @compiled
    def learn(self, s: GridState, a: int, reward: float, s_next: GridState) -> None:
        self.reward[s_next.cell] = reward
        self.meet(s)
        self.meet(s_next)
        self.replan(s, s_next)
