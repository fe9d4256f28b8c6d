"""Pacman, ghosts and dots at any size: drawn large, then scaled down for smooth edges."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame
from pygame import Surface

from pacman.core.moves import DX, DY, STOP
from pacman.ui import theme
from pacman.ui.theme import Color

SKIRT_PHASES = 6


def smooth(size: int, color: Color, paint: Callable[[Surface, int], object]) -> Surface:
    large = size * (4 if size < 100 else 2)
    surface = Surface((large, large), pygame.SRCALPHA)
    surface.fill((*color, 0))  # so that the edge fades in its own colour, not through black
    paint(surface, large)
    return pygame.transform.smoothscale(surface, (size, size))


@lru_cache(256)
def pacman(size: int, heading: int, mouth: int) -> Surface:
    """`mouth` is half the opening, in degrees. At 180, nothing is left of him."""
    facing = math.atan2(-DY[heading], DX[heading]) if heading != STOP else 0.0

    def paint(surface: Surface, side: int) -> None:
        angles = facing + np.radians(np.linspace(mouth, 360 - mouth, 72))
        rim = side / 2 + side * 0.49 * np.column_stack([np.cos(angles), np.sin(angles)])
        behind = 0.1 * side * max(0.0, 1 - mouth / 90)
        hinge = [side / 2 - behind * math.cos(facing), side / 2 - behind * math.sin(facing)]
        if mouth < 180:
            pygame.draw.polygon(surface, theme.YELLOW, [hinge, *rim.tolist()])

    return smooth(size, theme.YELLOW, paint)


@lru_cache(512)
def ghost(
    size: int, color: Color | None, heading: int, phase: int, face: Color | None = None
) -> Surface:
    """With no colour, only the eyes. With a `face` colour, it is scared."""

    def paint(surface: Surface, side: int) -> None:
        if color:
            dome = np.linspace(0, np.pi, 40)
            across = np.linspace(0, 1, 60)
            hem = 0.91 + 0.07 * np.cos(2 * np.pi * (3 * across + phase / SKIRT_PHASES))
            xs = np.concatenate([0.5 + 0.46 * np.cos(dome), 0.04 + 0.92 * across])
            ys = np.concatenate([0.48 - 0.46 * np.sin(dome), hem])
            pygame.draw.polygon(surface, color, (np.column_stack([xs, ys]) * side).tolist())
        if face:
            for x in (0.35, 0.65):
                pygame.draw.circle(surface, face, (x * side, 0.4 * side), 0.07 * side)
            for x in np.linspace(0.22, 0.78, 80):
                y = 0.67 + 0.035 * math.cos((x - 0.5) * 34)
                pygame.draw.circle(surface, face, (x * side, y * side), 0.028 * side)
            return
        dx, dy = float(DX[heading]), -float(DY[heading])
        for x in (0.32, 0.68):
            eye = pygame.FRect(0, 0, 0.27 * side, 0.33 * side)
            eye.center = (x + 0.05 * dx) * side, (0.42 + 0.05 * dy) * side
            pygame.draw.ellipse(surface, theme.WHITE, eye)
            pupil = eye.centerx + 0.06 * dx * side, eye.centery + 0.08 * dy * side
            pygame.draw.circle(surface, (24, 36, 140), pupil, 0.08 * side)

    return smooth(size, color or theme.WHITE, paint)


@lru_cache(128)
def disc(diameter: float, size: int, color: Color, glow: float = 0.0) -> Surface:
    """A disc in the middle of a square, with an optional halo out to the square's edge."""
    offsets = np.arange(size) - (size - 1) / 2
    beyond = np.hypot(*np.meshgrid(offsets, offsets)) - diameter / 2
    halo = glow * np.clip(1 - beyond / max((size - diameter) / 2, 1e-6), 0, 1) ** 2
    surface = Surface((size, size), pygame.SRCALPHA)
    surface.fill(color)
    pygame.surfarray.pixels_alpha(surface)[:] = 255 * np.maximum(np.clip(0.5 - beyond, 0, 1), halo)
    return surface
