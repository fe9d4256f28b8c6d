"""Everything that changes during a game."""

from __future__ import annotations

import ctypes
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray

from pacman.core.moves import LETTERS, STOP
from pacman.core.state import Observation
from pacman.jit import Array, Below, ReadOnly, Record, inlined
from pacman.maze.geometry import Maze

# What cut the last turn short, if anything did.
NOTHING, DIED, CLEARED = 0, 1, 2
QUICK_EVERY = 10  # a quickened ghost gains a cell in so many turns
CELL, MOVE = Below("maze.cells", "a cell"), Below(STOP + 1, "a move")


class Ghost(Record):
    cell: int
    start: int
    heading: int  # STOP until it has moved
    scared: int  # the turns for which it stays scared; 0 when it is dangerous
    waiting: int  # the turns until it is back in play. Till then it is harmless and can't be eaten
    halfway: bool  # it stands between `cell` and the next cell along its heading
    move: int  # what it did in the last turn
    eaten: bool  # in the last turn

    limits: ClassVar = {
        "cell": CELL,
        "start": CELL,
        "heading": MOVE,
        "scared": Below(2**11, "a number of turns"),
        "waiting": Below(2**15, "a number of turns"),
        "halfway": Below(2, "true or false"),
    }
    _fields_ = (
        ("cell", ctypes.c_uint32),
        ("start", ctypes.c_uint32),
        ("scared", ctypes.c_int16),
        ("waiting", ctypes.c_int16),
        ("heading", ctypes.c_uint8),
        ("move", ctypes.c_int8),
        ("halfway", ctypes.c_bool),
        ("eaten", ctypes.c_bool),
    )

    def __hash__(self) -> int:
        raise TypeError("a ghost changes, so it can't be a key: use ghost.cell, or the whole state")

    def __repr__(self) -> str:
        timer = f"waiting={self.waiting}" if self.waiting else f"scared={self.scared}"
        return f"Ghost(cell={self.cell}, heading={LETTERS[self.heading]}, {timer})"


class Board(Observation):
    _noun_ = "a state of the maze"

    maze: Maze
    pacman: Annotated[int, CELL]
    heading: Annotated[int, MOVE]  # his last real move; STOP until he has made one
    ghosts: Annotated[list[Ghost], Array(Ghost, owned=True)]
    items: Annotated[NDArray[np.uint8], Array(np.uint8, owned=True)]  # what lies in each cell
    dots_left: int
    hunger: int  # the turns since he last ate a dot
    lives: int
    level: int
    last_level: int
    clock: int  # the turns since everyone stood at their start

    # Only the arcade rules change these.
    fruit: int  # the turns for which the fruit stays; 0 when there is none
    meals: int  # the ghosts eaten on the latest capsule
    turnabout: int  # the turns until the ghosts turn round; 0 if that isn't in sight
    quick_at: int = -1  # the dots left at which the red ghost quickens

    # The last turn, for replays and animation.
    move: Annotated[int, MOVE]
    ghosts_moved: ReadOnly
    event: int

    @inlined
    def is_quick(self, ghost_index: int) -> bool:
        return ghost_index == 0 and self.dots_left <= self.quick_at

    @property
    def last_turn(self) -> str:
        """As a replay writes it: Pacman's move, then that of each ghost that got to move."""
        moves = [self.move, *(ghost.move for ghost in self.ghosts[: self.ghosts_moved])]
        return "".join(LETTERS[move] for move in moves)

    def __repr__(self) -> str:
        return f"<the maze after {self.moves} moves, with Pacman in cell {self.pacman}>"

    def __str__(self) -> str:
        maze = self.maze
        rows = [[symbol if symbol in "%=" else " " for symbol in row] for row in maze.layout.rows]
        marks = [(cell, " .o"[self.items[cell]]) for cell in np.flatnonzero(self.items).tolist()]
        marks += [(maze.fruit_cell, "F")] * (self.fruit > 0) + [(self.pacman, "P")]
        marks += [(g.cell, "w" if g.waiting else "g" if g.scared else "G") for g in self.ghosts]
        for cell, mark in marks:
            rows[-1 - maze.y[cell]][maze.x[cell]] = mark
        return "\n".join("".join(row) for row in rows)
