"""Agents that act on Q values: the greedy choice, ε-greedy exploration and the schedules."""

from typing import Any, ClassVar

import numpy as np

from pacman.core.world import AnyState
from pacman.jit import compiled, inlined, virtual
from pacman.learning.agent import Agent, Explanation
from pacman.learning.settings import setting


@inlined
def decayed(start: float, halflife: float, count: float) -> float:
    """start · h / (h + count): half as much after h counts. With h = 0 it stays constant."""
    return start * halflife / (halflife + count) if halflife else start


def grid_rates(world: Any) -> dict[str, float]:
    """The defaults of a table in the grid world, which one-hot features share."""
    return {"alpha": 1.0, "alpha_halflife": world.alpha_halflife, "epsilon": 0.5}


class GreedyAgent(Agent):
    """Override `q`, and the agent plays its best move and can explain it."""

    predicts_values: ClassVar[bool] = True  # False if `q` only ranks the moves

    @virtual
    def q(self, s: AnyState, a: int) -> float:
        """How good move `a` is in `s`."""
        return 0.0

    @inlined
    def value(self, s: AnyState) -> float:
        """V(s): the highest Q value over the legal moves, or what a terminal state is worth."""
        if s.terminal:
            return float(s.final_value)
        best = -np.inf
        for a in s.legal_moves:
            best = max(best, self.q(s, a))
        return best

    @inlined
    def best_moves(self, s: AnyState) -> int:
        """The legal moves with the highest Q value, as a mask."""
        best, tied = -np.inf, s.legal
        for a in s.legal_moves:
            q = self.q(s, a)
            tied = (tied * (q <= best)) | (q >= best) << a
            best = max(best, q)
        return int(tied or s.legal)

    @inlined
    def best_move(self, s: AnyState) -> int:
        """A legal move with the highest Q value. Ties break uniformly."""
        return self.random.pick(self.best_moves(s))

    @compiled
    def act(self, s: AnyState) -> int:
        return self.best_move(s)

    def explain(self, s: Any) -> Explanation:
        values = {a: self.q(s, a) for a in s.legal_moves}
        return Explanation(values, "Q" if self.predicts_values else "preference")


class ValueLearner(GreedyAgent):
    """The settings and the exploration that all temporal-difference learners share."""

    alpha: float = setting(0.1, "the step size", 0, 1)
    alpha_halflife: float = setting(0.0, "updates after which α is halved; 0 keeps it constant")
    gamma: float = setting(0.9, "the discount", 0, 1)
    epsilon: float = setting(0.05, "the chance of a random move in training", 0, 1)
    epsilon_halflife: float = setting(0.0, "episodes after which ε is halved; 0 keeps it constant")

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        return {"gamma": world.gamma} if world.kind == "grid" else {}

    @inlined
    def epsilon_greedy(self, s: AnyState) -> int:
        epsilon = decayed(self.epsilon, self.epsilon_halflife, self.episodes)
        explores = self.learning & (self.random.uniform() < epsilon)
        return self.random.pick(self.best_moves(s) | s.legal * explores)

    @compiled
    def act(self, s: AnyState) -> int:
        return self.epsilon_greedy(s)
