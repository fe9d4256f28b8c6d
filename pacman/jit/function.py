"""Decorators that compile a function on first use, to the types of its annotations."""

from __future__ import annotations

import inspect
import threading
import time
from collections.abc import Callable
from functools import update_wrapper
from types import MethodType
from typing import Any, Generic, TypeVar, cast, get_type_hints

import numpy as np

from pacman.jit import callback
from pacman.jit.cache import is_ours

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# Each is called when a function has to be compiled because the cache lacks it.
compile_listeners: list[Callable[[], None]] = []
_clock = threading.local()


def work_clock() -> float:
    """Seconds on a clock that stands still while this thread compiles or loads compiled code."""
    excluded: float = getattr(_clock, "excluded", 0.0)
    return time.perf_counter() - excluded


class _remembered(Generic[T]):
    """`cached_property` without Python 3.11's lock, which could deadlock with the compiler's."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        return cast(T, vars(instance).setdefault(self.compute.__name__, self.compute(instance)))


class Compiled:
    """A function that both Python and compiled code can call, with positional arguments."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self.function = function
        self.options = options
        self.owner: type | None = None
        self.is_virtual = False

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = self.owner or owner

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, *args: Any) -> Any:
        try:
            return self.entry(*args)
        except callback.CallbackFailed:
            failure = callback.take_failure()
        except (TypeError, ValueError) as error:
            failure = self._wrong_argument(args) or error
        raise failure

    def _wrong_argument(self, args: tuple[Any, ...]) -> TypeError | None:
        for (name, hint), value in zip(self.hints.items(), args, strict=False):
            if hint is int and name != "return" and not isinstance(value, int | np.integer):
                advice = ": use its .cell" if hasattr(value, "cell") else ""
                return TypeError(
                    f"{self.function.__name__}'s {name} must be an int, not {value!r}{advice}"
                )
        return None

    @_remembered
    def hints(self) -> dict[str, Any]:
        """The annotation of each parameter and of `return`; `Any` where there is none."""
        names = [*inspect.signature(self.function).parameters, "return"]
        hints = dict.fromkeys(names, Any) | get_type_hints(self.function, include_extras=True)
        if self.owner:
            hints[names[0]] = self.owner
        return hints

    @_remembered
    def dispatcher(self) -> Any:
        started = work_clock()
        from pacman.jit import compiler

        dispatcher = compiler.dispatcher(self)
        _clock.excluded = time.perf_counter() - started
        return dispatcher

    @_remembered
    def entry(self) -> Callable[..., Any]:
        """The machine code itself, without Numba's search for a matching signature."""
        from pacman.jit import compiler

        return compiler.entry(self)

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_


def compiled(function: F) -> F:
    """Run this function as machine code. Remove the decorator to step through it in Python."""
    return cast(F, Compiled(function))


def inlined(function: F) -> F:
    """Like `compiled`, for a helper on a hot path: its body is merged into each caller."""
    return cast(F, Compiled(function, forceinline=True))


def threaded(function: F) -> F:
    """Like `compiled`, for long work: other threads, such as a window's, run meanwhile."""
    return cast(F, Compiled(function, nogil=True))


def virtual(function: F) -> F:
    """A compiled method that subclasses may override, compiled or in plain Python."""
    method = Compiled(function)
    method.is_virtual = True
    return cast(F, method)


class compiled_property(Generic[T]):
    """A read-only attribute that compiled code can use too. Python sees an array as a tuple."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        self.getter = Compiled(function, forceinline=True)
        self.__doc__ = function.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.getter.owner = owner

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        value = self.getter.function(instance)
        return cast(T, tuple(value.tolist()) if isinstance(value, np.ndarray) else value)


def is_users_compiled(function: object) -> bool:
    return isinstance(function, Compiled) and not is_ours(function.function.__code__.co_filename)


def address_of(function: Callable[..., Any], like: Any) -> int:
    """Where compiled code can call `function`, which has the compiled `like`'s signature."""
    callback.check_parameters(function, like.hints)
    if isinstance(function, Compiled):
        from pacman.jit import compiler

        return compiler.address(function, like)
    return callback.address(function, like.hints)
