"""One-step look-ahead from given values. A plan holds one move for each state."""

import numpy as np

from pacman.core.mdp import MDP
from pacman.jit import Floats, FloatTable, Indices, compiled

TIE = 1e-11  # relative; Q values this close count as equal, so rounding can't flip a policy
HOPELESS = -1e200  # stands for -inf in sums, since 0 × -inf is NaN


@compiled
def _fill_q(mdp: MDP, V: Floats, Q: FloatTable) -> None:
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
def improve(mdp: MDP, V: Floats, plan: Indices) -> int:
    """π(s) ← argmax Q(s,a), keeping the old move on a tie. Returns the number of changes."""
    changes = 0
    for s in mdp.states:
        old = plan[s]
        best = mdp.q(V, s, old)
        for a in mdp.actions(s):
            if a != old:
                q = mdp.q(V, s, a)
                if q > best + TIE * (1 + abs(q)):
                    best, plan[s] = q, a
        changes += plan[s] != old
    return changes
