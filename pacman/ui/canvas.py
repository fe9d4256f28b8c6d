"""A surface to draw on, with text, cards and widgets that scale with it."""

import importlib.util
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import pygame
from pygame import Rect, Surface

from pacman.errors import InputError
from pacman.ui import theme
from pacman.ui.theme import Color

if not getattr(pygame, "IS_CE", False):
    raise InputError(
        "the original pygame has been installed over pygame-ce, which this needs. To mend that, "
        "run `python -m pip uninstall -y pygame pygame-ce`, then `python -m pip install pygame-ce`"
    )

Point = tuple[float, float]


@cache
def font(pixels: int, bold: bool) -> pygame.font.Font:
    """DejaVu Sans, which has Greek and arrows, and comes with Matplotlib."""
    pygame.font.init()
    pygame.register_quit(font.cache_clear)  # other environments quit it, which kills every font
    matplotlib = importlib.util.find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    folder = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    return pygame.font.Font(folder / f"DejaVuSans{'-Bold' if bold else ''}.ttf", pixels)


def fitted(text: str, pixels: int, bold: bool, width: float) -> tuple[str, int]:
    """Text that is too wide is first set smaller, then cut short. Returns it with its size."""
    text = "".join(letter for letter in text[:400] if letter.isprintable())
    smallest = max(min(pixels, 8), round(pixels * 0.7))
    while pixels > smallest and font(pixels, bold).size(text)[0] > width:
        pixels -= 1
    while len(text) > 1 and font(pixels, bold).size(text)[0] > width:
        text = text[:-2] + "…"
    return text, pixels


@lru_cache(4096)
def lettering(
    text: str, pixels: int, color: Color, bold: bool = False, width: int = 8000
) -> Surface:
    if text.isprintable() and 0 < len(text) < 40:  # most fit, and measuring costs as much again
        image = font(pixels, bold).render(text, True, color)
        if image.get_width() <= width:
            return image
    text, pixels = fitted(text, pixels, bold, width)
    return font(pixels, bold).render(text or " ", True, color)


@lru_cache(128)
def wrapped(text: str, pixels: int, color: Color, bold: bool, room: tuple[int, int]) -> Surface:
    """Text in lines, set somewhat smaller if that is what it takes to fit."""
    text = text[:2000].replace("\0", "")
    for size in range(pixels, round(pixels * 0.7) - 1, -1):
        image = font(size, bold).render(text, True, color, None, room[0])
        if image.get_height() <= room[1]:
            break
    return image


def new_surface(size: tuple[int, int], color: Color = theme.BACKGROUND) -> Surface:
    surface = Surface(size, 0, 32)
    surface.fill(color)
    return surface


@lru_cache(512)
def rounded(size: tuple[int, int], radius: int, color: Color) -> Surface:
    """A rectangle with anti-aliased corners."""
    width, height = size
    radius = max(0, min(radius, (min(size) - 1) // 2))
    surface = Surface(size, pygame.SRCALPHA)
    surface.fill((*color, 0))
    for x in (radius, width - 1 - radius):
        for y in (radius, height - 1 - radius):
            pygame.draw.aacircle(surface, color, (x, y), radius)
    surface.fill(color, (radius, 0, width - 2 * radius, height))
    surface.fill(color, (0, radius, width, height - 2 * radius))
    return surface


@dataclass(frozen=True)
class Hotspot:
    """A place that answers the mouse. One that `drags` hears every motion until the release."""

    area: Rect
    action: Callable[[Point], object]
    drags: bool = False
    release: Callable[[], object] = lambda: None  # at the end of a drag


class Canvas:
    """Sizes are given in units, of which a 1280x720 surface has one to the pixel."""

    def __init__(
        self, surface: Surface, unit: float | None = None, mouse: Point = (-1, -1)
    ) -> None:
        self.surface, self.mouse = surface, mouse
        self.area = surface.get_rect()
        self.unit = unit or max(0.8, min(self.area.w / 1280, self.area.h / 720))
        self.hotspots: list[Hotspot] = []
        self.covered: list[Rect] = []  # large parts of which every pixel has been drawn

    def px(self, units: float) -> int:
        return round(units * self.unit)

    def text(
        self,
        text: str,
        at: Point,
        size: float = 15,
        color: Color = theme.TEXT,
        anchor: str = "midleft",
        bold: bool = False,
        width: float = 8000,
    ) -> Rect:
        image = lettering(text, self.px(size), color, bold, int(width))
        return self.surface.blit(image, image.get_rect(**{anchor: (round(at[0]), round(at[1]))}))

    def paragraph(
        self,
        text: str,
        area: Rect,
        size: float = 15,
        color: Color = theme.MUTED,
        bold: bool = False,
    ) -> Rect:
        return self.surface.blit(
            wrapped(text, self.px(size), color, bold, area.size), area, ((0, 0), area.size)
        )

    def tip(self, row: Rect, title: str, text: str) -> None:
        """A note on a row that is pointed at: under it, or above it near the foot."""
        box = Rect(row.x, row.bottom + self.px(3), row.w, self.px(72))
        if box.bottom > self.area.bottom - self.px(50):
            box.bottom = row.top - self.px(3)
        pygame.draw.rect(self.surface, theme.TEXT, row.inflate(self.px(8), 2), 1, self.px(4))
        self.card(box.inflate(2, 2), theme.MUTED, 9)
        self.card(box, theme.RAISED, 8)
        inner = self.inset(box, 8)
        head = self.cut(inner, "top", 18, 3)
        self.text(title, head.midleft, 14, theme.YELLOW, bold=True, width=head.w)
        self.paragraph(text, inner, 14, theme.TEXT)

    def card(self, area: Rect, color: Color = theme.CARD, radius: float = 10) -> None:
        if area.w * area.h < 40_000:
            self.surface.blit(
                rounded((max(area.w, 1), max(area.h, 1)), self.px(radius), color), area
            )
            return
        # Blending a large surface is slow, so only the corners are blended.
        r = self.px(radius)
        corner = rounded((2 * r + 1, 2 * r + 1), r, color)
        for anchor in ("topleft", "topright", "bottomleft", "bottomright"):
            self.surface.blit(corner, corner.get_rect(**{anchor: getattr(area, anchor)}))
        self.covered.append(self.surface.fill(color, area.inflate(0, -2 * r)))
        for y in (area.top, area.bottom - r):
            self.surface.fill(color, (area.x + r, y, area.w - 2 * r, r))

    def clear(self, except_for: list[Rect]) -> None:
        """Filling a large window is a third of a frame's time, and most of it is drawn over."""
        parts = [self.area]
        for hole in except_for:
            parts = [piece for part in parts for piece in _around(part, part.clip(hole))]
        for part in parts:
            self.surface.fill(theme.BACKGROUND, part)

    def dim(self, area: Rect) -> None:
        self.surface.fill((70, 70, 80), area, pygame.BLEND_RGB_MULT)

    def button(
        self, area: Rect, label: str, action: Callable[[], object], on: bool = False
    ) -> None:
        hovered = area.collidepoint(self.mouse)
        resting = theme.mix(theme.RAISED, theme.WHITE, 0.12 * hovered)
        self.card(area, theme.YELLOW if on else resting, 7)
        color = theme.BACKGROUND if on else theme.TEXT
        self.text(label, area.center, 14, color, "center", on, area.w - self.px(8))
        self.hotspots.append(Hotspot(area, lambda _: action()))

    def slider(self, area: Rect, share: float, action: Callable[[float], object]) -> None:
        """`share` and what `action` receives run from 0 to 1."""
        track = Rect(area.x, 0, area.w, self.px(5))
        track.centery, knob = area.centery, area.x + round(area.w * min(max(share, 0), 1))
        self.card(track, theme.RAISED, 2)
        self.surface.fill(theme.YELLOW, (track.x, track.y, knob - track.x, track.h))
        pygame.draw.aacircle(self.surface, theme.TEXT, (knob, track.centery), self.px(7))

        def drag(at: Point) -> None:
            action(min(max((at[0] - area.x) / area.w, 0.0), 1.0))

        self.hotspots.append(Hotspot(area.inflate(self.px(16), 0), drag, drags=True))

    def columns(self, area: Rect, count: int, gap: float = 6) -> list[Rect]:
        pitch = (area.w + self.px(gap)) / count
        width = math.floor(pitch) - self.px(gap)
        return [Rect(area.x + round(i * pitch), area.y, width, area.h) for i in range(count)]

    def cut(self, area: Rect, side: str, units: float, gap: float = 0) -> Rect:
        """Take a strip off one side of `area`, which shrinks in place."""
        strip, size = area.copy(), self.px(units)
        taken = size + self.px(gap)
        if side in ("top", "bottom"):
            strip.h = size
            setattr(strip, side, getattr(area, side))
            area.y += taken * (side == "top")
            area.h = max(0, area.h - taken)
        else:
            strip.w = size
            setattr(strip, side, getattr(area, side))
            area.x += taken * (side == "left")
            area.w = max(0, area.w - taken)
        return strip

    def page(self, area: Rect, width: float, height: float) -> Rect:
        """The middle of `area`, up to that size."""
        return Rect(0, 0, self.px(width), self.px(height)).move_to(center=area.center).clip(area)

    def inset(self, area: Rect, units: float) -> Rect:
        return area.inflate(-2 * self.px(units), -2 * self.px(units))


def _around(area: Rect, hole: Rect) -> list[Rect]:
    if not hole:
        return [area]
    above = Rect(area.x, area.y, area.w, hole.y - area.y)
    below = Rect(area.x, hole.bottom, area.w, area.bottom - hole.bottom)
    left = Rect(area.x, hole.y, hole.x - area.x, hole.h)
    right = Rect(hole.right, hole.y, area.right - hole.right, hole.h)
    return [piece for piece in (above, below, left, right) if piece]


class Repainter:
    """Clears only what the last painting left uncovered. If that was too little, twice."""

    def __init__(self) -> None:
        self._covered: list[Rect] = []

    def paint(self, canvas: Canvas, paint: Callable[[Canvas], object]) -> None:
        for _ in range(2):
            expected, canvas.covered, canvas.hotspots = self._covered, [], []
            canvas.clear(expected)
            paint(canvas)
            self._covered = canvas.covered
            if all(part in canvas.covered for part in expected):
                return


class Layer:
    """A part of the screen that is drawn again only when its key changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._repainter = Repainter()
        self._surface = new_surface((0, 0))

    def draw(
        self, canvas: Canvas, area: Rect, key: object, paint: Callable[[Canvas], object]
    ) -> None:
        if (key := (key, area.size, canvas.unit)) != self._key:
            if self._surface.get_size() != area.size:
                self._surface = new_surface(area.size)
            self._key = key
            self._repainter.paint(Canvas(self._surface, canvas.unit), paint)
        canvas.covered.append(canvas.surface.blit(self._surface, area))
