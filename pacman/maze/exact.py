"""A small maze as an MDP: every state that can be reached, with the ghosts' true probabilities."""

import bisect
import math
from dataclasses import replace

import numpy as np

from pacman import limits
from pacman.core.index import StateIndex
from pacman.core.listed import ListedMDP, Listing
from pacman.core.mdp import Numbers
from pacman.errors import InputError
from pacman.jit import Floats, Frozen, compiled, internal, primitives, put
from pacman.maze import rules
from pacman.maze.state import SITUATIONS, State

LOST, WON, START = range(3)


class TooManyStates(InputError):
    """The lecture's case for features."""


class MazeMDP(ListedMDP):
    always_ends = True  # every dot can be reached
    least_cost = rules.MOVE_COST

    def __init__(self, listing: Listing, gamma: float, start: State) -> None:
        super().__init__(listing, gamma)
        dots, meals = start.maze.dot_count, start.maze.capsule_count * len(start.ghosts)
        points = rules.DOT_POINTS * dots + rules.GHOST_POINTS * meals + rules.WIN_POINTS
        self.most_to_gain = points * start.last_level

    def label(self, s: int) -> str:
        return ("a loss", "a win", "the start")[s] if s <= START else f"state {s}"


def for_winning(listing: Listing) -> ListedMDP:
    """The same game with 1 for a win and nothing else, so that a value is a chance to win."""
    return ListedMDP(replace(listing, reward=(listing.successor == WON).astype(float)), 1.0)


class Search(Frozen):
    """Breadth first. The index numbers the states as they are met, and so is the queue as well."""

    index: StateIndex
    s: State
    s_next: State
    done: int = START  # the states before this one have their outcomes
    legal: Numbers
    first: Numbers
    successor: Numbers
    chance: Floats
    reward: Floats

    def __init__(self, start: State) -> None:
        self.s, self.s_next = start.copy(), start.copy()
        cap = min(limits.EXACT_STATES, limits.EXACT_WORDS // len(start.code))
        self.index = StateIndex(len(start.code), START + cap - 1)
        self.s.encode_exactly()
        self.index.hold(np.vstack([np.full((START, len(start.code)), -1), self.s.code]))
        self.legal, self.first = np.full(START, 15, np.uint32), np.zeros(4 * START + 1, np.uint32)
        self.successor, (self.chance, self.reward) = np.zeros(0, np.uint32), np.zeros((2, 0))

    def make_room(self) -> None:
        """For four times as many states and outcomes as there are."""
        index = self.index
        index.hold(index.codes[: index.rows], min(4 * index.rows + 4096, index.cap + 2))
        states = len(index.codes)
        outcomes = min(max(12 * states, 2 * len(self.chance)), limits.EXACT_OUTCOMES)
        sizes = dict.fromkeys(("successor", "chance", "reward"), outcomes)
        for name, size in (sizes | {"legal": states, "first": 4 * states + 1}).items():
            old = getattr(self, name)
            new = np.zeros(size, old.dtype)
            new[: len(old)] = old[:size]
            put(self, **{name: new})

    @compiled
    def expand(self, stop: int) -> bool:
        """List the outcomes of the states before `stop`. False if there is no more room."""
        s, forks = self.s, self.s.imagined_ghosts.forks
        forks.is_active = has_room = True
        while has_room and self.done < min(stop, self.index.rows, len(self.legal)):
            s.decode(self.index.codes[self.done])
            self.legal[self.done] = s.legal
            for a in range(4):
                has_room = has_room and self._list_move(a)
            self.done += has_room
        forks.is_active = False
        return has_room

    @internal
    def _list_move(self, a: int) -> bool:
        s, s_next, forks = self.s, self.s_next, self.s.imagined_ghosts.forks
        outcome, is_left = np.int64(self.first[4 * self.done + a]), s.allows(a)
        forks.start()
        while is_left:
            primitives.overwrite(s_next, s)
            reward = s_next.imagine(a)
            to = WON if s_next.won else LOST
            if not s_next.terminal:
                s_next.encode_exactly()
                to = self.index.row_of(s_next.code, True)
            if outcome >= len(self.chance) or (to == LOST and not s_next.terminal):
                return False
            self.successor[outcome], self.reward[outcome] = to, reward
            self.chance[outcome] = forks.chance
            outcome, is_left = outcome + 1, forks.advance()
        self.first[4 * self.done + a + 1] = outcome
        return True


def list_states(start: State, name: str) -> tuple[Listing, StateIndex]:
    """Raises TooManyStates soon after the limit is passed."""
    if start.situations > SITUATIONS:
        raise TooManyStates(f"{name} has too many states to list with so many lives and levels")
    search, reached = Search(start), list[int]()  # the states within each number of moves
    index = search.index
    search.make_room()
    while search.done < index.rows:
        reached.append(stop := index.rows)
        while not search.expand(stop):
            if index.is_full or len(search.chance) == limits.EXACT_OUTCOMES:
                raise TooManyStates(_growth(name, [*reached, index.rows]))
            search.make_room()
    states = index.rows
    put(index, cap=0, needs_room=False)  # it is complete
    outcomes = int(search.first[4 * states])
    listing = Listing(
        sets=start.sets,
        legal=search.legal[:states].copy(),
        ends=np.arange(states) < START,
        first=search.first[: 4 * states + 1].copy(),
        successor=search.successor[:outcomes].copy(),
        chance=search.chance[:outcomes].copy(),
        reward=search.reward[:outcomes].copy(),
        starts={START: 1.0},
        is_from_start=True,
    )
    return listing, index


def _growth(name: str, reached: list[int]) -> str:
    moves, whole = len(reached) - 1, len(reached) - 2  # the last move's are not all counted
    earlier = max(0, min(bisect.bisect(reached, reached[whole] / 8), whole - 1))
    pace = ""
    if whole > earlier:
        doubling = (whole - earlier) / math.log2(reached[whole] / reached[earlier])
        pace = f", and their number doubles every {doubling:.1f} moves"
    return (
        f"{name} has too many states to list: over {reached[-1] - START:,} lie within {moves} "
        f"move{'s' * (moves != 1)} of the start{pace}. That is why larger mazes need features: "
        "try --agent approxq, or else -l tiny"
    )
