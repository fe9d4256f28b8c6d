"""A still picture of a layout, which need not be a valid one."""

from pygame import Rect, Surface

from pacman.core.moves import EAST
from pacman.maze.layout import Layout, Point
from pacman.ui import sprites, theme
from pacman.ui.canvas import lettering
from pacman.ui.maze.walls import draw_walls


def fitting_cell(layout: Layout, area: Rect) -> int:
    return max(1, min(area.w // layout.width, area.h // layout.height))


def cell_box(layout: Layout, cell: int, point: Point) -> Rect:
    return Rect(point[0] * cell, (layout.height - 1 - point[1]) * cell, cell, cell)


def draw_plan(layout: Layout, cell: int) -> Surface:
    image, size = draw_walls(layout, cell, theme.WALLS[0]), round(cell * 1.2)
    looks = {
        ".": sprites.disc(cell * 0.2, cell, theme.DOT),
        "o": sprites.disc(cell * 0.55, cell, theme.DOT),
        "=": lettering("⇄", max(4, round(cell * 0.7)), theme.CYAN),
        "P": sprites.pacman(size, EAST, 35),
    }
    marks = [(point, look) for symbol, look in looks.items() for point in layout.find(symbol)]
    for index, point in enumerate(layout.ghost_starts):
        marks.append((point, sprites.ghost(size, theme.GHOSTS[index % 4], EAST, 0)))
    for point, mark in marks:
        image.blit(mark, mark.get_rect(center=cell_box(layout, cell, point).center))
    return image
