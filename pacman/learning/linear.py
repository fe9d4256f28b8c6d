"""Agents whose Q value is a weighted sum of features."""

import numpy as np

from pacman.core.state import AnyState, Observation
from pacman.core.world import World
from pacman.errors import InputError
from pacman.jit import Floats, inlined, internal
from pacman.jit.cache import is_our_class
from pacman.learning import dictionaries, tuning
from pacman.learning.learner import ExploringLearner
from pacman.learning.rates import decayed
from pacman.learning.settings import setting


class LinearAgent(ExploringLearner, tuning=tuning.linear):
    """Q(s, a) = Σ weights[i] · s.features[a, i].

    `alphas[i]` fades with the updates in which feature i wasn't 0. So rare features keep learning
    quickly, and one-hot features behave exactly like a table. `alpha` is their mean for this move.
    """

    uses_features = True
    _dictionaries_ = ("weights",)
    _kept_as_ = dictionaries.as_kept

    approach_bonus: float = setting(
        0.0, "in training, a step toward the nearest dot gains this, and one away loses it", 0, 1e9
    )

    weights: Floats
    alphas: Floats
    _updates_: Floats
    _may_read_alpha_: bool  # the mean is worth working out

    @inlined
    def q(self, s: AnyState, a: int) -> float:
        w, f = self.weights, s.features[s.checked(a)]
        total = 0.0
        for i in range(len(w)):
            total += w[i] * f[i]
        return total

    @internal
    def _lesson_(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        rate, alphas, updates, f = self._alpha_, self.alphas, self._updates_, s.features[a]
        self.alpha = start = rate.advance(0.0, self.alpha)
        halflife = rate.halflife
        for i in range(len(alphas)):
            alphas[i] = decayed(start, halflife, updates[i])
            updates[i] += f[i] != 0
        if halflife and self._may_read_alpha_:
            total = size = 0.0
            for i in range(len(alphas)):
                total, size = total + alphas[i] * f[i] ** 2, size + f[i] ** 2
            self.alpha = rate.latest = total / size if size else start
        if self.approach_bonus:
            reward += self.approach_bonus * s.approach(a)
        self._note_try_(s, a, s_next)
        self.learn(s, a, self._shaped_(reward, s_next), s_next)

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        if self.approach_bonus and type(world.new_state()).approach is Observation.approach:
            raise InputError(f"approach_bonus needs dots, and the {world.kind} has none")
        self.weights, self._updates_ = (
            np.zeros(len(world.feature_names)),
            np.zeros(len(world.feature_names)),
        )
        self.alphas = np.full(len(self.weights), self.alpha)
        self._may_read_alpha_ = not is_our_class(type(self))

    def _edited_(self) -> None:
        dictionaries.follow_assignment(self, "weights")
