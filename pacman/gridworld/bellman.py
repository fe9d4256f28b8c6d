"""One sweep of each kind over an MDP's states. A policy holds a move for each state."""

import numpy as np

from pacman.gridworld.mdp import MDP
from pacman.jit import Bools, Bytes, Floats, FloatTable, compiled, threaded

TIE = 1e-11  # relative; Q values this close count as equal, so rounding can't flip a policy
NO_MOVE = 255


@threaded
def optimal_sweep(mdp: MDP, U: Floats, U_next: Floats) -> float:
    """U'(s) ← max Q(s,a). Returns the largest change. With one array as both, it is in place."""
    change = 0.0
    for s in range(mdp.exits, mdp.states):
        north, south, east, west = mdp.q_values(U, s)
        best = max(max(north, south), max(east, west))
        change = max(change, abs(best - U[s]))
        U_next[s] = best
    return change


@threaded
def policy_sweep(mdp: MDP, policy: Bytes, U: Floats, U_next: Floats) -> float:
    """U'(s) ← Q(s, π(s)), wherever the policy has a move."""
    change = 0.0
    for s in range(mdp.exits, mdp.states):
        if policy[s] != NO_MOVE:
            value = mdp.q_values(U, s)[policy[s]]
            change = max(change, abs(value - U[s]))
            U_next[s] = value
    return change


@compiled
def fill_q(mdp: MDP, U: Floats, Q: FloatTable) -> None:
    for s in range(mdp.exits, mdp.states):
        Q[s, 0], Q[s, 1], Q[s, 2], Q[s, 3] = mdp.q_values(U, s)


@compiled
def improve(mdp: MDP, U: Floats, policy: Bytes) -> int:
    """π(s) ← argmax Q(s,a), keeping the old move on a tie. Returns the number of changes."""
    changes = 0
    for s in range(mdp.exits, mdp.states):
        q, old = mdp.q_values(U, s), policy[s]
        for a in range(4):
            if q[a] > q[policy[s]] + TIE * (1 + abs(q[a])):
                policy[s] = a
        changes += policy[s] != old
    return changes


@compiled
def head_for_exits(mdp: MDP, policy: Bytes) -> None:
    """The move most likely to lead to a lower-numbered state. Such a policy always gets out."""
    for s in range(mdp.exits, mdp.states):
        best = -1.0
        for a in range(4):
            progress = 0.0
            for direction in range(4):
                progress += mdp.chance[a, direction] * (mdp.neighbor[s, direction] < s)
            if progress > best:
                best, policy[s] = progress, a


@compiled
def loiter(mdp: MDP, policy: Bytes) -> None:
    """A move in each state from which one can stay clear of the exits for ever; else NO_MOVE."""
    for s in range(mdp.states):
        policy[s] = NO_MOVE if s < mdp.exits else 0
    shrinking = True
    while shrinking:
        shrinking = False
        for s in range(mdp.exits, mdp.states):
            for direction in range(4):
                while policy[s] != NO_MOVE and mdp.chance[policy[s], direction] > 0:
                    if policy[mdp.neighbor[s, direction]] != NO_MOVE:
                        break
                    policy[s] = policy[s] + 1 if policy[s] < 3 else NO_MOVE
                    shrinking = True


@compiled
def spread_backwards(mdp: MDP, policy: Bytes, marked: Bools) -> None:
    """Also mark every state from which the policy may lead to a marked one."""
    stack, top = np.empty(mdp.states, np.int32), 0
    for s in range(mdp.states):
        stack[top] = s
        top += marked[s]
    while top:
        top -= 1
        to = stack[top]
        for side in range(4):
            s = mdp.neighbor[to, side]
            back = side ^ 1  # opposite directions differ in their last bit
            if s >= mdp.exits and not marked[s] and mdp.chance[policy[s], back] > 0:
                marked[s], stack[top] = True, s
                top += 1
