"""Agents whose Q value is a weighted sum of features."""

from dataclasses import replace
from typing import Any

import numpy as np

from pacman.core.world import AnyState, World, checked_move
from pacman.errors import DivergenceError, InputError
from pacman.jit import Floats, compiled, inlined
from pacman.learning.agent import Explanation
from pacman.learning.settings import setting
from pacman.learning.values import ValueLearner, decayed, grid_rates

DIVERGED = 1e12
# The right step size depends on the scale of the features, so each set has its own settings.
DEFAULTS: dict[str, dict[str, float]] = {
    "strong": {
        "alpha": 0.014,
        "alpha_halflife": 1000,
        "gamma": 0.958,
        "epsilon": 0.07,
        "reward_cap": 90,
        "move_bonus": 1,
    },
    "lecture": {"alpha": 0.02, "alpha_halflife": 1000, "gamma": 0.8},
    "classic": {"alpha": 0.2, "gamma": 0.8},
    "coordinates": {"alpha": 0.05, "alpha_halflife": 1000, "epsilon": 0.3},
}


class LinearAgent(ValueLearner):
    """Q(s, a) = Σ weights[i] · s.features[a, i]."""

    uses_features = True
    memory = ("weights", "updates")

    # Uncapped, the 200 points for a ghost and the 500 for a win drown out the risk of dying.
    reward_cap: float = setting(1e9, "in training, a move's reward counts up to this", 0, 1e9)
    # While moves cost points, weights of 0 are optimistic, and far from food it never gets going.
    move_bonus: float = setting(0.0, "in training, this is added to each move's reward", 0, 1e9)

    weights: Floats
    updates: Floats  # how often each weight's feature has taken part in an update

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        if world.feature_set == "onehot":
            return grid_rates(world)
        return DEFAULTS.get(world.feature_set, DEFAULTS["strong"])

    @classmethod
    def default_episodes(cls, world: World) -> int:
        if world.kind == "grid":  # episodes grow longer with the size, and one-hot moves dearer
            return max(10, min(20_000, 200_000_000 // world.size**2))
        return max(20, min(3000, 250_000 // world.size))

    def prepare(self, world: Any) -> None:
        self._names = world.feature_names
        self.weights = np.zeros(len(self._names))
        self.updates = np.zeros(len(self._names))

    @compiled
    def q(self, s: AnyState, a: int) -> float:
        w, f = self.weights, s.features[checked_move(a)]
        total = 0.0
        for i in range(len(w)):
            total += w[i] * f[i]
        return total

    @property
    def named_weights(self) -> dict[str, float]:
        return dict(zip(self._names, self.weights.tolist(), strict=True))

    def explain(self, s: Any) -> Explanation:
        features = {a: s.features[a].tolist() for a in s.legal_moves}
        return replace(super().explain(s), weights=self.named_weights, features=features)

    def check(self) -> None:
        if len(self.weights) != len(self._names):
            raise InputError(f"weights must hold {len(self._names)} numbers, one for each feature")
        if not np.abs(self.weights).max() < DIVERGED:
            raise DivergenceError(
                "the weights diverged, so nothing was saved. Lower --alpha, or else --gamma; "
                "and keep your own features between -1 and 1"
            )

    @inlined
    def training_reward(self, reward: float) -> float:
        return min(reward, self.reward_cap) + self.move_bonus

    @inlined
    def visit(self, i: int, feature: float) -> float:
        """Count one more update of weight i, unless its feature is 0, and return its step size.

        So rare features keep learning quickly, and one-hot features behave exactly like a table.
        """
        alpha = decayed(self.alpha, self.alpha_halflife, self.updates[i])
        self.updates[i] += feature != 0
        return alpha

    @inlined
    def effective_alpha(self, s: AnyState, a: int) -> float:
        """The share of the difference by which the next update moves Q(s, a). For the window."""
        total = 0.0
        for i in range(len(self.weights) * self.last_update.wanted):
            total += (
                decayed(self.alpha, self.alpha_halflife, self.updates[i]) * s.features[a, i] ** 2
            )
        return total
