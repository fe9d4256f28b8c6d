"""Rounded, outlined walls for any maze.

A wall is a thick line through the centres of neighbouring wall cells. In each quarter of a cell,
the distance to its edge depends only on the three cells that touch that corner.
"""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from pacman.jit import FloatTable
from pacman.maze.house import House
from pacman.maze.layout import Layout
from pacman.ui import theme
from pacman.ui.canvas import new_surface
from pacman.ui.theme import Color

HALF_WIDTH = 0.25  # in cells
Corner = tuple[bool, bool, bool]  # is there a wall beside, above or below, and diagonally?
_SIDES = ((-1, 1), (-1, -1), (1, 1), (1, -1))


def draw_walls(layout: Layout, cell: int, color: Color) -> Surface:
    surface = new_surface((layout.width * cell, layout.height * cell))
    for x, y in layout.find("%"):
        corners = tuple(
            (
                _is_wall(layout, x + dx, y),
                _is_wall(layout, x, y + dy),
                _is_wall(layout, x + dx, y + dy),
            )
            for dx, dy in _SIDES
        )
        surface.blit(_tile(corners, cell, color), (x * cell, (layout.height - 1 - y) * cell))
    return surface


def draw_door(walls: Surface, house: House, cell: int) -> None:
    """A bar across the house's opening, from wall to wall."""
    (left, bottom), (right, top) = house.door[0], house.door[-1]
    bar = Rect(left * cell, walls.get_height() - (top + 1) * cell, 0, 0)
    bar.size = (right - left + 1) * cell, (top - bottom + 1) * cell
    longer, thinner = round((1 - 2 * HALF_WIDTH) * cell), max(1, round(0.16 * cell)) - cell
    growth = (longer, thinner) if house.inwards[1] else (thinner, longer)
    walls.fill(theme.GHOSTS[1], bar.inflate(growth))


def _is_wall(layout: Layout, x: int, y: int) -> bool:
    return 0 <= x < layout.width and 0 <= y < layout.height and layout.at(x, y) == "%"


def _distance_to_edge(corner: Corner, u: FloatTable, v: FloatTable) -> FloatTable:
    """Negative inside the wall. u and v run from 0 at the cell's centre to 0.5 at its corner."""
    beside, above, diagonal = corner
    distance: FloatTable
    if beside and above:
        distance = np.full_like(u, -1) if diagonal else 0.5 - np.hypot(0.5 - u, 0.5 - v)
    else:
        distance = v if beside else u if above else np.hypot(u, v)
    return distance - HALF_WIDTH


@lru_cache(256)
def _tile(corners: tuple[Corner, ...], cell: int, color: Color) -> Surface:
    offsets = (np.arange(cell) + 0.5) / cell - 0.5
    x, y = np.meshgrid(offsets, -offsets, indexing="ij")
    distance = np.zeros((cell, cell))
    for (dx, dy), corner in zip(_SIDES, corners, strict=True):
        quarter = (x * dx >= 0) & (y * dy >= 0)
        distance[quarter] = _distance_to_edge(corner, np.abs(x), np.abs(y))[quarter]
    pixels, thickness = distance * cell, max(1.3, 0.085 * cell)
    line = np.clip(thickness / 2 + 0.5 - np.abs(pixels + thickness / 2), 0, 1)
    glow = 0.3 * np.clip(1 - distance / (0.5 - HALF_WIDTH), 0, 1) ** 3
    share = np.maximum(line, np.where(pixels < -thickness / 2, 0.17, glow))[..., None]
    background = np.array(theme.BACKGROUND)
    tile = new_surface((cell, cell))
    pygame.surfarray.blit_array(tile, (background + share * (color - background)).astype(np.uint8))
    return tile
