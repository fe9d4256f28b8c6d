import math

import numpy as np

from pacman import BatchLearner, Observation, World, compiled, setting, tuning
from pacman.jit import Floats


class PolicySearch(BatchLearner, tuning=tuning.policy_search):
    """A reflex agent that learns no values: it nudges its weights and keeps what plays better.

    Each episode is played with w + nudge, where w is as it was when the batch began.
    Then  w ← w + α · (how much better than usual) · nudge.

    The weighted sum of features only ranks the moves; it predicts nothing. In the maze, a win
    adds 30,000 to the return by default: see the setting `win_bonus`.
    """

    predicts_values = False

    sigma: float = setting(1.0, "the size of a nudge", 1e-6, 1e6)
    decay: float = setting(0.0, "shrinks the weights, so that a nudge can still matter", 0, 1)

    nudge: Floats
    usual: float = 0.0  # the running mean of returns
    variance: float = 0.0

    def setup(self, world: World) -> None:
        self.nudge = np.zeros_like(self.weights)

    @compiled
    def begin(self, s: Observation) -> None:
        self.returned = 0.0
        for i in range(len(self.nudge)):
            self.nudge[i] = self.sigma * self.random.normal() if self.learning else 0.0

    @compiled
    def q(self, s: Observation, a: int) -> float:
        is_nudged, nudge, f = self.learning, self.nudge, s.features[s.checked(a)]
        w, preference = self.batch_weights if is_nudged else self.weights, 0.0
        for i in range(len(w)):
            preference += (w[i] + is_nudged * nudge[i]) * f[i]
        return preference

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.returned += self.gamma**s.moves * reward

    @compiled
    def finish(self, s: Observation) -> None:
        surprise = self.returned - self.usual
        recency = max(1 / (self.episodes + 1), 0.01)
        self.usual += recency * surprise
        self.variance += recency * (surprise**2 - self.variance)
        advantage = surprise / math.sqrt(self.variance + 1e-12) if self.episodes else 0.0
        w = self.weights
        for i in range(len(w)):
            w[i] += self.alpha * (advantage * self.nudge[i] - self.decay * w[i])
