"""Three letters for the table of high scores: typed, or dialled with the arrows or a gamepad."""

from collections.abc import Callable
from functools import partial
from string import ascii_uppercase, digits

import pygame

from pacman.storage.scores import INITIALS
from pacman.ui.scene import Key

ALPHABET = " " + ascii_uppercase + digits


class Initials:
    def __init__(self, usual: str = "") -> None:
        self.letters, self.cursor = usual.ljust(INITIALS), 0

    def keys(self, done: Callable[[], object]) -> list[Key]:
        typed = {ord(letter.lower()): partial(self.type, letter) for letter in ALPHABET[1:]}
        dial = {pygame.K_UP: partial(self.dial, 1), pygame.K_DOWN: partial(self.dial, -1)}
        move = {pygame.K_LEFT: partial(self.move, -1), pygame.K_RIGHT: partial(self.move, 1)}
        return [
            Key("Enter", "done", dict.fromkeys((pygame.K_RETURN, pygame.K_KP_ENTER), done)),
            Key("A to Z", "type", {**typed, pygame.K_BACKSPACE: self.erase}),
            Key("↑ ↓", "letter", {**dial}, repeats=True),
            Key("← →", "place", {**move}),
        ]

    def type(self, letter: str) -> None:
        self._put(letter)
        self.move(1)

    def erase(self) -> None:
        if self.letters[self.cursor] == " ":
            self.move(-1)
        self._put(" ")

    def dial(self, steps: int) -> None:
        self._put(ALPHABET[(ALPHABET.index(self.letters[self.cursor]) + steps) % len(ALPHABET)])

    def move(self, steps: int) -> None:
        self.cursor = min(max(self.cursor + steps, 0), INITIALS - 1)

    def _put(self, letter: str) -> None:
        self.letters = self.letters[: self.cursor] + letter + self.letters[self.cursor + 1 :]
