"""Fills a grid's cells: values with arrows, Q values as triangles, or visit counts."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import Vector2

from pacman.core.policy import Policy
from pacman.jit import Bools, Ints
from pacman.learning.measures import Estimates
from pacman.ui import theme
from pacman.ui.grid.frame import AHEAD, Q_NUMBERS_FROM, Frame
from pacman.ui.grid.palette import Palette, ink_on
from pacman.ui.pen import Colors, Pen, arrowhead, outline
from pacman.ui.theme import Color, number

LONG_NUMBERS_FROM = 100  # pixels a cell


class Cells:
    grounds: Colors  # of each state, once it is drawn

    def __init__(self, pen: Pen, frame: Frame, palette: Palette, limit: float) -> None:
        self.pen, self.frame, self.palette, self.limit = pen, frame, palette, limit
        self.mdp = mdp = frame.mdp
        self._decimals = 2 - (limit >= 10) - (limit >= 1000)  # the same in every cell
        self._passed = [s for s, special in mdp.specials.items() if special.is_passed_through]
        detailed = range(mdp.exits, mdp.cells if frame.has_shapes else 0)
        self._detailed = sorted(set(detailed) - set(self._passed))

    def values(
        self,
        estimates: Estimates,
        guessed: Bools | None = None,
        ties: Sequence[tuple[int, int]] = (),
    ) -> None:
        frame, policy = self.frame, estimates.policy
        colors = self._fill(self.palette.value_colors(estimates.values, self.limit), guessed)
        inks = {s: ink_on(colors[s].tolist()) for s in self._detailed}
        for s, ink in inks.items():
            # A policy that comes from Q values means nothing where there are none yet.
            if policy and (estimates.q is None or not math.isnan(estimates.values[s])):
                self._arrows(s, policy, ink)
        for s, move in (tie for tie in ties if tie[0] in inks and frame.has_numbers):
            outline(self.pen, self._arrowhead(s, move, 0.9), inks[s], max(1, frame.cell / 90))
        self._finish(guessed)
        decimals = self._decimals + (frame.cell > LONG_NUMBERS_FROM)
        for s, ink in inks.items() if frame.has_numbers else ():
            if not math.isnan(value := estimates.values[s]):
                text, size = number(value, decimals), frame.font(0.17 + 2 / frame.cell)
                self.pen.text(text, frame.middle(s), size, ink, width=max(0.62 * frame.cell, 27))

    def q(self, estimates: Estimates, guessed: Bools | None = None) -> None:
        pen, frame, q, policy = self.pen, self.frame, estimates.q, estimates.policy
        self._fill(self.palette.value_colors(estimates.values, self.limit), guessed)
        if q is None or policy is None or not frame.has_shapes:
            return self._finish(guessed)
        colors = self.palette.value_colors(q, self.limit).tolist()
        is_roomy = frame.cell > LONG_NUMBERS_FROM
        for s in self._detailed:
            for move in range(4):
                pen.polygon(frame.wedge(s, move), colors[s][move])
            corners = frame.box(s)
            for diagonal in (corners[::2], corners[1::2]) if frame.has_numbers else ():
                pen.line(diagonal, self.palette.paper, 1)
        self._finish(guessed)
        for s in (s for s in self._detailed if frame.has_numbers and not np.isnan(q[s]).all()):
            if frame.cell < Q_NUMBERS_FROM:
                self._arrows(s, policy, ink_on(colors[s][policy.moves(s)[0]]))
                continue
            for move in self.mdp.actions(s):
                at = frame.middle(s) + AHEAD[move].elementwise() * Vector2(0.28, 0.35) * frame.cell
                fits = is_roomy and abs(q[s, move]) < 100
                text = number(q[s, move], self._decimals) if fits else _brief(q[s, move])
                ink, is_best = ink_on(colors[s][move]), move in policy.moves(s)
                size = max(min(frame.font(0.17), 13), frame.cell * 0.115)
                pen.text(text, at, size, ink, bold=is_best, width=0.42 * frame.cell)

    def visits(self, visits: Ints, most: int) -> None:
        frame, colors = self.frame, self._fill(self.palette.visit_colors(visits, most))
        self._finish()
        for s in self._detailed if frame.has_numbers else ():
            ink, size = ink_on(colors[s].tolist()), frame.font(0.18)
            self.pen.text(f"{visits[s]:,}", frame.middle(s), size, ink, width=0.9 * frame.cell)

    def _fill(self, colors: Colors, guessed: Bools | None = None) -> Colors:
        mdp, palette = self.mdp, self.palette
        colors[: mdp.exits] = palette.value_colors(mdp.payoffs, self.limit)
        colors[self._passed] = theme.mix(palette.paper, palette.special, 0.2)
        if guessed is not None and not self.frame.has_shapes:  # no room to fold a corner
            colors[guessed] = 0.7 * colors[guessed] + 0.3 * np.array(palette.paper)
        self.grounds, tiles = colors, colors[mdp.state_at]
        tiles[mdp.state_at < 0] = palette.wall
        self.pen.mosaic(self.frame.area, tiles)
        return colors

    def _finish(self, guessed: Bools | None = None) -> None:
        """The lines between cells, and a folded corner on each that was never visited."""
        pen, frame, paper = self.pen, self.frame, self.palette.paper
        if not frame.has_shapes:
            return
        area = frame.area
        for x in range(area.left, area.right + 1, int(frame.cell)):
            pen.line([(x, area.top), (x, area.bottom)], paper, frame.seam)
        for y in range(area.top, area.bottom + 1, int(frame.cell)):
            pen.line([(area.left, y), (area.right, y)], paper, frame.seam)
        fold = max(3, 0.2 * frame.cell)
        for s in (s for s in self._detailed if guessed is not None and guessed[s]):
            corner = frame.box(s)[1]
            pen.polygon([corner, corner - (fold, 0), corner + Vector2(0, fold)], paper)

    def _arrows(self, s: int, policy: Policy, ink: Color) -> None:
        """One for each move that it may make. The less likely are smaller."""
        moves, chances = policy.moves(s), policy.chances[policy.choice[s]]
        for move in moves:
            size = math.sqrt(chances[move] / chances.max()) if moves[1:] else 1.0
            self.pen.polygon(self._arrowhead(s, move, size, is_alone=len(moves) == 1), ink)

    def _arrowhead(self, s: int, move: int, size: float, is_alone: bool = False) -> list[Vector2]:
        if self.frame.has_numbers:
            shares = 0.46, 0.1, 0.085
        else:
            shares = (0.27, 0.48, 0.22) if is_alone else (0.42, 0.24, 0.13)
        tip, length, half = (share * self.frame.cell for share in shares)
        point = self.frame.middle(s) + AHEAD[move] * tip
        return arrowhead(point, AHEAD[move], length * size, half * size)


def _brief(value: float) -> str:
    """In about four characters, with no zero before the point."""
    if abs(value) < 0.995:
        return number(value, 2).replace("0.", ".") if value else "0"
    return number(value, 0 if abs(value) >= 9.95 else 1 if value < 0 else 2)
