"""Classes and functions that compiled code and plain Python share.

`docs/architecture.md` explains why this layer exists. Numba is imported at the first compiled
call, so commands that only describe things start quickly.
"""

from pacman.jit.annotations import (
    Array,
    Below,
    Bools,
    BoolTable,
    Bytes,
    ByteTable,
    Cells,
    CellTable,
    Finite,
    FloatCube,
    Floats,
    FloatTable,
    IndexCube,
    IndexTable,
    Indices,
    Ints,
    IntTable,
    ReadOnly,
    Shorts,
    ShortTable,
)
from pacman.jit.fields import Record, put
from pacman.jit.function import compiled, compiled_property, inlined, threaded, unchecked, virtual
from pacman.jit.struct import Frozen, Functions, Struct, allocate

__all__ = [
    "Array",
    "Below",
    "BoolTable",
    "Bools",
    "ByteTable",
    "Bytes",
    "CellTable",
    "Cells",
    "Finite",
    "FloatCube",
    "FloatTable",
    "Floats",
    "Frozen",
    "Functions",
    "IndexCube",
    "IndexTable",
    "Indices",
    "IntTable",
    "Ints",
    "ReadOnly",
    "Record",
    "ShortTable",
    "Shorts",
    "Struct",
    "allocate",
    "compiled",
    "compiled_property",
    "inlined",
    "put",
    "threaded",
    "unchecked",
    "virtual",
]
