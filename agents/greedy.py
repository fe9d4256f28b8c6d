from pacman.gridworld.world import GridState
from pacman.jit import compiled
from pacman.learning.model import ModelAgent


class Greedy(ModelAgent):
    """Learns a model, replans, and never explores, so it keeps the first route that works."""

    @compiled
    def learn(self, s: GridState, a: int, reward: float, s_next: GridState) -> None:
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
