"""Features that stay few however large the grid: where each move leads, relative to the exits."""

import numpy as np
from numpy.typing import NDArray

from pacman.core.mdp import NumberTable
from pacman.gridworld.mdp import WAYS, GridMDP
from pacman.jit import Bools, Floats, FloatTable, Frozen, Indices, unchecked

MOST_GOALS, MOST_HAZARDS = 4, 4  # kinds of exit; the mildest of the rest count as the last kind


class Landmarks(Frozen):
    """Exits with the same reward are of one kind. The features say nothing of that reward."""

    neighbor: NumberTable
    distance: FloatTable  # [cell, kind of goal], as a share of the longest
    hazard: Indices  # for each cell, its kind of hazard; -1 if it is none

    def __init__(self, mdp: GridMDP, wins: Bools) -> None:
        is_goal = wins[: mdp.exits]
        goals, goal_names = _kinds(mdp.payoffs, is_goal, MOST_GOALS)
        hazards, hazard_names = _kinds(mdp.payoffs, ~is_goal, MOST_HAZARDS)
        self.neighbor = mdp.neighbor
        self.hazard = np.pad(hazards, (0, mdp.size - mdp.exits), constant_values=-1)
        self.distance = _distances(
            mdp, [np.flatnonzero(goals == k) for k in range(len(goal_names))]
        )
        self.names = [
            "bias",
            *(f"{how} {name}" for name in goal_names for how in ("distance to", "towards")),
        ]
        self.names += [f"{how} {name}" for name in hazard_names for how in ("into", "past")]

    @unchecked
    def describe(self, cell: int, features: FloatTable, first: int) -> None:
        """From column `first` on. A move goes past what it might slip into."""
        goals = self.distance.shape[1]
        for a in range(4):
            f = features[a]
            for i in range(first, len(f)):
                f[i] = i == first
            for kind in range(goals):
                here, there = self.distance[cell, kind], self.distance[self.neighbor[cell, a], kind]
                f[first + 1 + 2 * kind], f[first + 2 + 2 * kind] = there, np.sign(here - there)
            for way in range(3):
                kind = self.hazard[self.neighbor[cell, WAYS[a, way]]]
                if kind >= 0:
                    f[first + 1 + 2 * (goals + kind) + (way > 0)] += 0.5 if way else 1.0


def _kinds(payoffs: Floats, wanted: Bools, most: int) -> tuple[Indices, list[str]]:
    rewards = sorted(set(payoffs[wanted].tolist()), key=abs, reverse=True)
    kinds = np.where(wanted, most - 1, -1).astype(np.int32)
    for kind, reward in enumerate(rewards[:most]):
        kinds[payoffs == reward] = kind
    names = [f"{reward:+g}" for reward in rewards]
    return kinds, names if len(names) <= most else [*names[: most - 1], "the others"]


def _distances(mdp: GridMDP, targets: list[NDArray[np.intp]]) -> FloatTable:
    from scipy.sparse import csgraph, csr_array

    moves = np.flatnonzero(mdp.sets.allows[0])
    to = mdp.neighbor[:, moves].ravel().astype(np.int32)
    starts = np.arange(0, len(to) + 1, len(moves), dtype=np.int32)
    backwards = csr_array((np.ones(len(to)), to, starts), (mdp.size, mdp.size)).T
    table = np.zeros((mdp.size, len(targets)))
    for kind, exits in enumerate(targets):
        steps = csgraph.dijkstra(backwards, indices=exits, unweighted=True, min_only=True)
        longest = steps[np.isfinite(steps)].max() + 1
        table[:, kind] = np.minimum(steps, longest) / longest
    return table
