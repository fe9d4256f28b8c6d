"""Undo and redo for an editor of any document that is replaced, and never changed in place."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

import pygame

from pacman.ui.scene import Key

T = TypeVar("T")
DEPTH = 200


class History(Generic[T]):
    """`adopt` puts a version to use. If it refuses one by raising, the history stays as it was."""

    def __init__(self, first: T, adopt: Callable[[T], object]) -> None:
        self.present, self._adopt = first, adopt
        self.origin = 0  # the fresh start that the present version descends from
        self._past: deque[tuple[T, int]] = deque(maxlen=DEPTH)
        self._future: deque[tuple[T, int]] = deque()
        self._is_in_stroke = False

    def change(self, version: T) -> None:
        """Changes are undone together until `end_stroke`, as one drag of the mouse should be."""
        if version == self.present:
            return
        self._adopt(version)
        if not self._is_in_stroke:
            self._past.append((self.present, self.origin))
        self.present, self._is_in_stroke = version, True
        self._future.clear()

    def start_afresh(self, version: T, origin: int) -> None:
        """A version that is no edit of the present one, even if it looks the same."""
        self._adopt(version)
        self._past.append((self.present, self.origin))
        self.present, self.origin, self._is_in_stroke = version, origin, False
        self._future.clear()

    def end_stroke(self) -> None:
        self._is_in_stroke = False

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, towards: deque[tuple[T, int]], away_from: deque[tuple[T, int]]) -> None:
        if towards:
            self._adopt(towards[-1][0])
            away_from.append((self.present, self.origin))
            (self.present, self.origin), self._is_in_stroke = towards.pop(), False


def undo_key(undo: Callable[[], object], redo: Callable[[], object]) -> Key:
    """With Ctrl or without. Shift turns Z into redo, as in most editors."""

    def undo_unless_shifted() -> object:
        return redo() if pygame.key.get_mods() & pygame.KMOD_SHIFT else undo()

    return Key("Z Y", "undo, redo", {pygame.K_z: undo_unless_shifted, pygame.K_y: redo}, True)
