"""Agents that follow a given policy, and learn only how good it is."""

from typing import cast

import numpy as np

from pacman.core.finite import ModelledWorld
from pacman.core.policy import Policy
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import DivergenceError, InputError
from pacman.jit import Floats, Row, compiled, inlined, internal, put
from pacman.jit.cache import is_our_class
from pacman.learning import dictionaries, tuning
from pacman.learning.agent import Agent
from pacman.learning.learner import Learner
from pacman.learning.reading import counts_visits, mentions
from pacman.learning.settings import Setting
from pacman.planning import policies
from pacman.planning.solvers import planner_of


def policy_setting(default: str, more: str = "") -> str:
    """With no default, the policy heads for the exits."""

    def read(choice: str) -> str:
        if default and not choice:
            raise InputError(f"the policy is empty. Give {policies.HELP}")
        return policies.policy_text(choice)

    return cast(str, Setting(default, policies.HELP + more, read=read))


def give_policy(agent: Agent, text: str, gamma: float) -> None:
    world = agent._world_
    put(agent, given=policies.read_policy(text, world, planner_of(world, gamma)))


class PassiveAgent(Learner, needs=ModelledWorld, tuning=tuning.passive):
    """`V[s]` is a state's value, and `N[s]` counts its earlier updates."""

    _yielded_ = ("N",)  # the textbook's name for any counts
    _dictionaries_ = ("V",)
    _kept_as_ = dictionaries.as_kept

    policy: str = policy_setting("optimal")

    given: Policy
    V: Floats
    N: Floats
    _may_read_alpha_: bool  # else it is not worth working out
    _is_counting_: bool  # the rule keeps N itself

    @compiled
    def act(self, s: AnyState) -> int:
        return self.given.draw(s.row, self.random)

    @compiled
    def value(self, s: AnyState) -> float:
        return 0.0 if s.terminal else float(self.V[s])

    @inlined
    def visit(self, s: Row) -> float:
        """Count one more update of V(s), and return the step size for it."""
        if not 0 <= s < len(self.N):
            raise IndexError("there is no such state")
        updates = self.N[np.uint64(s)]
        self.N[np.uint64(s)] = updates + 1
        return self._alpha_.after(updates, self.alpha)

    @internal
    def _lesson_(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        if s_next.terminal:  # whatever the values started as
            self.V[s_next] = 0.0
        updates = float(self.N[s])
        if self._may_read_alpha_:
            self.alpha = self._alpha_.advance(updates, self.alpha)
        self.learn(s, a, self._shaped_(reward, s_next), s_next)
        if not self._is_counting_ and self.N[s] == updates:
            self.N[s] = updates + 1

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        self.V, self.N = np.full(world.rows or 0, world.initial_value), np.zeros(world.rows or 0)
        self._may_read_alpha_ = mentions(type(self), "alpha") or not is_our_class(type(self))
        self._is_counting_ = counts_visits(type(self))

    def _edited_(self) -> None:
        dictionaries.follow_assignment(self, "V")
        if self.N is not vars(self)["N"]:  # the N that it keeps isn't ours
            self._is_counting_ = mentions(type(self), "visit")

    def _follow_(self, world: World) -> None:
        give_policy(self, self.policy, self.gamma)

    def _check_(self) -> None:
        V = vars(self)["V"]
        if isinstance(V, dict):
            V = np.array([value for value in V.values() if isinstance(value, float)])
        if np.isnan(V[:: max(1, len(V) // 1000)]).any():
            raise DivergenceError("a value is NaN, so nothing was saved. Is α too large?")

    @property
    def _followed_(self) -> Policy:
        return self.given
