"""A grid, and how it is written. Cells are named (column, row) from (1,1) at the bottom left."""

from __future__ import annotations

import itertools
import math
import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pacman.core.cells import as_html
from pacman.core.moves import LETTERS
from pacman.errors import InputError
from pacman.jit import FloatTable

Cell = tuple[int, int]
EMPTY, WALL = math.nan, math.inf  # any finite number is an exit
ALL_MOVES = LETTERS[:4]


@dataclass(frozen=True)
class Special:
    """A cell that is no exit, and pays its own reward or sends the agent elsewhere."""

    reward: float | None = None  # by default the living reward
    to: Cell | None = None  # where it sends the agent
    on_leaving: bool = False  # it acts on every move from the cell, not on one that ends there

    def __str__(self) -> str:
        parts = [] if self.reward is None else [f"reward {number_text(self.reward)}"]
        parts += [f"to ({self.to[0]},{self.to[1]})"] if self.to else []
        return ", ".join(parts + ["on leaving"] * self.on_leaving)

    def pays(self, living_reward: float) -> float:
        return living_reward if self.reward is None else self.reward

    @property
    def is_passed_through(self) -> bool:
        """The agent never stands in it."""
        return self.to is not None and not self.on_leaving


@dataclass(frozen=True, eq=False)
class Grid:
    cells: FloatTable  # rows from the top
    starts: tuple[Cell, ...]
    specials: Mapping[Cell, Special] = field(default_factory=dict)
    wind: tuple[int, ...] = ()  # how far each column pushes the agent north
    moves: str = ALL_MOVES
    settings: Mapping[str, float | str] = field(default_factory=dict)  # which options override
    name: str = "grid"

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<grid {self.name}: {self.description}>"

    def __post_init__(self) -> None:
        for start in self.starts:
            is_special = start in self.specials and self.specials[start].is_passed_through
            if is_special or not math.isnan(self.cells[self.index(start)]):
                raise InputError("a start must stay an empty cell: move it first")
        for column, row in {special.to for special in self.specials.values() if special.to}:
            is_inside = 1 <= column <= self.width and 1 <= row <= self.height
            there = self.specials.get((column, row))
            if (
                not is_inside
                or self.cells[self.index((column, row))] == WALL
                or (there and there.is_passed_through)
            ):
                raise InputError(
                    f"a cell sends the agent to ({column},{row}), where it can't stand"
                )

    def __eq__(self, other: object) -> bool:
        """The same board, whatever its name and settings."""
        if self is other or not isinstance(other, Grid):
            return self is other
        parts = ((g.starts, dict(g.specials), g.wind, g.moves) for g in (self, other))
        return next(parts) == next(parts) and np.array_equal(self.cells, other.cells, True)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def start(self) -> Cell:
        return self.starts[0]

    @property
    def description(self) -> str:
        exits = " ".join(
            f"{reward:+g}" for reward in np.unique(self.cells[np.isfinite(self.cells)])
        )
        extras = ["wind"] * bool(self.wind) + ["special cells"] * bool(self.specials)
        return ", ".join(
            [f"{self.width}x{self.height}", f"exits {exits}" if exits else "no exit", *extras]
        )

    def index(self, cell: Cell) -> tuple[int, int]:
        """Where the cell is in an array whose rows start at the top."""
        return self.height - cell[1], cell[0] - 1

    def edited(self, cell: Cell, content: float | Special) -> Grid:
        """A copy with EMPTY, WALL, an exit's reward or a special in that cell."""
        cells, specials = self.cells.copy(), {c: s for c, s in self.specials.items() if c != cell}
        if cell in self.starts and not (isinstance(content, float) and math.isnan(content)):
            raise InputError("a start must stay an empty cell: move it first")
        cells[self.index(cell)] = EMPTY if isinstance(content, Special) else content
        specials |= {cell: content} if isinstance(content, Special) else {}
        return replace(self, cells=cells, specials=specials)

    def started_at(self, *starts: Cell) -> Grid:
        grid = self
        for cell in set(starts) - set(self.starts):
            grid = grid.edited(cell, EMPTY)
        return replace(grid, starts=tuple(sorted(starts, key=self.index)))

    def with_wind(self, column: int, strength: int) -> Grid:
        wind = list(self.wind or [0] * self.width)
        wind[column - 1] = max(-self.height, min(strength, self.height))
        return replace(self, wind=tuple(wind) if any(wind) else ())

    def __str__(self) -> str:
        """As in its file."""
        lines = {name.replace("_", " "): value for name, value in self.settings.items()}
        lines |= {"moves": self.moves} if self.moves != ALL_MOVES else {}
        lines |= {"wind": " ".join(map(str, self.wind))} if self.wind else {}
        lines |= {name: str(special) for special, name in self._legend().items()}
        head = "".join(
            f"{k}: {v if isinstance(v, str) else number_text(v)}\n" for k, v in lines.items()
        )
        return head + "\n" * bool(head) + self.picture()

    def picture(self, agent: Cell | None = None) -> str:
        """Its rows, with `@` where the agent is."""
        symbols = np.where(self.cells == WALL, "#", ".").astype(object)
        exits, legend = np.isfinite(self.cells), self._legend()
        symbols[exits] = [f"{reward:+}".removesuffix(".0") for reward in self.cells[exits].tolist()]
        marks = {cell: legend[special] for cell, special in self.specials.items()}
        for cell, mark in (marks | dict.fromkeys(self.starts, "S") | {agent: "@"}).items():
            if cell:
                symbols[self.index(cell)] = mark
        width = max(map(len, set(symbols.flat)))
        return "".join(
            " ".join(symbol.rjust(width) for symbol in row) + "\n" for row in symbols.tolist()
        )

    def _legend(self) -> dict[Special, str]:
        in_order = (self.specials[cell] for cell in sorted(self.specials, key=self.index))
        return dict(zip(dict.fromkeys(in_order), _names(), strict=False))


def _names() -> Iterator[str]:
    yield from (letter for letter in string.ascii_uppercase if letter not in "SFGH")
    yield from (f"A{number}" for number in itertools.count(1))


def number_text(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
