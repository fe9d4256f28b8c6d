"""Mazes that are being drawn, and so need not be valid: changing, checking and reading them."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import dedent

from pacman import limits
from pacman.core import files
from pacman.errors import InputError
from pacman.maze.layout import SYMBOLS, Layout, Point, faults, load_layout, maze_lines, parse_layout

SMALLEST_SIDE = 3
FIGURES = "PG1234"


def blank(width: int = 21, height: int = 13) -> Layout:
    rows = ["%" * width, *[f"%{' ' * (width - 2)}%"] * (height - 2), "%" * width]
    return painted(Layout(tuple(rows)), {(width // 2, 1): "P"})


def as_text(draft: Layout) -> str:
    return "".join(f"{row}\n" for row in draft.rows)


def painted(draft: Layout, symbols: Mapping[Point, str]) -> Layout:
    rows = list(draft.rows)
    for (x, y), symbol in symbols.items():
        rows[-1 - y] = rows[-1 - y][:x] + symbol + rows[-1 - y][x + 1 :]
    return Layout(tuple(rows))


def reflections(draft: Layout, point: Point, across: bool, along: bool) -> set[Point]:
    """The point, with its images from left to right and from top to bottom."""
    x, y = point
    xs, ys = {x, draft.width - 1 - x if across else x}, {y, draft.height - 1 - y if along else y}
    return {(x, y) for x in xs for y in ys}


def passage_ends(draft: Layout, point: Point) -> set[Point]:
    across, along = point[0] in (0, draft.width - 1), point[1] in (0, draft.height - 1)
    if across == along:
        raise InputError("A passage goes in the border, and not in a corner.")
    return reflections(draft, point, across, along)


def with_dots(draft: Layout) -> Layout:
    """On every empty cell that Pacman can reach."""
    return painted(draft, dict.fromkeys(draft.reachable() & set(draft.find(" ")), "."))


def widened(draft: Layout, wider: bool, in_middle: bool) -> Layout:
    """By one column. In the middle, that keeps a symmetry; else it is inside the right border."""
    if not SMALLEST_SIDE <= draft.width + (1 if wider else -1) <= limits.MAZE_SIDE:
        raise InputError(f"A side has from {SMALLEST_SIDE} to {limits.MAZE_SIDE} cells.")
    x = draft.width // 2 if in_middle else max(draft.width - 2, 0)
    if not wider:
        return Layout(tuple(row[:x] + row[x + 1 :] for row in draft.rows))
    column = [row[x] if in_middle and row[x] not in f"{FIGURES}o" else " " for row in draft.rows]
    if not in_middle:
        column[0] = column[-1] = "%"
    rows = zip(draft.rows, column, strict=True)
    return Layout(tuple(row[: x + 1] + symbol + row[x + 1 :] for row, symbol in rows))


def transposed(draft: Layout) -> Layout:
    return Layout(tuple(map("".join, zip(*draft.rows, strict=True))))


def problems(draft: Layout) -> dict[str, list[Point]]:
    """Each thing that keeps it from being played, with the cells that are to blame, if any."""
    found: dict[str, list[Point]] = {}
    for point, cause in faults(draft):
        found.setdefault(cause, []).extend([point] if point else [])
    if not found and not _survives_as_text(draft):
        gaps = [(x, y) for x, y in draft.find(" ") if x in (0, draft.width - 1)]
        found["a maze file can't hold these gaps in the border"] = gaps
    return found


def _survives_as_text(draft: Layout) -> bool:
    try:
        return parse_layout(as_text(draft)) == draft
    except InputError:
        return False


def load_draft(name: files.PathLike) -> Layout:
    """Any maze that `load_layout` takes, and also an invalid one, so that it can be mended."""
    try:
        return load_layout(name)
    except InputError:
        if not Path(name).is_file():
            raise
        numbered = maze_lines(files.read_text(name, limits.MAZE_FILE_BYTES))
        lines = dedent("\n".join(line.rstrip() for _, line in numbered)).splitlines()
        width, symbols = max(map(len, lines), default=0), set("".join(lines))
        if not (width and symbols <= set(SYMBOLS) and max(width, len(lines)) <= limits.MAZE_SIDE):
            raise
        return Layout(tuple(line.ljust(width) for line in lines), Path(name).stem)
