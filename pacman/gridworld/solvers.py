"""Exact answers: value iteration, policy iteration, and the values of a given policy."""

import math
import warnings
from collections.abc import Callable

import numpy as np

from pacman.gridworld import bellman
from pacman.gridworld.bellman import NO_MOVE
from pacman.gridworld.mdp import MDP
from pacman.jit import Bytes, Floats, FloatTable

TOLERANCE = 2e-7
ENDLESS = 1e11  # expected moves; beyond this, floating point can't tell a policy from a trap


def value_iteration(mdp: MDP) -> tuple[Floats, Bytes]:
    """The optimal values and policy."""
    U = _pessimistic(mdp)
    converged = _converge(mdp, U, lambda: bellman.optimal_sweep(mdp, U, U))
    policy = greedy_policy(mdp, U)
    # Where sweeps crawl (γ next to 1 and little cost to living), exact evaluation finishes the job.
    return (U, policy) if converged else policy_iteration(mdp, policy)


def policy_iteration(mdp: MDP, first: Bytes | None = None) -> tuple[Floats, Bytes]:
    policy = exit_policy(mdp) if first is None else first.copy()
    U, seen = None, set()
    # The rounding in two evaluations could swap equally good policies for ever.
    while (fingerprint := hash(policy.tobytes())) not in seen:
        seen.add(fingerprint)
        U = evaluate_policy(mdp, policy, U)
        improve_policy(mdp, U, policy)
    assert U is not None
    return U, policy


def improve_policy(mdp: MDP, U: Floats, policy: Bytes) -> None:
    """Make the policy greedy for its values `U`, in place."""
    if (trapped := np.isinf(U)).any():  # every move looks equally bad there: make for an exit
        policy[trapped] = exit_policy(mdp)[trapped]
    elif not bellman.improve(mdp, U, policy) and mdp.gamma == 1 and mdp.living_reward == 0:
        # Staying for ever is worth 0 here, which no single step of lookahead can see.
        loitering = _loitering(mdp)
        np.copyto(policy, loitering, where=(loitering != NO_MOVE) & (U < -TOLERANCE))


def evaluate_policy(mdp: MDP, policy: Bytes, guess: Floats | None = None) -> Floats:
    """U^π. It is -inf where γ = 1, living costs, and the policy may never get out."""
    U = np.zeros(mdp.states) if guess is None else np.nan_to_num(guess, neginf=0.0)
    U[: mdp.exits] = mdp.final_value
    endless = np.zeros(mdp.states, bool)
    if mdp.gamma == 1:
        gets_out = np.arange(mdp.states) < mdp.exits
        bellman.spread_backwards(mdp, policy, gets_out)
        endless = ~gets_out
        if mdp.living_reward < 0:
            bellman.spread_backwards(mdp, policy, endless)
    U[endless] = 0.0
    moves = np.where(endless, NO_MOVE, policy).astype(np.uint8)
    if not _converge(mdp, U, lambda: bellman.policy_sweep(mdp, moves, U, U)):
        _solve_linear_system(mdp, moves, U)
    if mdp.gamma == 1 and mdp.living_reward < 0:
        plausible = (mdp.living_reward * ENDLESS - _largest(mdp) < U) & (_largest(mdp) >= U)
        U[endless | ~plausible] = -np.inf
    return U


def textbook_sweep(mdp: MDP, V: Floats, policy: Bytes | None = None) -> Floats:
    """V_{k+1} from V_k, all states at once. V_0 is 0 everywhere, at the exits too."""
    V_next = np.empty_like(V)
    V_next[: mdp.exits] = mdp.final_value
    if policy is None:
        bellman.optimal_sweep(mdp, V, V_next)
    else:
        bellman.policy_sweep(mdp, policy, V, V_next)
    return V_next


def q_table(mdp: MDP, U: Floats) -> FloatTable:
    """Q[s, a] for the values `U`; NaN at the exits."""
    Q = np.full((mdp.states, 4), np.nan)
    bellman.fill_q(mdp, np.maximum(U, -1e200), Q)  # finite, since 0 × -inf is NaN
    return np.where(Q < -1e100, -np.inf, Q)


def exit_policy(mdp: MDP) -> Bytes:
    policy = np.zeros(mdp.states, np.uint8)
    bellman.head_for_exits(mdp, policy)
    return policy


def greedy_policy(mdp: MDP, U: Floats) -> Bytes:
    """The best move for `U`. On a tie, the one towards an exit."""
    policy = exit_policy(mdp)
    bellman.improve(mdp, U, policy)
    return policy


def _largest(mdp: MDP) -> float:
    return float(np.abs(mdp.payoffs).max(initial=0.0))


def _loitering(mdp: MDP) -> Bytes:
    policy = np.zeros(mdp.states, np.uint8)
    bellman.loiter(mdp, policy)
    return policy


def _pessimistic(mdp: MDP) -> Floats:
    """A first guess from below. Good news then spreads from the exits within each sweep."""
    horizon = 1 / (1 - mdp.gamma) if mdp.gamma < 1 else 2.0 * mdp.states
    for_ever = mdp.living_reward * horizon
    U = np.full(mdp.states, min(for_ever, 0.0) + mdp.payoffs.min(initial=0.0))
    if mdp.living_reward >= 0:
        U[_loitering(mdp) != NO_MOVE] = for_ever
    U[: mdp.exits] = mdp.final_value
    return U


def _converge(mdp: MDP, U: Floats, sweep: Callable[[], float]) -> bool:
    """Sweep until the error is within the tolerance; False if that takes too long.

    The error is at most the last change times the expected number of moves still to come.
    """
    for _ in range(300 + mdp.grid.width + mdp.grid.height):
        if (change := sweep()) > TOLERANCE:
            continue
        moves = 1 / (1 - mdp.gamma) if mdp.gamma < 1 else math.inf
        if mdp.living_reward < 0:
            moves = min(moves, 1 + (_largest(mdp) - U.min()) / -mdp.living_reward)
        if moves < math.inf and change * moves <= TOLERANCE:
            return True
    return False


def _solve_linear_system(mdp: MDP, moves: Bytes, U: Floats) -> None:
    """Solve (I − γP) U = R for the states that have a move."""
    from scipy import sparse
    from scipy.sparse.linalg import MatrixRankWarning, spsolve

    free = mdp.exits + np.flatnonzero(moves[mdp.exits :] != NO_MOVE)
    if not free.size:
        return
    entries = mdp.chance[moves[free]].ravel(), mdp.neighbor[free].ravel().astype(np.int32)
    P = sparse.csr_array((*entries, np.arange(len(free) + 1) * 4), shape=(len(free), mdp.states))
    U[free] = 0.0
    known = P @ (mdp.reward + mdp.gamma * U)
    with warnings.catch_warnings(action="ignore", category=MatrixRankWarning):
        U[free] = spsolve((sparse.identity(len(free)) - mdp.gamma * P[:, free]).tocsc(), known)
