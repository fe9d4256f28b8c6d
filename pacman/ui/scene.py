"""One screen of the window, with the keys that work on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import pygame
from pygame import Rect, Surface

from pacman.core.moves import EAST, NORTH, SOUTH, WEST
from pacman.errors import InputError
from pacman.ui import theme
from pacman.ui.canvas import Canvas, Hotspot, lettering, new_surface
from pacman.ui.sound import Sound

ENTER = pygame.K_RETURN, pygame.K_KP_ENTER
DIRECTION_KEYS = {
    pygame.K_UP: NORTH,
    pygame.K_DOWN: SOUTH,
    pygame.K_RIGHT: EAST,
    pygame.K_LEFT: WEST,
    pygame.K_w: NORTH,
    pygame.K_s: SOUTH,
    pygame.K_d: EAST,
    pygame.K_a: WEST,
}


@dataclass(frozen=True)
class Key:
    label: str
    meaning: str
    actions: dict[int, Callable[[], object]]  # by key code; empty if the scene reads them itself
    repeats: bool = False


def speed_key(change: Callable[[int], None]) -> Key:
    slower = dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), lambda: change(-1))
    faster = dict.fromkeys((pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS), lambda: change(1))
    return Key("− +", "speed", {**slower, **faster})


class Host(Protocol):
    """What a scene may ask of the window."""

    scenes: list[Scene]
    sound: Sound

    def push(self, scene: Scene) -> None: ...
    def pop(self) -> None: ...
    def replace(self, scene: Scene) -> None: ...
    def notify(self, message: str) -> None: ...


class Scene:
    app: Host

    @property
    def keys(self) -> list[Key]:
        """The most useful first: the foot of the screen shows as many as fit."""
        return []

    @property
    def animating(self) -> bool:
        """While this is False, the window sleeps until something happens."""
        return False

    def handle(self, event: pygame.Event) -> None:
        """An event that none of the keys took."""

    def update(self, seconds: float) -> None:
        pass

    def draw(self, canvas: Canvas, area: Rect) -> None:
        raise NotImplementedError

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """What is refused in here is a message, and nothing more."""
        try:
            yield
        except InputError as error:
            self.refused(error)

    def refused(self, error: InputError) -> None:
        self.app.notify(str(error))

    def give_up(self, error: InputError) -> None:
        """Go back with the message. With no scene to go back to, it is the command's error."""
        if len(self.app.scenes) == 1:
            raise error
        self.app.pop()
        self.app.notify(str(error))

    def attempt(self, action: Callable[[], object]) -> None:
        with self.reporting():
            action()

    def resume(self) -> None:
        """The scene above it has closed."""

    def objects_to_leaving(self, leave: Callable[[], object]) -> bool:
        """A scene with unsaved work asks about it, and calls `leave` once that is settled."""
        return False

    def leave(self) -> None:
        """The scene is closing, or the whole window is."""


@lru_cache(256)
def _hint(label: str, meaning: str, unit: float) -> Surface:
    canvas = Canvas(new_surface((round(500 * unit), round(24 * unit))), unit)
    cap = _draw_cap(canvas, label, canvas.area.midleft, "midleft")
    end = canvas.text(meaning, (cap.right + canvas.px(6), cap.centery), 13, theme.MUTED).right
    return canvas.surface.subsurface(0, 0, end, canvas.area.h)


def draw_hints(canvas: Canvas, area: Rect, keys: list[Key]) -> None:
    """Key caps with their meanings, which can be clicked. The last key always gets a place."""
    shown, gap = [(key, _hint(key.label, key.meaning, canvas.unit)) for key in keys], canvas.px(18)
    width = sum(image.get_width() + gap for _, image in shown)
    while len(shown) > 1 and width > area.w:
        width -= shown.pop(-2)[1].get_width() + gap
    x = area.centerx - (width - gap) // 2
    for key, image in shown:
        place = canvas.surface.blit(image, image.get_rect(midleft=(x, area.centery)))
        if len(actions := set(key.actions.values())) == 1:
            (action,) = actions
            canvas.hotspots.append(Hotspot(place, lambda _, action=action: action()))  # type: ignore[misc]
        x = place.right + gap


def draw_key_list(canvas: Canvas, keys: list[Key]) -> None:
    canvas.dim(canvas.area)
    card = Rect(0, 0, canvas.px(480), canvas.px(76 + 29 * len(keys)))
    card.center = canvas.area.center
    canvas.card(card)
    inner = canvas.inset(card, 16)
    canvas.text("Keys", canvas.cut(inner, "top", 32, 8).center, 20, theme.YELLOW, "center", True)
    for key in keys:
        row = canvas.cut(inner, "top", 29)
        _draw_cap(canvas, key.label, canvas.cut(row, "left", 160, 14).midright, "midright")
        canvas.text(key.meaning, row.midleft, width=row.w)


def _draw_cap(canvas: Canvas, label: str, at: tuple[int, int], anchor: str) -> Rect:
    image = lettering(label, canvas.px(13), theme.TEXT)
    cap = Rect(0, 0, image.get_width() + canvas.px(12), canvas.px(22))
    setattr(cap, anchor, at)
    canvas.card(cap, theme.RAISED, 5)
    canvas.surface.blit(image, image.get_rect(center=cap.center))
    return cap
