"""A grid's colours, in the dark theme and the light one."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pacman.errors import unknown
from pacman.jit import Floats, Ints
from pacman.ui import theme
from pacman.ui.theme import Color


@dataclass(frozen=True)
class Palette:
    paper: Color
    text: Color
    muted: Color
    wall: Color
    unknown: Color
    special: Color
    highlight: Color
    changed: Color
    values: tuple[Color, ...]  # orange against blue is distinct with all common colour blindness
    visits: tuple[Color, ...]

    def value_colors(self, values: Floats, limit: float) -> NDArray[np.uint8]:
        return self.ramp(self.values, 0.5 + values / (2 * limit))

    def visit_colors(self, visits: Ints, most: int) -> NDArray[np.uint8]:
        shares = np.log(np.maximum(visits, 1)) / math.log(most)
        return self.ramp(self.visits, np.where(visits > 0, shares, np.nan))

    def ramp(self, colors: tuple[Color, ...], shares: Floats) -> NDArray[np.uint8]:
        stops = np.linspace(0, 1, len(colors))
        ramp = np.stack([np.interp(shares, stops, part) for part in np.array(colors).T], axis=-1)
        return np.where(np.isnan(ramp), self.unknown, ramp).astype(np.uint8)


DARK = Palette(
    paper=theme.BACKGROUND,
    text=theme.TEXT,
    muted=theme.MUTED,
    wall=(112, 120, 148),
    unknown=theme.CARD,
    special=(226, 150, 255),
    highlight=theme.YELLOW,
    changed=(70, 255, 150),
    values=((255, 166, 77), (186, 92, 24), (36, 40, 58), (36, 108, 190), (134, 200, 255)),
    visits=((30, 26, 62), (72, 56, 140), (46, 128, 150), (96, 190, 120), (245, 228, 80)),
)
LIGHT = Palette(
    paper=theme.WHITE,
    text=(22, 26, 44),
    muted=(92, 100, 126),
    wall=(78, 84, 104),
    unknown=(243, 244, 248),
    special=(132, 36, 186),
    highlight=(214, 24, 100),
    changed=(0, 140, 70),
    values=((240, 138, 48), (250, 196, 140), (228, 230, 236), (160, 202, 240), (78, 154, 226)),
    visits=((238, 240, 200), (176, 220, 170), (90, 184, 184), (44, 120, 180), (40, 52, 130)),
)
THEMES = {"dark": DARK, "light": LIGHT}


def palette_named(name: str) -> Palette:
    if (palette := THEMES.get(str(name).lower())) is None:
        raise unknown("theme", name, THEMES)
    return palette


def ink_on(ground: Color) -> Color:
    is_bright = 0.3 * ground[0] + 0.6 * ground[1] + 0.1 * ground[2] > 135
    return theme.BACKGROUND if is_bright else theme.WHITE
