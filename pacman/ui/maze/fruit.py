"""The arcade's bonus fruit, at any size."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame
from pygame import Surface

from pacman.maze.arcade import fruit_points
from pacman.ui import theme
from pacman.ui.sprites import smooth
from pacman.ui.theme import Color

Spot = tuple[float, float]  # in a square of side 1, from the top left
RED, ORANGE, PURPLE, LIME = (240, 40, 56), (255, 156, 36), (160, 92, 255), (140, 224, 84)
LEAF, STEM, SHINE = (48, 184, 84), (200, 144, 80), (255, 236, 230)


class Brush:
    def __init__(self, surface: Surface, side: int) -> None:
        self.surface, self.side = surface, side

    def ball(self, color: Color, x: float, y: float, radius: float) -> None:
        pygame.draw.circle(self.surface, color, (x * self.side, y * self.side), radius * self.side)

    def shiny_ball(self, color: Color, x: float, y: float, radius: float) -> None:
        self.ball(theme.mix(color, theme.BACKGROUND, 0.3), x, y, radius)
        self.ball(color, x - 0.08 * radius, y - 0.08 * radius, 0.88 * radius)
        self.ball(SHINE, x - 0.4 * radius, y - 0.38 * radius, 0.17 * radius)

    def stroke(self, color: Color, start: Spot, bend: Spot, end: Spot, *widths: float) -> None:
        """A curve pulled towards `bend`, whose width passes through those given."""
        for t in np.linspace(0, 1, 60):
            x, y = np.array([(1 - t) ** 2, 2 * t * (1 - t), t**2]) @ [start, bend, end]
            self.ball(color, x, y, np.interp(t, np.linspace(0, 1, len(widths)), widths) / 2)

    def leaf(self, start: Spot, bend: Spot, end: Spot) -> None:
        self.stroke(LEAF, start, bend, end, 0.04, 0.15, 0.13, 0.02)


def _cherries(brush: Brush) -> None:
    brush.stroke(STEM, (0.28, 0.5), (0.45, 0.15), (0.85, 0.1), 0.06)
    brush.stroke(STEM, (0.68, 0.6), (0.66, 0.3), (0.85, 0.1), 0.06)
    brush.shiny_ball(RED, 0.26, 0.64, 0.23)
    brush.shiny_ball(RED, 0.68, 0.75, 0.23)


def _strawberry(brush: Brush) -> None:
    for x in (0.36, 0.64):
        brush.stroke(RED, (x, 0.44), (x, 0.62), (0.5, 0.88), 0.5, 0.42, 0.18)
    for x, y in (0.28, 0.46), (0.5, 0.48), (0.72, 0.46), (0.38, 0.63), (0.62, 0.63), (0.5, 0.8):
        brush.ball(SHINE, x, y, 0.03)
    for tip in (0.18, 0.26), (0.82, 0.26), (0.5, 0.38):
        brush.leaf((0.5, 0.18), (tip[0], 0.2), tip)
    brush.stroke(LEAF, (0.5, 0.2), (0.5, 0.1), (0.55, 0.05), 0.07)


def _orange(brush: Brush) -> None:
    brush.shiny_ball(ORANGE, 0.5, 0.58, 0.4)
    brush.stroke(STEM, (0.5, 0.24), (0.5, 0.2), (0.48, 0.12), 0.07)
    brush.leaf((0.5, 0.16), (0.68, 0.04), (0.88, 0.14))


def _apple(brush: Brush) -> None:
    for x, foot in (0.35, 0.4), (0.65, 0.6):
        brush.stroke(RED, (x, 0.5), (x, 0.65), (foot, 0.78), 0.56, 0.38)
    brush.stroke(SHINE, (0.2, 0.52), (0.2, 0.38), (0.32, 0.35), 0.03, 0.07, 0.03)
    brush.stroke(STEM, (0.5, 0.3), (0.5, 0.15), (0.42, 0.06), 0.07)
    brush.leaf((0.52, 0.2), (0.62, 0.06), (0.82, 0.08))


def _melon(brush: Brush) -> None:
    brush.ball(LIME, 0.5, 0.56, 0.41)
    for x in (-0.05, 0.3, 0.7, 1.05):
        brush.stroke((24, 128, 64), (0.5, 0.17), (x, 0.56), (0.5, 0.95), 0.02, 0.08, 0.02)
    brush.stroke(STEM, (0.5, 0.17), (0.5, 0.04), (0.68, 0.06), 0.07)


def _grapes(brush: Brush) -> None:
    brush.stroke(STEM, (0.5, 0.3), (0.5, 0.12), (0.4, 0.05), 0.07)
    brush.leaf((0.5, 0.18), (0.66, 0.04), (0.86, 0.14))
    for x, y in (0.5, 0.82), (0.36, 0.6), (0.64, 0.6), (0.22, 0.38), (0.78, 0.38), (0.5, 0.38):
        brush.shiny_ball(PURPLE, x, y, 0.16)


def _bell(brush: Brush) -> None:
    brush.ball(theme.CYAN, 0.5, 0.86, 0.11)
    brush.ball(theme.YELLOW, 0.5, 0.1, 0.07)
    for x in np.linspace(-1, 1, 7):
        top, waist, rim = (0.5 + 0.06 * x, 0.32), (0.5 + 0.18 * x, 0.62), (0.5 + 0.37 * x, 0.77)
        brush.stroke(theme.YELLOW, top, waist, rim, 0.4, 0.26, 0.12)
    brush.stroke(SHINE, (0.3, 0.55), (0.31, 0.28), (0.42, 0.22), 0.03, 0.06, 0.03)


def _key(brush: Brush) -> None:
    brush.stroke(theme.TEXT, (0.5, 0.4), (0.5, 0.6), (0.5, 0.92), 0.12)
    for y in (0.68, 0.86):
        brush.stroke(theme.TEXT, (0.5, y), (0.6, y), (0.68, y), 0.09)
    brush.ball(theme.CYAN, 0.5, 0.27, 0.25)
    brush.ball(theme.BACKGROUND, 0.5, 0.22, 0.09)


_BY_POINTS: dict[int, Callable[[Brush], None]] = {
    100: _cherries,
    300: _strawberry,
    500: _orange,
    700: _apple,
    1000: _melon,
    2000: _grapes,
    3000: _bell,
    5000: _key,
}


@lru_cache(64)
def fruit(size: int, level: int) -> Surface:
    paint = _BY_POINTS[fruit_points(level)]
    return smooth(size, theme.BACKGROUND, lambda surface, side: paint(Brush(surface, side)))
