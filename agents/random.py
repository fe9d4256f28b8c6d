from pacman.core.world import AnyState
from pacman.jit import compiled
from pacman.learning.agent import Agent


class RandomAgent(Agent):
    """Any open direction, each as likely as the others: the baseline to beat."""

    @compiled
    def act(self, s: AnyState) -> int:
        return self.random.pick(s.legal)
