"""How an agent's code uses a table, and so whether an array can stand for its dictionary.

An array is several times faster, and compiled code can read nothing else.
"""

import re
from typing import Any

import numpy as np

from pacman.core.state import Observation
from pacman.jit.fields import default_of
from pacman.jit.frozen import names_in
from pacman.jit.function import Compiled
from pacman.jit.struct import own_values
from pacman.learning.agent import Agent, learns
from pacman.learning.reading import own_classes, own_functions, reached
from pacman.learning.spelling import spelled

READERS = {"Q": "q", "V": "value", "weights": "q"}  # the method through which each is played
# Which of each hook's parameters are states.
_STATES = {"learn": [1, 4]} | {h: [1] for h in ("begin", "act", "explore", "q", "value", "finish")}
_COUNTER = r"\$(?:range\s.*FOR_ITER|enumerate\s.*FOR_ITER\sUNPACK_SEQUENCE)\s=(\$\w+)"
_INDEX = r"\$\w+\s(?:\.\w+\s)?"
_ONE = rf"{_INDEX}\[\]\s"
_TWO = rf"{_INDEX}{_INDEX},2\s\[\]\s|{_ONE}{_ONE}"
# No key is made from these. Whatever else a state has might give one.
_NO_KEYS = {"terminal", "legal_moves", "won", "died", "score", "moves", "row", "features", "copy"}
_MAKE_KEYS = {"$str", "$repr", "$tuple", "$hash", "$id"}


def words_of(agent: Agent) -> str:
    return spelled(reached(type(agent)))


def is_read_by_compiled_code(kind: type[Agent], name: str) -> bool:
    functions = own_functions(kind)
    called = {used for function in functions.values() for used in names_in(function.__code__)}
    return any(
        isinstance(member, Compiled)
        and name in names_in(member.function.__code__)
        and (method in called or functions.get(method) is member.function)
        for base in own_classes(kind)
        for method, member in own_values(base).items()
    )


def needs_dictionary(agent: Agent, name: str, table: dict[Any, Any]) -> bool:
    """False if its code only reads and writes entries, with the states themselves as keys."""
    kind, text = type(agent), words_of(agent)
    if is_read_by_compiled_code(kind, name):
        return False
    if "$KeyError" in text:
        return True
    has_own_reader = READERS.get(name) in own_functions(kind)
    if name == "weights":
        if not (learns(kind) or has_own_reader):
            return False
        indices = set(re.findall(r"[.$]weights\s(\$\w+)\s\[\]", text))
        is_counted = indices <= set(re.findall(_COUNTER, text)) and str not in map(type, table)
        if has_own_reader or not is_counted:
            return True
    elif (has_own_reader or makes_keys(agent)) and not _is_indexed_by_states(agent, name):
        return True
    row = default_of(table)
    has_rows = isinstance(row, np.ndarray) or (isinstance(row, list) and ".index" not in text)
    entry = _ONE if name in ("V", "weights") else f"{_TWO}|{_ONE}" if has_rows else _TWO
    use, aliasing = rf"(?<!=)[.$]{name}\s", rf"(?=[$=]).*=[.$]{name}\s"
    is_stray = re.search(f"{use}(?!{entry}|{aliasing})", text)
    return bool(is_stray) or not re.search(f"{use}(?:{entry})", text)


def _is_indexed_by_states(agent: Agent, name: str) -> bool:
    """Each index is a state that a hook was given, or its row; and no move is looked up by name."""
    s = agent._world_.new_state()
    same = (part for part in ("row", "cell", "observation") if getattr(s, part, None) == s.number)
    endings = ["", *(f".{part}" for part in same)]
    for function in reached(type(agent)):
        text, variables = spelled([function]), function.__code__.co_varnames
        given = (variables[at] for at in _STATES.get(function.__name__, ()) if at < len(variables))
        states = {f"${v}{end}" for v in given if f"=${v}" not in text.split() for end in endings}
        for state, move in re.findall(rf"[.$]{name}\s(?=({_INDEX})({_INDEX})?(?:,2\s)?\[\])", text):
            is_renamed = move and re.search(rf"\[\]\s={re.escape(move.strip())}\s", text)
            if is_renamed or "".join(state.split()) not in states:
                return False
    return True


def makes_keys(agent: Agent) -> bool:
    """It may describe a state in its own way, as `(s.x, s.y)` does."""
    state: Observation = agent._world_.new_state()
    parts = {f".{name}" for name in dir(state) if name not in _NO_KEYS and name[0] != "_"}
    words = words_of(agent).split()
    return not (parts | _MAKE_KEYS).isdisjoint(words)
