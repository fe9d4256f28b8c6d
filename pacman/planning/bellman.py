"""One-step look-ahead from given values."""

import numpy as np

from pacman.core.mdp import MDP
from pacman.jit import Floats, FloatTable, compiled, primitives

HOPELESS = -1e200  # stands for -inf in sums, since 0 × -inf is NaN


@compiled
def _fill_q(mdp: MDP, V: Floats, Q: FloatTable) -> None:
    V = primitives.borrow(V)
    for s in mdp.states:
        if not mdp.ends[mdp.pattern[s]]:
            for a in mdp.actions(s):
                Q[s, a] = mdp.q(V, s, a)


def q_table(mdp: MDP, V: Floats) -> FloatTable:
    """Q[s, a] for the values `V`; NaN for a move that isn't open, and where episodes end."""
    Q = np.full((mdp.size, mdp.moves), np.nan)
    _fill_q(mdp, np.maximum(V, HOPELESS), Q)
    Q[Q < HOPELESS * 1e-100] = -np.inf
    return Q


@compiled
def largest_change(before: Floats, after: Floats) -> float:
    """NaN if a value has become NaN. One that stays infinite hasn't changed."""
    change, is_nan = 0.0, False
    for s in range(min(len(before), len(after))):
        change, is_nan = max(change, abs(after[s] - before[s])), is_nan | (after[s] != after[s])
    return np.nan if is_nan else change
