"""Sound effects, synthesized when first played. With no sound device there is silence."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import pygame

RATE = 22_050
# Each note glides from one pitch to another: (semitones above A 440, the same, seconds).
EFFECTS: dict[str, Sequence[tuple[float, float, float]]] = {
    "dot up": [(-12, -3, 0.07)],
    "dot down": [(-3, -12, 0.07)],
    "capsule": [(-14, 2, 0.1), (-10, 6, 0.1), (-7, 10, 0.14)],
    "ghost": [(-5, 22, 0.24)],
    "death": [(7 - 3 * step, 1 - 3 * step, 0.12) for step in range(7)] + [(-26, -10, 0.16)],
    "ready": [(note, note, 0.11) for note in (-7, 0, -2, 5, 3, 7)] + [(12, 12, 0.25)],
    "win": [(note, note, 0.1) for note in (3, 7, 10, 8, 12, 15)] + [(19, 19, 0.35)],
    "fruit": [(10, -2, 0.09), (-2, 17, 0.16)],
    "extra life": [(note, note, 0.08) for note in (19, 24) * 5],
}
# These go round and round, softly, beneath the effects.
HUMS: dict[str, Sequence[tuple[float, float, float]]] = {
    "calm": [(-7, 0, 0.22), (0, -7, 0.22)],
    "tense": [(-2, 5, 0.17), (5, -2, 0.17)],
    "fright": [(-19, -5, 0.14)],
    "eyes": [(22, 8, 0.2)],
}
HUM_VOLUME = 0.22


def synthesize(name: str) -> bytes:
    """A triangle wave, as 16-bit mono samples."""
    notes = []
    for first, last, seconds in (EFFECTS | HUMS)[name]:
        along = np.linspace(0, 1, round(seconds * RATE))
        cycles = np.cumsum(440 * 2 ** ((first + (last - first) * along) / 12)) / RATE
        fade = np.minimum(1, 8 * np.minimum(along, 1 - along))  # no clicks at the ends
        notes.append((4 * np.abs(cycles % 1 - 0.5) - 1) * fade)
    return bytes((np.concatenate(notes) * 5000).astype(np.int16))


@contextmanager
def _quiet() -> Iterator[None]:
    """Where there is no sound card, ALSA's C code fills standard error with complaints."""
    with Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(2), "wb") as usual:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(usual.fileno(), 2)


class Sound:
    def __init__(self) -> None:
        self.muted = False
        self._made: dict[str, pygame.mixer.Sound] = {}
        self._humming = self._wanted = ""

    @cached_property
    def available(self) -> bool:
        try:
            with _quiet():
                pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return False
        return True

    def play(self, name: str) -> None:
        if not self.muted and self.available:
            if name not in self._made:
                self._made[name] = pygame.mixer.Sound(buffer=synthesize(name))
            self._made[name].set_volume(HUM_VOLUME if name in HUMS else 1.0)
            self._made[name].play(loops=-1 if name in HUMS else 0)

    def hum(self, name: str) -> None:
        """It lasts for as long as it is asked for in every frame, so no scene has to stop it."""
        self._wanted = "" if self.muted else name

    def end_frame(self) -> None:
        if self._wanted != self._humming:
            if self._humming in self._made:
                self._made[self._humming].stop()
            if self._wanted:
                self.play(self._wanted)
        self._humming, self._wanted = self._wanted, ""

    def toggle(self) -> None:
        self.muted = not self.muted
        for effect in self._made.values():
            effect.stop()

    def close(self) -> None:
        if vars(self).get("available"):
            pygame.mixer.quit()
