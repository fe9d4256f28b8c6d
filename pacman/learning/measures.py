"""What an agent believes and does in every state, measured against the exact answer."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pacman.core.finite import ONE_HOT
from pacman.core.policy import Policy
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import UnboundedError
from pacman.jit import Bools, ByteTable, Floats, FloatTable, compiled
from pacman.learning.agent import Agent, learns
from pacman.learning.model import ModelAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.reading import is_bundled
from pacman.learning.solver import Solver
from pacman.learning.values import GreedyAgent
from pacman.planning import bellman
from pacman.planning.solvers import TOLERANCE, planner_of

ASKINGS = 24  # in each state, of an agent that chooses in a way of its own
MOST_ASKED = 200_000
HUGE = 300_000  # states


class Loss(NamedTuple):
    exact: float  # NaN if it isn't known
    at_least: float


@dataclass(frozen=True)
class Estimates:
    """Arrays over the model's states. NaN stands for what is unknown."""

    values: Floats
    policy: Policy | None
    q: FloatTable | None


@compiled
def _read_q(world: World, agent: GreedyAgent, s: AnyState, wanted: Bools, Q: FloatTable) -> None:
    for number in range(len(wanted)):
        if wanted[number]:
            world.place(s, number)
            s.observe()
            for a in s.legal_moves:
                Q[number, a] = agent.q(s, a)


def _read_values(world: World, agent: PassiveAgent, wanted: Bools, V: Floats) -> None:
    for number in np.flatnonzero(wanted).tolist():
        world.place(s := world.new_state(), number)
        s.observe()
        V[number] = agent.value(s)


@compiled
def _ask(
    world: World, agent: Agent, s: AnyState, wanted: Bools, times: int, votes: ByteTable
) -> None:
    for number in range(len(wanted)):
        if wanted[number]:
            world.place(s, number)
            s.observe()
            for _ in range(times):
                a = agent.act(s)
                if 0 <= a < votes.shape[1]:
                    votes[number, a] += 1


class Measures:
    def __init__(
        self, world: World, agent: Agent, evaluating: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self.world, self.agent, self._evaluating = world, agent, evaluating
        self.planner = planner_of(world, float(getattr(agent, "gamma", 1.0)))
        self.mdp = self.planner.mdp
        self._last_loss: tuple[bytes, float] = b"", math.nan

    @cached_property
    def optimal(self) -> Floats:
        try:
            self.planner.check_bounded()
            return self.planner.optimal.V
        except UnboundedError:  # a solver may still be asked for its first few sweeps
            return np.full(self.mdp.size, np.nan)

    @cached_property
    def exact_values(self) -> Floats:
        """The truth that the agent aims at: its given policy's values, or else the optimal ones."""
        given = self.agent._followed_
        if given is None or np.isnan(self.optimal[0]):
            return self.optimal
        return self.planner.evaluate(given)

    @cached_property
    def exact(self) -> Estimates:
        V, policy = self.exact_values, self.agent._followed_
        if np.isnan(V[0]):
            return Estimates(V, policy, None)
        policy = policy or Policy.of_moves(self.mdp, self.planner.optimal.plan)
        return Estimates(V, policy, bellman.q_table(self.mdp, V))

    @property
    def seen(self) -> Bools:
        """The states that training has been in. A solver sees them all."""
        if isinstance(self.agent, Solver):
            return np.ones(self.mdp.size, bool)
        return self.world.seen(self.mdp)

    def estimates(self, with_q: bool = True) -> Estimates:
        agent, mdp, seen = self.agent, self.mdp, self.seen
        unknown = np.full(mdp.size, np.nan)
        if isinstance(agent, Solver):
            return Estimates(
                agent.V, agent._played_, bellman.q_table(mdp, agent.V) if with_q else None
            )
        if isinstance(agent, PassiveAgent | ModelAgent) and agent._followed_:
            V = self._values_of(agent) if isinstance(agent, PassiveAgent) else agent.V
            # No trial that passed through a state need have ended, and so taught anything.
            is_learned = isinstance(agent, ModelAgent) or (vars(agent)["N"] > 0) | (V != 0)
            values = np.where(seen & (is_learned | mdp.ending), V, np.nan)
            return Estimates(self._as_in_the_lecture(values), agent._followed_, None)
        generalises = agent.uses_features and self.world.feature_set != ONE_HOT
        wanted = (seen | agent.uses_features) & ~mdp.ending
        if not isinstance(agent, GreedyAgent):
            return Estimates(unknown, self._asked(wanted) if learns(type(agent)) else None, None)
        q = np.full((mdp.size, mdp.moves), np.nan)
        with self._evaluating():
            _read_q(self.world, agent, self.world.new_state(), wanted, q)
        values = np.fmax.reduce(q, axis=1)
        if all(
            is_bundled(getattr(type(agent), name, GreedyAgent.act))
            for name in ("act", "best_move", "explore")
        ):
            policy = Policy.of_weights(np.where(wanted[:, None], q == values[:, None], mdp.allowed))
        else:
            policy = self._asked(wanted)
        if not agent.predicts_values:
            return Estimates(unknown, policy, None)
        if not generalises:
            q[~seen], values[~seen] = np.nan, np.nan
        return Estimates(self._as_in_the_lecture(values), policy, q)

    def _values_of(self, agent: PassiveAgent) -> Floats:
        """What its own `value` says of the states seen, if that isn't just the array."""
        if is_bundled(type(agent).value) and not isinstance(agent.V, dict):
            return agent.V
        values = np.zeros(self.mdp.size)
        with self._evaluating():
            _read_values(self.world, agent, self.seen & ~self.mdp.ending, values)
        return values

    def _as_in_the_lecture(self, values: Floats) -> Floats:
        """To a learner an exit is worth 0, having paid on arrival. It is shown with its reward."""
        reached = self.seen & self.mdp.ending
        values[reached] = self.mdp.payoff[self.mdp.pattern[reached]]
        return values

    def _asked(self, wanted: Bools) -> Policy:
        votes = np.zeros((self.mdp.size, self.mdp.moves), np.uint8)
        times = max(1, min(ASKINGS, MOST_ASKED // max(1, int(wanted.sum()))))
        with self._evaluating():
            self.agent.begin(self.world.new_start())
            _ask(self.world, self.agent, self.world.new_state(), wanted, times, votes)
        votes *= self.mdp.allowed
        return Policy.of_weights(
            np.where(votes.any(axis=1, keepdims=True), votes, self.mdp.allowed)
        )

    def rms_error(self, estimates: Estimates | None = None) -> float:
        """Against the exact values, over the states seen where the episode goes on; else NaN."""
        values, exact = (estimates or self.estimates(with_q=False)).values, self.exact_values
        counted = self.seen & ~self.mdp.ending & ~np.isnan(values)
        if self.agent._followed_ is None:
            counted &= exact > -np.inf  # a sealed room has no value
        values, exact = values[counted], exact[counted]
        errors = np.subtract(values, exact, out=np.zeros(len(values)), where=values != exact)
        return float(np.sqrt(np.mean(errors**2))) if errors.size else math.nan

    def policy_loss(self, estimates: Estimates | None = None) -> float:
        """The start's optimal value, less its value under the agent's policy; may be infinite."""
        policy = (estimates or self.estimates(with_q=False)).policy
        if policy is None or np.isnan(self.optimal[0]):
            return math.nan
        if (key := policy.choice.tobytes() + policy.chances.tobytes()) != self._last_loss[0]:
            loss = self.optimal_value - self.mdp.at_start(
                self.planner.evaluate(policy, self.optimal)
            )
            self._last_loss = key, loss if loss > 2 * TOLERANCE else 0.0
        return self._last_loss[1]

    def quick_loss(self, estimates: Estimates) -> Loss:
        """In a huge world, the exact loss of a policy that wanders takes minutes."""
        if self.mdp.size > HUGE and estimates.policy and not math.isnan(self.optimal_value):
            V, has_converged = self.planner.ceiling(estimates.policy)
            if not has_converged:
                return Loss(math.nan, max(self.optimal_value - self.mdp.at_start(V), 0.0))
        return Loss(loss := self.policy_loss(estimates), loss)

    @property
    def optimal_value(self) -> float:
        """Of the start, or their mean if there are several."""
        return self.mdp.at_start(self.optimal)

    def values(self) -> object:
        """Laid out as the world lays out its states; None where unknown or unbounded."""
        values = self.estimates(with_q=False).values
        return self.world.arranged(np.where(np.isfinite(values), values, None))  # type: ignore[call-overload]

    def policy(self, with_ties: bool = False) -> object:
        """Each state's move by its letter. Of tied moves: all, or one that heads for an end."""
        policy, mdp = self.estimates(with_q=False).policy, self.mdp
        if policy is None:
            return self.world.arranged(np.full(mdp.size, None))
        letters = np.array(list(self.world.move_letters[: mdp.moves]), object)
        if with_ties:
            names = np.array(
                [self.world.joined(letters[row > 0]) for row in policy.chances], object
            )[policy.choice]
        else:
            labels = np.array([*map(self.world.move_label, range(mdp.moves))], object)
            names = labels[self.planner.way_out_within(policy)]
        return self.world.arranged(np.where(mdp.ending, None, names))  # type: ignore[call-overload]
