"""Agents that act on values."""

import math
from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np

from pacman.core.random import Random
from pacman.core.state import AnyState
from pacman.errors import DivergenceError
from pacman.jit import Floats, compiled, primitives, unchecked, virtual
from pacman.learning import dictionaries
from pacman.learning.agent import Agent, Explanation

DIVERGED = 1e12


@unchecked
def argmax(values: Floats, random: Random) -> int:
    """The place of the highest value. Ties break uniformly. It uses the array up."""
    best, ties, is_nan = -math.inf, 0, False
    for i in range(len(values)):  # the front of the array collects the places of the best so far
        value = values[i]
        ties = 0 if value > best else ties
        values[np.uint64(ties)] = i
        ties += value >= best
        best, is_nan = max(best, value), is_nan | (value != value)
    if is_nan:
        raise DivergenceError("a Q value is NaN, so nothing was saved. Is α too large?")
    return int(values[np.uint64(random.below(ties))])


class GreedyAgent(Agent):
    """Override `q`, and the agent plays its best move and can explain it."""

    predicts_values: ClassVar[bool] = True  # False if `q` only ranks the moves

    @virtual
    def q(self, s: AnyState, a: int) -> float:
        """How good move `a` is in `s`."""
        return 0.0

    @virtual
    def value(self, s: AnyState) -> float:
        """V(s): the highest Q value over the legal moves. A terminal state is worth 0."""
        if s.terminal:
            return 0.0
        best = -math.inf
        for a in s.legal_moves:
            best = max(best, self.q(s, a))
        return best

    @virtual
    def best_move(self, s: AnyState) -> int:
        """A legal move with the highest Q value. Ties break uniformly."""
        moves = s.legal_moves
        values = primitives.scratch(len(moves))
        for i in range(len(moves)):
            values[i] = self.q(s, moves[i])
        return int(moves[argmax(values, self.random)])

    @compiled
    def act(self, s: AnyState) -> int:
        return self.best_move(s)

    def explain(self, s: AnyState) -> Explanation:
        s = self._admit_(s) if s.space is not self._space_ else s
        values = {a: float(q_of(self)(s, a)) for a in s.legal_moves}
        explanation = Explanation(values, "Q" if self.predicts_values else "preference")
        if weights := named_weights(self):
            explanation.weights = weights
            explanation.features = {a: s.features[a].tolist() for a in s.legal_moves}
        return explanation

    def _check_(self) -> None:
        weights = _weights_of(self)
        if weights is not None and not np.abs(weights).max() < DIVERGED:
            raise DivergenceError(
                "the weights diverged, so nothing was saved. Lower --alpha, or else --gamma; "
                "and keep your own features between -1 and 1"
            )


def q_of(agent: GreedyAgent) -> Callable[[AnyState, int], float]:
    """Its method, even if it keeps a table under that name."""
    return agent.q if callable(agent.q) else partial(type(agent).q, agent)


def _weights_of(agent: Agent) -> Floats | None:
    """Any agent's array of that name, if it has one number for each feature."""
    weights, count = vars(agent).get("weights"), len(agent._world_.feature_names)
    if isinstance(weights, dict) and "weights" in agent._dictionaries_:
        weights = np.array(dictionaries.weights_in_order(agent) or (), float)
    return (
        weights if count and isinstance(weights, np.ndarray) and weights.shape == (count,) else None
    )


def named_weights(agent: Agent) -> dict[str, float]:
    weights = _weights_of(agent)
    return (
        {}
        if weights is None
        else dict(zip(agent._world_.feature_names, weights.tolist(), strict=True))
    )
