"""What the keys of an agent's own dictionary mean, as far as they and its code can tell."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pacman.core.state import AnyState, Observation

WHOLE = int | np.integer


def _in_a_tuple(one: str, other: str) -> str:
    """Those two parts of a state, perhaps by way of variables of their names, and maybe a move."""
    by_variables = rf"\.{one}\s[$=][\s\S]*\${one}\s\${other}"
    return rf"(\.{one}\s\$\w+\s\.{other}|{by_variables})\s(\$\w+\s)?,[23]"


# Each way to name a state, by the words of code that make it. The first needs none.
NAMINGS: dict[str, Callable[[AnyState], Hashable]] = {
    "": lambda s: s.key,  # which finds the state itself too, and is hashed faster
    r"\.key\s(?!#)": lambda s: s.key,
    _in_a_tuple("x", "y"): lambda s: (s.x, s.y),
    _in_a_tuple("y", "x"): lambda s: (s.y, s.x),
    r"\.observation\s": lambda s: s.observation,
    r"\.cell\s": lambda s: s.cell,
    r"\.row\s|\.key\s#0": lambda s: s.row,
    r"\$(str|repr)\s\$\w+\s\(\)": lambda s: None if s.space.is_indexed else str(s),
}


@dataclass(frozen=True)
class Keys:
    naming: str  # one of NAMINGS
    shape: str  # "alone": V[s]; "pair": Q[s, a]; "spread": Q[x, y, a]; "nested": Q[s][a]

    def of_state(self, s: Observation) -> Hashable:
        return NAMINGS[self.naming](s)

    def of_move(self, state: Any, a: int) -> Hashable:
        return (state, a) if self.shape == "pair" else (*state, a)


def keys_of(key: Any, entry: object, has_moves: bool, code: str, s: Observation) -> Keys | None:
    """From one item of the dictionary, the agent's spelled code, and any state."""
    if not has_moves:
        state, shape = key, "alone"
    elif isinstance(entry, dict | list | np.ndarray):
        state, shape = key, "nested"
        if isinstance(entry, dict) and not all(isinstance(a, WHOLE) for a in entry):
            return None
    elif isinstance(key, tuple) and len(key) > 1 and isinstance(key[-1], WHOLE):
        state, shape = (key[0], "pair") if len(key) == 2 else (key[:-1], "spread")
    else:
        return None
    if isinstance(state, Observation):
        return Keys("", shape)
    for naming, make in NAMINGS.items():
        try:
            if naming and re.search(naming, code) and _are_alike(make(s), state):
                return Keys(naming, shape)
        except AttributeError:  # this world's states have no such part
            continue
    return None


def _are_alike(ours: object, theirs: object) -> bool:
    if isinstance(ours, tuple) and isinstance(theirs, tuple):
        return len(ours) == len(theirs) and all(map(_are_alike, ours, theirs))
    return any(isinstance(ours, kind) and isinstance(theirs, kind) for kind in (WHOLE, str))
