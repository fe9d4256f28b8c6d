"""Calls from compiled code into plain Python, where `print` and breakpoints work."""

import ctypes
import inspect
import math
import operator
import threading
from collections.abc import Callable
from typing import Any

from pacman.errors import PluginError, blame

# The status by which a callback tells its compiled caller to unwind. Numba's own are above it.
FAILED = -99

_pending = threading.local()
_alive: dict[Callable[..., Any], Any] = {}


class CallbackFailed(Exception):
    """Carries control back through compiled code; `take_failure` has the real exception."""


def take_failure() -> BaseException:
    failure: BaseException = _pending.__dict__.pop("failure")
    return failure


def check_parameters(function: Callable[..., Any], hints: dict[str, Any]) -> None:
    names = list(hints)[:-1]
    try:
        inspect.signature(function).bind(*names)
    except TypeError:
        wanted = f"{function.__name__} must take ({', '.join(names)})"
        raise PluginError.at(function, wanted) from None


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise TypeError
    return float(value)


def address(function: Callable[..., Any], hints: dict[str, Any]) -> int:
    """Wrap `function` in Numba's calling convention: status = f(&result, &error, *arguments)."""
    wrapped = _alive.get(function) or _alive.setdefault(function, _wrap(function, hints))
    return ctypes.cast(wrapped, ctypes.c_void_p).value or 0


def _wrap(function: Callable[..., Any], hints: dict[str, Any]) -> Any:
    *parameters, returns = hints.values()
    scalars: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
    # A struct's memory starts with its Python object.
    c_types = [scalars.get(hint, ctypes.POINTER(ctypes.py_object)) for hint in parameters]
    structs = [index for index, hint in enumerate(parameters) if hint not in scalars]
    converters: dict[Any, Callable[[Any], Any]] = {int: operator.index, float: _finite}
    convert = converters.get(returns)
    wanted = "one of the legal moves" if returns is int else "a finite number"

    def call(result: Any, _error: int, *raw: Any) -> int:
        try:
            arguments = list(raw)
            for index in structs:
                arguments[index] = raw[index][0].for_python()
            value = function(*arguments)
            if convert:
                try:
                    result[0] = convert(value)
                except TypeError:
                    problem = f"{function.__name__} returned {value!r}, not {wanted}"
                    raise PluginError.at(function, problem) from None
        except BaseException as error:
            _pending.failure = blame(error, function)
            return FAILED
        return 0

    result_type = ctypes.POINTER(scalars.get(returns, ctypes.c_int64))
    return ctypes.CFUNCTYPE(ctypes.c_int32, result_type, ctypes.c_void_p, *c_types)(call)
