"""Gymnasium's render modes. Nothing graphical is loaded until a picture is wanted."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import unknown

if TYPE_CHECKING:
    from pacman.ui.maze.film import Film
    from pacman.ui.pictures import Camera, Monitor

Frame = NDArray[np.uint8] | str
Info = dict[str, Any]
METADATA: Info = {"render_modes": ["human", "rgb_array", "ansi"], "render_fps": 10}
SIDE = 672


def camera_for(world: World, side: int) -> Camera | Film:
    """Copy what its `pixels` returns: the next call may overwrite it."""
    from pacman.ui.maze.film import Film
    from pacman.ui.maze.view import MazeView
    from pacman.ui.pictures import Camera

    camera = Camera(world, side)
    return Film(camera.view, world.new_state()) if isinstance(camera.view, MazeView) else camera


class Renderer:
    def __init__(self, world: World, mode: str | None) -> None:
        if mode is not None and mode not in METADATA["render_modes"]:
            raise unknown("render mode", mode, METADATA["render_modes"])
        self.world, self.mode = world, mode

    def __reduce__(self) -> tuple[type, tuple[World, str | None]]:
        return Renderer, (self.world, self.mode)

    @cached_property
    def _camera(self) -> Camera | Film:
        return camera_for(self.world, SIDE)

    @cached_property
    def _monitor(self) -> Monitor:
        from pacman.ui.pictures import Monitor

        return Monitor(self.world, SIDE, METADATA["render_fps"])

    def render(self, state: AnyState) -> Frame | None:
        if self.mode == "rgb_array":
            pixels = self._camera.pixels(state)
            odd = [(0, side % 2) for side in pixels.shape[:2]]  # video codecs need even sides
            return np.pad(pixels, [*odd, (0, 0)], "edge")
        if self.mode == "ansi":
            return self.world.text(state)
        if self.mode == "human":
            self._monitor.show(state)
        return None

    def close(self) -> None:
        if monitor := vars(self).pop("_monitor", None):
            monitor.close()
