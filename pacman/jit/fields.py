"""How Python reads and assigns a struct's fields. Whatever it assigns is checked here, because
our compiled code checks no index."""

from __future__ import annotations

import copy
import ctypes
import operator
import weakref
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from pacman.jit import trampoline
from pacman.jit.annotations import Array, Below
from pacman.jit.layout import Field, Shared, layout_of


class Accessor:
    """Without a `__get__`, reads go straight to the instance's dictionary, which also keeps the
    value alive for as long as compiled code can reach it."""

    def __init__(self, name: str, field: Field, frozen: bool) -> None:
        self.name, self.field, self.frozen = name, field, frozen

    def __set__(self, struct: Any, value: Any) -> None:
        if struct.__dict__.get(self.name, self) is value:  # as after `self.weights += change`
            return
        if self.field.is_ours and self.name not in struct._unset_:
            value = self.replacement(struct, value)
        self.store(struct, value)

    def __delete__(self, struct: Any) -> None:
        raise _read_only(struct, self.name)

    def replacement(self, struct: Any, value: Any) -> Any:
        raise _read_only(struct, self.name)

    def store(self, struct: Any, value: Any) -> None:
        raise NotImplementedError


class Scalar(property):
    def __init__(self, name: str, field: Field, frozen: bool) -> None:
        self.name, self.limit = name, field.limit
        self.is_set_once = frozen and field.kind is int
        is_checked = self.limit or self.is_set_once
        read = operator.attrgetter(f"_block_.{name}")
        super().__init__(read, self.assign if is_checked else self.store)

    def assign(self, struct: Any, value: Any) -> None:
        if self.limit:
            self.store(struct, within(struct, self.name, value, self.limit))
            struct._edited_()
        elif self.name in struct._unset_:
            self.store(struct, value)
            _mark_set(struct, self.name)
        else:
            raise _read_only(struct, self.name)

    def store(self, struct: Any, value: Any) -> None:
        try:
            setattr(struct._block_, self.name, value)
        except TypeError:
            raise TypeError(f"{self.name} holds one number, not {brief(value)}") from None


class Reference(Accessor):
    def replacement(self, struct: Any, value: Any) -> Any:
        """Structs of one home fit each other, whichever they are."""
        if (
            self.frozen
            or struct._home_ is None
            or getattr(value, "_home_", None) is not struct._home_
        ):
            raise _read_only(struct, self.name)
        return value

    def store(self, struct: Any, value: Any) -> None:
        fits = isinstance(value, self.field.kind) and not (self.field.is_ours and value._unset_)
        if not fits and (self.field.is_ours or value is not None):
            raise TypeError(f"{self.name} must be a {self.field.kind.__name__}, not {brief(value)}")
        link(struct, self.name, value)


def link(struct: Any, name: str, value: Any) -> None:
    _keep(struct, name, value)
    setattr(struct._block_, name, None if value is None else value._address_)


class SharedArray(Accessor):
    def replacement(self, struct: Any, value: Any) -> Any:
        old = array_of(struct, self.name)
        if self.frozen or not isinstance(old, np.ndarray):
            raise _read_only(struct, self.name)
        if (new := self._as_array(value, old.shape)).shape != old.shape:
            raise ValueError(f"{self.name} must keep its shape {old.shape}, not become {new.shape}")
        return new

    def _as_array(self, value: Any, shape: tuple[int, ...] | None = None) -> Any:
        try:
            if isinstance(value, dict):
                value = _tabulated(value, shape or (len(value),))
            return np.require(value, self.field.kind.item, ["C", "W", "E"])
        except (TypeError, ValueError, IndexError):
            raise TypeError(
                f"{self.name} is an array that the base class has made, and can't become "
                f"{brief(value)}. Remove that assignment, and use the array as it is"
            ) from None

    def store(self, struct: Any, value: Any) -> None:
        kind = self.field.kind
        if issubclass(kind.item, Shared):
            value = tuple(value)
            array = np.array([item._address_ for item in value], np.int64)
            _keep(struct, f"_{self.name}_addresses_", array)
        else:
            value = array = self._as_array(value)
            if self.frozen:
                value = array.view()
                value.flags.writeable = False
        if array.ndim != kind.ndim:
            raise ValueError(f"{self.name} must have {kind.ndim} dimensions")
        _keep(struct, self.name, value)
        getattr(struct._block_, self.name)[:] = (array.ctypes.data, *array.shape)


class YieldingArray(SharedArray):
    """A user's class may take the name for a thing of its own. Our code keeps the array, which
    Python then finds in `vars`."""

    def __get__(self, struct: Shared | None, owner: type | None = None) -> object:
        if struct is None:
            return self
        return vars(struct).get(f"_own_{self.name}_", vars(struct).get(self.name))

    def __set__(self, struct: Any, value: object) -> None:
        ours = vars(struct).get(self.name, value)
        if isinstance(value, np.ndarray) and value.shape == ours.shape:
            vars(struct).pop(f"_own_{self.name}_", None)
            return super().__set__(struct, value)
        vars(struct)[f"_own_{self.name}_"] = value
        struct._edited_()


class ArrayOrDictionary(SharedArray):
    """Python may find a dictionary of a user's in its place. Compiled code keeps the array."""

    def replacement(self, struct: Any, value: Any) -> Any:
        own, behind = vars(struct), _behind(self.name)
        if isinstance(value, dict):
            if (kept := struct._kept_as_(self.name, value)) is value:
                own[behind] = array_of(struct, self.name)
                return value
            value = value if kept is None else kept
        array = super().replacement(struct, value)
        trampoline.retire(own.pop(behind, None))
        return array

    def store(self, struct: Any, value: Any) -> None:
        own, behind = vars(struct), _behind(self.name)
        before = own.get(self.name)
        if behind in own:  # an array that is put there, such as a longer one, stays behind
            shown, array = (value, own[behind]) if isinstance(value, dict) else (before, value)
            trampoline.retire(own[behind])
            super().store(struct, array)
            own[behind], own[self.name] = own[self.name], shown
        else:
            super().store(struct, value)
        if isinstance(before, dict) != isinstance(own[self.name], dict):
            struct._edited_()


def _behind(name: str) -> str:
    return f"_array_behind_{name}_"


def array_of(struct: Shared, name: str) -> Any:
    """The array that compiled code has by that name, whatever Python finds there."""
    return vars(struct).get(_behind(name), vars(struct)[name])


def _tabulated(entries: dict[int, float], shape: tuple[int, ...]) -> np.ndarray:
    """What a dictionary leaves out is its default, or 0."""
    default = default_of(entries)
    default = 0.0 if default is None else default
    table = np.empty(shape)
    table[:] = _tabulated(default, shape[1:]) if isinstance(default, dict) else default
    for key, entry in entries.items():
        table[key] = entry
    return table


def default_of(table: dict[Any, Any]) -> Any:
    """What a key that it lacks gives, or None. The table stays as it is."""
    if factory := getattr(table, "default_factory", None):
        return factory()
    if type(table) is dict:
        return None
    (empty := copy.copy(table)).clear()
    try:
        return empty[None]
    except (KeyError, TypeError):
        return None


class OwnedArray:
    """Its slot holds an offset instead of an address, which stays right in a copy."""

    def __init__(self, name: str, field: Field, frozen: bool) -> None:
        self.name, self.item = name, field.kind.item

    def __get__(self, struct: Any, owner: type | None = None) -> Any:
        if struct is None:
            return self
        offset, *shape = getattr(struct._block_, self.name)[:]
        if issubclass(self.item, Record):
            records = (self.item * shape[0]).from_buffer(struct._block_, offset)
            records.owner = weakref.ref(struct)
            view: Any = records[:]
        else:
            view = np.ndarray(shape, self.item, struct._block_, offset)
        struct.__dict__[self.name] = view
        return view


class Record(ctypes.Structure):
    """An item of an owned array. Python may assign only the fields that have a limit."""

    limits: ClassVar[dict[str, Below]] = {}

    def __setattr__(self, name: str, value: Any) -> None:
        owner: Callable[[], Any] = getattr(self._b_base_, "owner", lambda: None)
        if name not in self.limits:
            raise _read_only(self, name)
        if (struct := owner()) is None:  # no compiled code can see it any more
            return super().__setattr__(name, value)
        super().__setattr__(name, within(struct, name, value, self.limits[name]))
        struct._edited_()


def accessor_for(name: str, field: Field, frozen: bool) -> Scalar | Accessor | OwnedArray:
    if isinstance(field.kind, Array):
        return (OwnedArray if field.is_owned else SharedArray)(name, field, frozen)
    return (Scalar if field.is_scalar else Reference)(name, field, frozen)


ACCESSORS = Scalar, Accessor, OwnedArray


def put(struct: Shared, **values: Any) -> None:
    """Assign without the checks. The caller answers for what compiled code then reads."""
    fields = layout_of(type(struct)).fields
    for name, value in values.items():
        if fields[name].is_scalar:
            setattr(struct._block_, name, value)
            _mark_set(struct, name)
        else:
            vars(type(struct))[name].store(struct, value)


def limit_of(struct: Shared, below: Below) -> int:
    limit = below.limit
    return limit if isinstance(limit, int) else operator.attrgetter(limit)(struct)


def within(struct: Shared, name: str, value: Any, below: Below) -> int:
    if not (limit := limit_of(struct, below)):
        raise _read_only(struct, name)
    if not isinstance(value, int | np.integer) or not 0 <= value < limit:
        raise ValueError(
            f"{name} must be {below.meaning}, from 0 to {limit - 1}, not {brief(value)}"
        )
    return int(value)


def brief(value: object) -> str:
    is_short = value is None or isinstance(value, int | float | str | tuple)
    return f"{value!r:.40}" if is_short else f"a {type(value).__name__}"


def _read_only(struct: object, name: str) -> AttributeError:
    return AttributeError(f"a {type(struct).__name__}'s {name} can be read, but not assigned")


def _keep(struct: Any, name: str, value: Any) -> None:
    trampoline.retire(struct.__dict__.get(name))
    struct.__dict__[name] = value
    _mark_set(struct, name)


def _mark_set(struct: Any, name: str) -> None:
    if name in struct._unset_:
        struct._unset_ = struct._unset_ - {name}
