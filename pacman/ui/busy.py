"""A scene that keeps the window answering while the next one is made, which may compile."""

import math
from collections.abc import Callable
from concurrent.futures import wait

import pygame
from pygame import Rect

from pacman.errors import InputError
from pacman.ui import sprites, theme
from pacman.ui.background import in_background
from pacman.ui.canvas import Canvas
from pacman.ui.scene import Scene

EXPLAIN_AFTER = 0.8  # seconds
UNNOTICED = 0.1  # seconds; a scene made this fast follows without a flash of this one


class Busy(Scene):
    def __init__(self, make: Callable[[], Scene]) -> None:
        self._next, self._age = in_background(make), 0.0
        self._has_waited = False

    @property
    def animating(self) -> bool:
        return True

    def update(self, seconds: float) -> None:
        if not self._has_waited:
            self._has_waited = True
            wait([self._next], UNNOTICED)
        self._age += seconds
        if not self._next.done():
            return
        try:
            self.app.replace(self._next.result())
        except InputError as error:
            self.give_up(error)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        x, y = area.center
        for index in range(4):
            ahead = canvas.px(40 * (index - self._age * 3 % 1) - 20)
            pygame.draw.aacircle(canvas.surface, theme.DOT, (x + ahead, y), canvas.px(5))
        mouth = 5 * round(9 * abs(math.sin(self._age * 3 * math.pi)))
        image = sprites.pacman(canvas.px(64), 2, mouth)
        canvas.surface.blit(image, image.get_rect(center=(x - canvas.px(60), y)))
        if self._age > EXPLAIN_AFTER:
            text = "Compiling. This happens once; later runs start at once."
            canvas.text(text, (x, y + canvas.px(70)), 16, theme.MUTED, "center")
