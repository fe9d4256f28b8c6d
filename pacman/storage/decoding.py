"""The reverse of `encoding`. A damaged file raises one of Python's ordinary errors."""

import collections
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pacman.core import packing
from pacman.core.state import Observation
from pacman.core.world import World
from pacman.errors import InputError
from pacman.learning.belongings import is_data
from pacman.storage.encoding import Arrays, Node
from pacman.storage.kinds import CONTAINERS, SIMPLE, Copies, Fresh, attributes_of

Whole = TypeVar("Whole", bytes, list[object])


class Decoder:
    def __init__(self, arrays: Arrays, world: World | None, named: Mapping[str, object]) -> None:
        """Without a world, states come back as `Fresh`."""
        self._arrays, self._world, self._named = arrays, world, named
        self._things: dict[int, object] = {}

    def read_batches(self, batches: list[Node]) -> None:
        """Every object is made before any is filled, since they may refer to each other."""
        made = []
        for node in sorted(batches, key=lambda node: "simple" in node):
            numbers = self._array(node["numbers"]).tolist()
            made.append((node, things := self._make(node, len(numbers))))
            self._things.update(zip(numbers, things, strict=True))
        for node, things in made:
            if "names" in node:
                pairs = zip(
                    self._items(node["names"]), self._items(node["attributes"]), strict=True
                )
                for thing, (names, values) in zip(things, pairs, strict=True):
                    for name, value in zip(names, values, strict=True):
                        _set_attribute(thing, name, value)
        # Only now can an object of the user's be hashed.
        for node, things in made:
            self._fill(node, things)

    def decode(self, node: Node) -> object:
        (value,) = self._column(node)
        return value

    def _array(self, node: Node) -> NDArray[np.generic]:
        if "file" in node:
            return self._arrays[node["file"]]
        return np.array(
            node["items"], {"bool": bool, "int64": np.int64, "float64": float}[node["type"]]
        )

    def _class(self, name: str) -> Any:
        if not isinstance(kind := CONTAINERS.get(name) or self._named.get(name), type):
            raise InputError(f"it holds a {name}, and the agent's file has no such class any more")
        return kind

    def _column(self, node: Node) -> list[Any]:
        match node:
            case {"mixed": which, "parts": parts}:
                sources = [iter(self._column(part)) for part in parts]
                return [next(sources[number]) for number in self._array(which).tolist()]
            case {"none": count}:
                return [None] * len(self._array(count))
            case {"long": digits}:
                return [int(text, 16) for text in self._column(digits)]
            case {"numbers": numbers}:
                return list(self._array(numbers).tolist())
            case {"scalars": scalars}:
                return list(self._array(scalars))
            case {"bytes": raw}:
                return list(self._split(self._array(raw).tobytes(), node))
            case {"str": raw}:
                parts = self._split(self._array(raw).tobytes(), node)
                return [part.decode(errors="surrogatepass") for part in parts]
            case {"members": values, "class": name}:
                return [
                    self._class(name)._value2member_map_[value] for value in self._column(values)
                ]
            case {"class": name}:
                base = tuple if issubclass(kind := self._class(name), tuple) else frozenset
                return [base.__new__(kind, items) for items in self._items(node)]
            case {"references": numbers}:
                return [self._things[number] for number in self._array(numbers).tolist()]
        return [self._named.get(name, Fresh()) for name in self._column(node["named"])]

    def _split(self, joined: Whole, node: Node) -> Iterator[Whole]:
        edges = [0, *np.cumsum(self._array(node["lengths"])).tolist()]
        if edges[-1] != len(joined):
            raise ValueError("the lengths don't add up")
        return (joined[start:stop] for start, stop in itertools.pairwise(edges))

    def _items(self, node: Node) -> Iterator[list[Any]]:
        return self._split(self._column(node["items"]), node)

    def _make(self, node: Node, count: int) -> Sequence[object]:
        if "states" in node:
            if self._world is None:
                return [Fresh() for _ in range(count)]
            columns = {name: self._array(part) for name, part in node["states"].items()}
            return packing.unpack(self._world, columns, count)
        if "arrays" in node:
            return self._make_arrays(node)
        if "simple" in node:
            (rebuild,) = (
                pair[1] for kind, pair in SIMPLE.items() if kind.__name__ == node["simple"]
            )
            return [rebuild(parts) for parts in self._column(node["parts"])]
        kind = self._class(node["class"])
        base = next((base for base in kind.__mro__ if base in CONTAINERS.values()), object)
        return [base.__new__(kind) for _ in range(count)]

    def _make_arrays(self, node: Node) -> list[NDArray[np.generic]]:
        parts = [None if "objects" in part else self._array(part) for part in node["arrays"]]
        used, arrays = [0] * len(parts), []
        for which, shape in zip(
            self._array(node["which"]).tolist(), self._column(node["shapes"]), strict=True
        ):
            start, used[which] = used[which], used[which] + math.prod(shape)
            if (part := parts[which]) is not None:
                arrays.append(part[start : used[which]].reshape(shape))
            elif used[which] <= sum(array.size for array in self._arrays.values()) + 2**20:
                arrays.append(np.empty(shape, object))
        return arrays

    def _fill(self, node: Node, things: Sequence[Any]) -> None:
        for index, part in enumerate(node.get("arrays", ())):
            values = iter(self._column(part["objects"]) if "objects" in part else ())
            for array, which in zip(things, self._array(node["which"]).tolist(), strict=True):
                for place in (
                    np.ndindex(array.shape) if which == index and "objects" in part else ()
                ):
                    array[place] = next(values)
        if "keys" in node:
            pairs = zip(self._items(node["keys"]), self._items(node["values"]), strict=True)
            for thing, (keys, items) in zip(things, pairs, strict=True):
                base = (
                    collections.OrderedDict if isinstance(thing, collections.OrderedDict) else dict
                )
                base.update(thing, zip(keys, items, strict=True))
        if "limits" in node:
            for thing, limit in zip(things, self._column(node["limits"]), strict=True):
                collections.deque.__init__(thing, (), limit)
        if "contents" in node:
            for thing, items in zip(things, self._items(node["contents"]), strict=True):
                thing.update(items) if isinstance(thing, set) else thing.extend(items)
        if "defaults" in node:
            for thing, sample in zip(things, self._column(node["defaults"]), strict=True):
                thing.default_factory = sample and Copies(*sample)


def _set_attribute(thing: object, name: str, value: object) -> None:
    if name.startswith("__") and name.endswith("__"):
        raise ValueError("that is no data")
    if hasattr(thing, "__dict__") and not hasattr(getattr(type(thing), name, None), "__set__"):
        vars(thing)[name] = value
    else:
        object.__setattr__(thing, name, value)


def merged(fresh: object, saved: Any, done: dict[int, object]) -> object:
    """The saved value, in the containers that the new agent made, which others may refer to.

    Those also have what a save can't: a `defaultdict`'s function, or an object's lambda.
    """
    if isinstance(saved, Fresh):
        return fresh
    if id(saved) in done:
        return done[id(saved)]
    if isinstance(fresh, np.ndarray) and isinstance(saved, np.ndarray):
        if (fresh.shape, fresh.dtype) != (saved.shape, saved.dtype) or not fresh.flags.writeable:
            return saved
        fresh[...] = saved
    elif isinstance(fresh, tuple) and type(saved) is tuple and len(fresh) == len(saved):
        return tuple(merged(*pair, done) for pair in zip(fresh, saved, strict=True))
    elif (
        not (isinstance(fresh, type(saved)) and _is_refilled(saved))
        or fresh is saved
        or id(fresh) in done
    ):
        return saved
    done[id(saved)] = done[id(fresh)] = fresh
    if isinstance(fresh, dict):
        _refill_dictionary(fresh, saved, done)
    elif isinstance(fresh, list | collections.deque):
        items = [merged(*pair, done) for pair in zip(fresh, saved, strict=False)]
        fresh.clear()
        fresh.extend([*items, *itertools.islice(saved, len(items), None)])
    own = attributes_of(fresh)
    for name, value in attributes_of(saved).items():
        _set_attribute(fresh, name, merged(own.get(name), value, done))
    return fresh


def _is_refilled(saved: object) -> bool:
    is_container = isinstance(saved, dict | list | collections.deque)
    return is_container or (
        is_data(saved)
        and type(saved) not in SIMPLE
        and not isinstance(saved, Observation | Enum | tuple)
        and bool(attributes_of(saved))
    )


def _refill_dictionary(
    fresh: dict[object, object], saved: dict[object, object], done: dict[int, object]
) -> None:
    before, make = dict(fresh), getattr(fresh, "default_factory", None)
    fresh.clear()
    for key, value in saved.items():
        if key in before:
            value = merged(before[key], value, done)
        elif make and _is_refilled(value) and not isinstance(value, list):
            value = merged(make(), value, done)
        fresh[key] = value
