"""Draws what the last move did: the value it updated, the others it changed, and its traces."""

import heapq
import math

import numpy as np

from pacman.ui.grid.frame import AHEAD, Frame
from pacman.ui.grid.palette import Palette
from pacman.ui.grid.snapshot import Marks
from pacman.ui.pen import Pen, arrow, outline
from pacman.ui.theme import Color

MOST_MARKS = 600  # more would only hide the board, and the legend has their number
FAINTEST = 0.01


def draw_marks(pen: Pen, frame: Frame, palette: Palette, marks: Marks, by_move: bool) -> None:
    """`by_move` says that cells are drawn as four triangles."""
    width = max(1.5, frame.cell / 40)

    def ring(s: int, move: int, color: Color, width: float) -> None:
        shape = frame.wedge(s, move) if by_move and frame.has_numbers else frame.box(s, 0.95)
        if frame.has_numbers:
            outline(pen, shape, palette.paper, width + 2)
        outline(pen, shape, color, width)

    if marks.changed is not None:
        changed = marks.changed if by_move else marks.changed.any(axis=1, keepdims=True)
        for s, move in np.argwhere(changed).tolist() if changed.sum() <= MOST_MARKS else ():
            ring(s, move, palette.changed, width)
    if marks.updated:
        ring(*marks.updated, palette.text, 1.3 * width)
    strongest = heapq.nlargest(MOST_MARKS, marks.strengths.items(), key=lambda item: item[1])
    for (s, move), strength in reversed(strongest):
        if strength >= FAINTEST:
            _draw_strength(pen, frame, palette, s, move, strength)


def _draw_strength(
    pen: Pen, frame: Frame, palette: Palette, s: int, move: int, strength: float
) -> None:
    """An arrow over the cell's edge. It keeps to the right, clear of numbers and of its reverse."""
    if not frame.has_shapes:
        return pen.polygon(frame.box(s), palette.highlight)
    size, ahead = math.sqrt(min(strength, 1.0)), AHEAD[move] * frame.cell
    edge = frame.middle(s) + ahead * 0.46 + ahead.rotate(90) * 0.28
    reach = ahead * (0.1 + 0.14 * size)
    width = max(1.0, frame.cell * 0.07 * size)
    arrow(pen, [edge - reach, edge + reach], palette.highlight, width, palette.paper)
