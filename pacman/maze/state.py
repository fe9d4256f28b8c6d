"""The view of a game that agents and features get, in plain Python and compiled alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from pacman import limits
from pacman.core.cells import as_html
from pacman.core.index import UNKNOWN
from pacman.core.moves import STOP
from pacman.errors import InputError
from pacman.jit import (
    Functions,
    Ints,
    compiled,
    compiled_property,
    inlined,
    internal,
    primitives,
    put,
    unchecked,
)
from pacman.maze import measure
from pacman.maze.board import Ghost
from pacman.maze.danger import SurveyedBoard
from pacman.maze.geometry import CAPSULE, DOT, EMPTY
from pacman.maze.ghosts import CYCLE_TURNS, GhostPolicy
from pacman.maze.rules import Rules

SITUATIONS = 2**16  # the bits that Pacman's half of a word has to spare


@unchecked
def ghost_code(ghost: Ghost) -> int:
    bits = ghost.cell | ghost.heading << 16 | ghost.halfway << 19 | ghost.scared << 20
    if ghost.waiting:  # then it isn't scared. A longer wait follows from its cell
        bits |= min(ghost.waiting, 0x7FF) << 20 | 1 << 31
    return bits


class State(SurveyedBoard):
    """One position. Cells and moves are small integers; distances are maze distances.

    Read `pacman`, `heading`, `ghosts`, `legal_moves`, `dots_left`, `lives`, `score`, `moves`,
    `terminal` and `won`. A distance to something that isn't there, or is sealed off, is `FAR`.
    """

    rules: Rules
    imagined_ghosts: GhostPolicy  # the real ghosts' behaviour, with the agent's random numbers
    feature_functions: Functions
    describing: bool  # a successor that a feature asks for gets no features, or it would never end

    _repr_html_ = as_html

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

    @compiled_property
    def fruit_cell(self) -> int:
        """Where the fruit lies, for `fruit` more turns."""
        return self.maze.fruit_cell

    @compiled
    def approach(self, a: int) -> int:
        return self.distance_to_dot(self.pacman) - self.distance_to_dot(self.next_cell(a))

    def successor(self, move: int) -> Self:
        """One way in which the turn could go. It tells nothing of the real game's luck.

        Plain Python only: compiled code calls `imagine` on a state of its own.
        """
        if self.terminal:
            raise InputError("the game is over, so this state has no successor")
        future = self.copy()
        future._go_on(move)
        return future

    def outcomes(self, move: int) -> list[tuple[float, Self, float]]:
        """Every way in which the turn can go: (probability, next state, reward).

        Plain Python only.
        """
        if self.terminal:
            raise InputError("the game is over, so this state has no outcomes")
        found, is_left = list[tuple[float, Self, float]](), True
        while is_left:
            future = self.copy()
            chance, reward, is_left = future._go_on_by_fork(move, not found)
            found.append((chance, future, reward))
            if len(found) > limits.TURN_OUTCOMES:
                raise InputError(f"this turn can go in over {len(found) - 1:,} ways: use successor")
        for _, future, _ in found:  # only now, since a feature may ask for outcomes of its own
            future._settle()
        return found

    @compiled
    def _go_on_by_fork(self, move: int, is_first: bool) -> tuple[float, float, bool]:
        forks = self.imagined_ghosts.forks
        self.next_cell(move)
        if is_first:
            forks.start()
        forks.is_active = True
        reward = self.imagine(move)
        forks.is_active, chance = False, forks.chance
        return chance, reward, forks.advance()

    @compiled
    def _go_on(self, move: int) -> None:
        self.imagine(move)
        self._settle()

    @inlined
    def _settle(self) -> None:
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
        return self.rules.step(self, move, self.imagined_ghosts)

    @compiled
    def imagine_at(self, move: int, point: float) -> float:
        """Lay the turn's outcomes end to end from 0 to 1, each as long as its chance.

        Play the one at that point, in place, and return where it ends.
        """
        forks = self.imagined_ghosts.forks
        self.next_cell(move)
        forks.is_active, forks.is_aimed, forks.point, forks.chance = True, True, point, 1.0
        self.imagine(move)
        forks.is_active = forks.is_aimed = False
        return point + (1 - forks.point) * forks.chance

    @compiled
    def describe(self) -> None:
        features = self.features
        self.describing = True
        primitives.clear(features)  # for the moves that are blocked
        for move in self.legal_moves:
            for i in range(features.shape[1]):
                features[move, i] = primitives.call(self.feature_functions, i, self, move)
        self.describing = False

    @compiled
    def find_row(self) -> None:
        space = self.space
        self.encode()
        if space.is_exact:
            self.code[0] |= self.situation() << 16
        self.number = UNKNOWN if self.terminal else space.index.row_of(self.code, space.training)

    @compiled
    def encode(self) -> None:
        """Half a word for Pacman and for each ghost, then a bit for each dot and capsule.

        Pacman's has bits to spare: for the arcade rules' fruit and meals, or for a `situation`.
        """
        code, ghosts, items = self.code, self.ghosts, self.items
        word = self.pacman | self.fruit << 16 | self.meals << 24
        for index in range(1, len(ghosts) + 1):
            bits = ghost_code(ghosts[index - 1])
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

    # A table ignores lives, levels and what only some ghosts care about. An exact model can't.

    @property
    def situations(self) -> int:
        recalled = CYCLE_TURNS * (STOP + 1) if self.imagined_ghosts.recalls else 1
        return self.lives * self.last_level * recalled

    @unchecked
    def situation(self) -> int:
        number = (self.lives - 1) * self.last_level + self.level - 1
        if self.imagined_ghosts.recalls:
            number = (number * CYCLE_TURNS + self.clock % CYCLE_TURNS) * (STOP + 1) + self.heading
        return number & (SITUATIONS - 1)

    @compiled
    def encode_exactly(self) -> None:
        self.encode()
        self.code[0] |= self.situation() << 16

    @internal
    def decode(self, code: Ints) -> None:
        """The reverse of `encode_exactly`, for a game that isn't over."""
        ghosts, items, maze = self.ghosts, self.items, self.maze
        self.pacman, situation = code[0] & 0xFFFF, code[0] >> 16 & (SITUATIONS - 1)
        if self.imagined_ghosts.recalls:
            situation, self.heading = divmod(situation, STOP + 1)
            situation, self.clock = divmod(situation, CYCLE_TURNS)
        self.lives, self.level = situation // self.last_level + 1, situation % self.last_level + 1
        for index in range(1, len(ghosts) + 1):
            ghost, bits = ghosts[index - 1], code[index // 2] >> 32 * (index & 1)
            ghost.cell, ghost.heading = bits & 0xFFFF, bits >> 16 & 7
            ghost.halfway, ghost.scared = bits >> 19 & 1, bits >> 20 & 0x7FF
        count, self.dots_left = maze.dot_count + maze.capsule_count, 0
        for cell in range(count):
            last = min(cell // 63 * 63 + 63, count) - 1
            is_there = code[len(ghosts) // 2 + 1 + cell // 63] >> last - cell & 1
            items[cell] = maze.items[cell] * is_there
            self.dots_left += items[cell] == DOT
        self.legal = maze.open_moves[self.pacman]


def code_length(ghosts: int, items: int) -> int:
    return ghosts // 2 + 1 + -(-items // 63)
