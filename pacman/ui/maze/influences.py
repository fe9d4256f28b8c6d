"""What each thing on the board counts for the chosen move against the runner-up."""

import math

import pygame
from pygame import Rect

from pacman.core.moves import NAMES
from pacman.learning.agent import Influence
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.charts import signed_bar
from pacman.ui.maze.stage import Stage
from pacman.ui.maze.view import MazeView
from pacman.ui.theme import Color, number

DECIMALS = 3
SMALLEST = 0.5 * 10**-DECIMALS  # anything less would be written as 0
FULL_SIZE = 0.05  # marks are scaled to this at least, so that trifles look like trifles
ROW_HEIGHT = 22


def _color(amount: float) -> Color:
    """That of the move which it favours."""
    return theme.YELLOW if amount > 0 else theme.CYAN


def _by_size(influences: list[Influence], chosen: int, other: int) -> list[tuple[Influence, float]]:
    amounts = [(influence, influence.favours(chosen, other)) for influence in influences]
    return sorted(amounts, key=lambda pair: -abs(pair[1]))


def mark_influences(
    canvas: Canvas, view: MazeView, stage: Stage, influences: list[Influence], moves: list[int]
) -> None:
    """A ring round each thing: the more it counts, the larger and brighter."""
    ranked, s = _by_size(influences, moves[0], moves[1]), stage.after
    ghosts = {s.position(ghost.cell): stage.ghost_place(i) for i, ghost in enumerate(s.ghosts)}
    largest = max([FULL_SIZE, *(abs(amount) for _, amount in ranked)])
    for influence, amount in reversed(ranked):
        if influence.position is None or abs(amount) < SMALLEST:
            continue
        place, share = influence.position, math.sqrt(abs(amount) / largest)
        is_ghost = "ghost" in influence.label and place in ghosts
        centre = view.point(ghosts[place] if is_ghost else place)
        if view.visible.collidepoint(centre):
            color = theme.mix(theme.BACKGROUND, _color(amount), 0.45 + 0.55 * share)
            radius = view.figure * (0.6 + 0.2 * share if is_ghost else 0.2 + 0.2 * share)
            width = canvas.px(1.5 + 2.5 * share)
            pygame.draw.aacircle(canvas.surface, color, centre, radius, max(1, width))


def draw_influences(
    canvas: Canvas, area: Rect, influences: list[Influence], chosen: int, other: int
) -> None:
    """A bar for each, the largest first."""
    area = area.copy()
    hint = "Each bar is the lead that the move would lose if the network didn't see that thing."
    canvas.paragraph(hint, canvas.cut(area, "bottom", 32, 2), 12, theme.FAINT)
    _, bars, _ = _cells(canvas, canvas.cut(area, "top", 20, 4))
    for move, sign, half in zip((other, chosen), (-1, 1), canvas.columns(bars, 2), strict=True):
        canvas.text(f"for {NAMES[move]}", half.center, 13, _color(sign), "center", True, half.w)

    ranked = _by_size(influences, chosen, other)
    largest = max(FULL_SIZE, abs(ranked[0][1]))
    for influence, amount in ranked[: max(0, area.h // canvas.px(ROW_HEIGHT))]:
        name, bar, value = _cells(canvas, canvas.cut(area, "top", ROW_HEIGHT))
        ink = theme.TEXT if abs(amount) >= SMALLEST else theme.FAINT
        canvas.text(influence.label.replace("_", " "), name.midleft, 13, ink, width=name.w)
        bar.inflate_ip(0, -canvas.px(5))
        canvas.surface.fill(theme.mix(theme.CARD, theme.RAISED, 0.55), bar)
        signed_bar(canvas, bar, amount / largest, _color(amount))
        canvas.text(number(amount, DECIMALS), value.midright, 13, ink, "midright", width=value.w)


def _cells(canvas: Canvas, row: Rect) -> tuple[Rect, Rect, Rect]:
    name, value = canvas.cut(row, "left", 170, 4), canvas.cut(row, "right", 52, 4)
    return name, row, value
