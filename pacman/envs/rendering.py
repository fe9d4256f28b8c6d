"""Gymnasium's render modes. Nothing graphical is loaded until a picture is wanted."""

from functools import cached_property
from typing import Any

from pacman.errors import unknown

METADATA: dict[str, Any] = {"render_modes": ["human", "rgb_array", "ansi"], "render_fps": 10}
SIDE = 672


class Renderer:
    def __init__(self, world: Any, mode: str | None) -> None:
        if mode is not None and mode not in METADATA["render_modes"]:
            raise unknown("render mode", mode, METADATA["render_modes"])
        self.world, self.mode = world, mode

    @cached_property
    def _camera(self) -> Any:
        from pacman.ui.pictures import Camera

        return Camera(self.world, SIDE)

    @cached_property
    def _monitor(self) -> Any:
        from pacman.ui.pictures import Monitor

        return Monitor(self.world, SIDE, METADATA["render_fps"])

    def render(self, state: Any) -> Any:
        if self.mode == "rgb_array":
            return self._camera.pixels(state)
        if self.mode == "ansi":
            return (
                f"{state}\n"
                if self.world.kind == "maze"
                else self.world.layout.text((state.x, state.y))
            )
        if self.mode == "human":
            self._monitor.show(state)
        return None

    def close(self) -> None:
        if monitor := vars(self).pop("_monitor", None):
            monitor.close()
