"""What a class declares for compiled code: where its fields lie, and which methods it has."""

from __future__ import annotations

import ctypes
import hashlib
import inspect
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from pacman.jit.annotations import Array, Below
from pacman.jit.cache import is_our_class, is_ours

SCALARS: dict[Any, Any] = {
    int: ctypes.c_int64,
    float: ctypes.c_double,
    bool: ctypes.c_bool,
    np.uint64: ctypes.c_uint64,
}
# Every block starts with its Python object, its table of methods, and its size. The spaces in
# these names keep them apart from any field's.
OBJECT, METHODS, SIZE = "its object", "its methods", "its size"
HEADER = [(OBJECT, ctypes.c_void_p), (METHODS, ctypes.c_void_p), (SIZE, ctypes.c_int64)]
HEADER_BYTES = 24


class Shared:
    """What the rest of this package knows of a `Struct`.

    Names of the form `_name_` are ours, so that they never collide with a user's.
    """

    _block_: Any  # the ctypes.Structure
    _address_: int
    _unset_: Collection[str] = ()  # fields that must be assigned before compiled code may see it
    _home_: object = None  # structs may meet in one call only if this is the same object

    def _admit_(self, guest: Any) -> Any:
        """What to pass to this struct's methods in place of a struct with another home."""
        return guest


class Declaration:
    """What the rest of this package knows of a compiled function."""

    def __init__(self, function: Callable[..., Any], options: dict[str, bool]) -> None:
        self.function, self.options = function, options
        self.is_ours = is_ours(function.__code__.co_filename)
        self.is_virtual = False
        self.owner: type | None = None

    @property
    def mark(self) -> int:
        """Tells it from any other function, in every process. It is odd, as no address is."""
        name = f"{self.function.__module__} {self.function.__qualname__} {self.owner}"
        return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7]) * 2 + self.is_ours

    @property
    def dispatcher(self) -> Any:
        raise NotImplementedError

    @property
    def hints(self) -> dict[str, Any]:
        """The annotation of each parameter and of `return`; `Any` where there is none."""
        return dict(self._hints)

    @cached_property
    def _hints(self) -> dict[str, Any]:
        names = [*inspect.signature(self.function).parameters, "return"]
        hints = dict.fromkeys(names, Any) | get_type_hints(self.function, include_extras=True)
        if self.owner:
            hints[names[0]] = self.owner
        return hints


class Computed:
    """An attribute that a compiled function computes."""

    compiled: Declaration


def kind_of(hint: Any) -> Any:
    """What an annotation means to compiled code: a scalar type, a struct, an Array or None."""
    if isinstance(hint, TypeVar):
        return kind_of(hint.__bound__)
    if get_origin(hint) is Annotated:
        plain, detail = get_args(hint)[:2]
        return detail if isinstance(detail, Array) else kind_of(detail) or kind_of(plain)
    cls = get_origin(hint) or hint
    return cls if isinstance(cls, type) and (issubclass(cls, Shared) or cls in SCALARS) else None


@dataclass(frozen=True)
class Field:
    kind: Any
    limit: Below | None
    is_ours: bool  # our compiled code relies on it, and checks no index

    @property
    def is_scalar(self) -> bool:
        return self.kind in SCALARS

    @property
    def is_owned(self) -> bool:
        return isinstance(self.kind, Array) and self.kind.owned

    @property
    def is_lent(self) -> bool:
        return isinstance(self.kind, Array) and self.kind.lent

    def is_narrowed_by(self, kind: Any) -> bool:
        are_classes = isinstance(kind, type) and isinstance(self.kind, type)
        return are_classes and not self.is_scalar and issubclass(kind, self.kind)

    @property
    def c_type(self) -> Any:
        if isinstance(self.kind, Array):  # where it starts, then its shape
            return ctypes.c_int64 * (1 + self.kind.ndim)
        return SCALARS.get(self.kind, ctypes.c_void_p)


@dataclass(frozen=True)
class Layout:
    block: Any  # a class of ctypes.Structure
    fields: dict[str, Field]
    owned: tuple[str, ...]  # the attributes that look into the block itself


def lineage(cls: type) -> list[type]:
    """Its bases that are structs, and then itself. Any other base is a plain mix-in."""
    return [base for base in reversed(cls.__mro__) if issubclass(base, Shared)][1:]


def layout_of(cls: type) -> Layout:
    """The fields, a base's first. Done late, so that annotations can look ahead."""
    if "_layout_" not in vars(cls):
        fields: dict[str, Field] = {}
        for base in _sharing_bases(cls):
            for name, hint in _own_hints(base).items():
                kind = kind_of(hint)
                if name in fields and fields[name].is_narrowed_by(kind):
                    fields[name] = replace(fields[name], kind=kind)
                elif kind and name not in fields:
                    limits = [part for part in get_args(hint) if isinstance(part, Below)]
                    fields[name] = Field(kind, next(iter(limits), None), is_our_class(base))
        members = HEADER + [(name, field.c_type) for name, field in fields.items()]
        block = type(cls.__name__, (ctypes.Structure,), {"_fields_": members})
        owned = ("_body_", *(name for name, field in fields.items() if field.is_owned))
        cls._layout_ = Layout(block, fields, owned)  # type: ignore[attr-defined]
    layout: Layout = vars(cls)["_layout_"]
    return layout


def _sharing_bases(cls: type) -> list[type]:
    """In a class without compiled code, `count: int` must mean no more than it does in Python."""
    bases = lineage(cls)
    while not is_our_class(bases[-1]) and not any(
        isinstance(member, Declaration | Computed) for member in vars(bases[-1]).values()
    ):
        bases.pop()
    return bases


def _own_hints(cls: type) -> dict[str, Any]:
    body = {"__annotations__": inspect.get_annotations(cls), "__module__": cls.__module__}
    return get_type_hints(type(cls.__name__, (), body), include_extras=True)


def virtual_methods(cls: type) -> dict[str, Declaration]:
    """The declarations of the methods that can be overridden, in their table's order."""
    return {name: method for name, method in _members(cls) if method.is_virtual}


def _members(cls: type) -> Iterator[tuple[str, Declaration]]:
    for base in lineage(cls):
        yield from vars(base).get("_compiled_", {}).items()
