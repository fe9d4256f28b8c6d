"""A model in Gymnasium's form: P[s][a] lists (probability, next state, reward, terminated)."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from numbers import Real

import numpy as np

from pacman import limits
from pacman.core.listed import Listing
from pacman.core.moves import MoveSets, distinct_rows
from pacman.errors import InputError
from pacman.gym.names import FORM, Names, has_names, without_names
from pacman.jit import Bools, Ints

Outcome = tuple[float, int, float, bool]


@dataclass(frozen=True)
class Table:
    """Checked. A move without outcomes isn't open in that state."""

    P: tuple[tuple[tuple[Outcome, ...], ...], ...]
    starts: tuple[tuple[int, float], ...]
    names: Names | None = None

    @classmethod
    def of(cls, P: object, start: object = None, names: Names | None = None) -> Table:
        """`names` are for a P that has numbers in their place."""
        if isinstance(P, Mapping) and has_names(P):
            P, start, names = without_names(P, start)
        rows = _numbered(P, "P", limits.GYM_STATES)
        if not rows or (gaps := [s for s, row in enumerate(rows) if row is None]):
            missing = f"it lacks state {gaps[0]}" if rows else "it is empty"
            raise InputError(f"P needs each state from 0 up, but {missing}")
        moves = [_numbered(row, f"P[{s}]", limits.GYM_MOVES) for s, row in enumerate(rows)]
        width = max(1, *map(len, moves))
        if width * len(rows) > limits.GYM_PAIRS:
            raise InputError(f"P is over the limit of {limits.GYM_PAIRS:,} states times moves")
        states, actions = names or (range(len(rows)), range(width))
        if (len(states), len(actions)) != (len(rows), width):
            raise InputError("P's names don't fit it")
        table = tuple(
            tuple(
                _outcomes(given, f"P[{states[s]}][{actions[a]}]", len(rows))
                for a, given in enumerate(row)
            )
            + ((),) * (width - len(row))
            for s, row in enumerate(moves)
        )
        starts = _starts(0 if start is None else start, len(rows))
        for s in (s for s, _ in starts if not any(table[s])):
            raise InputError(f"the start, state {states[s]}, has no moves")
        return cls(table, starts, names)

    @property
    def moves(self) -> int:
        return len(self.P[0])

    def _is_end(self, s: int) -> bool:
        """As FrozenLake writes a hole."""
        outcomes = {outcome[1:] for outcomes in self.P[s] for outcome in outcomes}
        return outcomes == {(s, 0.0, True)} and s not in dict(self.starts)

    def listed(self) -> tuple[Listing, Ints, Bools]:
        """With the state that each of the listing's stands for, and whether it is a win.

        In a table a transition ends the episode, and in an MDP a state does. So each state in
        which one may end gets a terminal twin. Ending with the best reward, or a gain, is a win.
        """
        P = [((),) * len(row) if self._is_end(s) else row for s, row in enumerate(self.P)]
        flat = [outcome for row in P for outcomes in row for outcome in outcomes]
        chance, to, reward, ended = (np.array(column) for column in zip(*flat, strict=True))
        counts = np.array([[*map(len, row)] for row in P])
        is_stuck = counts.sum(axis=1) == 0
        ended = ended | is_stuck[to]
        won = (reward > 0) | (reward == reward[ended].max(initial=-np.inf))
        twins, number = np.unique(2 * to[ended] + won[ended], return_inverse=True)
        to[ended] = len(counts) + number
        counts = np.pad(counts, ((0, len(twins)), (0, 0)))
        ends = counts.sum(axis=1) == 0
        allows, legal = distinct_rows((counts > 0) | ends[:, None])
        listing = Listing(
            sets=MoveSets(allows),
            legal=legal.astype(np.uint32),
            ends=ends,
            first=np.append(0, counts.cumsum()).astype(np.uint32),
            successor=to,
            chance=chance,
            reward=reward,
            starts=dict(self.starts),
        )
        states = np.arange(len(self.P))
        return listing, np.append(states, twins // 2), np.append(states < 0, twins % 2 == 1)


def _numbered(items: object, name: str, limit: int) -> list[object]:
    """A list, or a dictionary with numbers as keys, as a list with None in its gaps."""
    if isinstance(items, Mapping):
        for key in items:
            limits.whole(f"a key of {name}", key, 0, limit - 1)
        return [items.get(index) for index in range(int(max(items, default=-1)) + 1)]
    if not isinstance(items, Sequence | np.ndarray) or isinstance(items, str):
        raise InputError(f"{name} must be a list or a dictionary, with P[s][a] a list of {FORM}")
    if len(items) > limit:
        raise InputError(f"{name} is over the limit of {limit:,} entries")
    return list(items)


def _outcomes(given: object, name: str, states: int) -> tuple[Outcome, ...]:
    if given is None:
        return ()
    if not isinstance(given, Iterable):
        raise InputError(f"{name} must be a list of {FORM}")
    merged: dict[tuple[int, float, bool], float] = {}
    for outcome in given:
        try:
            chance, to, reward, ended = (*outcome, False) if len(outcome) == 3 else outcome
            chance, to, reward = float(chance), operator.index(to), float(reward)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{name} must be a list of {FORM}, but has {outcome!r:.60}") from None
        if not (0 <= chance <= 1 + 1e-9 and 0 <= to < states and abs(reward) <= limits.REWARD):
            limits.number(f"a probability in {name}", min(chance, max(1, chance - 1e-9)), 0, 1)
            limits.whole(f"a next state in {name}", to, 0, states - 1)
            limits.reward(f"a reward in {name}", reward)
        # The text "False", and NaN, would count as true.
        if not isinstance(ended, int | float | np.generic) or ended not in (False, True):
            raise InputError(f"in {name}, terminated must be True or False, not {ended!r:.40}")
        if chance:
            merged[to, reward, bool(ended)] = merged.get((to, reward, bool(ended)), 0.0) + chance
    total = _total(merged.values(), f"the probabilities in {name}") if merged else 1.0
    return tuple((chance / total, *rest) for rest, chance in merged.items())


def _total(chances: Iterable[float], name: str) -> float:
    """1, or what to divide by where rounding has left it a little off."""
    if not abs((total := math.fsum(chances)) - 1) < 1e-4:
        raise InputError(f"{name} add up to {total:g}, not 1")
    return 1.0 if abs(total - 1) < 1e-12 else total


def _starts(start: object, states: int) -> tuple[tuple[int, float], ...]:
    if isinstance(start, Real):
        return ((limits.whole("start", start, 0, states - 1), 1.0),)
    if not isinstance(start, Sized) or (not isinstance(start, Mapping) and len(start) != states):
        raise InputError(f"start must be a state, or a probability for each of the {states}")
    given = enumerate(_numbered(start, "start", states))
    chances = {s: limits.number("a start's probability", p, 0, 1) for s, p in given if p}
    total = _total(chances.values(), "the starts' probabilities")
    return tuple((s, chance / total) for s, chance in chances.items())
