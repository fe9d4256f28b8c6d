"""Objects whose annotated fields lie in one block of memory that compiled code reads directly."""

from __future__ import annotations

import ctypes
import inspect
import math
import pickle
from collections.abc import Callable, Sequence
from functools import cache, cached_property, wraps
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from pacman.errors import PluginError
from pacman.jit import fields
from pacman.jit.annotations import IntTable
from pacman.jit.function import Compiled
from pacman.jit.layout import (
    HEADER_BYTES,
    METHODS,
    OBJECT,
    SIZE,
    Declaration,
    Shared,
    layout_of,
    lineage,
    virtual_methods,
)
from pacman.jit.linking import Call, CallTable

S = TypeVar("S", bound="Struct")
_ADDRESSES = ("_block_", "_address_", "_methods_", "_addresses_")


class Struct(Shared):
    """The base of every object that compiled code touches.

    Fields annotated as `int`, `float`, `bool`, an array or another struct are shared with
    compiled code. All other attributes are ordinary Python ones. In our own classes, an array
    keeps its shape and a struct, once assigned, stays.
    """

    _noun_: ClassVar[str] = "one of our objects"  # for messages
    _reused_: ClassVar[bool] = False  # compiled code overwrites it, so plain Python gets a copy
    _index_: ClassVar[str]  # a field that stands for the struct where it indexes an array
    _frozen_: ClassVar[bool] = False
    _yielded_: ClassVar[tuple[str, ...]] = ()  # arrays whose names a user may take
    _dictionaries_: ClassVar[tuple[str, ...]] = ()  # arrays that `_kept_as_` may replace with one
    _methods_: CallTable

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if sum(issubclass(base, Struct) for base in cls.__bases__) > 1:
            raise TypeError(f"{cls.__name__} can have only one of our classes as a base")
        members = {k: v for k, v in vars(cls).items() if isinstance(v, Declaration)}
        cls._compiled_, cls._defaults_ = members, {}  # type: ignore[attr-defined]
        for name, value in vars(cls).items():
            inherited = getattr(lineage(cls)[-2], name, None)
            is_ours = isinstance(value, Compiled) and value.is_ours
            if isinstance(inherited, Compiled) and name not in virtual_methods(cls) and not is_ours:
                problem = f"{name} can't be overridden, because compiled callers wouldn't see it"
                raise PluginError.at(value, problem) if callable(value) else PluginError(problem)
        if any(member.is_ours for member in members.values()):
            _specialise(cls, set(members) & set(virtual_methods(lineage(cls)[-2])))

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = _blank(cls, 0)
        layout, values = layout_of(cls), declared_values(cls)
        self._unset_ = frozenset(
            name
            for name, field in layout.fields.items()
            if field.is_ours and not (field.is_owned or field.is_lent or field.limit)
            if not field.is_scalar or (cls._frozen_ and field.kind is int)
        )
        for name, field in layout.fields.items():
            if name in values and field.is_scalar:
                fields.put(self, **{name: values[name]})
            elif not (field.is_scalar or field.is_ours or field.is_owned):
                self.__dict__[name] = None
                if values.get(name) is not None:
                    setattr(self, name, values[name])
        return self

    def _attach_(self, block: Any) -> None:
        self._block_, self._address_ = block, ctypes.addressof(block)
        setattr(block, OBJECT, id(self))

    @cached_property
    def _body_(self) -> memoryview:
        """All its fields' bytes."""
        return memoryview(self._block_).cast("B")[HEADER_BYTES:]

    def _edited_(self) -> None:
        """Python has assigned a field that has a limit, or taken a yielded name."""

    def __copy__(self) -> Self:
        """A copy with its own scalars and owned arrays, which shares everything else."""
        twin, attributes = object.__new__(type(self)), self.__dict__.copy()
        for name in self._layout_.owned:  # type: ignore[attr-defined]
            if name in attributes:
                del attributes[name]
        attributes["_block_"] = block = type(self._block_).from_buffer_copy(self._block_)
        attributes["_address_"] = ctypes.addressof(block)
        setattr(block, OBJECT, id(twin))
        twin.__dict__ = attributes
        return twin

    def __reduce__(self) -> Any:
        layout = layout_of(type(self))
        tail = ctypes.sizeof(self._block_) - ctypes.sizeof(layout.block)
        attributes = {
            name: value
            for name, value in vars(self).items()
            if not (name in layout.owned or name.endswith(_ADDRESSES))
        }
        return _blank, (type(self), tail), (bytes(self._block_)[HEADER_BYTES:], attributes)

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        content, attributes = state
        if len(content) != ctypes.sizeof(self._block_) - HEADER_BYTES:
            raise TypeError(f"this {type(self).__name__} was pickled by another version")
        ctypes.memmove(self._address_ + HEADER_BYTES, content, len(content))
        vars(self).update(attributes)
        for name in layout_of(type(self)).fields.keys() & attributes.keys():
            accessor, value = vars(type(self))[name], attributes[name]
            if isinstance(accessor, fields.Reference):
                fields.link(self, name, value)
            elif value is not None:
                accessor.store(self, value)


def _specialise(cls: type, overridden: set[str]) -> None:
    """Compile again the inherited methods that call these, so that the calls can be inlined."""
    for name in virtual_methods(cls) if overridden else ():
        inherited = getattr(cls, name)
        is_caller = isinstance(inherited, Compiled) and overridden & {
            *inherited.function.__code__.co_names
        }
        if is_caller and name not in vars(cls):
            method = Compiled(inherited.function, inherited.is_internal, **inherited.options)
            method.owner = cls
            setattr(cls, name, method)
            _specialise(cls, {name})


class Frozen(Struct):
    """Python assigns its ints and arrays once. After that, only compiled code changes them."""

    _frozen_ = True


def _blank(cls: type[S], tail: int) -> S:
    self = object.__new__(cls)
    _install_accessors(cls)
    self._attach_(_block_class(cls, tail)())
    setattr(self._block_, SIZE, ctypes.sizeof(self._block_))
    self._methods_ = CallTable(calls_of(self), cls)
    setattr(self._block_, METHODS, self._methods_.rows.ctypes.data)
    return self


def _block_class(cls: type, tail: int) -> Any:
    return _with_tail(layout_of(cls).block, tail) if tail else layout_of(cls).block


@cache
def _with_tail(block: Any, size: int) -> Any:
    return type(block.__name__, (block,), {"_fields_": [("its tail", ctypes.c_byte * size)]})


def allocate(struct: Struct, **shapes: tuple[int, ...]) -> None:
    """Make room for the owned arrays. Call it before any other struct refers to this one."""
    layout = layout_of(type(struct))
    end = start = ctypes.sizeof(layout.block)
    for name, shape in shapes.items():
        getattr(struct._block_, name)[:] = (end, *shape)
        end += -(-math.prod(shape) * np.dtype(layout.fields[name].kind.item).itemsize // 8) * 8
    block = _block_class(type(struct), end - start)()
    ctypes.memmove(ctypes.addressof(block), struct._address_, start)
    struct._attach_(block)
    setattr(block, SIZE, end)


def own_values(cls: type) -> dict[str, Any]:
    """The class's own attributes, with those whose place a field's accessor has taken."""
    plain = {k: v for k, v in vars(cls).items() if not isinstance(v, fields.ACCESSORS)}
    return {**vars(cls).get("_defaults_", {}), **plain}


def declared_values(cls: type) -> dict[str, Any]:
    return {k: v for base in reversed(cls.__mro__) for k, v in own_values(base).items()}


def _install_accessors(cls: type[Struct]) -> dict[str, Any]:
    """Returns the values that stood in their places."""
    displaced = {}
    for name, field in layout_of(cls).fields.items():
        if not isinstance(vars(cls).get(name), fields.ACCESSORS):
            if name in vars(cls):
                displaced[name] = vars(cls)["_defaults_"][name] = vars(cls)[name]
            make = fields.YieldingArray if name in cls._yielded_ else fields.accessor_for
            make = fields.ArrayOrDictionary if name in cls._dictionaries_ else make
            setattr(cls, name, make(name, field, cls._frozen_))
    return displaced


def calls_of(struct: Struct) -> list[Call]:
    calls: list[Call] = []
    for name, like in virtual_methods(type(struct)).items():
        method, own = getattr(type(struct), name), vars(struct).get(name)
        if callable(own) and inspect.isfunction(function := getattr(own, "__func__", own)):
            # It is assigned to this one object. A new wrapper would be linked anew each time.
            method = function if getattr(own, "__self__", None) is struct else _as_method(own)
        elif isinstance(inspect.getattr_static(type(struct), name), staticmethod | classmethod):
            method = _as_method(method)
        if not (inspect.isfunction(method) or isinstance(method, Compiled)):
            raise PluginError(f"{type(struct).__name__}.{name} must be a method: rename yours")
        calls.append((method, like))
    return calls


def _as_method(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def method(_: object, *arguments: object) -> object:
        return function(*arguments)

    receiver = inspect.Parameter("_", inspect.Parameter.POSITIONAL_ONLY)
    signature = inspect.signature(function)
    method.__signature__ = signature.replace(parameters=[receiver, *signature.parameters.values()])  # type: ignore[attr-defined]
    return method


def relink(struct: Struct) -> None:
    """Follow what has been assigned to its class, or defined anew, since it was made."""
    for name, value in _install_accessors(type(struct)).items():
        setattr(struct, name, value)
    struct._methods_.relink(calls_of(struct))


class Functions(Frozen):
    """Functions of one signature, for `primitives.call`."""

    rows: IntTable

    def __init__(self, functions: Sequence[Callable[..., Any]], like: Callable[..., Any]) -> None:
        self.functions, self.like = list(functions), like
        self._table = CallTable(self._calls())
        self.rows = self._table.rows

    def _calls(self) -> list[Call]:
        assert isinstance(self.like, Declaration)
        return [(function, self.like) for function in self.functions]

    def relink(self) -> None:
        self._table.relink(self._calls())

    def __reduce__(self) -> Any:
        import cloudpickle  # which can send a user's function to a process that lacks its file

        return _revived, (cloudpickle.dumps(self.functions), self.like)

    def __deepcopy__(self, memo: object) -> Functions:
        return Functions(self.functions, self.like)


def _revived(functions: bytes, like: Callable[..., Any]) -> Functions:
    return Functions(pickle.loads(functions), like)
