"""Classes and functions that compiled code and plain Python share.

`docs/architecture.md` explains why this layer exists. Numba is imported at the first compiled
call, so commands that only describe things start quickly.
"""

from pacman.jit.arrays import (
    Array,
    Bools,
    Bytes,
    ByteTable,
    Cells,
    CellTable,
    FloatCube,
    Floats,
    FloatTable,
    IndexCube,
    IndexTable,
    Indices,
    Ints,
    IntTable,
    Shorts,
    ShortTable,
)
from pacman.jit.function import compiled, compiled_property, inlined, threaded, virtual
from pacman.jit.struct import Struct

__all__ = [
    "Array",
    "Bools",
    "ByteTable",
    "Bytes",
    "CellTable",
    "Cells",
    "FloatCube",
    "FloatTable",
    "Floats",
    "IndexCube",
    "IndexTable",
    "Indices",
    "IntTable",
    "Ints",
    "ShortTable",
    "Shorts",
    "Struct",
    "compiled",
    "compiled_property",
    "inlined",
    "threaded",
    "virtual",
]
