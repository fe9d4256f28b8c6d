"""The view of a game that agents and features get, in plain Python and compiled alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from pacman.core.index import UNKNOWN
from pacman.core.moves import STOP
from pacman.errors import InputError
from pacman.jit import Functions, compiled, compiled_property, inlined, primitives, put
from pacman.maze import measure, rules
from pacman.maze.danger import SurveyedBoard
from pacman.maze.geometry import CAPSULE, DOT, EMPTY
from pacman.maze.ghosts import GhostPolicy


class State(SurveyedBoard):
    """One position. Cells and moves are small integers; distances are maze distances.

    Read `pacman`, `heading`, `ghosts`, `legal_moves`, `dots_left`, `lives`, `score`, `moves`,
    `terminal` and `won`. A distance to something that isn't there, or is sealed off, is `FAR`.
    """

    imagined_ghosts: GhostPolicy  # the real ghosts' behaviour, with the agent's random numbers
    feature_functions: Functions
    describing: bool  # a successor that a feature asks for gets no features, or it would never end

    @inlined
    def known(self, cell: int) -> int:
        if not 0 <= cell < self.maze.cells:
            raise IndexError("there is no such cell")
        return cell

    @inlined
    def neighbor(self, cell: int, move: int) -> int:
        """Where `move` leads from `cell`; the cell itself if a wall is in the way."""
        if not 0 <= move <= STOP:
            raise IndexError("there is no such move")
        return int(self.maze.neighbor[self.known(cell), move])

    @inlined
    def next_cell(self, move: int) -> int:
        """Where `move` takes Pacman."""
        return self.neighbor(self.pacman, move)

    @inlined
    def position(self, cell: int) -> tuple[int, int]:
        """The cell's (x, y), from (0, 0) at the bottom left."""
        return int(self.maze.x[self.known(cell)]), int(self.maze.y[cell])

    def cell_at(self, x: int, y: int) -> int | None:
        """The cell at that position; None for a wall. Plain Python only."""
        return self.maze.cell_at.get((x, y))

    @inlined
    def has_dot(self, cell: int) -> bool:
        return bool(self.items[self.known(cell)] == DOT)

    @inlined
    def has_capsule(self, cell: int) -> bool:
        return bool(self.items[self.known(cell)] == CAPSULE)

    @inlined
    def in_dead_end(self, cell: int) -> bool:
        return bool(self.maze.dead_end[self.known(cell)])

    @compiled_property
    def dots(self) -> Sequence[int]:
        """The cells that still hold a dot."""
        return np.nonzero(self.items == DOT)[0]  # type: ignore[return-value]

    @compiled_property
    def capsules(self) -> Sequence[int]:
        """The cells that still hold a capsule."""
        return np.nonzero(self.items == CAPSULE)[0]  # type: ignore[return-value]

    @inlined
    def distance(self, cell: int, other: int) -> int:
        return int(self.maze.distances_from(self.known(cell))[self.known(other)])

    @inlined
    def distance_to_dot(self, cell: int) -> int:
        return measure.to_dot(self, self.known(cell))

    @inlined
    def distance_to_capsule(self, cell: int) -> int:
        return measure.to_capsule(self, self.known(cell))

    @inlined
    def distance_to_ghost(self, cell: int) -> int:
        """To the nearest dangerous ghost."""
        return measure.to_ghost(self, self.known(cell), False)

    @inlined
    def distance_to_scared_ghost(self, cell: int) -> int:
        return measure.to_ghost(self, self.known(cell), True)

    def successor(self, move: int) -> Self:
        """One way in which the turn could go. It tells nothing of the real game's luck.

        Plain Python only: compiled code calls `imagine` on a state of its own.
        """
        if self.terminal:
            raise InputError("the game is over, so this state has no successor")
        future = self.copy()
        future._go_on(move)
        return future

    @compiled
    def _go_on(self, move: int) -> None:
        self.imagine(move)
        self.number = UNKNOWN
        if not self.describing:
            self.observe()

    def _edited_(self) -> None:
        put(self, legal=self.maze.open_moves[self.pacman], surveyed_at=-1 - self.moves)
        if not self.describing:
            self.observe()

    @compiled
    def imagine(self, move: int) -> float:
        """Play a turn in place, with the agent's random numbers, and return its reward."""
        self.next_cell(move)
        return rules.step(self, move, self.imagined_ghosts)

    @compiled
    def describe(self) -> None:
        features = self.features
        self.describing = True
        for move in range(4):
            if self.legal >> move & 1:
                for i in range(features.shape[1]):
                    features[move, i] = primitives.call(self.feature_functions, i, self, move)
            else:
                for i in range(features.shape[1]):
                    features[move, i] = 0.0
        self.describing = False

    @compiled
    def find_row(self) -> None:
        self.encode()
        space = self.space
        self.number = UNKNOWN if self.terminal else space.index.row_of(self.code, space.training)

    @compiled
    def encode(self) -> None:
        """Half a word for Pacman and for each ghost, then a bit for each dot and capsule."""
        code, ghosts, items = self.code, self.ghosts, self.items
        word = self.pacman
        for index in range(1, len(ghosts) + 1):
            ghost = ghosts[index - 1]
            bits = ghost.cell | ghost.heading << 16 | ghost.halfway << 19 | ghost.scared << 20
            if index & 1:
                word |= bits << 32
            else:
                code[index // 2 - 1], word = word, bits
        code[len(ghosts) // 2] = word
        count = self.maze.dot_count + self.maze.capsule_count
        for index in range(len(ghosts) // 2 + 1, len(code)):
            first = (index - len(ghosts) // 2 - 1) * 63
            word = 0
            for cell in range(first, min(first + 63, count)):
                word = word << 1 | (items[cell] != EMPTY)
            code[index] = word


def code_length(ghosts: int, items: int) -> int:
    return ghosts // 2 + 1 + -(-items // 63)
