"""What is drawn over the maze: a tag for each move, the safe region and the ghosts' reach."""

from functools import lru_cache
from itertools import product

import pygame
from pygame import Rect, Surface

from pacman.core.moves import DX, DY
from pacman.maze.outlook import Outlook
from pacman.ui import theme
from pacman.ui.canvas import Canvas, lettering, new_surface, rounded
from pacman.ui.maze.stage import Stage
from pacman.ui.maze.view import MazeView
from pacman.ui.theme import Color

REACH_TURNS = 8
POINTERS = "▲▼▶◀■"  # an arrow's shaft would run into a minus sign
SAFE_TINT = theme.mix(theme.BACKGROUND, theme.GREEN, 0.27)
# Where a tag may go, nearest first: steps outwards from Pacman, and steps aside.
_SHIFTS = sorted(product(range(5), range(-3, 4)), key=lambda shift: 1.5 * shift[0] + abs(shift[1]))

Tag = tuple[int, str, Color]  # a move, its text and its colour
Tiles = list[tuple[Surface, int, int]]


@lru_cache
def reach_tint(turns: int) -> Color:
    return theme.mix(theme.BACKGROUND, theme.RED, 0.5 - 0.36 * turns / REACH_TURNS)


@lru_cache(64)
def _tile(cell: int, color: Color) -> Surface:
    tile, side = new_surface((cell, cell)), cell - 2 * (cell // 14)
    patch = rounded((side, side), cell // 5, color)
    tile.blit(patch, patch.get_rect(center=tile.get_rect().center))
    return tile


def tiles_of(view: MazeView, outlook: Outlook) -> Tiles:
    """With their corners, counted from the maze's."""
    tints = {cell: reach_tint(turns) for cell, turns in outlook.reach.items()}
    tints |= dict.fromkeys(outlook.safe, SAFE_TINT)
    maze, side, cells = view.maze, view.cell, list(tints)
    xs, ys = (maze.x[cells] * side).tolist(), ((maze.height - 1 - maze.y[cells]) * side).tolist()
    return [(_tile(side, tint), x, y) for tint, x, y in zip(tints.values(), xs, ys, strict=True)]


def draw_tiles(canvas: Canvas, view: MazeView, tiles: Tiles) -> None:
    """Each pixel keeps the lighter colour, so the tints seem to lie under dots and figures."""
    left, top = view.area.topleft
    canvas.surface.set_clip(view.visible)
    placed = [(tile, (left + x, top + y)) for tile, x, y in tiles]
    canvas.surface.fblits(placed, pygame.BLEND_RGB_MAX)
    canvas.surface.set_clip(None)


def draw_legend(canvas: Canvas, row: Rect, move: str, has_safe_cells: bool) -> None:
    """The tints allow for the worst that the ghosts could do, which may well not happen."""
    entries = {"Pacman is first": SAFE_TINT} if has_safe_cells else {}
    entries["a ghost could be first" + ", so no cell is sure" * (not has_safe_cells)] = reach_tint(
        1
    )
    x = canvas.text(f"If he goes {move}:", row.midleft, 12, theme.MUTED).right + canvas.px(10)
    for text, tint in entries.items():
        canvas.card(Rect(x, row.centery - canvas.px(6), canvas.px(12), canvas.px(12)), tint, 3)
        x = canvas.text(text, (x + canvas.px(17), row.centery), 12, theme.MUTED).right
        x += canvas.px(14)


def draw_tags(
    canvas: Canvas, area: Rect, view: MazeView, stage: Stage, tags: list[Tag]
) -> list[Rect]:
    """Each on its side of Pacman, or as near as it can be without covering anyone.

    The first is filled with its colour. Returns the places of those that found room.
    """
    places = [stage.pacman, *map(stage.ghost_place, range(len(stage.after.ghosts)))]
    figures = [Rect(0, 0, view.figure, view.figure).move_to(center=view.point(p)) for p in places]
    placed: list[Rect] = []
    for rank, (move, text, color) in enumerate(tags):
        ink, paper = (color, theme.RAISED) if rank else (theme.BACKGROUND, color)
        image = lettering(f"{POINTERS[move]} {text}", canvas.px(13), ink, True)
        box = image.get_rect().inflate(canvas.px(10), canvas.px(4))
        dx, dy = int(DX[move]), -int(DY[move])
        dy += not (dx or dy)  # a stop's goes below him
        gap = max(view.figure * 0.62, box.h * 0.6)
        box.center = figures[0].move(dx * (gap + box.w / 2), dy * (gap + box.h / 2)).center
        step = max(box.h, view.figure * 0.5)
        spots = (
            box.move((dx * out + dy * aside) * step, (dy * out + dx * aside) * step).clamp(area)
            for out, aside in _SHIFTS
        )
        if spot := next((spot for spot in spots if spot.collidelist(figures + placed) < 0), None):
            placed.append(spot)
            canvas.card(spot.inflate(canvas.px(3), canvas.px(3)), theme.BACKGROUND, 9)
            canvas.card(spot, paper, 8)
            canvas.surface.blit(image, image.get_rect(center=spot.center))
    return placed
