from typing import Any

import numpy as np

from pacman.core.world import AnyState, World, checked_move
from pacman.jit import Floats, compiled
from pacman.learning.linear import LinearAgent
from pacman.learning.settings import setting
from pacman.learning.values import decayed


class PolicySearch(LinearAgent):
    """A reflex agent that learns no values: it nudges its weights and keeps what plays better.

    Each episode is played with w + nudge. Then  w ← w + α · (how much better than usual) · nudge.
    The weighted sum of features only ranks the moves; it predicts nothing.
    """

    unused_settings = ("epsilon", "epsilon_halflife", "reward_cap", "move_bonus")
    predicts_values = False
    memory = ("usual", "variance")

    alpha = 0.1
    alpha_halflife = 2000.0
    sigma: float = setting(1.0, "the size of a nudge", 1e-6, 1e6)
    decay: float = setting(
        0.0, "shrinks the weights, so that a nudge can still change a choice", 0, 1
    )
    win_bonus: float = setting(
        30_000.0, "what a win adds to an episode's return in training", 0, 1e9
    )

    nudge: Floats
    returned: float  # this episode's discounted rewards so far
    usual: float  # the running mean of returns
    variance: float

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        if world.kind == "grid":
            return {"alpha": 0.02, "alpha_halflife": 0.0, "decay": 0.01, "win_bonus": 0.0}
        return {"gamma": 1.0}

    @classmethod
    def default_episodes(cls, world: World) -> int:
        if world.kind == "grid":
            return max(20, min(150_000, 200_000_000 // (world.size * len(world.feature_names))))
        return max(20, min(50_000, 12_000_000 // world.size))

    def prepare(self, world: Any) -> None:
        super().prepare(world)
        self.nudge = np.zeros_like(self.weights)

    @compiled
    def begin(self, s: AnyState) -> None:
        self.returned = 0.0
        for i in range(len(self.nudge)):
            self.nudge[i] = self.sigma * self.random.normal() if self.learning else 0.0

    @compiled
    def q(self, s: AnyState, a: int) -> float:
        f, preference = s.features[checked_move(a)], 0.0
        for i in range(len(self.weights)):
            preference += (self.weights[i] + self.learning * self.nudge[i]) * f[i]
        return preference

    @compiled
    def act(self, s: AnyState) -> int:
        return self.best_move(s)

    @compiled
    def learn(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        reward += self.gamma * s_next.final_value + self.win_bonus * s_next.won
        self.returned += self.gamma**s.moves * reward

    @compiled
    def finish(self, s: AnyState) -> None:
        surprise = self.returned - self.usual
        recency = max(1 / (self.episodes + 1), 0.01)
        self.usual += recency * surprise
        self.variance += recency * (surprise**2 - self.variance)
        advantage = surprise / np.sqrt(self.variance + 1e-12) if self.episodes else 0.0
        alpha = decayed(self.alpha, self.alpha_halflife, self.episodes)
        for i in range(len(self.weights)):
            self.weights[i] += alpha * (advantage * self.nudge[i] - self.decay * self.weights[i])
