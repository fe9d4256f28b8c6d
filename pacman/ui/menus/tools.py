"""The maze editor's tools: what a click or a drag does with each."""

from pacman.maze import drafts
from pacman.maze.layout import SYMBOLS, Layout, Point
from pacman.ui.editing import CellEditor

_ALL_TOOLS = {
    "wall": ("%", "Click or drag to build walls"),
    "dot": (".", "Click or drag to lay dots"),
    "capsule": ("o", "Click for a capsule, which scares the ghosts"),
    "erase": (" ", "Click or drag to empty cells"),
    "Pacman": ("P", "Click where Pacman starts"),
    "ghost": ("G", "Click where a ghost starts"),
    "passage": ("=", "Click the border for a way to the other side"),
}
TOOLS = {name: tool for name, tool in _ALL_TOOLS.items() if tool[0] in SYMBOLS}


class MazeEditor(CellEditor[Layout]):
    def __init__(self, first: Layout) -> None:
        super().__init__(first, self._check)
        self.tool = "wall"
        self.across, self.along = _is_symmetric(first), False  # the two mirrors
        self._check(first)

    def _check(self, draft: Layout) -> None:
        self._problems: dict[str, list[Point]] | None = None

    @property
    def draft(self) -> Layout:
        return self.history.present

    @property
    def problems(self) -> dict[str, list[Point]]:
        if self._problems is None:
            self._problems = drafts.problems(self.draft)
        return self._problems

    @property
    def symbol(self) -> str:
        return TOOLS[self.tool][0]

    @property
    def paints(self) -> bool:
        return self.symbol in "%. "

    def choose(self, tool: str) -> None:
        self.tool = tool

    def set_mirrors(self, across: bool, along: bool) -> None:
        self.across, self.along = across, along

    def next_mirrors(self) -> None:
        self.set_mirrors(not self.across, self.along != self.across)

    def reached_from(self, cell: Point) -> set[Point]:
        """The cells that the tool changes from there. There is only one Pacman."""
        mirrors = (False, False) if self.symbol == "P" else (self.across, self.along)
        return drafts.reflections(self.draft, cell, *mirrors)

    def apply(self, cell: Point) -> None:
        draft, symbol = self.draft, self.symbol
        if not (cell[0] < draft.width and cell[1] < draft.height):  # it shrank during the drag
            return
        points = self.reached_from(cell)
        if symbol == "=":
            points = {end for point in points for end in drafts.passage_ends(draft, point)}
        elif symbol == "." and draft.at(*self.stroke[0]) != "%" and len(self.stroke) > 1:
            points = {
                point for point in points if draft.at(*point) == " "
            }  # a sweep breaks nothing
        # Pacman is never painted over by an image in the mirror.
        changes = {point: symbol for point in points if point == cell or draft.at(*point) != "P"}
        emptied = dict.fromkeys(draft.find("P"), " ") if symbol == "P" else {}
        self.history.change(drafts.painted(draft, emptied | changes))

    def resize(self, columns: int, rows: int) -> None:
        """By one column or one row."""
        if columns:
            self.replace(drafts.widened(self.draft, columns > 0, self.across))
        else:
            on_its_side = drafts.widened(drafts.transposed(self.draft), rows > 0, self.along)
            self.replace(drafts.transposed(on_its_side))

    def fill(self) -> None:
        self.replace(drafts.with_dots(self.draft))


def _is_symmetric(draft: Layout) -> bool:
    walls = set(draft.find("%"))
    return walls == {(draft.width - 1 - x, y) for x, y in walls}
