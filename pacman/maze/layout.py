"""Maze files: reading them, and saying what is wrong with a bad one."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from pacman import limits
from pacman.core import files
from pacman.core.cells import as_html
from pacman.core.moves import DX, DY
from pacman.errors import InputError
from pacman.maze.generator import generate

Point = tuple[int, int]  # (x, y) from (0, 0) at the bottom left
SYMBOLS = "%.oPG1234= "
GENERATED = "generated"
Line = tuple[int, str]  # with its number in the file
_SPELLINGS = str.maketrans("pgO", "PGo", "\u200b\u2060\ufeff")  # the last three are invisible
_LEGEND = "a maze holds only % . o P G 1-4 = and spaces, and no text"
_HINTS = {
    "#": "a wall is %",
    "0": "a capsule is the letter o",
    "\t": "a tab has no fixed width, so write a space for each empty cell",
}
_STEPS = list(zip(DX[:4].tolist(), DY[:4].tolist(), strict=True))


@dataclass(frozen=True)
class Layout:
    """A valid maze as text. Make one with `load_layout` or `parse_layout`."""

    rows: tuple[str, ...]  # from the top
    name: str = field(default="maze", compare=False)

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<maze {self.name}: {self.description}>"

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def description(self) -> str:
        counts = {
            "ghost": len(self.find("G1234")),
            "dot": len(self.find(".")),
            "capsule": len(self.find("o")),
        }
        parts = [f"{count} {name}{'s' * (count != 1)}" for name, count in counts.items()]
        return ", ".join([f"{self.width}x{self.height}", *parts])

    def at(self, x: int, y: int) -> str:
        """The symbol there. Everything outside is wall."""
        return self.rows[-1 - y][x] if 0 <= x < self.width and 0 <= y < self.height else "%"

    def find(self, symbols: str) -> list[Point]:
        """Where these symbols stand: left to right, then bottom to top."""
        return sorted(
            (x, y)
            for y, row in enumerate(reversed(self.rows))
            for x, symbol in enumerate(row)
            if symbol in symbols
        )

    @property
    def ghost_starts(self) -> list[Point]:
        return sorted(self.find("G1234"), key=lambda point: self.at(*point).replace("G", "1"))

    def neighbors(self, x: int, y: int) -> Iterator[Point]:
        """Where each of the four moves leads; the cell itself where a move is blocked."""
        for dx, dy in _STEPS:
            inside = x + dx, y + dy
            wrapped = inside[0] % self.width, inside[1] % self.height
            if wrapped != inside:
                yield wrapped if self.at(x, y) == self.at(*wrapped) == "=" else (x, y)
            else:
                yield (x, y) if self.at(*inside) == "%" else inside

    def reachable(self) -> set[Point]:
        """The cells that Pacman can walk to."""
        frontier = self.find("P")
        seen = set(frontier)
        while frontier:
            fresh = set(self.neighbors(*frontier.pop())) - seen
            seen |= fresh
            frontier += fresh
        return seen


def load_layout(name: files.PathLike | Layout) -> Layout:
    """A bundled maze by its name, `generated:N`, or a maze file."""
    if isinstance(name, Layout):
        return name
    if isinstance(name, str) and name.lower().partition(":")[0] == GENERATED:
        digits = name.partition(":")[2]
        is_number = digits.isascii() and digits.isdigit() and len(digits) < 40
        return generated_layout(int(digits) if is_number else digits)
    path = files.locate("maze", name, "layouts", ".lay")
    text = files.read_text(path, limits.MAZE_FILE_BYTES)
    rows = parse_layout(text, str(path)).rows
    if rows[0].startswith("% % %") and not any(row[1::2].strip() for row in rows):
        raise InputError(f"{path}: every second column is blank: put no spaces between the cells")
    return Layout(rows, path.stem)


def generated_layout(number: object) -> Layout:
    number = limits.whole(f"the N of {GENERATED}:N", number, 0, limits.SEED)
    return Layout(generate(number), f"{GENERATED}:{number}")


def maze_lines(text: str) -> list[Line]:
    """The maze itself, without what an author, a word processor or a web page has added."""
    # NFKC makes plain spaces of all the other kinds, and three dots of an ellipsis.
    lines = files.numbered_rows(unicodedata.normalize("NFKC", text).translate(_SPELLINGS))
    lines = _without_heading(_without_heading(lines)[::-1])[::-1]
    is_double_spaced = not any(line.strip() for _, line in lines[1::2])
    return lines[::2] if is_double_spaced else lines


def _without_heading(lines: list[Line]) -> list[Line]:
    """Only beyond a closed border can words be told from a mistyped row."""
    for index, (_, line) in enumerate(lines):
        symbols = set(line.strip())
        if "%" in symbols and symbols <= set("%="):
            return lines[index:]
        if "%" in symbols or (symbols and symbols <= set(SYMBOLS)):
            break
    return lines


def parse_layout(text: str, source: str = "maze") -> Layout:
    lines = maze_lines(text)
    if not lines:
        raise InputError(f"{source}: the maze is empty")
    width = len(lines[0][1].strip())
    rows: list[str] = []
    indents: list[int] = []

    def refuse(line: int, column: int, cause: str) -> InputError:
        return InputError(f"{source}, line {line}, column {column}: {cause}")

    for number, line in lines:
        row, indent = line.strip(), len(line) - len(line.lstrip())
        if not row:
            raise refuse(number, 1, "a blank line inside the maze")
        for column, symbol in enumerate(row, indent + 1):
            if symbol not in SYMBOLS:
                hint = _HINTS.get(symbol, _LEGEND)
                raise refuse(number, column, f"unknown character {symbol!r}: {hint}")
        if max(width, len(rows) + 1) > limits.MAZE_SIDE:
            cause = f"the maze is over the limit of {limits.MAZE_SIDE} by {limits.MAZE_SIDE} cells"
            raise refuse(number, min(width, limits.MAZE_SIDE + 1), cause)
        # Spaces that make a short row fit exactly are gaps in the border, not padding.
        margin = indents[0] if indents else indent
        fits = len(line) == margin + width and indent >= margin and "\t" not in line[margin:]
        if len(row) < width and fits:
            row, indent = line[margin:], margin
        # Surplus wall is harmless beyond the border. Dropping the border itself is not.
        has_surplus = len(row) > width and row[width - 1] in "%=" and not row[width:].strip("%")
        if len(row) != width and not has_surplus:
            cause = f"uneven row: it has {len(row)} cells, but the first row has {width}"
            raise refuse(number, indent + min(len(row), width) + 1, cause)
        rows.append("".join(symbol if symbol in SYMBOLS else " " for symbol in row[:width]))
        indents.append(indent)

    layout = Layout(tuple(rows))
    if fault := next(faults(layout), None):
        (x, y), cause = fault[0] or (0, layout.height - 1), fault[1]
        raise refuse(lines[-1 - y][0], indents[-1 - y] + x + 1, cause)
    return layout


def faults(layout: Layout) -> Iterator[tuple[Point | None, str]]:
    """What keeps it from being played, and where, if that is in one place."""
    pacmen = sorted(layout.find("P"), key=lambda point: (-point[1], point[0]))
    if not pacmen:
        yield None, "the maze has no Pacman (P)"
    for point in pacmen[1:]:
        yield point, "a second Pacman: a maze has exactly one"
    if not layout.find("."):
        yield None, "the maze has no dots (.), so it can't be won"
    for point in layout.ghost_starts[limits.GHOSTS :]:
        yield point, f"the maze is over the limit of {limits.GHOSTS} ghosts"
    right, top = layout.width - 1, layout.height - 1
    for x, y in layout.find("="):
        across = x in (0, right) and right > 0 and layout.at(right - x, y) == "="
        along = y in (0, top) and top > 0 and layout.at(x, top - y) == "="
        if not (across or along):
            yield (x, y), "unpaired '=': it must be on the border, with a partner opposite"
    for point in sorted(set(layout.find(".")) - layout.reachable()) if pacmen else ():
        yield point, "Pacman can't reach this dot"
