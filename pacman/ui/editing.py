"""What the grid's editor and the maze's share: tools, strokes of the mouse, and buttons."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, TypeVar

from pygame import Rect

from pacman.ui.canvas import Canvas
from pacman.ui.undo import History

T = TypeVar("T")
Cell = tuple[int, int]
Option = tuple[str, bool, Callable[[], object]]  # its label, whether it is on, and its action


class CellEditor(Generic[T]):
    """Edits a document of cells. One drag acts once on each cell, and is undone as a whole."""

    def __init__(self, first: T, adopt: Callable[[T], object]) -> None:
        self.history = History(first, adopt)
        self.stroke: list[Cell] = []

    @property
    def paints(self) -> bool:
        """The tool also acts on the cells that a quick drag skips."""
        raise NotImplementedError

    def apply(self, cell: Cell) -> None:
        raise NotImplementedError

    def touch(self, cell: Cell) -> None:
        """The mouse is down over that cell."""
        if cell in self.stroke[-1:]:
            return
        for passed in _way(self.stroke[-1], cell) if self.stroke and self.paints else [cell]:
            self.stroke.append(passed)
            self.apply(passed)

    def release(self) -> None:
        self.stroke = []
        self.history.end_stroke()

    def replace(self, version: T) -> None:
        """A change that is undone by itself."""
        self.history.end_stroke()
        self.history.change(version)
        self.history.end_stroke()


def _way(start: Cell, end: Cell) -> Iterator[Cell]:
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    for step in range(1, steps + 1):
        yield start[0] + round(dx * step / steps), start[1] + round(dy * step / steps)


def draw_options(
    canvas: Canvas,
    row: Rect,
    options: Iterable[Option],
    attempt: Callable[[Callable[[], object]], object],
) -> None:
    """Buttons that share a row."""
    options = list(options)
    for (label, is_on, action), box in zip(
        options, canvas.columns(row, len(options), 4), strict=True
    ):
        canvas.button(box, label, partial(attempt, action), is_on)
