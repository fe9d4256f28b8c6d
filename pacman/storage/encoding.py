"""Python data as JSON and arrays. Only data, never code.

Values of one type are stored together, as a column, so a dictionary with a million entries is a
few arrays. An object that can change is stored once, in a batch, and is elsewhere only a number.
"""

import collections
import enum
import itertools
from collections.abc import Callable, Collection, Mapping, Sequence, Sized
from types import MethodWrapperType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacman.core import packing
from pacman.core.state import Observation
from pacman.core.world import World
from pacman.learning.belongings import is_data
from pacman.storage.kinds import CONTAINERS, NUMBERS, SIMPLE, attributes_of

INLINE_ITEMS = 16
DEEPEST = 60  # tuples within tuples
Node = dict[str, Any]
Arrays = dict[str, NDArray[np.generic]]


class Encoder:
    def __init__(self, world: World, named: Mapping[str, object]) -> None:
        """`named` has what the loader will have too: the agent, and its file's classes."""
        self.arrays: Arrays = {}
        self.batches: list[Node] = []
        self.substitutes: dict[
            int, NDArray[np.generic]
        ] = {}  # by the id of the array that each replaces
        self.lost: set[str] = set()  # the types in the last value that couldn't be stored
        self.has_states = False
        self._space, self._adopt = world.space, world.adopt
        self._names = {id(thing): name for name, thing in named.items()}
        self._numbers: dict[int, int] = {}
        self._kept: list[object] = []  # so that no id is used twice
        self._waiting: dict[type, list[object]] = {}

    def encode(self, value: object) -> Node:
        self.lost, self.has_states = set(), False
        node = self._column([value])
        while self._waiting:
            kind, things = self._waiting.popitem()
            numbers = self._array([self._numbers[id(thing)] for thing in things])
            self.batches.append({"numbers": numbers} | self._batch(kind, things))
        return node

    def _array(self, values: object) -> Node:
        array = np.asarray(values)
        if (
            array.size <= INLINE_ITEMS
            and array.ndim == 1
            and array.dtype in (bool, np.int64, float)
        ):
            return {"type": array.dtype.name, "items": array.tolist()}
        self.arrays[name := f"array{len(self.arrays)}"] = array
        return {"file": name}

    def _column(self, values: Sequence[Any], depth: int = 0) -> Node:
        kinds = list(dict.fromkeys(map(type, values)))
        if len(kinds) != 1:
            index = {kind: number for number, kind in enumerate(kinds)}
            which = np.fromiter((index[type(value)] for value in values), np.int64, len(values))
            parts = (
                [values[i] for i in np.flatnonzero(which == n).tolist()] for n in index.values()
            )
            return {"mixed": self._array(which), "parts": [self._column(p, depth) for p in parts]}
        (kind,) = kinds
        name = self._name_of(kind)
        if kind is type(None):
            return {"none": self._array(np.zeros(len(values), bool))}
        if kind is int and not -(2**63) <= min(values) <= max(values) < 2**63:
            return {"long": self._column([hex(value) for value in values])}
        if kind in NUMBERS.values():
            return {"numbers": self._array(np.array(values, np.int64 if kind is int else kind))}
        if issubclass(kind, np.generic) and not values[0].dtype.hasobject:
            return {"scalars": self._array(np.array(values))}
        if kind in (str, bytes):
            raw = [v.encode(errors="surrogatepass") for v in values] if kind is str else values
            joined = np.frombuffer(b"".join(raw), np.uint8)
            return {kind.__name__: self._array(joined), "lengths": self._lengths(raw)}
        if issubclass(kind, enum.Enum) and name:
            return {"members": self._column([value.value for value in values]), "class": name}
        if issubclass(kind, tuple | frozenset) and name and depth < DEEPEST:
            return {"class": name} | self._items(values, depth + 1)
        if self._can_batch(kind, values):
            return {"references": self._array([self._number(value) for value in values])}
        names = [self._names.get(id(value), "") for value in values]
        self.lost |= {
            kind.__name__
            for value, name in zip(values, names, strict=True)
            if not name and (is_data(value) or depth)
        }
        return {"named": self._column(names)}

    def _name_of(self, kind: type) -> str | None:
        return kind.__name__ if CONTAINERS.get(kind.__name__) is kind else self._names.get(id(kind))

    def _can_batch(self, kind: type, values: Sequence[Any]) -> bool:
        if issubclass(kind, Observation):
            self.has_states = True
            return all(
                s.space.identity == self._space.identity
                for s in values
                if s.space is not self._space
            )
        if kind is np.ndarray or kind in SIMPLE:
            return True
        # Past its containers, a class must be all Python, or part of its state would be unseen.
        bases = (base for base in kind.__mro__[:-1] if base not in CONTAINERS.values())
        is_plain = all(
            base.__flags__ & _HEAP_TYPE and base.__module__ != "builtins" for base in bases
        )
        return (
            bool(self._name_of(kind))
            and is_plain
            and is_data(values[0])
            and not issubclass(kind, tuple | frozenset)
        )

    def _number(self, thing: object) -> int:
        if id(thing) not in self._numbers:
            self._numbers[id(thing)] = len(self._numbers)
            self._kept.append(thing)
            self._waiting.setdefault(type(thing), []).append(thing)
        return self._numbers[id(thing)]

    def _lengths(self, collections: Sequence[Sized]) -> Node:
        return self._array(np.fromiter(map(len, collections), np.int64, len(collections)))

    def _items(self, collections: Sequence[Collection[object]], depth: int = 1) -> Node:
        items = list(itertools.chain.from_iterable(collections))
        return {"lengths": self._lengths(collections), "items": self._column(items, depth)}

    def _batch(self, kind: type, things: list[Any]) -> Node:
        if issubclass(kind, Observation):
            ours = [s if s.space is self._space else self._adopt(s) for s in things]
            return {"states": {k: self._array(v.ravel()) for k, v in packing.pack(ours).items()}}
        if kind is np.ndarray:
            return self._arrays([self.substitutes.get(id(array), array) for array in things])
        if kind in SIMPLE:
            return {"simple": kind.__name__, "parts": self._column([*map(SIMPLE[kind][0], things)])}
        node: Node = {"class": self._name_of(kind)}
        if issubclass(kind, dict):
            node["keys"] = self._items(things)
            node["values"] = self._items([dict.values(thing) for thing in things])
        elif issubclass(kind, list | set | collections.deque):
            node["contents"] = self._items(things)
        if issubclass(kind, collections.deque):
            node["limits"] = self._column([thing.maxlen for thing in things])
        if issubclass(kind, collections.defaultdict):
            factories = [thing.default_factory for thing in things]
            counters = {
                f for f in factories if isinstance(f, MethodWrapperType)
            }  # as `count().__next__`
            self.lost |= {type(counter.__self__).__name__ for counter in counters}
            node["defaults"] = self._column(
                _samples([None if f in counters else f for f in factories])
            )
        if any(
            attributes := [*map(attributes_of, things)] if kind not in (dict, list, set) else []
        ):
            node["names"] = self._items(attributes)
            node["attributes"] = self._items([own.values() for own in attributes], 0)
        return node

    def _arrays(self, arrays: list[NDArray[np.generic]]) -> Node:
        kinds = list(dict.fromkeys(array.dtype for array in arrays))
        parts = []
        for kind in kinds:
            flat = [array.ravel() for array in arrays if array.dtype == kind]
            joined = flat[0] if len(flat) == 1 else np.concatenate(flat)
            parts.append(
                {"objects": self._column(joined.tolist(), 1)}
                if kind.hasobject
                else self._array(joined)
            )
        which = self._array([kinds.index(array.dtype) for array in arrays])
        return {"arrays": parts, "which": which, "shapes": self._column([a.shape for a in arrays])}


_HEAP_TYPE = 1 << 9


def _samples(factories: list[Callable[[], object] | None]) -> list[object]:
    """What each makes, in a tuple; or None where there is none."""
    made: dict[object, object] = {None: None}
    for factory in factories:
        if factory and (key := getattr(factory, "__code__", factory)) not in made:
            made[key] = (factory(),)
    return [made[getattr(factory, "__code__", factory)] for factory in factories]
