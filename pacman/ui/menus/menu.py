"""Rows to choose from, with the keys or the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import pygame
from pygame import Rect

from pacman.ui import theme
from pacman.ui.canvas import Canvas, Hotspot, Point
from pacman.ui.scene import ENTER, Key, Scene

T = TypeVar("T")
ARROW_PLACES = 0.46, 0.96  # as shares of a row's width


def turned(options: Sequence[T], present: T, steps: int) -> T:
    index = options.index(present) if present in options else -(steps > 0)
    return options[(index + steps) % len(options)]


@dataclass(frozen=True)
class Row:
    """With a `value` it is a choice. Enter turns that, unless there is a `confirm`."""

    label: str
    confirm: Callable[[], object] | None = None
    turn: Callable[[int], object] | None = None
    value: str | None = None
    help: str = ""
    is_default: bool = False


class Menu(Scene):
    selected = 0

    @property
    def rows(self) -> list[Row]:
        raise NotImplementedError

    @property
    def keys(self) -> list[Key]:
        rows = {pygame.K_UP: partial(self.select, -1), pygame.K_DOWN: partial(self.select, 1)}
        turns = {pygame.K_LEFT: partial(self.turn, -1), pygame.K_RIGHT: partial(self.turn, 1)}
        return [
            Key("↑ ↓", "choose", {**rows}, repeats=True),
            Key("← →", "change", {**turns}, repeats=True),
            Key("Enter", "go", dict.fromkeys((*ENTER, pygame.K_SPACE), self.confirm)),
        ]

    def select(self, steps: int) -> None:
        self.selected = (self.selected + steps) % len(self.rows)

    def turn(self, steps: int) -> None:
        if turn := self.rows[self.selected].turn:
            self.attempt(partial(turn, steps))

    def confirm(self) -> None:
        self.attempt(self.rows[self.selected].confirm or partial(self.turn, 1))

    def _click(self, index: int, box: Rect, point: Point) -> None:
        self.selected, share = index, (point[0] - box.x) / box.w
        if self.rows[index].value is None:
            self.confirm()
        elif share > ARROW_PLACES[1] - 0.08:
            self.turn(1)
        elif share > ARROW_PLACES[0] + 0.08:
            self.confirm()
        elif share > ARROW_PLACES[0] - 0.08:
            self.turn(-1)

    def draw_row(self, canvas: Canvas, box: Rect, index: int, row: Row, size: float = 17) -> None:
        on, ground = index == self.selected, theme.RAISED if row.value is None else theme.CARD
        resting = theme.mix(ground, theme.WHITE, 0.08 * box.collidepoint(canvas.mouse))
        canvas.card(box, theme.YELLOW if on else resting, 8)
        ink, faint = (theme.BACKGROUND,) * 2 if on else (theme.TEXT, theme.MUTED)
        if row.value is None:
            canvas.text(row.label, box.center, size, ink, "center", True, box.w)
        else:
            left, right = (box.x + box.w * share for share in ARROW_PLACES)
            at = box.x + canvas.px(14), box.centery
            canvas.text(row.label, at, size - 1, faint, width=left - at[0] - canvas.px(10))
            for x, arrow in ((left, "‹"), (right, "›")):
                canvas.text(arrow, (x, box.centery), size + 1, ink, "center", True)
            middle, room = ((left + right) / 2, box.centery), right - left - canvas.px(20)
            color = faint if row.is_default else ink
            canvas.text(row.value, middle, size, color, "center", not row.is_default, room)
        canvas.hotspots.append(Hotspot(box, partial(self._click, index, box)))
