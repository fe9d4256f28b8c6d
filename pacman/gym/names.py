"""A table whose states and actions have names, as a lecture's do."""

from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from pacman import limits
from pacman.errors import InputError, unknown

FORM = "(probability, next state, reward, terminated)"


class Names(NamedTuple):
    states: tuple[str, ...]
    actions: tuple[str, ...]


def has_names(P: Mapping[object, object]) -> bool:
    keys = [P, *(row for row in P.values() if isinstance(row, Mapping))]
    return not all(isinstance(key, Integral) for some in keys for key in some)


def without_names(P: Mapping[object, Any], start: object) -> tuple[object, object, Names]:
    """P and the start with numbers in place of the names, in the order of their first mention."""
    states, actions = {str(s): number for number, s in enumerate(P)}, dict[str, int]()
    if len(states) < len(P):
        raise InputError("two of P's states have the same name")
    rows: list[dict[int, object]] = []
    for s, row in P.items():
        if not isinstance(row, Mapping):
            raise InputError(f"P[{s}] must be a dictionary that gives each action a list of {FORM}")
        rows.append({})
        for a, outcomes in row.items():
            try:
                listed = [_outcome(states, *outcome) for outcome in outcomes]
            except InputError as error:
                raise InputError(f"in P[{s}][{a}], {error}") from None
            except TypeError:
                raise InputError(f"P[{s}][{a}] must be a list of {FORM}") from None
            rows[-1][actions.setdefault(str(a), len(actions))] = listed
    if not 0 < len(actions) <= limits.GYM_MOVES:
        raise InputError(f"P must have from 1 to {limits.GYM_MOVES:,} differently named actions")
    rows += [{}] * (len(states) - len(rows))
    if isinstance(start, Mapping):
        start = {states[known(s, states)]: chance for s, chance in start.items()}
    elif start is not None:
        start = states[known(start, states)]
    return rows, start, Names(tuple(states), tuple(actions))


def _outcome(
    states: dict[str, int], chance: object, to: object, reward: object, ended: object = False
) -> tuple[object, ...]:
    """Only a state in which the episode ends may lack an entry: any other is misspelt."""
    if ended:
        states.setdefault(str(to), len(states))
    return chance, states[known(to, states)], reward, ended


def known(state: object, states: Collection[str]) -> str:
    if str(state) not in states:
        raise unknown("state", str(state), states)
    return str(state)
