"""What lies round each cell as the crow flies, for agents that look at the bare board."""

import zlib

import numpy as np

from pacman.jit import CellTable, Frozen, Indices, inlined
from pacman.maze.layout import Layout

REACH = 2
_SQUARE = [(dx, dy) for dx in range(-REACH, REACH + 1) for dy in range(-REACH, REACH + 1)]
# The (dx, dy) that are up to REACH steps away, nearest first.
OFFSETS = sorted(
    (offset for offset in _SQUARE if 0 < sum(map(abs, offset)) <= REACH),
    key=lambda offset: np.hypot(*offset),
)


class Surroundings(Frozen):
    fingerprint: int  # tells this layout from another
    x: Indices
    y: Indices
    around: CellTable  # [cell, k]: the cell at OFFSETS[k]; the cell itself where that is a wall
    lap_x: int  # the width, if passages join the sides; else more than any offset
    lap_y: int

    def __init__(self, layout: Layout, x: Indices, y: Indices) -> None:
        self.fingerprint = zlib.crc32("\n".join(layout.rows).encode())
        self.x, self.y = x, y
        joins_sides = any(row[0] == row[-1] == "=" for row in layout.rows)
        joins_ends = ("=", "=") in zip(layout.rows[0], layout.rows[-1], strict=True)
        self.lap_x = layout.width if joins_sides else 2 * layout.width + REACH
        self.lap_y = layout.height if joins_ends else 2 * layout.height + REACH
        cells, plan = np.arange(len(x)), np.full((self.lap_x, self.lap_y), -1)
        plan[x, y] = cells
        dx, dy = np.array(OFFSETS).T
        found = plan[(x[:, None] + dx) % self.lap_x, (y[:, None] + dy) % self.lap_y]
        self.around = np.where(found < 0, cells[:, None], found).astype(np.uint16)

    @inlined
    def offset(self, origin: int, cell: int) -> tuple[int, int]:
        """(dx, dy) from one to the other, across the maze's edge where that is shorter."""
        if not (0 <= origin < len(self.x) and 0 <= cell < len(self.x)):
            raise IndexError("there is no such cell")
        dx, dy = self.x[cell] - self.x[origin], self.y[cell] - self.y[origin]
        dx += self.lap_x * (int(2 * dx < -self.lap_x) - int(2 * dx > self.lap_x))
        dy += self.lap_y * (int(2 * dy < -self.lap_y) - int(2 * dy > self.lap_y))
        return dx, dy
