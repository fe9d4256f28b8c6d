"""A value that holds `WIDTH` numbers, which compiled code keeps in the processor's registers.

A loop over an array would go through memory at every step. `vector_code` has the machine code.
"""

from typing import Annotated, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pacman.jit.annotations import Array

WIDTH = 32
CACHE_LINE = 64  # bytes

Singles = Annotated[NDArray[np.float32], Array(np.float32)]
VectorTable = Annotated[NDArray[np.float32], Array(np.float32, 2)]  # each row is WIDTH long


class Vector(Protocol):
    """Arithmetic goes number by number."""

    def __add__(self, other: Self | float) -> Self: ...

    def __mul__(self, other: Self | float) -> Self: ...


def new_table(rows: int) -> VectorTable:
    """Zeros, placed so that no row touches more cache lines than it must."""
    room = np.zeros(rows * WIDTH + CACHE_LINE, np.float32)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + rows * WIDTH].reshape(rows, WIDTH)


def load(table: VectorTable, row: int) -> Vector:
    raise TypeError("load works in compiled code only")


def store(table: VectorTable, row: int, vector: Vector) -> None:
    raise TypeError("store works in compiled code only")


def is_positive(vector: Vector) -> Vector:
    """1 where the number is above 0, and else 0."""
    raise TypeError("is_positive works in compiled code only")


def dot(one: Vector, other: Vector) -> float:
    raise TypeError("dot works in compiled code only")
