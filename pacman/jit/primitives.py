"""Operations that `extension` gives machine code of their own."""

import ctypes
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pacman.jit.annotations import Floats, Ints
from pacman.jit.layout import HEADER_BYTES, Shared

T = TypeVar("T")
MISFIT = "these two states belong to different worlds"


def overwrite(target: Shared, source: Shared) -> None:
    """Copy `source`, owned arrays included, over a struct of the same class and home."""
    if type(target._block_) is not type(source._block_) or target._home_ is not source._home_:
        raise ValueError(MISFIT)
    size = ctypes.sizeof(source._block_) - HEADER_BYTES
    ctypes.memmove(target._address_ + HEADER_BYTES, source._address_ + HEADER_BYTES, size)


def call(functions: Shared, index: int, struct: Shared, number: int) -> float:
    """Call one of some `Functions`."""
    raise TypeError("call works in compiled code only")


def borrow(array: T) -> T:
    """An argument's array without its reference count, which a hot loop would keep updating."""
    return array


def front(array: T, length: Any) -> T:
    """`array[:length]` without a slice's checks."""
    raise TypeError("front works in compiled code only")


def scratch(length: int) -> Floats:
    """A few numbers on the stack, until the function returns. Not for use inside a loop."""
    return np.zeros(length)


def clear(array: NDArray[np.generic]) -> None:
    """`array[:] = 0`, which Numba takes far longer to compile and to run."""
    array[:] = 0


def peek(shared: Ints) -> int:
    """`shared[0]`, which another thread may change. It pauses a little, to suit a waiting loop."""
    raise TypeError("peek works in compiled code only")


def exchange(shared: Ints, old: int, new: int) -> bool:
    """If `shared[0]` is `old`, make it `new`, with no other thread in between."""
    raise TypeError("exchange works in compiled code only")


def items(struct: Any, key: Any, start: int, stop: int) -> Iterable[Any]:
    """`struct._item_(key, i)` for each i of a range: a sequence that is stored nowhere."""
    raise TypeError("items works in compiled code only")
