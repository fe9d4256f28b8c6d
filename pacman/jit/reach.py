"""Questions about all that a struct leads to, which work on several threads has to ask."""

import ctypes
import inspect
from collections.abc import Iterable

import numpy as np

from pacman.jit.cache import is_ours
from pacman.jit.layout import Shared, layout_of
from pacman.jit.struct import Functions, Struct, calls_of


def _parts(structs: Iterable[Shared]) -> Iterable[Struct | np.ndarray]:
    """These structs, and all that their fields lead to."""
    found, waiting = dict[int, Struct | np.ndarray](), list[object](structs)
    while waiting:
        if isinstance(part := waiting.pop(), tuple):
            waiting += part
        elif isinstance(part, Struct | np.ndarray) and id(part) not in found:
            found[id(part)] = part
            if isinstance(part, Struct):
                waiting += map(vars(part).get, layout_of(type(part)).fields)
    return found.values()


def footprint(*structs: Shared) -> int:
    """In bytes, with all that they lead to."""
    return sum(
        ctypes.sizeof(part._block_) if isinstance(part, Struct) else part.nbytes
        for part in _parts(structs)
    )


def link_all(*structs: Shared) -> None:
    """After this, none of their compiled methods has to ask Python for another's address."""
    for part in _parts(structs):
        if isinstance(part, Struct):
            (part._table if isinstance(part, Functions) else part._methods_).complete()


def calls_users_code(struct: Struct) -> bool:
    files = (inspect.unwrap(function).__code__.co_filename for function, _ in calls_of(struct))
    return not all(map(is_ours, files))
