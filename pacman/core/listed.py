"""An MDP that is given as a plain list of every outcome."""

from dataclasses import dataclass

import numpy as np

from pacman.core.mdp import MDP, Numbers, Patterns
from pacman.core.moves import MoveSets
from pacman.jit import Bools, Floats


@dataclass(frozen=True)
class Listing:
    """Outcomes are in the order of their states, and then of their moves."""

    sets: MoveSets
    legal: Numbers  # each state's set of moves
    ends: Bools
    first: Numbers  # the first outcome of each (state, move), and then the number of them all
    successor: Numbers
    chance: Floats
    reward: Floats
    starts: dict[int, float]
    is_from_start: bool = False  # see `MDP`


class ListedMDP(MDP):
    def __init__(self, listing: Listing, gamma: float) -> None:
        self.is_from_start = listing.is_from_start
        states, moves = len(listing.legal), listing.sets.moves
        first = np.lib.stride_tricks.sliding_window_view(listing.first, moves + 1)[::moves].copy()
        outcomes = np.arange(len(listing.successor), dtype=np.uint32)
        patterns = Patterns(
            sets=listing.sets,
            legal=listing.legal,
            ends=listing.ends,
            payoff=np.zeros(states),
            first=first,
            way=outcomes - np.repeat(first[:, 0], first[:, -1] - first[:, 0]),
            chance=listing.chance,
            reward=listing.reward,
        )
        own = np.arange(states, dtype=np.uint32)
        super().__init__(gamma, patterns, own, first[:, 0], listing.successor, listing.starts)
