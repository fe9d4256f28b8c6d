"""The grid window's side panel: the agent, the curves, the sliders and the editing tools."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Protocol

from pygame import Rect

from pacman.experiments.curves import POLICY_LOSS, RMS_ERROR
from pacman.learning.rates import decayed
from pacman.ui import charts, theme
from pacman.ui.canvas import Canvas, Layer
from pacman.ui.editing import Option, draw_options
from pacman.ui.grid.editor import TOOLS, Editor
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.notes import step_size_text


class Controlled(Protocol):
    lab: Lab
    editor: Editor
    curves: Layer

    def attempt(self, action: Callable[[], object]) -> None: ...
    def change_agent(self, steps: int) -> None: ...
    def adjust(self, name: str, value: float) -> None: ...
    def save(self) -> None: ...


# The label and the range.
SLIDERS = {
    "gamma": ("discount γ", 0.0, 1.0),
    "noise": ("noise", 0.0, 1.0),
    "living_reward": ("living reward", -2.0, 0.5),
    "bump_reward": ("bump reward", -2.0, 0.5),
    "alpha": ("step size α", 0.0, 1.0),
    "epsilon": ("exploration ε", 0.0, 1.0),
}


def draw_controls(canvas: Canvas, area: Rect, scene: Controlled) -> None:
    canvas.card(area)
    area, lab = canvas.inset(area, 12), scene.lab
    head = canvas.cut(area, "top", 28, 2)
    canvas.button(canvas.cut(head, "left", 34), "‹", partial(scene.change_agent, -1))
    canvas.button(canvas.cut(head, "right", 34), "›", partial(scene.change_agent, 1))
    canvas.text(lab.run.agent_name, head.center, 19, theme.YELLOW, "center", True, head.w)
    canvas.text(lab.progress, canvas.cut(area, "top", 18, 2).center, 13, theme.MUTED, "center")
    _draw_tools(canvas, area, scene)
    given = lab.run.settings | lab.run.world.options.plain
    values = {name: value for name, value in given.items() if isinstance(value, int | float)}
    values.setdefault("bump_reward", values["living_reward"])
    for name in reversed([name for name in SLIDERS if name in values]):
        _draw_slider(canvas, canvas.cut(area, "bottom", 22), name, values, scene)
    key = lab, lab.run, len(lab.history.episodes), len(lab.curve)
    scene.curves.draw(canvas, area, key, lambda layer: _draw_curves(layer, lab))


def _draw_tools(canvas: Canvas, area: Rect, scene: Controlled) -> None:
    editor = scene.editor
    buttons: list[Option] = [
        (tool, tool == editor.tool, partial(editor.choose, tool)) for tool in TOOLS
    ]
    commands = {"undo": editor.history.undo, "redo": editor.history.redo, "save": scene.save}
    last: list[Option] = [
        *buttons[6:],
        *((label, False, action) for label, action in commands.items()),
    ]
    for row in filter(None, (last, buttons[:6], editor.options)):
        draw_options(canvas, canvas.cut(area, "bottom", 25, 4), row, scene.attempt)
    hint = canvas.cut(area, "bottom", 18, 4)
    canvas.text(editor.hint, hint.midleft, 13, theme.MUTED, width=hint.w)


def _draw_curves(canvas: Canvas, lab: Lab) -> None:
    area, limit = canvas.area.copy(), lab.shown.limit
    canvas.surface.fill(theme.CARD)
    canvas.cut(area, "right", 4)  # for the dot at a curve's end
    unit = "sweep" if lab.solver else "episode"

    def measured(name: str) -> list[tuple[int, float]]:
        return list(zip(lab.history.episodes, lab.history.series.get(name, ()), strict=False))

    chart = partial(
        charts.line_chart, empty=f"Press Space to watch it {'sweep' if lab.solver else 'run'}"
    )
    returns = [(point.episodes, point.mean_score) for point in lab.curve]
    lengths = [(point.episodes, point.mean_moves) for point in lab.curve]
    if lab.solver:
        changes = list(enumerate(lab.solver._changes_, 1))
        first = partial(chart, title="largest change, by sweep", points=changes, in_powers=True)
    elif len({y for _, y in returns}) == 1 < len({y for _, y in lengths if y > 0}):
        # Where only the exit pays, every return is the same, and learning shows in the length.
        first = partial(chart, title="moves per episode", points=lengths)
    else:
        # The first episodes can be far worse than the rest, which they would flatten.
        usual = median([value for _, value in returns] or [0.0])
        floor = usual - 3 * max(abs(usual), limit)
        first = partial(chart, title="return per episode", points=returns, floor=floor)
    drawings = [partial(first, color=theme.GREEN)]
    is_passive = lab.run.learns and lab.run.agent._followed_
    for name, color in [(RMS_ERROR, theme.CYAN), (POLICY_LOSS, theme.ORANGE)][
        : 2 - bool(is_passive)
    ]:
        title, points = f"{name}, by {unit}", measured(name)
        ceiling = 2 * max([limit, *(y for _, y in points[-1:] if y < math.inf)])
        drawings.append(partial(chart, title=title, points=points, color=color, ceiling=ceiling))
    height = area.h / canvas.unit / len(drawings) - 2
    for draw in drawings:
        draw(canvas, canvas.cut(area, "top", height, 2))


def slider_reading(lab: Lab, name: str, values: dict[str, float]) -> tuple[str, float, str]:
    """Its label, its value and that as text. A rate that fades is shown as it now stands."""
    label, value, halflife = SLIDERS[name][0], values[name], values.get(f"{name}_halflife")
    if not halflife:
        return label, value, theme.number(value, 2)
    if name == "epsilon":
        value = decayed(value, halflife, lab.run.episodes)
    elif lab.lesson and lab.lesson.alpha is not None:
        label, value = "α just used", lab.lesson.alpha
    else:
        label = "α starts at"
    return label, value, f"{step_size_text(value)}↘"


def _draw_slider(
    canvas: Canvas, row: Rect, name: str, values: dict[str, float], scene: Controlled
) -> None:
    (label, value, text), (_, low, high) = slider_reading(scene.lab, name, values), SLIDERS[name]
    canvas.text(label, canvas.cut(row, "left", 108).midleft, 14)
    shown = canvas.cut(row, "right", 58, 10)
    canvas.text(text, shown.midright, 14, anchor="midright", width=shown.w)

    def slide(share: float) -> None:
        scene.adjust(name, round(low + share * (high - low), 2))

    canvas.slider(row, (value - low) / (high - low), slide)
