"""The grid window's side panel: the agent, the curves, the sliders and the editing tools."""

from __future__ import annotations

from functools import partial
from typing import Protocol

from pygame import Rect

from pacman.experiments.curves import POLICY_LOSS, RMS_ERROR
from pacman.ui import charts, theme
from pacman.ui.canvas import Canvas
from pacman.ui.grid.lab import Lab


class Controlled(Protocol):
    lab: Lab
    tool: str | None

    def change_agent(self, steps: int) -> None: ...
    def choose_tool(self, tool: str) -> None: ...
    def adjust(self, name: str, value: float) -> None: ...
    def save(self) -> None: ...


# The label, the range and the step.
SLIDERS = {
    "gamma": ("discount γ", 0.0, 1.0, 0.01),
    "noise": ("noise", 0.0, 1.0, 0.01),
    "living_reward": ("living reward", -2.0, 0.5, 0.01),
    "alpha": ("step size α", 0.0, 1.0, 0.01),
    "epsilon": ("exploration ε", 0.0, 1.0, 0.01),
}
TOOLS = ("wall", "exit +", "exit −", "start", "erase")


def draw_controls(canvas: Canvas, area: Rect, scene: Controlled) -> None:
    canvas.card(area)
    area, lab = canvas.inset(area, 12), scene.lab
    head = canvas.cut(area, "top", 30, 2)
    canvas.button(canvas.cut(head, "left", 34), "‹", partial(scene.change_agent, -1))
    canvas.button(canvas.cut(head, "right", 34), "›", partial(scene.change_agent, 1))
    canvas.text(lab.run.agent_name, head.center, 19, theme.YELLOW, "center", True, head.w)
    canvas.text(lab.progress, canvas.cut(area, "top", 20, 4).center, 13, theme.MUTED, "center")

    *boxes, last = canvas.columns(canvas.cut(area, "bottom", 28, 4), len(TOOLS) + 1, 4)
    for tool, box in zip(TOOLS, boxes, strict=True):
        canvas.button(box, tool, partial(scene.choose_tool, tool), tool == scene.tool)
    canvas.button(last, "save", scene.save)
    hint = (
        "The wheel changes an exit's reward" if scene.tool else "Pick a tool, then click the grid"
    )
    canvas.text(hint, canvas.cut(area, "bottom", 20, 2).midleft, 13, theme.MUTED, width=area.w)

    given = lab.run.settings | lab.run.world.options.plain
    values = {name: value for name, value in given.items() if isinstance(value, int | float)}
    for name in reversed([name for name in SLIDERS if name in values]):
        _draw_slider(canvas, canvas.cut(area, "bottom", 27), name, values, scene)

    curves = [(RMS_ERROR, theme.CYAN), (POLICY_LOSS, theme.ORANGE)][
        : 1 if lab.run.learns and lab.run.agent._followed_ else 2
    ]
    height = area.h / canvas.unit / len(curves) - 6
    for name, color in curves:
        points = list(zip(lab.history.episodes, lab.history.series.get(name, ()), strict=False))
        title = f"{name}, by {'sweep' if lab.solver else 'episode'}"
        empty = f"Press Space to watch it {'sweep' if lab.solver else 'run'}"
        box = canvas.cut(area, "top", height, 6)
        charts.line_chart(canvas, box, title, points, color, ceiling=2 * lab.limit, empty=empty)


def _draw_slider(
    canvas: Canvas, row: Rect, name: str, values: dict[str, float], scene: Controlled
) -> None:
    label, low, high, step = SLIDERS[name]
    canvas.text(label, canvas.cut(row, "left", 104).midleft, 14)
    decays = "↘" if values.get(f"{name}_halflife") else ""
    shown = canvas.cut(row, "right", 54, 10)
    canvas.text(
        theme.number(values[name], 2) + decays, shown.midright, 14, anchor="midright", width=shown.w
    )

    def slide(share: float) -> None:
        scene.adjust(name, round(round((low + share * (high - low)) / step) * step, 2))

    canvas.slider(row, (values[name] - low) / (high - low), slide)
