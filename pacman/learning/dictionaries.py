"""A dictionary that is assigned to Q, V or weights stays one, and the agent plays by it.

The base classes' compiled `q` and `value` read arrays, so such an agent gets plain ones instead.
"""

import re
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np

from pacman.core.state import Observation
from pacman.errors import DivergenceError, PluginError
from pacman.jit.fields import array_of, default_of
from pacman.jit.frozen import names_in
from pacman.jit.struct import relink
from pacman.learning.agent import Agent, adopted
from pacman.learning.indexing import READERS, makes_keys, needs_dictionary, words_of
from pacman.learning.keys import WHOLE, Keys, keys_of
from pacman.learning.reading import own_functions, reached
from pacman.learning.stand_in import StandIn

READING, STAND_INS = "_reading_", "_stand_ins_"  # attributes of such an agent


class _NotANumber(DivergenceError, PluginError):
    """As a PluginError, it isn't blamed on a line of this file."""


class Reading:
    """How one of an agent's dictionaries is read. It holds no entries, so any may replace it."""

    def __init__(self, agent: Agent, name: str) -> None:
        self.name, self.code = name, words_of(agent)
        self.keys: Keys | None = None
        names = agent._world_.feature_names
        self.features = {*names, *range(len(names))}  # the keys that weights may have
        self.default = _number_for_the_unseen(vars(agent)[name], name, self.code)

    def find_keys(self, agent: Agent, s: Observation) -> Keys | None:
        """None while the dictionary is empty."""
        if table := vars(agent)[self.name]:
            key = next(reversed(table))
            self.keys = keys_of(key, table[key], self.name == "Q", self.code, s)
            if self.keys is None:
                raise _unreadable(agent, self.name, key)
        return self.keys

    def entry(self, agent: Agent, s: Observation, a: int = 0) -> float:
        """It adds nothing to a defaultdict."""
        if s.terminal:
            return 0.0
        if not (keys := self.keys or self.find_keys(agent, s)):
            return self.default
        table, state = vars(agent)[self.name], keys.of_state(s)
        if keys.shape == "alone":
            found = table.get(state, self.default)
        elif keys.shape != "nested":
            found = table.get(keys.of_move(state, a), self.default)
        elif (row := table.get(state)) is None:
            found = self.default
        else:
            found = row.get(a, self.default) if isinstance(row, dict) else row[a]
        return _checked(agent, self.name, found)

    def clear(self, agent: Agent, terminal: Observation) -> None:
        """A terminal state is worth 0, whatever the table starts with."""
        if self.default and (keys := self.keys or self.find_keys(agent, terminal)):
            table, moves = vars(agent)[self.name], range(agent._world_.moves)
            state = keys.of_state(terminal) if keys.naming else terminal.copy()
            if keys.shape == "alone":
                table[state] = 0.0
            elif keys.shape != "nested":
                dict.update(table, {keys.of_move(state, a): 0.0 for a in moves})
            elif state in table or default_of(table) is not None:
                for a in moves:
                    table[state][a] = 0.0

    def complete(self, agent: Agent, s: Observation) -> None:
        """One's own `act` would give a row its defaults, and `values()` relies on that."""
        if (keys := self.keys or self.find_keys(agent, s)) and keys.shape == "nested":
            row = vars(agent)[self.name].get(keys.of_state(s))
            if isinstance(row, dict) and type(row) is not dict:
                for a in s.legal_moves:
                    row[a] = row[a]


def _number_for_the_unseen(whole: dict[Any, Any], name: str, code: str) -> float:
    """The dictionary's default, or else the one that the code gives to `get`."""
    table: object = whole
    for _ in range(2):  # a row, and then an entry of it
        if isinstance(table, dict) and (default := default_of(table)) is not None:
            table = default
    if isinstance(table, list | np.ndarray) or (table is not whole and isinstance(table, dict)):
        table = next(iter(table.values() if isinstance(table, dict) else table), None)
    if isinstance(table, int | float | np.number):
        return float(table)
    given = re.search(rf"[.$]{name}\s\.(?:get|setdefault)\s[^#\n]*#(-?[\d.]+)\s\(\)", code)
    return float(given[1]) if given else 0.0


def _checked(agent: Agent, name: str, entry: Any) -> float:
    if not isinstance(entry, float | int | np.number):
        raise _problem(agent, name, f"self.{name} must hold numbers, not {entry!r:.40}")
    if entry != entry:
        raise _NotANumber(f"a value in self.{name} is NaN, so nothing was saved. Is α too large?")
    return float(entry)


def _unreadable(agent: Agent, name: str, key: object) -> PluginError:
    usual, method = {
        "Q": ("(s, a), with the state itself and a move's number", "q(self, s, a)"),
        "V": ("the state itself", "value(self, s)"),
        "weights": ("a feature's number, or its name from world.feature_names", "q(self, s, a)"),
    }[name]
    problem = f"self.{name} has the key {key!r:.60}, and only your code knows what that stands for"
    return _problem(agent, name, f"{problem}. Write {method} to read it, or make each key {usual}")


def _problem(agent: Agent, name: str, text: str) -> PluginError:
    users = [f for f in reached(type(agent)) if name in names_in(f.__code__)]
    return PluginError.at(users[-1], text) if users else PluginError(text)


def weights_in_order(agent: Agent) -> list[float] | None:
    """One for each feature. None if the agent has features of its own, and a `q` for them."""
    table, names = vars(agent)["weights"], agent._world_.feature_names
    reading: Reading = vars(agent)[READING]
    if not reading.features.issuperset(table):
        if "q" in own_functions(type(agent)):
            return None
        raise _unreadable(agent, "weights", min(table.keys() - reading.features, key=str))
    default = reading.default
    return [table.get(name, table.get(i, default)) for i, name in enumerate(names)]


# In place of the base classes' methods


def _q_from_table(self: Agent, s: Observation, a: int) -> float:
    s = s if s.space is self._space_ else adopted(self, s)
    return float(vars(self)[READING].entry(self, s, a))


def _value_from_table(self: Agent, s: Observation) -> float:
    return _q_from_table(self, s, 0)


def _q_from_weights(self: Agent, s: Observation, a: int) -> float:
    s = s if s.space is self._space_ else adopted(self, s)
    pairs = zip(weights_in_order(self) or (), s.features[a].tolist(), strict=True)
    return _checked(self, "weights", sum(weight * feature for weight, feature in pairs))


def _tidying(own: Callable[..., None]) -> Callable[..., None]:
    @wraps(own)
    def learn(self: Agent, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        reading: Reading = vars(self)[READING]
        if s_next.terminal:
            reading.clear(self, s_next)
        own(self, s, a, reward, s_next)
        reading.complete(self, s)

    return learn


def _serving_super(own: Callable[..., float], name: str) -> Callable[..., float]:
    """An override may call the base class's method, which finds the number in the array."""

    @wraps(own)
    def read(self: Agent, s: Observation, *move: int) -> float:
        if name == "weights":
            array_of(self, name)[:] = weights_in_order(self) or 0.0
        else:
            array_of(self, name)[s, *move] = vars(self)[READING].entry(self, s, *move)
        return own(self, s, *move)

    return read


def _stand_ins(kind: type[Agent], name: str) -> dict[str, Callable[..., object]]:
    method, functions = READERS[name], own_functions(kind)
    if own := functions.get(method):
        return {method: _serving_super(own, name)} if "super" in names_in(own.__code__) else {}
    if name == "weights":
        return {method: _q_from_weights}
    reader = _q_from_table if name == "Q" else _value_from_table
    return {method: reader} | ({"learn": _tidying(kind.learn)} if "learn" in functions else {})


def _stand_in(name: str, method: str, kind: type[Agent]) -> Callable[..., object]:
    return _stand_ins(kind, name)[method]


# For the base classes


def as_kept(agent: Agent, name: str, table: dict[Any, Any]) -> object:
    """The dictionary itself if it stays one; else a list for the array, or None to tabulate it."""
    if isinstance(vars(agent)[name], dict) or needs_dictionary(agent, name, table):
        return table
    if name != "weights" or str not in map(type, table):
        return None
    names = list(agent._world_.feature_names)
    if strays := table.keys() - set(names):
        raise PluginError(f"{strays.pop()!r} is no feature. They are: {', '.join(names)}")
    return [table.get(feature, default_of(table) or 0.0) for feature in names]


def follow_assignment(agent: Agent, name: str) -> None:
    """Give it the methods that read what it now has under that name."""
    own = vars(agent)
    if isinstance(own[name], dict) == (READING in own):
        return
    own.pop(READING, None)
    for method in own.pop(STAND_INS, ()):
        del own[method]
    if isinstance(own[name], dict):
        methods = [method for method in _stand_ins(type(agent), name) if method not in own]
        own[READING], own[STAND_INS] = Reading(agent, name), methods
        own.update({m: StandIn(agent, partial(_stand_in, name, m)) for m in methods})
    relink(agent)


def put_states_for_numbers(agent: Agent) -> None:
    """`setup` may fill a dictionary from `mdp.states`: numbers, where `learn` gets states."""
    world, own = agent._world_, vars(agent)
    tables = [table for table in map(own.get, ("Q", "V", "N")) if isinstance(table, dict)]
    if not (agent._dictionaries_ and any(tables) and world.rows):
        return
    if makes_keys(agent) or ".row" in words_of(agent).split():
        return

    def with_state(key: Any) -> object:
        if isinstance(key, tuple) and len(key) == 2:
            return with_state(key[0]), key[1]
        if not (isinstance(key, WHOLE) and 0 <= key < (world.rows or 0)):
            return key
        world.place(s := world.new_state(), int(key))
        return s

    for table in tables:
        items = [(with_state(key), entry) for key, entry in table.items()]
        table.clear()
        dict.update(table, items)
