"""Decorators that compile a function on first use, to the types of its annotations."""

from __future__ import annotations

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import update_wrapper
from types import MethodType
from typing import Any, Generic, TypeVar, cast

import numpy as np

from pacman.jit import boundary, clock
from pacman.jit.frozen import frozen_values
from pacman.jit.layout import Computed, Declaration, virtual_methods

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


class _Steadiness(threading.local):
    depth = 0


_steadiness = _Steadiness()


@contextmanager
def steady() -> Iterator[None]:
    """Meanwhile, calls to users' compiled functions don't look for redefinitions."""
    _steadiness.depth += 1
    try:
        yield
    finally:
        _steadiness.depth -= 1


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Numba makes so many objects that looking for garbage takes a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Compiled(Declaration):
    """A function that both Python and compiled code can call."""

    def __init__(
        self, function: Callable[..., Any], is_internal: bool = False, **options: bool
    ) -> None:
        update_wrapper(self, function)
        super().__init__(function, options)
        self._dispatchers: dict[bool, Any] = {}
        self._entry: Callable[..., Any] | None = None
        self.is_internal = is_internal
        self._frozen: dict[str, object] = {}
        self._method: Callable[..., Any] = self  # what an instance's attribute is bound to

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = self.owner or owner

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        return MethodType(self._method, instance)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if not (self.is_ours or _steadiness.depth):
            self.refresh()
        return (self._entry or self.make_entry())(*args, **keywords)

    def __reduce__(self) -> Any:
        if self.is_ours:
            return self.function.__qualname__
        return Compiled, (self.function,), {"options": self.options, "is_virtual": self.is_virtual}

    def __deepcopy__(self, memo: object) -> Compiled:
        return self

    @property
    def is_compiled(self) -> bool:
        return bool(self._dispatchers)

    def stale(self) -> list[str]:
        """The names whose values have changed since they were compiled into it."""
        if self.is_ours or not self._dispatchers:
            return []
        now = frozen_values(self)
        return [name for name in now if now[name] != self._frozen.get(name)]

    def refresh(self) -> None:
        """In a notebook, what it calls or reads may have been defined anew."""
        if self.stale():
            self._dispatchers, self._entry = {}, None

    @property
    def dispatcher(self) -> Any:
        """For compiled callers, who don't need the wrapper that Python does."""
        self.refresh()
        return next(iter(self._dispatchers.values()), None) or self._compile(is_wrapped=False)

    def _compile(self, is_wrapped: bool) -> Any:
        with clock.stopped(), _without_collecting():
            from pacman.jit import compiler

            with compiler.LOCK:
                is_wrapped |= not self.is_ours
                if is_wrapped not in self._dispatchers:  # else another thread has just made it
                    self._frozen = {} if self.is_ours else frozen_values(self)
                    self._dispatchers[is_wrapped] = compiler.dispatcher(self, is_wrapped)
        return self._dispatchers[is_wrapped]

    def make_entry(self) -> Callable[..., Any]:
        """Compile it for Python's calls."""
        if self.is_internal:
            raise TypeError(f"only compiled code can call {self.function.__name__}")
        dispatcher, hints = self._compile(is_wrapped=True), self.hints
        from pacman.jit import compiler

        # What an override leaves unannotated is as its base declares it.
        if base := virtual_methods(self.owner or object).get(self.function.__name__):
            pairs = zip(hints.items(), base.hints.values(), strict=False)
            hints |= {name: wanted for (name, own), wanted in pairs if own is Any}
        self._entry = boundary.guarded(self.function, hints, *compiler.entry(self, dispatcher))
        if self.is_ours and self._method is self:
            self._method = self._entry
        return self._entry

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_


def compiled(function: F) -> F:
    """Run this function as machine code. Remove the decorator to step through it in Python."""
    return cast(F, Compiled(function))


def inlined(function: F) -> F:
    """Like `compiled`, for a helper on a hot path: its body is merged into each caller."""
    return cast(F, Compiled(function, forceinline=True))


def internal(function: F) -> F:
    """Like `compiled`, for a function that trusts its arguments. So Python can't call it."""
    return cast(F, Compiled(function, is_internal=True))


def unchecked(function: F) -> F:
    """Both `inlined` and `internal`."""
    return cast(F, Compiled(function, forceinline=True, is_internal=True))


def threaded(function: F) -> F:
    """Like `compiled`, for long work: other threads, such as a window's, run meanwhile."""
    return cast(F, Compiled(function, nogil=True))


def virtual(function: F) -> F:
    """A compiled method that subclasses may override, compiled or in plain Python."""
    method = function if isinstance(function, Compiled) else Compiled(function)
    method.is_virtual = True
    return cast(F, method)


class compiled_property(Computed, Generic[T]):
    """An attribute that compiled code can read too. Python sees an array as a tuple.

    An instance's own attribute of the same name hides it from Python, and from no one else.
    """

    def __init__(self, function: Callable[[Any], T]) -> None:
        self.compiled = Compiled(function, forceinline=True, is_internal=True)
        self.in_python: Callable[[Any], T] | None = None
        self.__doc__ = function.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.compiled.owner = owner
        if self.in_python:
            setattr(owner, name, _QuickProperty(self.in_python, self.compiled))

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self.compiled.function(instance)
        return tuple(value.tolist()) if type(value) is np.ndarray else value  # type: ignore[return-value]


class _QuickProperty(Computed, property):
    def __init__(self, read: Callable[[Any], object], getter: Declaration) -> None:
        super().__init__(read)
        self.compiled = getter


def in_python(member: object) -> Callable[[F], F]:
    """Python calls the decorated method in place of that compiled one."""

    def register(function: F) -> F:
        if isinstance(member, Compiled):
            member._method = function
        else:
            assert isinstance(member, compiled_property)
            member.in_python = function
        return function

    return register


def is_users_compiled(function: object) -> bool:
    return isinstance(function, Compiled) and not function.is_ours
