from pacman.gridworld.world import GridState
from pacman.jit import compiled
from pacman.learning.cells import POLICY_HELP
from pacman.learning.model import ModelAgent
from pacman.learning.settings import setting


class PassiveAdaptiveDynamicProgramming(ModelAgent):
    """Passive, model-based: counts give P and R, and the policy is evaluated on that model."""

    policy: str = setting("optimal", POLICY_HELP)

    @compiled
    def backup(self, cell: int) -> float:
        return self.expected(cell, self.plan[cell])

    @compiled
    def learn(self, s: GridState, a: int, reward: float, s_next: GridState) -> None:
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
