"""The arcade's lettering: five dots by seven, with thickened uprights."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from pacman.ui.canvas import Canvas
from pacman.ui.theme import BACKGROUND, Color

WIDTH, HEIGHT, PITCH = 5, 7, 7  # in dots
_SHEET = """
A     B     C     D     E     F     G     H     I     J     K     L     M     N     O
.###. ####. .###. ###.. ##### ##### .#### #...# ##### ....# #...# #.... #...# #...# .###.
#...# #...# #...# #..#. #.... #.... #.... #...# ..#.. ....# #..#. #.... ##.## ##..# #...#
#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.# ##..# #...#
#...# ####. #.... #...# ####. ####. #..## ##### ..#.. ....# ##... #.... #.#.# #.#.# #...#
##### #...# #.... #...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...# #..## #...#
#...# #...# #...# #..#. #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# #..## #...#
#...# ####. .###. ###.. ##### #.... .#### #...# ##### .###. #...# ##### #...# #...# .###.

P     Q     R     S     T     U     V     W     X     Y     Z     !     -     +     _
####. .###. ####. .#### ##### #...# #...# #...# #...# #...# ##### ..##. ..... ..... .....
#...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....# ..##. ..... ..#.. .....
#...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. #...# ...#. ..##. ..... ..#.. .....
#...# #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. .###. ..#.. ..#.. .###. ##### .....
####. #.#.# #.#.. ....# ..#.. #...# #...# #.#.# .#.#. ..#.. .#... ..#.. ..... ..#.. .....
#.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## #...# ..#.. #.... ..... ..... ..#.. .....
#.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. ##### ..#.. ..... ..... #####

0     1     2     3     4     5     6     7     8     9     ?
.###. ..#.. .###. ##### ...#. ##### ..##. ##### .###. .###. .###.
#...# .##.. #...# ...#. ..##. #.... .#... ....# #...# #...# #...#
#...# ..#.. ....# ..#.. .#.#. ####. #.... ...#. #...# #...# ....#
#...# ..#.. ..##. ...#. #..#. ....# ####. ..#.. .###. .#### ...#.
#...# ..#.. .#... ....# ##### ....# #...# ..#.. #...# ....# ..#..
#...# ..#.. #.... #...# ...#. #...# #...# ..#.. #...# ...#. .....
.###. ##### ##### .###. ...#. .###. .###. ..#.. .###. .##.. ..#..
"""
_GLYPHS = {" ": ()} | {
    letter: rows
    for block in _SHEET.strip().split("\n\n")
    for letter, *rows in zip(*map(str.split, block.splitlines()), strict=True)
}


@lru_cache(1024)
def dotted(text: str, dot: int, color: Color) -> Surface:
    """`dot` is in pixels."""
    thickness = dot + dot // 2
    width = (PITCH * (max(len(text), 1) - 1) + WIDTH - 1) * dot + thickness
    surface = Surface((width, HEIGHT * dot), pygame.SRCALPHA)
    for place, letter in enumerate(text.upper().replace("−", "-")):
        for y, row in enumerate(_GLYPHS.get(letter, _GLYPHS["?"])):
            for x in (x for x, mark in enumerate(row) if mark == "#"):
                surface.fill(color, ((PITCH * place + x) * dot, y * dot, thickness, dot))
    return surface


@lru_cache(64)
def outlined(text: str, dot: int, color: Color) -> Surface:
    """With a dark rim, to be read over the maze."""
    rim = dotted(text, dot, BACKGROUND)
    surface = Surface(rim.get_rect().inflate(2 * dot, 2 * dot).size, pygame.SRCALPHA)
    surface.fblits([(rim, (x * dot, y * dot)) for x in range(3) for y in range(3)])
    surface.blit(dotted(text, dot, color), (dot, dot))
    return surface


def write(
    canvas: Canvas, text: str, at: tuple[int, int], size: float, color: Color, anchor: str
) -> Rect:
    """`size` is a dot's, in the canvas's units."""
    image = dotted(text, max(1, canvas.px(size)), color)
    return canvas.surface.blit(image, image.get_rect(**{anchor: at}))
