"""Exact answers: value iteration, policy iteration, and the values of a given policy."""

from __future__ import annotations

import math
import warnings
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pacman.core.mdp import BEST, MDP, SKIP
from pacman.core.policy import Policy
from pacman.core.world import World
from pacman.errors import UnboundedError
from pacman.jit import Bools, Floats, FloatTable, Indices
from pacman.planning import graph
from pacman.planning.bellman import HOPELESS, largest_change

TOLERANCE = 2e-7
QUICK_BACKUPS = 300_000_000
ENDLESS = 1e11  # expected moves; beyond this, floating point can't tell a policy from a trap


class Solution(NamedTuple):
    V: Floats
    plan: Indices
    changes: list[float]  # the largest, in each sweep or round


class Planner:
    """Everything that is worked out about one MDP, each part once and only if it is needed."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        self._certain = np.eye(mdp.moves)

    def check_bounded(self) -> None:
        """Raise an UnboundedError if the start has no finite value."""
        self.mdp.check_bounded()
        if self.mdp.gamma == 1:
            for s in self.mdp.starts[self._hopeless[self.mdp.starts]].tolist():
                raise UnboundedError(
                    f"no exit can be reached from {self.mdp.label(s)} for sure, so with gamma 1 "
                    "its value is unbounded. Open a way to an exit, or lower gamma"
                )
            if self._gains_for_ever:
                _ = self.optimal

    # The three methods

    @cached_property
    def optimal(self) -> Solution:
        """By value iteration."""
        self.mdp.check_bounded()
        V, changes = self._pessimistic(), list[float]()
        choice = np.where(self._hopeless, np.int32(SKIP), np.int32(BEST))
        converged = self._converge(V, choice, self._certain, changes)
        V[self._hopeless] = -np.inf
        if converged:
            return Solution(V, self.greedy(V), changes)
        # Where sweeps crawl (γ next to 1, and little cost to living), evaluation finishes the job.
        V, plan, rounds = self.policy_iteration(
            self.way_out if self._gains_for_ever else self.greedy(V)
        )
        return Solution(V, plan, changes + rounds)

    def best_chances(self) -> Floats:
        """Where the only reward is 1 for a win. From 0, the values then rise to the answer."""
        V, choice = np.zeros(self.mdp.size), np.full(self.mdp.size, BEST, np.int32)
        while self.mdp._sweep(V, choice, self._certain, self._sweep_order) > 1e-12:
            pass
        return V

    def policy_iteration(self, first: Indices) -> Solution:
        plan, V, changes, seen = first.copy(), np.zeros(self.mdp.size), [], set[int]()
        # The rounding in two evaluations could swap equally good policies for ever.
        while (fingerprint := hash(plan.tobytes())) not in seen:
            before, V = V, self.evaluate(Policy(plan, self._certain), V)
            if (
                self._gains_for_ever
                and (np.isinf(V) & np.isfinite(before) & ~self._hopeless).any()
                and (seen or np.array_equal(plan, self.way_out))
            ):
                raise UnboundedError(
                    "with gamma 1 the values are unbounded, since some route pays without end. "
                    "Lower gamma below 1"
                )
            seen.add(fingerprint)
            changes.append(largest_change(before, V))
            if not self.escape(V, plan):
                self.mdp._improve(np.maximum(V, HOPELESS), plan)
        return Solution(V, plan, changes)

    def evaluate(self, policy: Policy, guess: Floats | None = None) -> Floats:
        """V^π. At γ = 1 it is -inf where the policy may go on paying costs for ever."""
        return self.evaluation(policy, guess).V

    def ceiling(self, policy: Policy) -> tuple[Floats, bool]:
        """What a few seconds of sweeps make of V^π, and whether that is V^π already.

        They start from the optimal values, and so come down to it from above.
        """
        V = np.maximum(self.optimal.V, HOPELESS)
        choice = np.where(self._hopeless, np.int32(SKIP), policy.choice)
        return V, self._converge(V, choice, policy.chances, [], QUICK_BACKUPS // self.mdp.size)

    def evaluation(self, policy: Policy, guess: Floats | None = None) -> Solution:
        mdp, choice, changes = self.mdp, policy.choice, list[float]()
        V = np.zeros(mdp.size) if guess is None else np.where(np.isfinite(guess), guess, 0.0)
        idle = endless = np.zeros(mdp.size, bool)
        if mdp.gamma == 1 and (stuck := ~self._reaching(mdp.ending, policy)).any():
            paying = stuck.copy()
            graph.mark_paying(mdp, choice, policy.chances, paying)
            idle = stuck & ~self._reaching(paying, policy)
            endless = self._reaching(~self._reaching(mdp.ending | idle, policy), policy)
            V[idle | endless] = 0.0
            choice = np.where(idle | endless, np.int32(SKIP), choice)
        if not self._converge(V, choice, policy.chances, changes):
            _solve_linear_system(mdp, choice, policy.chances, V)
        if mdp.gamma == 1 and (cost := mdp.least_cost) > 0:
            endless = endless | ~((-cost * ENDLESS < V) & (mdp.most_to_gain + TOLERANCE >= V))
        if mdp.gamma == 1:
            V[endless] = -np.inf
        return Solution(V, policy.likeliest, changes)

    # Policies

    @cached_property
    def way_out(self) -> Indices:
        """The moves most likely to lead nearer to an end. They get there from wherever any can."""
        rank, plan = self._ranks(self._order), np.zeros(self.mdp.size, np.int32)
        rank[self._hopeless] = self.mdp.size
        graph.head_for(self.mdp, rank, np.full_like(plan, BEST), self._certain, plan)
        return plan

    def way_out_within(self, policy: Policy) -> Indices:
        """One of the policy's moves in each state, such that following them gets to an end."""
        plan = policy.likeliest
        if len(policy.chances) > self.mdp.moves:
            _, found = self._search(self.mdp.ending, policy.choice, policy.chances)
            graph.head_for(self.mdp, self._ranks(found), policy.choice, policy.chances, plan)
        return plan

    def _ranks(self, order: Indices) -> Indices:
        rank = np.full(self.mdp.size, self.mdp.size, np.int32)
        rank[order] = np.arange(len(order))
        return rank

    def greedy(self, V: Floats) -> Indices:
        """The best move for `V`. On a tie, the one towards an end."""
        plan = self.way_out.copy()
        self.mdp._improve(np.maximum(V, HOPELESS), plan)
        return plan

    def escape(self, V: Floats, plan: Indices) -> bool:
        """Make the improvements that no single step of look-ahead can see, at γ = 1."""
        if self.mdp.gamma < 1:
            return False
        if (trapped := np.isinf(V) & ~self._hopeless & (plan != self.way_out)).any():
            plan[trapped] = self.way_out[trapped]  # every move looks equally bad there
            return True
        loiters, moves = self._loitering
        better = loiters & (V < -TOLERANCE) & (plan != moves)  # staying for ever is worth 0
        plan[better] = moves[better]
        return bool(better.any())

    # The shape of the problem

    @cached_property
    def _graph(self) -> graph.Graph:
        return graph.Graph(self.mdp)

    def _search(self, goals: Bools, choice: Indices, chances: FloatTable) -> tuple[Bools, Indices]:
        marked, found = goals.copy(), np.empty(self.mdp.size, np.int32)
        count = self._graph.spread_backwards(self.mdp, choice, chances, marked, found)
        return marked, found[:count]

    def _reaching(self, goals: Bools, policy: Policy) -> Bools:
        return self._search(goals, policy.choice, policy.chances)[0]

    @cached_property
    def _order(self) -> Indices:
        """Nearest to an end first, so that one sweep carries values all the way outwards."""
        if self.mdp.is_ordered:
            return np.arange(self.mdp.size, dtype=np.int32)
        any_move = np.full(self.mdp.size, BEST, np.int32)
        marked, found = self._search(self.mdp.ending, any_move, self._certain)
        return np.concatenate([found, np.flatnonzero(~marked).astype(np.int32)])

    @cached_property
    def _sweep_order(self) -> Indices:
        if self.mdp.is_from_start:
            return np.arange(self.mdp.size - 1, -1, -1, dtype=np.int32)
        return self._order

    @cached_property
    def _loitering(self) -> tuple[Bools, Indices]:
        """Where one can stay for ever at no cost, and the moves that do it."""
        inside, plan = ~self.mdp.ending, np.zeros(self.mdp.size, np.int32)
        if self.mdp.least_cost > 0:
            inside[:] = False
        else:
            graph.stay_within(self.mdp, inside, self._wage, plan)
        return inside, plan

    @cached_property
    def _hopeless(self) -> Bools:
        """At γ = 1: where every policy may go on paying costs for ever."""
        mdp = self.mdp
        hopeful, plan = np.ones(mdp.size, bool), np.zeros(mdp.size, np.int32)
        while mdp.gamma == 1 and not mdp.always_ends:
            goals = mdp.ending | self._loitering[0]
            choice = np.where(hopeful, np.int32(BEST), np.int32(SKIP))
            if np.array_equal(reaching := self._search(goals, choice, self._certain)[0], hopeful):
                break
            graph.stay_within(mdp, hopeful := reaching, -np.inf, plan)
        return ~hopeful

    @property
    def _gains_for_ever(self) -> bool:
        """Perhaps: it takes a move that pays and doesn't end the episode."""
        return self.mdp.gamma == 1 and self.mdp.reward_range[1] > 0 and self.mdp.least_cost <= 0

    @property
    def _wage(self) -> float:
        return max(self.mdp.reward_range[0], 0.0)

    def _pessimistic(self) -> Floats:
        """A first guess from below. Good news then spreads from the ends within each sweep."""
        mdp = self.mdp
        horizon = 1 / (1 - mdp.gamma) if mdp.gamma < 1 else 2.0 * mdp.size
        worst = min(mdp.reward_range[0], 0.0) * horizon + mdp.reward.min(initial=0.0)
        V = np.full(mdp.size, worst)
        V[self._loitering[0]] = self._wage * horizon
        V[mdp.ending] = mdp.payoff[mdp.pattern[mdp.ending]]
        V[self._hopeless] = HOPELESS
        return V

    def error_bound(self, V: Floats, change: float) -> float:
        """The last change, times a bound on the expected number of moves still to come."""
        mdp = self.mdp
        moves = 1 / (1 - mdp.gamma) if mdp.gamma < 1 else math.inf
        if mdp.least_cost > 0:
            lowest = min(V.min() if mdp.always_ends else V[V > HOPELESS].min(), 0.0)
            moves = min(moves, 2 + (mdp.most_to_gain - lowest) / mdp.least_cost)
        return change * moves if moves < math.inf else math.inf

    def _converge(
        self, V: Floats, choice: Indices, chances: FloatTable, changes: list[float], most: int = 0
    ) -> bool:
        """Sweep until the error is within the tolerance; False if that takes too long."""
        for _ in range(most or 300 + 2 * math.isqrt(self.mdp.size)):
            changes.append(self.mdp._sweep(V, choice, chances, self._sweep_order))
            if changes[-1] <= TOLERANCE and self.error_bound(V, changes[-1]) <= TOLERANCE:
                return True
        return False


_planners: WeakKeyDictionary[World, Planner] = WeakKeyDictionary()


def planner_of(world: World, gamma: float) -> Planner:
    mdp = world.model(gamma)
    if world not in _planners or _planners[world].mdp is not mdp:
        _planners[world] = Planner(mdp)
    return _planners[world]


def transition_matrix(mdp: MDP, states: Indices, weights: FloatTable) -> tuple[Any, Floats]:
    """For those states, with their moves weighted: the sparse P, and the expected rewards."""
    from scipy import sparse

    row, move = np.nonzero(weights)
    start = mdp.first[mdp.pattern[states[row]], move].astype(np.int64)
    count = mdp.first[mdp.pattern[states[row]], move + 1] - start
    outcome = np.repeat(start - np.cumsum(count) + count, count) + np.arange(count.sum())
    chance, row = np.repeat(weights[row, move], count) * mdp.chance[outcome], np.repeat(row, count)
    to = mdp.successor[mdp.first_way[states[row]] + mdp.way[outcome]].astype(np.int64)
    P = sparse.csr_array((chance, (row, to)), shape=(len(states), mdp.size))
    return P, np.bincount(row, chance * mdp.reward[outcome], len(states)).astype(float)


def _solve_linear_system(mdp: MDP, choice: Indices, chances: FloatTable, V: Floats) -> None:
    """Solve (I − γP) V = R for the states that have a move."""
    from scipy import sparse
    from scipy.sparse.linalg import MatrixRankWarning, spsolve

    free = np.flatnonzero((choice != SKIP) & ~mdp.ending).astype(np.int32)
    if not free.size:
        return
    P, R = transition_matrix(mdp, free, chances[choice[free]])
    V[free] = 0.0
    system = (sparse.identity(len(free)) - mdp.gamma * P[:, free]).tocsc()
    with warnings.catch_warnings(action="ignore", category=MatrixRankWarning):
        V[free] = spsolve(system, R + mdp.gamma * (P @ V))
