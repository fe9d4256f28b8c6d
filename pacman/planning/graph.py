"""Which states can lead to which. At γ = 1 this decides whether a value is finite at all."""

from __future__ import annotations

import numpy as np

from pacman.core.mdp import BEST, MDP, SKIP
from pacman.jit import Bools, Floats, FloatTable, Frozen, Indices, compiled, unchecked


class Graph(Frozen):
    first: Indices  # the states that may lead to s are those from first[s] to first[s + 1]
    before: Indices

    def __init__(self, mdp: MDP) -> None:
        self.first = np.zeros(mdp.size + 2, np.int32)
        self.before = np.empty(len(mdp.successor), np.int32)
        self._invert(mdp)

    @compiled
    def _invert(self, mdp: MDP) -> None:
        first, last = self.first, mdp.size - 1
        for to in mdp.successor:
            first[to + 2] += 1
        for s in range(2, len(first)):
            first[s] += first[s - 1]
        for s in mdp.states:
            for way in range(
                mdp.first_way[s], mdp.first_way[s + 1] if s < last else len(self.before)
            ):
                to = mdp.successor[way]
                self.before[first[to + 1]] = s
                first[to + 1] += 1

    @compiled
    def spread_backwards(
        self, mdp: MDP, choice: Indices, chances: FloatTable, marked: Bools, found: Indices
    ) -> int:
        """Also mark each state from which a marked one can be reached, by these choices of move.

        `found` gets the marked states, nearest first. Returns their number.
        """
        count = 0
        for s in mdp.states:
            if marked[s]:
                found[count], count = s, count + 1
        done = 0
        while done < count:
            to, done = found[done], done + 1
            for index in range(self.first[to], self.first[to + 1]):
                s = self.before[index]
                if not marked[s] and choice[s] != SKIP and _leads(mdp, s, to, choice[s], chances):
                    marked[s], found[count], count = True, s, count + 1
        return count


@unchecked
def _leads(mdp: MDP, s: int, to: int, choice: int, chances: FloatTable) -> bool:
    for a in mdp.actions(s):
        if choice == BEST or chances[choice, a]:
            for _, s_next, _ in mdp.transitions(s, a):
                if s_next == to:
                    return True
    return False


@compiled
def head_for(mdp: MDP, rank: Indices, choice: Indices, chances: FloatTable, plan: Indices) -> None:
    """Of each state's choices, the move most likely to lead to a lower rank, and never to none."""
    for s in mdp.states:
        best = -np.inf
        for a in mdp.actions(s):
            if choice[s] == BEST or chances[choice[s], a]:
                progress = 0.0
                for p, s_next, _ in mdp.transitions(s, a):
                    progress += p * (rank[s_next] < rank[s]) - (rank[s_next] == len(rank))
                if progress > best:
                    best, plan[s] = progress, a


@compiled
def stay_within(mdp: MDP, inside: Bools, floor: float, plan: Indices) -> None:
    """Shrink `inside` to the states that have a move which surely stays inside, and pays at
    least `floor`. `plan` gets those moves."""
    shrinking = True
    while shrinking:
        shrinking = False
        for s in mdp.states:
            if inside[s] and not mdp.ends[mdp.pattern[s]]:
                plan[s] = SKIP
                for a in mdp.actions(s):
                    stays = True
                    for _, s_next, r in mdp.transitions(s, a):
                        stays &= inside[s_next] and r >= floor
                    if stays:
                        plan[s] = a
                        break
                inside[s] = plan[s] != SKIP
                shrinking |= not inside[s]


@compiled
def mark_paying(mdp: MDP, choice: Indices, chances: FloatTable, paying: Bools) -> None:
    """Keep the mark of a state only if the policy's move there can bring a reward other than 0."""
    for s in mdp.states:
        if paying[s]:
            paying[s] = False
            for a in mdp.actions(s):
                for _, _, r in mdp.transitions(s, a):
                    paying[s] |= r != 0 and chances[choice[s], a] > 0


def pays_by_arrival(mdp: MDP) -> bool:
    """A move's reward depends only on the state that it leads to."""
    return len(np.unique(mdp.reward)) <= 1 or _agree(mdp, np.full(mdp.size, np.nan))


@compiled
def _agree(mdp: MDP, paid: Floats) -> bool:
    for s in mdp.states:
        if mdp.ends[mdp.pattern[s]]:  # an exit's own reward is paid on arriving there
            continue
        for a in mdp.actions(s):
            for p, s_next, r in mdp.transitions(s, a):
                if p > 0 and abs(paid[s_next] - r) > 1e-9:
                    return False
                paid[s_next] = r if p > 0 else paid[s_next]
    return True
