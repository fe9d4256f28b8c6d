"""Tables of functions, compiled or plain, that compiled code calls by their addresses."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from pacman.errors import PluginError
from pacman.jit import boundary, clock, trampoline
from pacman.jit.annotations import Array, IntTable
from pacman.jit.function import Compiled
from pacman.jit.layout import SCALARS, Declaration, kind_of

Call = tuple[Callable[..., Any], Declaration]  # a function, and one that has its signature


class CallTable:
    """A row for each function: its address and its mark, or for plain Python the object to call."""

    def __init__(self, calls: Sequence[Call], owner: type | None = None) -> None:
        self.rows = np.zeros((len(calls), 2), np.int64)
        self._owner = owner
        self._linked: list[object] = [None] * len(calls)
        self._callbacks: list[object] = []  # kept alive, even once replaced
        self._waiting: dict[int, Callable[[], int]] = {}
        self.relink(calls)

    def relink(self, calls: Sequence[Call]) -> None:
        """Follow any function that has been replaced or defined anew."""
        for index, (function, like) in enumerate(calls):
            is_users = isinstance(function, Compiled) and not function.is_ours
            version = function.dispatcher if is_users else function  # type: ignore[attr-defined]
            if version is not self._linked[index]:
                with clock.stopped():
                    self.rows[index] = self._row(index, function, like)
                self._linked[index] = version

    def complete(self) -> None:
        """Compile now what would else be compiled at its first call."""
        for link in list(self._waiting.values()):
            link()

    def _row(self, index: int, function: Callable[..., Any], like: Declaration) -> tuple[int, int]:
        self._waiting.pop(index, None)
        *kinds, returns = map(kind_of, like.hints.values())
        takes_arrays = any(isinstance(kind, Array) for kind in kinds)
        parameters = tuple(kind if kind in SCALARS else object for kind in kinds)
        if not (isinstance(function, Compiled) and function.is_ours):
            boundary.check_parameters(function, like.hints)
        if isinstance(function, Compiled):
            link = partial(_link, self.rows, self._waiting, index, function, like, self._owner)
            if takes_arrays or function.is_compiled:
                return link(), function.mark
            self._waiting[index] = link  # a run never calls most of its objects' methods
            self._callbacks.append(link)
            return trampoline.forwarding_address(parameters), id(link)
        if takes_arrays:
            raise PluginError.at(function, f"{function.__name__} takes arrays: add @compiled")
        self._callbacks.append(callback := boundary.callback(function, like.hints))
        return trampoline.address(parameters, returns), id(callback)


def _link(
    rows: IntTable,
    waiting: dict[int, Any],
    index: int,
    function: Compiled,
    like: Declaration,
    owner: type | None,
) -> int:
    with clock.stopped():
        from pacman.jit import compiler

        rows[index] = (address := compiler.address(function, like, owner)), function.mark
    waiting.pop(index, None)
    return address
