"""Agents that learn a model from counts, and plan with it."""

import math

import numpy as np

from pacman.core.finite import FiniteWorld, ModelledWorld
from pacman.core.mdp import MDP
from pacman.core.policy import Policy
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.jit import (
    Floats,
    Row,
    Unsigned,
    compiled,
    inlined,
    put,
    virtual,
)
from pacman.learning import tuning
from pacman.learning.counts import CountedModel
from pacman.learning.passive import give_policy, policy_setting
from pacman.learning.settings import setting
from pacman.learning.values import GreedyAgent

MAX_SWEEPS = 50  # a young model may have no way out, and then its values never settle
SETTLED = 1e-7
BACKUPS_PER_MOVE = 32
DRAIN = 0.001


class ModelAgent(GreedyAgent, needs=FiniteWorld, tuning=tuning.planning):
    """`V[s]` is a state's value under the model so far. `rate` and `backup` take states' rows."""

    gamma: float = setting(0.9, "the discount", 0, 1)

    V: Floats
    model: CountedModel
    _retained_: float = 1.0  # of a value, in each sweep

    @inlined
    def expected(self, s: Row, a: int) -> float:
        """R(s,a) + γ · Σ P(s'|s,a) · V(s'), with P from the counts; 0 if the move is untried."""
        model, row, move = self.model, np.uint64(s), np.uint64(a)
        if not (0 <= s < len(self.V) and 0 <= a < model.N.shape[1]):
            raise IndexError("there is no such state or move")
        counts, successors, total = model.count[row, move], model.successor[row, move], 0.0
        for k in range(len(counts)):
            if not counts[k]:
                break
            total += counts[k] * self.V[np.uint64(successors[k])]
        return float(model.R[row, move] + self.gamma * total / max(model.N[row, move], 1.0))

    @inlined
    def tries(self, s: Row, a: int) -> float:
        """N(s,a)"""
        if not 0 <= s < len(self.V) or not 0 <= a < self.model.N.shape[1]:
            raise IndexError("there is no such state or move")
        return float(self.model.N[np.uint64(s), np.uint64(a)])

    @virtual
    def rate(self, s: int, a: int) -> float:
        """The Q value to plan and act with."""
        return self.expected(s, a)

    @virtual
    def backup(self, s: int) -> float:
        """V(s) = max Q(s,a)."""
        if not 0 <= s < len(self.V):
            raise IndexError("there is no such state")
        best = -math.inf
        for a in self._space_.sets.moves_in(self.model.legal[np.uint64(s)]):
            best = max(best, self.rate(s, a))
        return best

    @compiled
    def q(self, s: AnyState, a: int) -> float:
        return self.rate(s.row, s.checked(a))

    @inlined
    def meet(self, s: AnyState) -> None:
        model = self.model
        if not model.seen[s]:
            model.seen[s], model.legal[s] = True, s.legal
            self.V[s] = 0.0 if s.terminal else self.backup(s.row)
            if not s.terminal and model.known_count < len(model.known):
                model.known[model.known_count] = s.row
                model.known_count += 1

    @compiled
    def record(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        """Count one transition."""
        self.meet(s)
        self.meet(s_next)
        self.model.add(s.row, s.checked(a), reward, s_next.row)

    @compiled
    def replan(self, s: AnyState, s_next: AnyState) -> None:
        """Value iteration on the model, from the last values.

        A small model is solved after every move. A large one is solved less often, so that the
        work per move stays bounded, and always when a trial ends.
        """
        model = self.model
        self.V[s] = self.backup(s.row)
        model.unplanned += 1
        if model.unplanned * BACKUPS_PER_MOVE < model.known_count and not s_next.terminal:
            return
        model.unplanned = 0
        is_thorough = model.known_count <= BACKUPS_PER_MOVE or s_next.terminal
        for _ in range(MAX_SWEEPS if is_thorough else 2):
            change = 0.0
            for index in range(model.known_count - 1, -1, -1):
                row: Unsigned = np.uint64(model.known[np.uint64(index)])
                value = self.backup(row) * self._retained_
                change, self.V[row] = max(change, abs(value - float(self.V[row]))), value
            if change < SETTLED:
                break

    def _prepare_(self, world: World) -> None:
        assert isinstance(world, FiniteWorld)
        super()._prepare_(world)
        self.V = np.zeros(world.rows)
        self.model = CountedModel(world)

    def _enter_(self, learning: bool) -> None:
        """At γ = 1, a loop that costs nothing keeps any value, and so its optimism, for ever."""
        world = self._world_
        has_costs = isinstance(world, ModelledWorld) and world.mdp.least_cost > 0
        is_draining = self.gamma == 1 and not (has_costs or self._followed_)
        self._retained_ = 1 - DRAIN * is_draining


class PassiveModelAgent(ModelAgent, needs=ModelledWorld):
    """Follows a given policy."""

    policy: str = policy_setting("optimal")

    given: Policy

    @compiled
    def act(self, s: AnyState) -> int:
        return self.given.draw(s.row, self.random)

    def _follow_(self, world: World) -> None:
        give_policy(self, self.policy, self.gamma)

    @property
    def _followed_(self) -> Policy:
        return self.given


class InformedAgent(ModelAgent, needs=ModelledWorld):
    """Is told where moves lead."""

    mdp: MDP

    def _follow_(self, world: World) -> None:
        put(self, mdp=world.model(self.gamma))
