"""Small line charts and bar lists for the side panels."""

import math
from collections.abc import Sequence
from itertools import pairwise

import pygame
from pygame import Rect

from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.theme import Color, number

LINEAR_UP_TO = 200
MOST_POINTS = 400


def line_chart(
    canvas: Canvas,
    area: Rect,
    title: str,
    points: Sequence[tuple[float, float]],
    color: Color,
    last_x: float | None = None,
    marker: float | None = None,
    percent: bool = False,
    ceiling: float = math.inf,
    empty: str = "nothing yet",
    floor: float = -math.inf,
    in_powers: bool = False,
) -> None:
    """A curve over episodes, on a log scale once there are many, cut off at `floor` and `ceiling`.

    `in_powers` puts the heights on a log scale too.
    """
    area, points = area.copy(), [(x, y) for x, y in points if not math.isnan(y)]
    write = (lambda y: f"{y:.0%}") if percent else _power_of_ten if in_powers else number
    if in_powers:
        points = [(x, math.log10(y) if y > 0 else -math.inf) for x, y in points]
    head = canvas.cut(area, "top", 20, 4)
    canvas.text(title, head.midleft, 14, theme.MUTED)
    if not points:
        canvas.text(empty, area.center, 13, theme.MUTED, "center", width=area.w)
        return
    latest = next((y for x, y in reversed(points) if marker is None or x <= marker), None)
    if latest is not None:
        canvas.text(write(latest), head.midright, 15, color, "midright", True)
    foot = canvas.cut(area, "bottom", 16)
    labels = canvas.cut(area, "left", 44, 6)
    finite = [y for _, y in points if math.isfinite(y)]
    low, high = min([0.0, *finite]), max([float(percent), *finite])
    low, high = max(low, floor), min(high, ceiling)
    high = high if high - low > 0.01 else low + 0.01
    if in_powers:
        low, high = math.floor(low) - 1, math.ceil(max(finite, default=0))
    last_x = max(last_x or points[-1][0], 2)
    stretch = math.log1p if last_x > LINEAR_UP_TO else float

    def place(x: float, y: float) -> tuple[float, float]:
        height = (min(max(y, low), high) - low) / (high - low)
        return area.x + (area.w - 1) * stretch(x) / stretch(last_x), area.bottom - area.h * height

    for y, anchor in ((low, "bottomright"), (high, "topright")):
        level = place(0, y)[1]
        pygame.draw.line(canvas.surface, theme.RAISED, (area.x, level), (area.right, level))
        label = (
            write(y) if abs(y) < 10 or in_powers else number(y, 0) if abs(y) < 1e5 else f"{y:.0e}"
        )
        canvas.text(label, (labels.right, level), 12, theme.FAINT, anchor, width=labels.w)
    end = canvas.text(f"{last_x:,.0f}", foot.midright, 12, theme.FAINT, "midright")
    ticks = (
        [10**power for power in range(13) if 10**power < last_x] if stretch is math.log1p else [0]
    )
    free_from = 0
    for tick in ticks:
        x, half = place(tick, 0)[0], canvas.px(4 * len(f"{tick:,}") + 3)
        if free_from < x - half and x + half < end.x:
            free_from = canvas.text(f"{tick:,}", (x, foot.centery), 12, theme.FAINT, "center").right
    if marker is not None:
        x = place(marker, 0)[0]
        pygame.draw.line(canvas.surface, theme.TEXT, (x, area.top), (x, area.bottom))
    path = [place(*point) for point in [*points[: -1 : 1 + len(points) // MOST_POINTS], points[-1]]]
    for start, stop in pairwise(path):
        pygame.draw.aaline(canvas.surface, color, start, stop, canvas.px(2))
    pygame.draw.aacircle(canvas.surface, color, path[-1], canvas.px(3))


def _power_of_ten(exponent: float) -> str:
    value = 10**exponent
    if not 0 < value < math.inf:
        return number(value, 0)
    text = f"{value:.0f}" if 100 <= value < 1e5 else f"{value:.2g}"
    return text.replace("e-0", "e-").replace("-", "−")


def signed_bar(canvas: Canvas, area: Rect, share: float, color: Color) -> None:
    """A bar from the middle: to the right for a share above 0, to the left for one below."""
    length = round(abs(share) * area.w / 2)
    canvas.surface.fill(color, (area.centerx - length * (share < 0), area.y, length, area.h))


def weight_bars(canvas: Canvas, area: Rect, weights: dict[str, float], largest: float) -> None:
    area = area.copy()
    canvas.text("weights", canvas.cut(area, "top", 20, 2).midleft, 14, theme.MUTED)
    fitting = max(1, area.h // max(12, canvas.px(14)))
    biggest = sorted(weights, key=lambda name: -abs(weights[name]))[:fitting]
    height = min(22, area.h // len(biggest) / canvas.unit)
    for name in (name for name in weights if name in biggest):
        row, weight = canvas.cut(area, "top", height), weights[name]
        canvas.text(name.replace("_", " "), row.midleft, 13, width=canvas.cut(row, "left", 150).w)
        canvas.text(number(weight), canvas.cut(row, "right", 56).midright, 13, anchor="midright")
        share = weight / max(largest, 1e-12)
        signed_bar(
            canvas, row.inflate(0, -canvas.px(4)), share, theme.CYAN if weight > 0 else theme.ORANGE
        )
