"""A pen for PNG, SVG and PDF files, through Matplotlib. In the last two, shapes stay shapes."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from pygame import Rect

from pacman.core import files
from pacman.ui.canvas import fitted
from pacman.ui.pen import Colors, Label, Pen, Spot
from pacman.ui.theme import Color

POINTS_PER_INCH = 72  # so that a pixel of the drawing is a point of the page
PNG_SCALE = 2
MOST_TILES = 20_000  # more are embedded as an image, which keeps the file small
CAP_HEIGHT = 0.73  # of the font's size
STYLE = {
    "text.parse_math": False,  # a name with $ in it is only text
    "font.family": ["DejaVu Sans", "sans-serif"],
    "svg.fonttype": "none",
    "svg.hashsalt": "pacman",  # with no date either, the same picture is the same file
    "pdf.fonttype": 42,
    "path.snap": False,
}
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

Paint = tuple[float, float, float, float]
CLEAR = (0.0, 0.0, 0.0, 0.0)


def _paint(color: Sequence[int]) -> Paint:
    return color[0] / 255, color[1] / 255, color[2] / 255, 1.0


class PrintPen(Pen):
    unit = 1.0

    def __init__(self, axes: Axes) -> None:
        self._axes, self._depth = axes, 0
        self._waiting: list[tuple[Outline, Paint, Paint, float]] = []

    def polygon(self, corners: Sequence[Spot], color: Color) -> None:
        shape = Outline([(x, y) for x, y in (*corners, corners[0])], closed=True)
        # A hairline of its own colour closes the seams between neighbours.
        self._waiting.append((shape, _paint(color), _paint(color), 0.4))

    def line(self, points: Sequence[Spot], color: Color, width: float) -> None:
        shape = Outline([(x, y) for x, y in points], closed=points[0] == points[-1])
        self._waiting.append((shape, CLEAR, _paint(color), width))

    def mosaic(self, area: Rect, colors: Colors) -> None:
        rows, columns, _ = colors.shape
        if rows * columns > MOST_TILES:
            extent = area.left, area.right, area.bottom, area.top
            self._axes.imshow(colors, extent=extent, aspect="auto", zorder=self.flush())
            return
        xs = np.linspace(area.left, area.right, columns + 1).tolist()
        ys = np.linspace(area.top, area.bottom, rows + 1).tolist()
        for row, column in np.ndindex(rows, columns):
            (left, right), (top, bottom) = xs[column : column + 2], ys[row : row + 2]
            corners = (left, top), (right, top), (right, bottom), (left, bottom)
            self.polygon(corners, colors[row, column].tolist())

    def write(self, label: Label) -> None:
        text, size = fitted(label.text, label.size, label.bold, label.width)
        self._axes.text(
            label.at[0],
            label.at[1] + size * CAP_HEIGHT / 2,
            text,
            size=size,
            color=_paint(label.color),
            weight="bold" if label.bold else "normal",
            horizontalalignment=label.anchor.removeprefix("mid"),
            zorder=self.flush(),
        )

    def flush(self) -> int:
        """Hand over the waiting shapes as one batch. Returns a depth in front of them."""
        if self._waiting:
            shapes, fills, edges, widths = zip(*self._waiting, strict=True)
            batch = PathCollection(shapes, facecolors=fills, edgecolors=edges, linewidths=widths)
            batch.set(
                zorder=self._depth + 1, joinstyle="round", capstyle="projecting", clip_on=False
            )
            self._axes.add_collection(batch, autolim=False)
            self._waiting, self._depth = [], self._depth + 2
        return self._depth


@contextmanager
def printed(path: files.PathLike, size: tuple[int, int], paper: Color) -> Iterator[PrintPen]:
    """What is drawn is written at the end, in the format that the name says."""
    kind, (width, height) = Path(path).suffix[1:].lower(), size
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width / POINTS_PER_INCH, height / POINTS_PER_INCH))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        yield (pen := PrintPen(axes))
        pen.flush()
        with files.atomic_write(path) as file:
            figure.savefig(
                file,
                format=kind,
                dpi=POINTS_PER_INCH * PNG_SCALE,
                facecolor=_paint(paper),
                metadata=UNDATED.get(kind),
            )
