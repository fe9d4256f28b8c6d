"""Where a grid's cells are in a drawing, and how much detail they have room for."""

import math

from pygame import Rect, Vector2

from pacman.core.moves import DX, DY
from pacman.gridworld.grid import Cell, Grid
from pacman.gridworld.mdp import GridMDP
from pacman.ui.pen import square

SHAPES_FROM, NUMBERS_FROM, Q_NUMBERS_FROM = 7, 30, 50  # pixels a cell
LARGEST_CELL = 210
AHEAD = [Vector2(int(DX[move]), -int(DY[move])) for move in range(4)]


def margins(grid: Grid) -> tuple[int, int, int]:
    """The room for labels at the left, the top and the bottom, in units."""
    left = 40 if grid.wind else 8 + 8 * max(2, len(str(grid.height)))
    return left, 22 * bool(grid.wind), 18


class Frame:
    """One grid fitted into an area, with room for its labels."""

    def __init__(self, area: Rect, mdp: GridMDP, unit: float) -> None:
        self.mdp, self.width, self.height = mdp, mdp.grid.width, mdp.grid.height
        left, top, bottom = (round(margin * unit) for margin in margins(mdp.grid))
        room = Rect(area.x + left, area.y + top, area.w - left, area.h - top - bottom)
        cell = max(1e-3, min(room.w / self.width, room.h / self.height, LARGEST_CELL * unit))
        self.cell: float = math.floor(cell) if cell >= SHAPES_FROM else cell
        self.area = Rect(0, 0, max(1, self.cell * self.width), max(1, self.cell * self.height))
        self.area.center = room.center
        self.has_shapes, self.has_numbers = cell >= SHAPES_FROM, cell >= NUMBERS_FROM
        self.seam = max(1, round(self.cell / 45))

    def centre(self, column: float, row: float) -> Vector2:
        return Vector2(
            self.area.x + (column - 0.5) * self.cell, self.area.bottom - (row - 0.5) * self.cell
        )

    def middle(self, s: int) -> Vector2:
        return self.centre(int(self.mdp.column[s]), int(self.mdp.row[s]))

    def box(self, s: int, share: float = 1.0) -> list[Vector2]:
        """The corners of a state's cell, or of that share of it."""
        return square(self.middle(s), max(self.cell * share / 2, 2))

    def wedge(self, s: int, move: int) -> list[Vector2]:
        """The quarter of the cell that stands for that move."""
        middle, ahead = self.middle(s), AHEAD[move] * self.cell / 2
        return [middle, middle + ahead + ahead.rotate(90), middle + ahead - ahead.rotate(90)]

    def cell_at(self, point: tuple[float, float]) -> Cell | None:
        if not self.area.collidepoint(point):
            return None
        column, row = (point[0] - self.area.x) // self.cell, (point[1] - self.area.y) // self.cell
        return min(int(column) + 1, self.width), max(self.height - int(row), 1)

    def font(self, share: float) -> float:
        return max(10, self.cell * share)
