"""An answer may keep its numbers in a table of its own, where nothing else looks for them."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from pacman.core.state import Observation
from pacman.jit.layout import layout_of
from pacman.learning.agent import Agent
from pacman.learning.belongings import own_places, shared_places
from pacman.learning.linear import LinearAgent
from pacman.learning.passive import PassiveAgent

Table = Callable[[Agent], object]
HOMES = {"Q", "V", "weights"}


def own_tables(agent: Agent) -> dict[str, Table]:
    """Those that hold values, by the name that its code uses. Each is for any agent of its kind."""
    shared, fields = shared_places(type(agent)), layout_of(type(agent)).fields

    def table(label: str) -> Table:
        if label.startswith("global."):
            return lambda _: shared[label].get()
        return lambda owner: getattr(owner, label.removeprefix("class."), {})

    def is_table(thing: object) -> bool:
        if isinstance(thing, list):  # and not a trial's rewards
            return any(
                len(thing) == len(vars(agent).get(name, ())) for name in fields.keys() & HOMES
            )
        return isinstance(thing, dict | np.ndarray)

    found = {}
    for label, place in (own_places(agent) | shared).items():
        with suppress(TypeError, ValueError, RecursionError):  # it holds other things
            if label not in fields and is_table(place.get()) and _has_values(place.get()):
                where, _, name = label.partition(".") if label in shared else ("", "", label)
                found[name if where == "global" else f"self.{name}"] = table(label)
    return found


def _has_values(thing: object) -> bool:
    if isinstance(thing, dict | list):
        return any(map(_has_values, thing.values() if isinstance(thing, dict) else thing))
    # Whole numbers may be mere counts.
    return isinstance(thing, float | np.ndarray) and bool(np.any(np.asarray(thing, float) % 1))


def reading_from(kind: type[Agent], table: Table) -> type[Agent]:
    """The answer as it would be if that table were the base class's."""

    def q(self: Agent, s: Observation, a: int) -> float:
        held, keys = table(self), (s, s.row)
        flat = _entry(held, [(key, a) for key in keys])
        is_nested = isinstance(flat, dict | list | np.ndarray | None)
        return (
            0.0 if s.terminal else _number(_entry(_entry(held, keys), [a]) if is_nested else flat)
        )

    def value(self: Agent, s: Observation) -> float:
        return 0.0 if s.terminal else _number(_entry(table(self), (s, s.row)))

    def learn(
        self: LinearAgent, s: Observation, a: int, reward: float, s_next: Observation
    ) -> None:
        kind.learn(self, s, a, reward, s_next)
        for i, name in enumerate(self._world_.feature_names):
            self.weights[i] = _number(_entry(table(self), [i, name]))

    by_base = {LinearAgent: learn, PassiveAgent: value, Agent: q}
    method: Any = next(method for base, method in by_base.items() if issubclass(kind, base))
    return type(kind.__name__, (kind,), {method.__name__: method, "__module__": kind.__module__})


def _entry(table: Any, keys: Iterable[Hashable]) -> object:
    """Under the first key that it has, or else its default. It adds nothing to a defaultdict."""
    for key in keys:
        with suppress(TypeError, IndexError):
            if not isinstance(table, dict) or key in table:
                return table[key]
    default = getattr(table, "default_factory", None)
    return default() if default else None


def _number(entry: object) -> float:
    return float(entry) if isinstance(entry, int | float | np.number) else 0.0
