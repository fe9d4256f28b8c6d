"""What Numba freezes into a function's machine code: the globals and helpers that it names."""

import dis
import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from pacman.jit.layout import Declaration


@lru_cache(4096)  # it is asked again for each batch of moves, and disassembling is slow
def names_in(code: CodeType, *operations: str) -> tuple[str, ...]:
    """The names that it loads or stores, its inner functions' too; or those of some operations."""
    return tuple(_names_in(code, *operations))


def _names_in(code: CodeType, *operations: str) -> Iterator[str]:
    if operations:
        yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    else:
        yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant, *operations)


def named_values(function: Callable[..., Any]) -> dict[str, Any]:
    """The values of the globals and closure variables that it names, and of modules' members."""
    code, known = function.__code__, function.__globals__
    values = {name: known[name] for name in names_in(code, "LOAD_GLOBAL") if name in known}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it isn't assigned yet
            values[name] = cell.cell_contents
    for name, module in list(values.items()):
        members = vars(module) if isinstance(module, ModuleType) else {}
        values |= {f"{name}.{key}": members[key] for key in names_in(code) if key in members}
    return values


def frozen_values(declared: Declaration, met: tuple[Declaration, ...] = ()) -> dict[str, object]:
    """Equal for as long as the machine code is still what the source would give."""
    values = named_values(declared.function)
    for name in names_in(declared.function.__code__):
        if isinstance(method := getattr(declared.owner, name, None), Declaration):
            values[f"self.{name}"] = method
    return {name: _mark(value, (*met, declared)) for name, value in values.items()}


def _mark(value: object, met: tuple[Declaration, ...]) -> object:
    if isinstance(value, Declaration):
        return value if value.is_ours or value in met else (value, frozen_values(value, met))
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, tuple):
        return [_mark(item, met) for item in value]
    if isinstance(value, int | float | complex | str | np.generic):
        return repr(value)
    return value if callable(value) or isinstance(value, ModuleType) else id(value)
