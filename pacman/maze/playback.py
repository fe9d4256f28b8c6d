"""Runs recorded moves through the rules."""

from collections.abc import Mapping, Sequence

import numpy as np

from pacman import limits
from pacman.core.moves import LETTERS, MOVES_IN, STOP
from pacman.errors import InputError
from pacman.jit import Bytes, compiled, internal
from pacman.maze.board import CLEARED, Board
from pacman.maze.ghosts import GhostPolicy
from pacman.maze.layout import Layout
from pacman.maze.state import State
from pacman.maze.tour import carry_over
from pacman.maze.world import MazeWorld

KEYFRAME_TURNS = 128


class Script(GhostPolicy):
    """Ghosts that do as they are told, if the rules allow it."""

    moves: Bytes

    @compiled
    def play(self, state: State, move: int) -> None:
        state.next_cell(move)  # which refuses a move that doesn't exist
        state.rules.step(state, move, self)

    @internal
    def choose(self, board: Board, index: int, legal: int) -> int:
        move = self.moves[index]
        return int(move) if legal >> move & 1 else int(MOVES_IN[legal, 0])


class Playback:
    """A recorded game, checked move by move, with quick access to any of its positions."""

    def __init__(
        self, world: MazeWorld, turns: Sequence[str], mazes: Mapping[int, Layout] | None = None
    ) -> None:
        """`mazes` are those that it moves on to, by the level at which it does."""
        state = world.new_state()
        self.turns, self._options, self._mazes = turns, world.options, mazes or {}
        self._starts: dict[Layout, State] = {}
        self._script = Script(world.random)
        self._script.moves = np.zeros(limits.GHOSTS, np.uint8)
        self._keyframes: list[State] = []
        self.scores: list[int] = []
        self.deaths: list[int] = []  # the positions from which the fatal turns were played
        for index, turn in enumerate(turns):
            if index % KEYFRAME_TURNS == 0:
                self._keyframes.append(state.copy())
            if state.terminal:
                raise InputError(f"turn {index + 1} comes after the end of the game")
            state = self._play(state, turn)
            if state.last_turn != turn:
                raise InputError(
                    f"turn {index + 1}, {turn[:40]!r}: {_fault(turn, state.last_turn)}"
                )
            self.scores.append(int(state.score))
            if state.died:
                self.deaths.append(index)
        self._keyframes.append(state)
        self.outcome = "win" if state.won else "loss" if state.terminal else "unfinished"
        self.score = int(state.score)

    def _play(self, state: State, turn: str) -> State:
        """In place, unless the turn leads into a new maze."""
        moves = [LETTERS.find(letter) % (STOP + 1) for letter in turn[: len(state.ghosts) + 1]]
        self._script.moves[: len(moves[1:])] = moves[1:]
        self._script.play(state, moves[0] if moves else STOP)
        layout = self._mazes.get(state.level)
        if layout is None or state.event != CLEARED or state.terminal:
            return state
        if layout not in self._starts:
            self._starts[layout] = MazeWorld(self._options.changed(layout=layout)).new_state()
        carry_over(start := self._starts[layout].copy(), state)
        return start

    def state_at(self, position: int) -> State:
        """The state after that many turns."""
        keyframe = position // KEYFRAME_TURNS
        state = self._keyframes[keyframe].copy()
        for turn in self.turns[keyframe * KEYFRAME_TURNS : position]:
            state = self._play(state, turn)
        return state


def _fault(given: str, played: str) -> str:
    for index, (wanted, made) in enumerate(zip(given, played, strict=False)):
        if wanted != made:
            return f"{wanted!r} is an illegal move for {f'ghost {index}' if index else 'Pacman'}"
    return f"it has {len(given)} moves, but by the rules it takes {len(played)}"
