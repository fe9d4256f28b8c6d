"""The kinds of Python object that a save can hold, and how each is taken apart and rebuilt."""

import collections
import copy
import random
import types
from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

NUMBERS: dict[str, type] = {"bool": bool, "int": int, "float": float, "complex": complex}
CONTAINERS: dict[str, type] = {
    kind.__name__: kind
    for kind in (
        *(tuple, frozenset, list, set, dict, types.SimpleNamespace),
        *(collections.deque, collections.defaultdict, collections.Counter, collections.OrderedDict),
    )
}
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


def _with_state(generator: object, restore: str, state: object) -> object:
    getattr(generator, restore)(state)
    return generator


def _generator(state: dict[str, object]) -> np.random.Generator:
    bits = getattr(np.random, _BIT_GENERATORS[_BIT_GENERATORS.index(state["bit_generator"])])()
    bits.state = state
    return np.random.Generator(bits)


# Each is stored as the plain data that the first function gives and the second takes.
SIMPLE: dict[type, tuple[Callable[..., object], Callable[..., object]]] = {
    range: (lambda r: (r.start, r.stop, r.step), lambda parts: range(*parts)),
    Fraction: (Fraction.as_integer_ratio, lambda parts: Fraction(*map(int, parts))),
    random.Random: (random.Random.getstate, lambda s: _with_state(random.Random(), "setstate", s)),
    np.random.Generator: (lambda g: _pairs(g.bit_generator.state), lambda s: _generator(_dict(s))),
    np.random.RandomState: (
        lambda g: g.get_state(),
        lambda s: _with_state(np.random.RandomState(), "set_state", s),
    ),
}


def _pairs(state: dict[str, object]) -> tuple[object, ...]:
    return tuple((k, _pairs(v) if isinstance(v, dict) else v) for k, v in state.items())


def _dict(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    return {k: _dict(v) if isinstance(v, tuple) else v for k, v in pairs}


class Fresh:
    """Stands for what a save can't hold. The newly made agent's own takes its place."""


class Copies:
    """Stands for a `defaultdict`'s function, until the real one is found."""

    def __init__(self, sample: object) -> None:
        self.sample = sample

    def __call__(self) -> object:
        return copy.deepcopy(self.sample)


def attributes_of(thing: object) -> dict[str, object]:
    slots = (
        name
        for base in type(thing).__mro__
        for name, member in vars(base).items()
        if isinstance(member, types.MemberDescriptorType) and "__slots__" in vars(base)
    )
    filled = {name: getattr(thing, name) for name in slots if hasattr(thing, name)}
    return filled | getattr(thing, "__dict__", {})
