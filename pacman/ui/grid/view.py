"""Draws a grid: values with arrows, Q values as triangles, or visit counts."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Vector2

from pacman.core.moves import DX, DY
from pacman.gridworld.grid import Cell
from pacman.gridworld.mdp import GridMDP
from pacman.jit import Floats, Ints, IntTable
from pacman.learning.measures import Estimates
from pacman.ui import theme
from pacman.ui.canvas import Canvas, lettering
from pacman.ui.theme import Color, number

Colors = NDArray[np.uint8]

# Orange against blue stays distinct with every common kind of colour blindness.
VALUE_COLORS = np.array(
    [(255, 166, 77), (186, 92, 24), (36, 40, 58), (36, 108, 190), (134, 200, 255)]
)
VISIT_COLORS = np.array(
    [(30, 26, 62), (72, 56, 140), (46, 128, 150), (96, 190, 120), (245, 228, 80)]
)
MOST_VISITS = 100_000
WALL, UNSEEN = (112, 120, 148), theme.CARD
NUMBERS_FROM, Q_NUMBERS_FROM, SHAPES_FROM = 30, 76, 7  # pixels a cell


def _ramp(colors: IntTable, shares: Floats) -> Colors:
    stops = np.linspace(0, 1, len(colors))
    ramp = np.stack([np.interp(shares, stops, channel) for channel in colors.T], axis=-1)
    return np.where(np.isnan(ramp), UNSEEN, ramp).astype(np.uint8)


def value_colors(values: Floats, limit: float) -> Colors:
    return _ramp(VALUE_COLORS, 0.5 + values / (2 * limit))


def visit_colors(visits: Ints) -> Colors:
    return _ramp(
        VISIT_COLORS,
        np.where(visits > 0, np.log(np.maximum(visits, 1)) / math.log(MOST_VISITS), np.nan),
    )


def _ink(paper: Colors) -> Color:
    return (
        theme.BACKGROUND if 0.3 * paper[0] + 0.6 * paper[1] + 0.1 * paper[2] > 140 else theme.WHITE
    )


class GridView:
    """One grid fitted into an area, with its column and row numbers."""

    def __init__(self, canvas: Canvas, area: Rect, mdp: GridMDP) -> None:
        self.mdp, self.width, self.height = mdp, mdp.grid.width, mdp.grid.height
        area = area.copy()
        canvas.cut(area, "left", 22)
        canvas.cut(area, "bottom", 18)
        cell = min(area.w / self.width, area.h / self.height, canvas.px(210))
        self.cell: float = math.floor(cell) if cell >= SHAPES_FROM else cell
        self.area = Rect(0, 0, max(1, self.cell * self.width), max(1, self.cell * self.height))
        self.area.center = area.center

    def centre(self, column: float, row: float) -> Vector2:
        return Vector2(
            self.area.x + (column - 0.5) * self.cell, self.area.bottom - (row - 0.5) * self.cell
        )

    def box(self, s: int) -> Rect:
        corner = self.centre(self.mdp.column[s] - 0.5, self.mdp.row[s] + 0.5)
        return Rect(corner, (max(1, self.cell), max(1, self.cell)))

    def cell_at(self, point: tuple[float, float]) -> Cell | None:
        if not self.area.collidepoint(point):
            return None
        column, row = (point[0] - self.area.x) // self.cell, (point[1] - self.area.y) // self.cell
        return min(int(column) + 1, self.width), max(self.height - int(row), 1)

    def draw_values(self, canvas: Canvas, estimates: Estimates, limit: float) -> None:
        colors = self._fill(canvas, value_colors(estimates.values, limit), limit)
        has_numbers = self.cell >= NUMBERS_FROM
        for s in self._detailed_states():
            box, value, ink = self.box(s), estimates.values[s], _ink(colors[s])
            if has_numbers and not math.isnan(value):
                self._write(
                    canvas,
                    number(value, 3 if self.cell > 90 and abs(value) < 10 else None),
                    box.center,
                    0.17 if self.cell > 90 else 0.23,
                    ink,
                )
            # A policy that comes from Q values means nothing where there are none yet.
            if estimates.policy is not None and (estimates.q is None or not math.isnan(value)):
                self._arrows(canvas, box, estimates.policy.moves(s), ink, at_edge=has_numbers)
        self._finish(canvas, limit)

    def draw_q(self, canvas: Canvas, estimates: Estimates, limit: float) -> None:
        self._fill(canvas, value_colors(estimates.values, limit), limit)
        q = estimates.q if estimates.q is not None else np.full((self.mdp.size, 4), np.nan)
        colors = value_colors(q, limit).tolist() if self.cell >= SHAPES_FROM else []
        for s in self._detailed_states():
            box = self.box(s)
            corners = box.topleft, box.topright, box.bottomright, box.bottomleft
            for a, (first, second) in enumerate(((0, 1), (2, 3), (1, 2), (3, 0))):
                pygame.draw.polygon(
                    canvas.surface, colors[s][a], [box.center, corners[first], corners[second]]
                )
            if self.cell >= NUMBERS_FROM:
                pygame.draw.aaline(canvas.surface, theme.BACKGROUND, box.topleft, box.bottomright)
                pygame.draw.aaline(canvas.surface, theme.BACKGROUND, box.topright, box.bottomleft)
            if np.isnan(q[s, 0]) or estimates.policy is None:
                continue
            if NUMBERS_FROM <= self.cell < Q_NUMBERS_FROM:
                self._arrows(canvas, box, estimates.policy.moves(s), theme.WHITE, at_edge=True)
            for a in range(4 if self.cell >= Q_NUMBERS_FROM else 0):
                at = box.center + Vector2(DX[a] * 0.3, -DY[a] * 0.35) * self.cell
                self._write(
                    canvas,
                    number(q[s, a]),
                    at,
                    0.1,
                    _ink(colors[s][a]),
                    a in estimates.policy.moves(s),
                    0.37,
                )
        self._finish(canvas, limit)

    def draw_visits(self, canvas: Canvas, visits: Ints, limit: float) -> None:
        colors = self._fill(canvas, visit_colors(visits), limit)
        for s in self._detailed_states() if self.cell >= NUMBERS_FROM else ():
            self._write(canvas, f"{visits[s]:,}", self.box(s).center, 0.18, _ink(colors[s]))
        self._finish(canvas, limit)

    def _detailed_states(self) -> range:
        return range(self.mdp.exits, self.mdp.cells if self.cell >= SHAPES_FROM else 0)

    def _fill(self, canvas: Canvas, colors: Colors, limit: float) -> Colors:
        colors[: self.mdp.exits] = value_colors(self.mdp.payoffs, limit)
        image = np.where(self.mdp.state_at[..., None] < 0, WALL, colors[self.mdp.state_at])
        small = pygame.surfarray.make_surface(image.swapaxes(0, 1))
        canvas.surface.blit(pygame.transform.scale(small, self.area.size), self.area)
        return colors

    def _finish(self, canvas: Canvas, limit: float) -> None:
        """The lines between cells, the exits, the start and the coordinates."""
        surface, area, mdp = canvas.surface, self.area, self.mdp
        if self.cell >= SHAPES_FROM:
            gap = max(1, round(self.cell / 45))
            for x in range(area.left, area.right + 1, int(self.cell)):
                pygame.draw.line(surface, theme.BACKGROUND, (x, area.top), (x, area.bottom), gap)
            for y in range(area.top, area.bottom + 1, int(self.cell)):
                pygame.draw.line(surface, theme.BACKGROUND, (area.left, y), (area.right, y), gap)
            for s, paper in enumerate(value_colors(mdp.payoffs, limit)):
                frame = self.box(s).inflate(-self.cell * 0.2, -self.cell * 0.2)
                pygame.draw.rect(surface, _ink(paper), frame, gap)
                if self.cell >= NUMBERS_FROM:
                    self._write(
                        canvas,
                        f"{mdp.payoffs[s]:+g}".replace("-", "−"),
                        frame.center,
                        0.26,
                        _ink(paper),
                        True,
                        0.7,
                    )
        if self.cell >= 60:
            corner = Vector2(self.box(mdp.start).bottomleft) + Vector2(0.06, -0.04) * self.cell
            canvas.text("S", (corner.x, corner.y), 13, theme.YELLOW, "bottomleft", True)
        else:
            pygame.draw.rect(surface, theme.YELLOW, self.box(mdp.start).inflate(2, 2), 1)
        pitch = next(
            n
            for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 10**4)
            if n * self.cell >= canvas.px(24 if n < 50 else 40) or n > 500
        )
        for column in range(pitch, self.width + 1, pitch):
            canvas.text(
                str(column), (self.centre(column, 0).x, area.bottom + 2), 12, theme.FAINT, "midtop"
            )
        for row in range(pitch, self.height + 1, pitch):
            canvas.text(
                str(row),
                (area.x - canvas.px(5), self.centre(0, row).y),
                12,
                theme.FAINT,
                "midright",
            )

    def _write(
        self,
        canvas: Canvas,
        text: str,
        at: Vector2 | tuple[int, int],
        size: float,
        ink: Color,
        bold: bool = False,
        width: float = 0.9,
    ) -> None:
        image = lettering(
            text, max(10, round(self.cell * size)), ink, bold, round(self.cell * width)
        )
        canvas.surface.blit(image, image.get_rect(center=at))

    def _arrows(
        self, canvas: Canvas, box: Rect, moves: Sequence[int], ink: Color, at_edge: bool
    ) -> None:
        tip, length, half = (
            (0.47, 0.1, 0.085)
            if at_edge
            else (0.27, 0.48, 0.22)
            if len(moves) == 1
            else (0.42, 0.24, 0.13)
        )
        for move in moves:
            ahead = Vector2(DX[move], -DY[move]) * self.cell
            point = box.center + ahead * tip
            base, side = point - ahead * length, ahead.rotate(90) * half
            pygame.draw.polygon(canvas.surface, ink, corners := [point, base + side, base - side])
            pygame.draw.aalines(canvas.surface, ink, True, corners)


def draw_legend(canvas: Canvas, area: Rect, limit: float, of_visits: bool) -> None:
    bar = Rect(0, 0, min(area.w // 2, canvas.px(300)), canvas.px(10))
    bar.center = area.center
    colors = _ramp(VISIT_COLORS if of_visits else VALUE_COLORS, np.linspace(0, 1, bar.w))
    canvas.surface.blit(
        pygame.transform.scale(pygame.surfarray.make_surface(colors[:, None]), bar.size), bar
    )
    low, high = (
        ("1 visit", f"{MOST_VISITS:,} (log scale)") if of_visits else (f"−{limit:g}", f"+{limit:g}")
    )
    canvas.text(low, (bar.left - canvas.px(8), bar.centery), 13, theme.MUTED, "midright")
    canvas.text(high, (bar.right + canvas.px(8), bar.centery), 13, theme.MUTED)
