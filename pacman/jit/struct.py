"""Objects whose annotated fields lie in one block of memory that compiled code reads directly."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Self, get_args, get_origin, get_type_hints

import numpy as np

from pacman.errors import PluginError
from pacman.jit.arrays import Array
from pacman.jit.function import Compiled, address_of

SCALARS: dict[Any, Any] = {
    int: ctypes.c_int64,
    float: ctypes.c_double,
    bool: ctypes.c_bool,
    np.uint64: ctypes.c_uint64,
}
# Every block starts with its Python object, its class's table of methods, and its size.
HEADER = [("_object", ctypes.c_void_p), ("_methods", ctypes.c_void_p), ("_size", ctypes.c_int64)]


def kind_of(hint: Any) -> Any:
    """What an annotation means to compiled code: a scalar type, a Struct, an Array or None."""
    if get_origin(hint) is Annotated:
        return get_args(hint)[1]
    is_struct = isinstance(hint, type) and issubclass(hint, Struct)
    return hint if is_struct or hint in SCALARS else None


class Struct:
    """The base of every object that compiled code touches.

    Fields annotated as `int`, `float`, `bool`, an array or another struct are shared with
    compiled code. All other attributes are ordinary Python ones.
    """

    _defaults: ClassVar[dict[str, Any]] = {}
    _methods: Any

    def __init_subclass__(cls) -> None:
        if len(cls.__bases__) > 1:  # compiled code sees an object through its base's layout
            raise TypeError(f"{cls.__name__} must have only one base class")
        for name, value in vars(cls).items():
            inherited = getattr(super(cls, cls), name, None)
            if isinstance(inherited, Compiled) and name not in virtual_methods(cls):
                problem = f"{name} can't be overridden, because compiled callers wouldn't see it"
                raise PluginError.at(value, problem) if callable(value) else PluginError(problem)
        cls._defaults = {k: v for k, v in vars(cls).items() if not k.startswith("__")}

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        layout = layout_of(cls)
        self._attach(layout.block())
        self._methods = _method_table(cls)
        self._memory._methods = ctypes.addressof(self._methods)
        for name, value in layout.defaults.items():
            setattr(self, name, value)
        return self

    def _attach(self, memory: Any) -> None:
        self._memory = memory
        self._address = ctypes.addressof(memory)
        memory._object = id(self)
        memory._size = ctypes.sizeof(memory)

    def allocate(self, **shapes: tuple[int, ...]) -> None:
        """Make room for the owned arrays. Call it before any other struct refers to this one."""
        layout = layout_of(type(self))
        end = start = ctypes.sizeof(layout.block)
        for name, shape in shapes.items():
            getattr(self._memory, name)[:] = (end, *shape)
            end += -(-math.prod(shape) * np.dtype(layout.kinds[name].item).itemsize // 8) * 8
        memory = _with_tail(layout.block, end - start)()
        ctypes.memmove(ctypes.addressof(memory), self._address, start)
        self._attach(memory)

    def copy(self) -> Self:
        """A copy with its own scalars and owned arrays, which shares everything else."""
        twin = object.__new__(type(self))
        attributes = self.__dict__.copy()
        for name in layout_of(type(self)).owned:
            attributes.pop(name, None)
        twin.__dict__ = attributes
        twin._attach(type(self._memory).from_buffer_copy(self._memory))
        return twin

    __copy__ = copy

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} holds addresses and can't be pickled")

    def for_python(self) -> Self:
        """What a plain Python function receives when compiled code passes it this object."""
        return self


@dataclass(frozen=True)
class Layout:
    block: Any  # the ctypes.Structure
    kinds: dict[str, Any]
    owned: tuple[str, ...]
    defaults: dict[str, Any]


def _lay_out(cls: Any) -> Layout:
    """Lay out the fields, a base's first. Done late, so that annotations can look ahead."""
    hints = get_type_hints(cls, include_extras=True)
    kinds = {name: kind for name, hint in hints.items() if (kind := kind_of(hint))}
    defaults: dict[str, Any] = {}
    for base in reversed(cls.__mro__[:-1]):
        declared = vars(base)["_defaults"]
        defaults |= {name: declared[name] for name in kinds if name in declared}
    fields: list[Any] = list(HEADER)
    accessor: object
    for name, kind in kinds.items():
        if isinstance(kind, Array):
            fields.append((name, ctypes.c_int64 * (1 + kind.ndim)))
            accessor = _OwnedArray(name, kind) if kind.owned else _SharedArray(name, kind)
        elif kind in SCALARS:
            fields.append((name, SCALARS[kind]))
            accessor = _scalar(name)
        else:
            fields.append((name, ctypes.c_void_p))
            accessor = _Reference(name)
        setattr(cls, name, accessor)
    owned = tuple(name for name, kind in kinds.items() if getattr(kind, "owned", False))
    block = type(cls.__name__, (ctypes.Structure,), {"_fields_": fields})
    return Layout(block, kinds, owned, defaults)


layout_of: Callable[..., Layout] = cache(_lay_out)


def virtual_methods(cls: type) -> dict[str, Compiled]:
    """The declarations of the methods that can be overridden, in their table's order."""
    return {
        name: method
        for base in reversed(cls.__mro__)
        for name, method in vars(base).items()
        if isinstance(method, Compiled) and method.is_virtual
    }


def _link(cls: type) -> Any:
    methods = virtual_methods(cls)
    addresses = [address_of(getattr(cls, name), like) for name, like in methods.items()]
    return (ctypes.c_void_p * len(addresses))(*addresses)


_method_table: Callable[..., Any] = cache(_link)


@cache
def _with_tail(block: Any, size: int) -> Any:
    return type(block.__name__, (block,), {"_fields_": [("_tail", ctypes.c_byte * size)]})


def _scalar(name: str) -> property:
    return property(
        attrgetter(f"_memory.{name}"), lambda self, value: setattr(self._memory, name, value)
    )


# The next two have no __get__: reads go straight to the instance's dictionary, which also keeps
# the value alive for as long as compiled code can reach it.


@dataclass
class _Reference:
    name: str

    def __set__(self, struct: Struct, value: Struct) -> None:
        struct.__dict__[self.name] = value
        setattr(struct._memory, self.name, value._address)


@dataclass
class _SharedArray:
    name: str
    kind: Array

    def __set__(self, struct: Struct, value: Any) -> None:
        if issubclass(self.kind.item, Struct):
            array = np.array([item._address for item in value], np.int64)
            struct.__dict__[f"_{self.name}_addresses"] = array
        else:
            value = array = np.require(value, self.kind.item, ["C", "W"])
        if array.ndim != self.kind.ndim:
            raise ValueError(f"{self.name} must have {self.kind.ndim} dimensions")
        struct.__dict__[self.name] = value
        getattr(struct._memory, self.name)[:] = (array.ctypes.data, *array.shape)


@dataclass
class _OwnedArray:
    """Its slot holds an offset instead of an address, which stays right in a copy."""

    name: str
    kind: Array

    def __get__(self, struct: Struct | None, owner: type | None = None) -> Any:
        if struct is None:
            return self
        offset, *shape = getattr(struct._memory, self.name)[:]
        if issubclass(self.kind.item, ctypes.Structure):
            view = (self.kind.item * shape[0]).from_buffer(struct._memory, offset)[:]
        else:
            view = np.ndarray(shape, self.kind.item, struct._memory, offset)
        struct.__dict__[self.name] = view
        return view
