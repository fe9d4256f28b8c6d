"""Checks what crosses between Python and compiled code, in both directions.

The wrappers are written out for each signature, since they run several times a move.
"""

import inspect
import math
import operator
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from pacman.errors import PluginError, blame
from pacman.jit.annotations import Array, Finite, Row
from pacman.jit.cache import is_ours
from pacman.jit.fields import brief
from pacman.jit.layout import Shared, kind_of
from pacman.jit.lending import Lender


def _define(name: str, parameters: list[str], body: list[str], names: dict[str, Any]) -> Any:
    source = "\n    ".join([f"def call({', '.join(parameters)}):", *body])
    exec(compile(source, f"<compiled {name}>", "exec"), names)
    names["call"].__name__ = names["call"].__qualname__ = name
    return names["call"]


def guarded(
    function: Callable[..., Any], hints: dict[str, Any], machine: Callable[..., Any], is_fixed: bool
) -> Callable[..., Any]:
    """`machine`, as Python may call it. One with a fixed signature takes a struct's address."""
    *parameters, _ = hints
    kinds = {name: kind_of(hint) for name, hint in hints.items()}
    first = parameters[0] if parameters and _is_struct(kinds[parameters[0]]) else "None"

    def convert(name: str, value: Any, host: Any) -> Any:
        if hints[name] is Row and isinstance(value, Shared):
            value = operator.index(_converted(name, None, value, host))
        return _converted(f"{function.__name__}'s {name}", kinds[name], value, host)

    body, passed = [], []
    for name in parameters:
        kind, host = kinds[name], "None" if name == first else first
        if _is_struct(kind):
            doubt = f"not isinstance({name}, _{name}_) or {name}._unset_"
            doubt += f" or {name}._home_ is not {first}._home_" * (host != "None")
        elif hints[name] is Row:
            is_at_home = f"isinstance({name}, _Shared_) and {name}._home_ is {first}._home_"
            body.append(f"if {is_at_home}: {name} = {name}.__index__()")
            doubt = f"type({name}) is not int"
        elif kind in (int, float):
            doubt = f"type({name}) is not _{name}_"
        else:
            doubt = f"isinstance({name}, _Shared_)"
        body.append(f"if {doubt}: {name} = _convert_({name!r}, {name}, {host})")
        passed.append(f"{name}._address_" if is_fixed and _is_struct(kind) else name)
    # An array that comes back doesn't own its memory.
    copy = ".copy()" * isinstance(kinds["return"], Array)
    body.append(f"return _machine_({', '.join(passed)}){copy}")
    names = {f"_{name}_": kinds[name] for name in parameters}
    names |= {"_machine_": machine, "_convert_": convert, "_Shared_": Shared}
    call: Callable[..., Any] = _define(function.__name__, parameters, body, names)
    call.__defaults__ = function.__defaults__
    return call


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Shared)


def _converted(what: str, kind: Any, value: Any, host: Shared | None) -> Any:
    if kind is int and isinstance(value, int | np.integer | np.bool_):
        return int(value)
    if kind is float and isinstance(value, Real | np.bool_):
        return float(value)
    if isinstance(value, Shared) and (kind is None or _is_struct(kind)):
        if value._unset_:
            raise TypeError(f"{what} is {brief(value)} that no run has made: use pacman.train")
        if host is not None and value._home_ is not host._home_:
            value = host._admit_(value)
        if kind is None or isinstance(value, kind):
            return value
    wanted = {int: "an int", float: "a number"}.get(kind) or getattr(kind, "_noun_", "an array")
    advice = ": use its .cell" if kind is int and hasattr(value, "start") else ""
    raise TypeError(f"{what} must be {wanted}, not {brief(value)}{advice}")


def check_parameters(function: Callable[..., Any], hints: dict[str, Any]) -> None:
    *names, _ = hints
    try:
        inspect.signature(function).bind(*names)
    except TypeError:
        wanted = f"{function.__name__} must take ({', '.join(names)})"
        raise PluginError.at(function, wanted) from None


def callback(function: Callable[..., Any], hints: dict[str, Any]) -> Callable[..., Any]:
    """`function`, as compiled code may call it. A user's gets copies that it may keep."""
    *parameters, _ = hints
    returns, is_users = (
        kind_of(hints["return"]),
        not is_ours(inspect.unwrap(function).__code__.co_filename),
    )
    lent = [p for p in parameters if is_users and getattr(kind_of(hints[p]), "_reused_", False)]
    passed = [f"_lend_{name}_({name})" if name in lent else name for name in parameters]
    is_finite = hints["return"] is Finite

    def convert(value: Any) -> Any:
        if returns is bool:
            return bool(value)
        with suppress(TypeError, OverflowError):
            if returns is int and not isinstance(value, Shared):
                return max(-(2**62), min(operator.index(value), 2**62))
            is_number = returns is float and not (isinstance(value, Shared) or math.isnan(value))
            if is_number and (math.isfinite(value) or not is_finite):
                return float(value)
        wanted = "one of the legal moves" if returns is int else f"a {'finite ' * is_finite}number"
        advice = ". Is a `return` missing?" * (value is None)
        problem = f"{function.__name__} returned {brief(value)}, not {wanted}{advice}"
        raise PluginError.at(function, problem)

    is_fine = {
        int: "type(value) is int and 0 <= value < 65536",
        float: "type(value) is float and value - value == 0",
        bool: "False",
    }.get(returns, "True")
    body = [
        f"try: value = _function_({', '.join(passed)})",
        "except Exception as error: raise _blame_(error, _function_)",
        f"return value if {is_fine} else _convert_(value)",
    ]
    names = {"_function_": function, "_blame_": blame, "_convert_": convert}
    names |= {f"_lend_{name}_": Lender().lend for name in lent}
    call: Callable[..., Any] = _define(function.__name__, parameters, body, names)
    return call
