"""The grid's editing tools: what a click, a drag or the wheel does with each."""

import math
from collections.abc import Callable
from dataclasses import replace

from pacman import limits
from pacman.errors import InputError
from pacman.gridworld.grid import ALL_MOVES, EMPTY, WALL, Cell, Grid, Special
from pacman.ui.editing import CellEditor, Option

TOOLS = {
    "wall": "Click or drag to build walls",
    "exit +": "The wheel changes an exit's reward",
    "exit −": "The wheel changes an exit's reward",
    "start": "Click where episodes are to begin",
    "erase": "Click or drag to empty cells",
    "reward": "Click for a cell that pays; the wheel sets how much",
    "jump": "Click a cell, then where it sends the agent",
    "wind": "Click a column for more wind, or use the wheel",
    "moves": "The moves that the agent has, everywhere",
}
CONTENTS = {"wall": WALL, "exit +": 1.0, "exit −": -1.0, "erase": EMPTY}
STRONGEST_CLICKED_WIND = 3


class Editor(CellEditor[Grid]):
    def __init__(self, grid: Grid, adopt: Callable[[Grid], object]) -> None:
        super().__init__(grid, adopt)
        self.tool: str | None = None
        self.on_leaving = self.has_several_starts = False
        self.source: Cell | None = None  # of a jump that has no target yet
        self._paid = -1.0  # by new reward cells: what the wheel last chose

    @property
    def grid(self) -> Grid:
        return self.history.present

    @property
    def hint(self) -> str:
        if self.source:
            return "Now click where it sends the agent"
        return TOOLS[self.tool] if self.tool else "Pick a tool, then click the grid"

    def choose(self, tool: str) -> None:
        self.tool, self.source = None if tool == self.tool else tool, None

    @property
    def options(self) -> list[Option]:
        def either(flag: str, off: str, on: str) -> list[Option]:
            is_on = getattr(self, flag)
            return [
                (off, not is_on, lambda: setattr(self, flag, False)),
                (on, is_on, lambda: setattr(self, flag, True)),
            ]

        def toggle(move: str) -> Option:
            return move, move in self.grid.moves, lambda: self._toggle_move(move)

        if self.tool in ("reward", "jump"):
            return either("on_leaving", "on entry", "on leaving")
        if self.tool == "start":
            return either("has_several_starts", "move the start", "add or remove")
        return list(map(toggle, ALL_MOVES)) if self.tool == "moves" else []

    @property
    def paints(self) -> bool:
        return self.tool in ("wall", "erase")

    def apply(self, cell: Cell) -> None:
        grid = self.grid
        if self.tool in CONTENTS:
            self.history.change(grid.edited(cell, CONTENTS[self.tool]))
        elif self.tool == "start":
            self.history.change(grid.started_at(*self._starts_with(cell)))
        elif self.tool == "reward":
            self._set_special(cell, reward=self._paid)
        elif self.tool == "jump":
            self.source = self.source or cell
        elif self.tool == "wind":
            strength = self._wind(self.stroke[0])  # a drag spreads the first column's
            if len(self.stroke) == 1:
                strength = (strength + 1) % (min(STRONGEST_CLICKED_WIND, grid.height) + 1)
            self.history.change(grid.with_wind(cell[0], strength))

    def release(self) -> None:
        stroke, source = self.stroke, self.source
        try:
            if source and stroke and stroke[-1] != source:
                self.source = None
                self._set_special(source, to=stroke[-1])
        finally:
            super().release()

    def turn(self, cell: Cell, notches: int) -> None:
        """The wheel has turned over that cell."""
        grid = self.grid
        content, special = float(grid.cells[grid.index(cell)]), grid.specials.get(cell)
        if self.tool == "wind":
            self.history.change(grid.with_wind(cell[0], self._wind(cell) + notches))
        elif self.tool and math.isfinite(content):
            self.history.change(grid.edited(cell, _stepped(content, notches)))
        elif self.tool and special:
            paid = _stepped(special.reward or 0.0, notches)
            self.history.change(grid.edited(cell, replace(special, reward=paid)))
            self._paid = paid
        self.history.end_stroke()

    def _wind(self, cell: Cell) -> int:
        return self.grid.wind[cell[0] - 1] if self.grid.wind else 0

    def _starts_with(self, cell: Cell) -> set[Cell]:
        return (set(self.grid.starts) ^ {cell} if self.has_several_starts else set()) or {cell}

    def _set_special(self, cell: Cell, reward: float | None = None, to: Cell | None = None) -> None:
        """A cell may both pay and send, so what it already has stays."""
        old = self.grid.specials.get(cell, Special())
        reward = reward if old.reward is None else old.reward
        self.history.change(self.grid.edited(cell, Special(reward, to or old.to, self.on_leaving)))

    def _toggle_move(self, move: str) -> None:
        moves = "".join(m for m in ALL_MOVES if (m in self.grid.moves) != (m == move))
        if not moves:
            raise InputError("the agent needs at least one move")
        self.replace(replace(self.grid, moves=moves))


def _stepped(reward: float, notches: int) -> float:
    return limits.reward("a reward", round(reward + notches, 6))
