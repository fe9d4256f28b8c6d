"""Grid files. Cells are named (column, row) from (1,1) at the bottom left."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from pacman import limits
from pacman.core import files
from pacman.errors import InputError
from pacman.jit import FloatTable

Cell = tuple[int, int]
EMPTY, WALL = math.nan, math.inf  # any finite number is an exit
_START = -math.inf
_SYMBOLS = {".": EMPTY, "#": WALL, "S": _START, "s": _START}
_PLAIN = str.maketrans('−–—‒;"', "----  ")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# A comma separates cells, as a spreadsheet writes them, unless it might be a decimal comma.
_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")


@dataclass(frozen=True, eq=False)
class Grid:
    cells: FloatTable  # rows from the top
    start: Cell
    name: str = "grid"

    def __eq__(self, other: object) -> bool:
        same_start = isinstance(other, Grid) and self.start == other.start
        return self is other or (same_start and np.array_equal(self.cells, other.cells, True))  # type: ignore[attr-defined]

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    def index(self, cell: Cell) -> tuple[int, int]:
        """Where the cell is in an array whose rows start at the top."""
        return self.height - cell[1], cell[0] - 1

    def edited(self, cell: Cell, content: float) -> Grid:
        """A copy with EMPTY, WALL or an exit's reward in that cell."""
        if cell == self.start:
            raise InputError("the start must stay an empty cell: move it first")
        cells = self.cells.copy()
        cells[self.index(cell)] = content
        return replace(self, cells=cells)

    def started_at(self, cell: Cell) -> Grid:
        return self if cell == self.start else replace(self.edited(cell, EMPTY), start=cell)

    def __str__(self) -> str:
        return self.text()

    def text(self, agent: Cell | None = None) -> str:
        """As in its file, with `@` where the agent is."""
        symbols = np.where(self.cells == WALL, "#", ".").astype(object)
        exits = np.isfinite(self.cells)
        symbols[exits] = [f"{reward:+}".removesuffix(".0") for reward in self.cells[exits].tolist()]
        symbols[self.index(self.start)] = "S"
        if agent:
            symbols[self.index(agent)] = "@"
        width = max(map(len, set(symbols.flat)))
        return "".join(
            " ".join(symbol.rjust(width) for symbol in row) + "\n" for row in symbols.tolist()
        )


def load_grid(name: files.PathLike | Grid) -> Grid:
    """A bundled grid by its name, or a grid file."""
    if isinstance(name, Grid):
        return name
    path = files.locate("grid", name, "layouts", ".grid")
    text = files.read_text(path, limits.GRID_FILE_BYTES)
    return replace(parse_grid(text, str(path)), name=path.stem)


def separate_cells(text: str) -> str:
    """The text with spaces for all separators and `-` for all dashes. Columns stay in place."""
    plain = text.translate(_PLAIN)
    return _COMMA.sub(" ", plain) if "," in plain else plain


def parse_grid(text: str, source: str = "grid") -> Grid:
    lines = files.numbered_rows(separate_cells(text))
    if not lines:
        raise InputError(f"{source}: the grid is empty")

    def refuse(row: int, position: int, cause: str) -> InputError:
        number, line = lines[row]
        starts = (
            token.start() for i, token in enumerate(re.finditer(r"\S+", line)) if i == position
        )
        return InputError(f"{source}, line {number}, column {next(starts, len(line)) + 1}: {cause}")

    rows: list[list[float]] = []
    for row, (_, line) in enumerate(lines):
        tokens = line.split(maxsplit=limits.GRID_SIDE)
        if max(len(tokens), len(lines)) > limits.GRID_SIDE:
            side = f"{limits.GRID_SIDE:,}"
            raise refuse(row, 0, f"the grid is over the limit of {side} by {side} cells")
        contents = dict(_SYMBOLS)
        for token in dict.fromkeys(tokens):
            if token in contents:
                continue
            if not _NUMBER.fullmatch(token):
                raise refuse(row, tokens.index(token), _unknown_cell(token))
            contents[token] = float(token)
            if abs(contents[token]) > limits.REWARD:
                cause = f"an exit's reward must be within ±{limits.REWARD:,.0f}"
                raise refuse(row, tokens.index(token), cause)
        if rows and len(tokens) != (width := len(rows[0])):
            cause = f"uneven row: it has {len(tokens)} cells, but the first row has {width}"
            raise refuse(row, width, cause)
        rows.append([contents[token] for token in tokens])

    cells = np.array(rows)
    starts = np.argwhere(cells == _START).tolist()
    if not starts:
        raise refuse(0, 0, "the grid has no start (S)")
    if len(starts) > 1:
        raise refuse(starts[1][0], starts[1][1], "a second start: a grid has exactly one")
    cells[cells == _START] = EMPTY
    return Grid(cells, (starts[0][1] + 1, len(rows) - starts[0][0]))


def _unknown_cell(token: str) -> str:
    if "," in token:
        return f"{token[:20]!r} is ambiguous: write decimals with a point, and cells with spaces"
    return f"unknown cell {token[:20]!r}: a grid holds . # S and numbers, separated by spaces"
