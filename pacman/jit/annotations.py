"""Annotations that tell both mypy and the compiler what a field or a parameter holds."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Array:
    """A C-ordered array of a NumPy type, a `ctypes.Structure` or a `Struct`.

    An `owned` array lies inside its struct's memory, so it is copied with the struct. Compiled
    code points a `lent` one at an argument, which is valid until that call returns.
    """

    item: Any
    ndim: int = 1
    owned: bool = False
    lent: bool = False


@dataclass(frozen=True)
class Below:
    """An int that compiled code uses as an index, so Python may only assign 0 to `limit` − 1."""

    limit: int | str  # a number, or the path to one from the struct, such as "maze.cells"
    meaning: str


ReadOnly = Annotated[int, Below(0, "")]  # compiled code keeps it, and Python only reads it
Row = Annotated[Any, int, "or a struct that has one"]  # see `Struct._index_`
Unsigned = Annotated[Any, np.uint64]  # an int that indexes without a test for a negative index
Finite = Annotated[float, "finite"]  # plain Python may not return an infinity for it

Bools = Annotated[NDArray[np.bool_], Array(np.bool_)]
Bytes = Annotated[NDArray[np.uint8], Array(np.uint8)]
Shorts = Annotated[NDArray[np.int16], Array(np.int16)]
# Unsigned, so that indexing with an item needs no test for a negative index.
Cells = Annotated[NDArray[np.uint16], Array(np.uint16)]
Indices = Annotated[NDArray[np.int32], Array(np.int32)]
Ints = Annotated[NDArray[np.int64], Array(np.int64)]
Floats = Annotated[NDArray[np.float64], Array(np.float64)]

BoolTable = Annotated[NDArray[np.bool_], Array(np.bool_, 2)]
ByteTable = Annotated[NDArray[np.uint8], Array(np.uint8, 2)]
ShortTable = Annotated[NDArray[np.int16], Array(np.int16, 2)]
CellTable = Annotated[NDArray[np.uint16], Array(np.uint16, 2)]
IndexTable = Annotated[NDArray[np.int32], Array(np.int32, 2)]
IntTable = Annotated[NDArray[np.int64], Array(np.int64, 2)]
FloatTable = Annotated[NDArray[np.float64], Array(np.float64, 2)]

IndexCube = Annotated[NDArray[np.int32], Array(np.int32, 3)]
FloatCube = Annotated[NDArray[np.float64], Array(np.float64, 3)]
