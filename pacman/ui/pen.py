"""The few strokes that a drawing is made of, so that one drawing serves the screen and print."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Vector2

from pacman.ui.canvas import Canvas, font, lettering
from pacman.ui.theme import Color

Spot = Vector2 | tuple[float, float]
Colors = NDArray[np.uint8]  # the last axis is red, green and blue
Anchor = Literal["midleft", "center", "midright"]


class Label(NamedTuple):
    text: str
    at: Spot
    size: int
    color: Color
    anchor: Anchor
    bold: bool
    width: int  # that it must fit in


class Pen(ABC):
    """Lengths are in pixels, and y grows downwards."""

    unit: float  # pixels for each of a 1280x720 screen's

    @abstractmethod
    def polygon(self, corners: Sequence[Spot], color: Color) -> None: ...

    @abstractmethod
    def line(self, points: Sequence[Spot], color: Color, width: float) -> None: ...

    @abstractmethod
    def mosaic(self, area: Rect, colors: Colors) -> None:
        """Fill the area with tiles, given in rows from the top."""

    @abstractmethod
    def write(self, label: Label) -> None: ...

    def text(
        self,
        text: str,
        at: Spot,
        size: float,
        color: Color,
        anchor: Anchor = "center",
        bold: bool = False,
        width: float = 8000,
    ) -> None:
        self.write(Label(text, at, round(size), color, anchor, bold, round(width)))


class ScreenPen(Pen):
    def __init__(self, canvas: Canvas) -> None:
        self.surface, self.unit = canvas.surface, canvas.unit

    def polygon(self, corners: Sequence[Spot], color: Color) -> None:
        # A fill rounds its corners down, so it is kept to whole pixels and then given a soft edge.
        whole = [(round(x), round(y)) for x, y in corners]
        pygame.draw.polygon(self.surface, color, whole)
        pygame.draw.aalines(self.surface, color, True, whole)

    def line(self, points: Sequence[Spot], color: Color, width: float) -> None:
        pixels = max(1, round(width))
        for (x, y), (u, v) in pairwise(points):
            if x == u or y == v:  # crisp, and with square corners
                corner = round(min(x, u) - pixels / 2 + 0.01), round(min(y, v) - pixels / 2 + 0.01)
                size = round(abs(u - x)) + pixels, round(abs(v - y)) + pixels
                pygame.draw.rect(self.surface, color, (corner, size))
                continue
            pygame.draw.aaline(self.surface, color, (x, y), (u, v), pixels)
            if pixels > 2:
                pygame.draw.aacircle(self.surface, color, (u, v), (pixels - 1) // 2)

    def mosaic(self, area: Rect, colors: Colors) -> None:
        tiles = pygame.surfarray.make_surface(colors.swapaxes(0, 1))
        shrinks = tiles.get_width() > area.w
        scale = pygame.transform.smoothscale if shrinks else pygame.transform.scale
        self.surface.blit(scale(tiles, area.size), area)

    def write(self, label: Label) -> None:
        image = lettering(label.text, label.size, label.color, label.bold, label.width)
        x, y = label.at
        self.surface.blit(image, image.get_rect(**{label.anchor: (round(x), round(y))}))


def text_width(text: str, size: float, bold: bool = False) -> int:
    return font(round(size), bold).size(text)[0]


def square(centre: Vector2, half: float) -> list[Vector2]:
    return [centre + Vector2(side) * half for side in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def disc(centre: Vector2, radius: float) -> list[Vector2]:
    return [centre + Vector2(radius, 0).rotate(angle) for angle in range(0, 360, 15)]


def outline(pen: Pen, corners: Sequence[Spot], color: Color, width: float) -> None:
    pen.line([*corners, corners[0]], color, width)


def arrowhead(tip: Vector2, ahead: Vector2, length: float, half_width: float) -> list[Vector2]:
    """`ahead` has a length of 1."""
    base, side = tip - ahead * length, ahead.rotate(90) * half_width
    return [tip, base + side, base - side]


def arrow(pen: Pen, path: Sequence[Vector2], color: Color, width: float, halo: Color) -> None:
    """The halo keeps it distinct on any ground."""
    length = 2.2 * width + 4
    shaft = [point for point in path[1:-1] if point.distance_to(path[-1]) > length]
    ahead = (path[-1] - [path[0], *shaft][-1]).normalize()
    shaft = [path[0], *shaft, path[-1] - ahead * length * 0.9]
    for ink, rim in ((halo, 1.2), (color, 0.0)):
        pen.line(shaft, ink, width + 2 * rim)
        tip = path[-1] + ahead * 2 * rim
        pen.polygon(arrowhead(tip, ahead, length + 3 * rim, (length + 3 * rim) * 0.58), ink)
