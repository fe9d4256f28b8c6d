"""Whether a window could be seen."""

import os
import sys


def has_display() -> bool:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))
    ):
        return False  # without asking SDL, whose search prints complaints
    import pygame

    try:
        pygame.display.init()
    except pygame.error:
        return False
    # With no screen, SDL raises no error: it picks a driver whose windows nobody can see or close.
    return pygame.display.get_driver() not in ("offscreen", "dummy", "evdev")
