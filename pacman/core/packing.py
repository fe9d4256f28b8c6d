"""A state's position as plain numbers, without what follows from them or belongs to its world."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pacman.core.state import Observation
from pacman.core.world import World
from pacman.jit import Below, Record
from pacman.jit.fields import limit_of
from pacman.jit.layout import HEADER_BYTES, layout_of

S = TypeVar("S", bound=Observation)
Columns = Mapping[str, NDArray[np.generic]]


def _parts(state: Observation) -> list[tuple[str, np.dtype[np.generic], int, Below | None]]:
    """Each part's name, type, place in the state's memory, and limit."""
    layout, parts = layout_of(type(state)), []
    for name, field in layout.fields.items():
        if name in state._derived_:
            continue
        if field.is_scalar:
            parts.append(
                (name, np.dtype(field.c_type), getattr(layout.block, name).offset, field.limit)
            )
        elif field.is_owned:
            offset, *shape = getattr(state._block_, name)[:]
            parts.append((name, np.dtype((np.dtype(field.kind.item), tuple(shape))), offset, None))
    return parts


def _columns(
    state: Observation, blocks: bytearray
) -> dict[str, tuple[NDArray[np.number], Below | None]]:
    """Views of many states' memory, one for each number or array that a state has."""
    names, formats, offsets, limits = zip(*_parts(state), strict=True)
    shape = {"names": names, "formats": formats, "offsets": offsets}
    table = np.frombuffer(blocks, np.dtype(shape | {"itemsize": len(bytes(state._block_))}))  # type: ignore[call-overload]
    columns = {}
    for name, limit in zip(names, limits, strict=True):
        item = getattr(layout_of(type(state)).fields[name].kind, "item", None)
        if isinstance(item, type) and issubclass(item, Record):
            for part in table[name].dtype.names:
                columns[f"{name}.{part}"] = table[name][part], item.limits.get(part)
        else:
            columns[name] = table[name], limit
    return columns


def pack(states: Sequence[Observation]) -> Columns:
    """They must all be of one world."""
    blocks = bytearray().join(state._block_ for state in states)
    return {name: column.copy() for name, (column, _) in _columns(states[0], blocks).items()}


def unpack(world: World[S], packed: Columns, count: int) -> list[S]:
    """Raises a ValueError for numbers that no state of the world can have."""
    start = world.new_state()
    blocks = bytearray(start._block_) * count
    for name, (column, below) in _columns(start, blocks).items():
        if name in packed:
            column[...] = packed[name].reshape(column.shape)
        if below and (limit := limit_of(start, below)) and ((column < 0) | (column >= limit)).any():
            raise ValueError(f"a state's {name} is out of range")
    states, size = [start.copy() for _ in range(count)], len(blocks) // max(count, 1)
    for index, state in enumerate(states):
        memory = memoryview(state._block_).cast("B")
        memory[HEADER_BYTES:] = blocks[index * size + HEADER_BYTES : (index + 1) * size]
        world.refresh(state)
    return states


def copy_position(target: Observation, source: Observation) -> None:
    """Between two worlds that have the same states."""
    to, origin = (memoryview(state._block_).cast("B") for state in (target, source))
    for _, kind, offset, _ in _parts(source):
        to[offset : offset + kind.itemsize] = origin[offset : offset + kind.itemsize]
