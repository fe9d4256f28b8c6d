"""Features that stay few however large the grid: where each move leads, relative to the exits."""

import numpy as np

from pacman.core.mdp import NumberTable
from pacman.gridworld.mdp import WAYS, GridMDP
from pacman.jit import Bools, Floats, FloatTable, Frozen, Indices, unchecked

MOST_GOALS, MOST_HAZARDS = 4, 4  # kinds of exit; the mildest of the rest count as the last kind


class Landmarks(Frozen):
    """Exits with the same reward are of one kind. The features say nothing of that reward."""

    neighbor: NumberTable
    distance: FloatTable  # [cell, kind of goal], as a share of the longest
    hazard: Indices  # for each cell, its kind of hazard; -1 if it is none
    goal_scale: float
    hazard_scale: float

    def __init__(self, mdp: GridMDP, wins: Bools, scales: tuple[float, float]) -> None:
        is_goal = wins[: mdp.exits]
        goals, goal_names = _kinds(mdp.payoffs, is_goal, MOST_GOALS)
        hazards, hazard_names = _kinds(mdp.payoffs, ~is_goal, MOST_HAZARDS)
        self.neighbor, (self.goal_scale, self.hazard_scale) = mdp.neighbor, scales
        self.hazard = np.pad(hazards, (0, mdp.size - mdp.exits), constant_values=-1)
        steps = _distances(mdp, goals)
        longest = steps.max(axis=0, where=np.isfinite(steps), initial=0) + 1
        self.distance = np.minimum(steps, longest) / longest
        self.names = ["bias"]
        self.names += [f"{how} {name}" for name in goal_names for how in ("distance to", "towards")]
        self.names += [f"{how} {name}" for name in hazard_names for how in ("into", "past")]

    @unchecked
    def describe(self, cell: int, features: FloatTable, first: int) -> None:
        """From column `first` on. A move goes past what it might slip into."""
        for a in range(4):
            f, to, i = features[a], self.neighbor[cell, a], first + 1
            left, right = self.neighbor[cell, WAYS[a, 1]], self.neighbor[cell, WAYS[a, 2]]
            f[first] = 1.0
            for kind in range(self.distance.shape[1]):
                here, there = self.distance[cell, kind], self.distance[to, kind]
                f[i], f[i + 1] = self.goal_scale * there, self.goal_scale * np.sign(here - there)
                i += 2
            for kind in range((len(f) - i) // 2):
                slips = (self.hazard[left] == kind) + (self.hazard[right] == kind)
                f[i] = self.hazard_scale * (self.hazard[to] == kind)
                f[i + 1], i = self.hazard_scale * slips / 2, i + 2


def _kinds(payoffs: Floats, wanted: Bools, most: int) -> tuple[Indices, list[str]]:
    rewards = sorted(set(payoffs[wanted].tolist()), key=abs, reverse=True)
    kinds = np.where(wanted, most - 1, -1).astype(np.int32)
    for kind, reward in enumerate(rewards[:most]):
        kinds[payoffs == reward] = kind
    names = [f"{reward:+g}" for reward in rewards]
    return kinds, names if len(names) <= most else [*names[: most - 1], "the others"]


def _distances(mdp: GridMDP, kinds: Indices) -> FloatTable:
    """[cell, kind]: the fewest moves to an exit of that kind, if none of them slips."""
    from scipy.sparse import csgraph, csr_array

    moves = np.flatnonzero(mdp.sets.allows[0])
    to = mdp.neighbor[:, moves].ravel().astype(np.int32)
    starts = np.arange(0, len(to) + 1, len(moves), dtype=np.int32)
    backwards = csr_array((np.ones(len(to)), to, starts), (mdp.size, mdp.size)).T
    table = np.zeros((mdp.size, kinds.max(initial=-1) + 1))
    for kind in range(table.shape[1]):
        exits = np.flatnonzero(kinds == kind)
        table[:, kind] = csgraph.dijkstra(backwards, indices=exits, unweighted=True, min_only=True)
    return table
