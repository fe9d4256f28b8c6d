"""The panel of one update: the difference with its numbers, and how each weight moves."""

import numpy as np
from pygame import Rect

from pacman.learning.updates import WeightChanges
from pacman.ui import charts, theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.glossary import spelled
from pacman.ui.maze.tutor import WEIGHT_RULE, Lesson
from pacman.ui.theme import number

WIDTH = 530
INVITATION = (
    "Drive with the arrow keys, and it learns from your moves. Or press . for one of its own."
)
COLUMNS = {"f": 44, "α": 58, "α · difference · f": 134, "weight": 142}  # with their widths


def draw_lesson(
    canvas: Canvas, lesson: Lesson | None, weights: dict[str, float]
) -> dict[str, Rect]:
    """Returns the row of each feature."""
    canvas.card(canvas.area)
    area = canvas.inset(canvas.area, 14)
    if lesson is None:
        canvas.paragraph(INVITATION, canvas.cut(area, "top", 52, 8), 18, theme.TEXT, True)
        if weights:
            charts.weight_bars(canvas, area, weights, max(map(abs, weights.values())))
        return {}
    head = canvas.cut(area, "top", 26, 6)
    canvas.text(lesson.heading, head.midleft, 19, bold=True, width=head.w)
    box = canvas.cut(area, "top", 58, 6)
    canvas.card(box, theme.RAISED, 7)
    rule, sums = (box.centerx, box.y + box.h * 0.28), (box.centerx, box.y + box.h * 0.69)
    canvas.text(lesson.rule, rule, 15, theme.MUTED, "center", width=box.w - 10)
    canvas.text(lesson.formula, sums, 19, theme.YELLOW, "center", True, box.w - 10)
    line, changes = canvas.cut(area, "top", 22, 4), lesson.changes
    if changes is None:
        canvas.text(_table_rule(lesson), line.midleft, 15, width=line.w)
        return {}
    if changes.alphas is not None:
        canvas.text(WEIGHT_RULE, line.midleft, 15)
    canvas.text(lesson.effect, line.midright, 14, theme.MUTED, "midright", width=line.w * 0.5)
    return _draw_changes(canvas, area, changes)


def _table_rule(lesson: Lesson) -> str:
    alpha = lesson.update.alpha
    return lesson.effect + (f", moved by α = {alpha:.3g} of the difference" if alpha else "")


def _draw_changes(canvas: Canvas, area: Rect, changes: WeightChanges) -> dict[str, Rect]:
    def cells(row: Rect) -> list[Rect]:
        row = row.copy()
        right = [canvas.cut(row, "right", width - 6, 6) for width in reversed(COLUMNS.values())]
        return [row, *reversed(right)]

    fits, moved = changes.alphas is not None, changes.after - changes.before
    titles = ["feature", *COLUMNS] if fits else ["feature", "f", "", "change", "weight"]
    for index, cell in enumerate(cells(canvas.cut(area, "top", 20, 2))):
        anchor = ("midleft", "midright", "midright", "center", "center")[index]
        canvas.text(titles[index], getattr(cell, anchor), 13, theme.MUTED, anchor, width=cell.w)
    fitting = max(2, area.h // canvas.px(17))
    shown = sorted(np.argsort(-np.abs(moved), kind="stable")[: fitting - 1].tolist())
    if rest := len(moved) - len(shown):
        foot = canvas.cut(area, "bottom", 16)
        canvas.text(f"and {rest} that moved less", foot.midleft, 12, theme.FAINT)
    height, largest = min(28, area.h // len(shown) / canvas.unit), max(np.abs(moved).max(), 1e-12)
    rows = {changes.names[i]: canvas.cut(area, "top", height) for i in shown}
    for i, row in zip(shown, rows.values(), strict=True):
        name, f, alpha, change, weight = cells(row)
        ink = theme.TEXT if moved[i] else theme.FAINT
        canvas.text(spelled(changes.names[i]), name.midleft, 13, ink, width=name.w)
        canvas.text(_short(changes.features[i], 2), f.midright, 13, ink, "midright", width=f.w)
        if changes.alphas is not None:
            size = _short(changes.alphas[i], 2)
            canvas.text(size, alpha.midright, 13, ink, "midright", width=alpha.w)
        bar = change.inflate(0, -canvas.px(3))
        canvas.surface.fill(theme.mix(theme.CARD, theme.RAISED, 0.55), bar)
        old, new = canvas.columns(weight, 2, 18)
        if moved[i]:
            tint = theme.mix(theme.CARD, theme.CYAN if moved[i] > 0 else theme.ORANGE, 0.55)
            charts.signed_bar(canvas, bar, moved[i] / largest, tint)
            step = "+" * int(moved[i] > 0) + _short(moved[i], 3)
            canvas.text(step, bar.center, 13, ink, "center", width=bar.w)
            before = number(changes.before[i], 3)
            canvas.text(before, old.midright, 13, theme.MUTED, "midright", width=old.w)
            canvas.text("→", weight.move(canvas.px(2), 0).center, 11, theme.MUTED, "center")
        canvas.text(number(changes.after[i], 3), new.midright, 13, ink, "midright", width=new.w)
    return rows


def _short(value: float, digits: int) -> str:
    """With that many significant digits, and no exponent."""
    if not 1e-6 < abs(value) < 100:
        return number(value, 0)
    return np.format_float_positional(value, digits, fractional=False, trim="-").replace("-", "−")
