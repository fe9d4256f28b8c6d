"""Tables of functions, compiled or plain, that compiled code calls by their addresses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pacman.errors import PluginError
from pacman.jit import boundary, clock, trampoline
from pacman.jit.annotations import Array
from pacman.jit.function import Compiled
from pacman.jit.layout import SCALARS, Declaration, kind_of

Call = tuple[Callable[..., Any], Declaration]  # a function, and one that has its signature


class CallTable:
    """A row for each function: its address and, for plain Python, the object to call."""

    def __init__(self, calls: Sequence[Call], owner: type | None = None) -> None:
        self.rows = np.zeros((len(calls), 2), np.int64)
        self._owner = owner
        self._linked: list[object] = [None] * len(calls)
        self._callbacks: list[object] = []  # kept alive, even once replaced
        self.relink(calls)

    def relink(self, calls: Sequence[Call]) -> None:
        """Follow any function that has been replaced or defined anew."""
        for index, (function, like) in enumerate(calls):
            version = function.dispatcher if isinstance(function, Compiled) else function
            if version is not self._linked[index]:
                with clock.stopped():
                    self.rows[index] = self._row(function, like)
                self._linked[index] = version

    def _row(self, function: Callable[..., Any], like: Declaration) -> tuple[int, int]:
        if not (isinstance(function, Compiled) and function.is_ours):
            boundary.check_parameters(function, like.hints)
        if isinstance(function, Compiled):
            from pacman.jit import compiler

            return compiler.address(function, like, self._owner), 0
        *kinds, returns = map(kind_of, like.hints.values())
        if any(isinstance(kind, Array) for kind in kinds):
            raise PluginError.at(function, f"{function.__name__} takes arrays: add @compiled")
        self._callbacks.append(callback := boundary.callback(function, like.hints))
        parameters = tuple(kind if kind in SCALARS else object for kind in kinds)
        return trampoline.address(parameters, returns), id(callback)
