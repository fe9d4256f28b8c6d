"""The maze editor's tools: what a click or a drag does with each."""

from pacman.errors import InputError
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
# The editor shows no file's symbols, and some of them are its keys.
_WITHOUT_SYMBOLS = {" (P)": "", " (.)": "", "'='": "passage"}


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
            found = drafts.problems(self.draft)
            self._problems = {_reworded(cause): points for cause, points in found.items()}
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
            self.replace(_widened(self.draft, columns > 0, self.across))
        else:
            on_its_side = _widened(drafts.transposed(self.draft), rows > 0, self.along)
            self.replace(drafts.transposed(on_its_side))

    def fill(self) -> None:
        self.replace(drafts.with_dots(self.draft))


def _reworded(cause: str) -> str:
    for symbol, words in _WITHOUT_SYMBOLS.items():
        cause = cause.replace(symbol, words)
    return cause


def _widened(draft: Layout, wider: bool, in_middle: bool) -> Layout:
    """Pacman and the ghosts step out of a column that goes, to the nearest free cell."""
    result = drafts.widened(draft, wider, in_middle)
    if wider:
        return result
    before, after = drafts.transposed(draft).rows, drafts.transposed(result).rows
    gone = next((x for x, column in enumerate(after) if column != before[x]), len(after))
    for y in (y for x, y in draft.find(drafts.FIGURES) if x == gone):
        free = result.find(" .")
        if not free:
            raise InputError("A smaller maze would have no room for Pacman and the ghosts.")
        _, nearest = min((abs(p[0] + 0.5 - gone) + abs(p[1] - y), p) for p in free)
        result = drafts.painted(result, {nearest: draft.at(gone, y)})
    return result


def _is_symmetric(draft: Layout) -> bool:
    walls = set(draft.find("%"))
    return walls == {(draft.width - 1 - x, y) for x, y in walls}
