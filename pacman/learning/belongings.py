"""Everywhere that a plain-Python agent can keep what it learns: on itself, on its class, in a
global variable or in a closure."""

import gc
import hashlib
import inspect
import pickle
import sys
from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sized
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import FunctionType, ModuleType

from pacman.core.plugins import is_users_file
from pacman.core.state import Observation
from pacman.jit.frozen import names_in
from pacman.jit.layout import Shared, layout_of
from pacman.jit.struct import own_values
from pacman.learning.agent import Agent
from pacman.learning.reading import function_of, own_classes
from pacman.learning.settings import settings_of

MISSING = object()


@dataclass(frozen=True)
class Place:
    holder: object  # an object with that attribute, or a module's namespace
    name: str

    def get(self) -> object:
        if isinstance(self.holder, MutableMapping):
            return self.holder.get(self.name, MISSING)
        with suppress(AttributeError, ValueError):
            return getattr(self.holder, self.name)
        return MISSING

    def set(self, value: object) -> None:
        if isinstance(self.holder, MutableMapping):
            self.holder[self.name] = value
        else:
            setattr(self.holder, self.name, value)


def is_reserved(name: str) -> bool:
    return name.startswith("_") and name.endswith("_")


def is_data(value: object) -> bool:
    """Code, and our own objects but for states, are made anew by whoever loads the agent."""
    is_code = isinstance(value, type | ModuleType | property) or function_of(value) is not None
    is_engine = isinstance(value, Shared) and not isinstance(value, Observation)
    return not (value is MISSING or is_code or is_engine or inspect.isroutine(value))


def own_places(agent: Agent) -> dict[str, Place]:
    """Its attributes, the base class's tables and weights among them."""
    names = dict.fromkeys([*layout_of(type(agent)).fields, *vars(agent)])
    return {name: Place(agent, name) for name in names if not is_reserved(name)}


def shared_places(kind: type[Agent]) -> dict[str, Place]:
    """What its classes hold, and the variables that their code names, however indirectly."""
    classes = [base for base in own_classes(kind) if is_users(base)]
    skipped = {*settings_of(kind), *layout_of(kind).fields}
    places = {
        f"class.{name}": Place(base, name)
        for base in reversed(classes)
        for name in own_values(base)
        if not is_reserved(name) and name not in skipped
    }
    waiting: list[object] = list(classes)
    met: set[int] = set()
    for thing in waiting:  # it grows as we go
        if id(thing) not in met:
            met.add(id(thing))
            for name, place in _named_by(thing):
                label = f"global.{name}"
                while label in places and places[label].holder is not place.holder:
                    label += "'"
                if name:
                    places[label] = place
                waiting.append(place.get())
    return places


def cached_results(thing: object) -> list[object]:
    """What a `functools.cache` holds, which only the garbage collector can tell."""
    tables = gc.get_referents(thing) if hasattr(thing, "cache_info") else []
    own = getattr(thing, "__dict__", None)
    return [
        v for table in tables if type(table) is dict and table is not own for v in table.values()
    ]


def is_users(thing: type | ModuleType | FunctionType) -> bool:
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    file = getattr(module, "__file__", None)
    return is_users_file(file) if file else getattr(module, "__name__", "__main__") == "__main__"


def _named_by(thing: object) -> Iterator[tuple[str, Place]]:
    """A place without a name is only followed."""
    if isinstance(thing, type) and is_users(thing):
        is_helper = not _is_fixed(thing)
        for name, value in own_values(thing).items():
            is_own = is_helper and not (is_reserved(name) or hasattr(value, "__get__"))
            if is_own and not name.startswith(("_abc_", "_field")):
                yield f"{thing.__name__}.{name}", Place(thing, name)
            else:
                yield "", Place(own_values(thing), name)
    elif (function := function_of(thing)) and is_users_file(function.__code__.co_filename):
        yield from _variables(function)
        for name in ("__defaults__", "__kwdefaults__"):
            if getattr(function, name):
                yield f"{function.__qualname__}.{name}", Place(function, name)


def _variables(function: FunctionType) -> Iterator[tuple[str, Place]]:
    code, known = function.__code__, function.__globals__
    names = dict.fromkeys(names_in(code, "LOAD_GLOBAL", "STORE_GLOBAL"))
    yield from ((name, Place(known, name)) for name in names)
    for holder in (*map(known.get, names), *_imported_by(function)):
        if isinstance(holder, ModuleType) and is_users(holder):
            members = [member for member in names_in(code) if member in vars(holder)]
            yield from ((member, Place(vars(holder), member)) for member in members)
        elif isinstance(holder, type | FunctionType) and is_users(holder) and not _is_fixed(holder):
            # An attribute that is first assigned in training is nowhere to be seen before it.
            for member in {*names_in(code, "STORE_ATTR")} | ({*names_in(code)} & {*vars(holder)}):
                if not (is_reserved(member) or hasattr(vars(holder).get(member), "__get__")):
                    yield f"{holder.__name__}.{member}", Place(holder, member)
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if name != "__classdict__":  # Python's own, for annotations
            yield name, Place(cell, "cell_contents")


def _is_fixed(thing: object) -> bool:
    """An agent's class has its places already, and an enumeration can't change."""
    return isinstance(thing, type) and issubclass(thing, Agent | Enum)


def _imported_by(function: FunctionType) -> Iterator[ModuleType]:
    """The neighbouring files that it imports only when it runs."""
    folder = Path(function.__code__.co_filename).parent
    for name in names_in(function.__code__, "IMPORT_NAME"):
        if name not in sys.modules and (folder / f"{name}.py").is_file():
            with suppress(Exception):  # the function will meet the same error, at its own line
                exec(f"import {name}", function.__globals__, {})
        if name in sys.modules:
            yield sys.modules[name]


def fingerprint(value: object) -> bytes | None:
    """Equal for equal data; None where that can't be told. It is never stored."""
    try:
        return hashlib.sha256(pickle.dumps(value)).digest() if is_data(value) else b""
    except Exception:
        return None


class Baseline:
    """How things stood before an agent had learned anything."""

    def __init__(self, places: dict[str, Place]) -> None:
        self._prints = {label: fingerprint(place.get()) for label, place in places.items()}

    def note_attributes(self, agent: Agent) -> None:
        """As `setup` has left them. The base class's own need no watching."""
        fields = layout_of(type(agent)).fields
        for name, place in own_places(agent).items():
            if name not in fields or not fields[name].is_ours:
                self._prints[name] = fingerprint(place.get())

    def forget(self, label: str) -> None:
        self._prints.pop(label, None)

    def knows(self, label: str) -> bool:
        return self._prints.get(label) is not None

    def has_changed(self, label: str, value: object) -> bool:
        if not is_data(value):
            return False
        before = self._prints.get(label)
        was_empty = before in _EMPTY and isinstance(value, Sized)  # which spares reading a table
        return before is None or (len(value) > 0 if was_empty else before != fingerprint(value))  # type: ignore[arg-type]


_EMPTY = set(map(fingerprint, ({}, [], set(), defaultdict(float))))
