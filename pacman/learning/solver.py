"""Agents that are given the MDP, and compute instead of learning."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from pacman.core.mdp import BEST, MDP
from pacman.core.policy import Policy
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import PluginError
from pacman.jit import Floats, Indices, compiled, put
from pacman.learning.passive import give_policy
from pacman.learning.reading import is_bundled, mentions, own_functions
from pacman.learning.settings import setting
from pacman.learning.values import GreedyAgent
from pacman.planning.bellman import largest_change
from pacman.planning.solvers import TOLERANCE, Planner, Solution, planner_of

LULL = 20  # times round all the states without a change, after which a solver has stopped
SETTLED = 1e-6
PATIENCE = 10_000  # sweeps, or more if γ is so close to 1 that they are needed


class Solver(GreedyAgent):
    """Write `sweep`, which improves `V[s]` once for each of `mdp.states`. `V` starts at 0.

    It plays greedily for `V`, unless it keeps a move for each state in `pi`.
    """

    default_layout = "tiny"
    follows_policy: ClassVar[bool] = False  # it only evaluates its setting `policy`

    gamma: float = setting(1.0, "the discount", 0, 1)
    iterations: int = setting(-1, "stop after this many sweeps; -1 solves exactly", -1, 10**6)

    mdp: MDP
    V: Floats
    previous: Floats  # V as it was when this sweep began
    pi: Indices
    given: Policy  # by the setting `policy`, if it has one
    sweeps: int
    _played_: Policy

    def sweep(self) -> object:
        """One step of the method. It changes `V`, or returns the new one."""
        raise NotImplementedError

    def shortcut(self, planner: Planner) -> Solution | None:
        """Where the sweeps would end, found faster. A user's own code is never skipped."""
        return None

    def evaluate(self, policy: Policy | Indices) -> Floats:
        """The exact values of a policy, or of a move for each state."""
        return self._planner_.evaluate(_as_policy(self.mdp, policy))

    def escape(self) -> None:
        """At γ = 1, leave traps that no one step of look-ahead can see the way out of."""
        self._planner_.escape(self.V, self.pi)

    @compiled
    def q(self, s: AnyState, a: int) -> float:
        return self.mdp.q(self.V, s.row, a)

    @compiled
    def value(self, s: AnyState) -> float:
        return 0.0 if s.terminal else float(self.V[self.mdp._checked(s.row)])

    @compiled
    def act(self, s: AnyState) -> int:
        a = self._played_.draw(s.row, self.random)
        return a if s.allows(a) else int(s.legal_moves[0])  # in a state that the model lacks

    @property
    def _planner_(self) -> Planner:
        return planner_of(self._world_, self.gamma)

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        world.number_by_model()

    def _follow_(self, world: World) -> None:
        put(self, mdp=world.model(self.gamma))
        has_policy = "policy" in vars(self) and isinstance(vars(self)["policy"], str)
        give_policy(self, vars(self)["policy"] if has_policy else "", self.gamma)
        if "V" in self._unset_:
            self._restart_()

    def _restart_(self) -> None:
        put(self, V=np.zeros(self.mdp.size), previous=np.zeros(self.mdp.size))
        put(self, pi=self.given.likeliest, _played_=self.given, sweeps=0)
        self._changes_: list[float] = []  # the largest in each sweep
        self._widest_ = 1  # the most states that one sweep has changed
        self._is_solved_ = False

    @property
    def _followed_(self) -> Policy | None:
        return self.given if self.follows_policy else None


def _as_policy(mdp: MDP, policy: Policy | Indices) -> Policy:
    if isinstance(policy, Policy) and len(policy.choice) == mdp.size:
        return policy
    moves = [policy[s] for s in mdp.states] if isinstance(policy, dict) else policy
    return Policy.of_moves(mdp, np.asarray(moves))


def step(solver: Solver) -> bool:
    """One sweep. Returns whether there is any point in another."""
    np.copyto(before := solver.previous, solver.V)
    moves = solver.pi.copy() if mentions(type(solver), "pi") else None
    if isinstance(returned := solver.sweep(), dict | list | np.ndarray):
        try:
            solver.V = returned  # type: ignore[assignment]
        except (TypeError, ValueError):
            problem = f"sweep must return nothing, or a value for each of the {len(before)} states"
            raise PluginError.at(type(solver).sweep, problem) from None
    solver.sweeps += 1
    solver._changes_.append(change := largest_change(before, solver.V))
    if np.isnan(change):
        raise PluginError.at(type(solver).sweep, f"after sweep {solver.sweeps}, a value is NaN")
    if moves is not None and not np.array_equal(moves, solver.pi):
        return True
    return _may_go_on(solver, change, 0.0)


def _may_go_on(solver: Solver, change: float, negligible: float) -> bool:
    """A user's sweep may visit only some states, so one that changes nothing proves little."""
    if all(map(is_bundled, _methods(solver))):
        return change > negligible
    mdp, V = solver.mdp, solver.V
    solver._widest_ = max(solver._widest_, int(np.count_nonzero(solver.previous != V)))
    if change > negligible:
        return True
    lull = LULL * mdp.size // solver._widest_
    if solver.sweeps > lull and max(solver._changes_[-lull:]) <= negligible:
        return False
    choice = solver.given.choice if solver.follows_policy else np.full(mdp.size, BEST, np.int32)
    residual = mdp._sweep(
        V.copy(), choice, solver.given.chances, np.flatnonzero(np.isfinite(V)).astype(np.int32)
    )
    return residual > SETTLED


def choose_moves(solver: Solver) -> None:
    """Settle the policy that it plays, for its values as they stand."""
    if solver.follows_policy:
        played = solver.given
    elif not mentions(type(solver), "pi"):
        played = Policy.of_moves(solver.mdp, solver._planner_.greedy(solver.V))
    elif (
        solver.sweeps <= 1
        and not solver._is_solved_
        and (solver.pi == solver.given.likeliest).all()
    ):
        played = solver.given  # which may be random
    else:
        try:
            played = Policy.of_moves(solver.mdp, solver.pi)
        except ValueError as error:
            raise PluginError.at(type(solver).sweep, str(error)) from None
    put(solver, _played_=played)


def solve(solver: Solver) -> None:
    """As many sweeps as `iterations` says, or to the end."""
    if solver.iterations >= 0:
        while solver.sweeps < solver.iterations:
            if not step(solver) and solver.sweeps > 1:
                solver.sweeps = solver.iterations
    elif all(map(is_bundled, _methods(solver))) and (found := solver.shortcut(solver._planner_)):
        solver.V, solver.pi = found.V.copy(), found.plan.copy()
        solver._changes_, solver.sweeps = list(found.changes), len(found.changes)
        solver._is_solved_ = True
        if not solver.follows_policy:
            return put(solver, _played_=Policy.of_moves(solver.mdp, found.plan))
    else:
        _sweep_to_the_end(solver)
    choose_moves(solver)


def _methods(solver: Solver) -> list[Callable[..., object]]:
    return [
        f for name, f in own_functions(type(solver)).items() if name not in ("setup", "explain")
    ]


def _sweep_to_the_end(solver: Solver) -> None:
    planner, start = solver._planner_, solver.sweeps
    patience = PATIENCE if solver.gamma == 1 else max(PATIENCE, 40 / (1 - solver.gamma))
    while step(solver):
        change = solver._changes_[-1]
        is_small = change < 1e-12 or planner.error_bound(solver.V, change) < TOLERANCE
        if change > 0 and is_small and not _may_go_on(solver, change, max(change, 1e-12)):
            break
        if solver.sweeps - start > patience * max(1, solver.mdp.size // (4 * solver._widest_)):
            problem = (
                f"after {solver.sweeps - 1:,} sweeps, a value still changes by {change:.3g} in "
                "each. Use --iterations to see the first few"
            )
            raise PluginError.at(type(solver).sweep, problem)
    solver._is_solved_ = True
