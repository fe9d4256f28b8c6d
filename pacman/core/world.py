"""What an agent sees, and what a world must do. The maze and the grid both follow this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pacman.core.moves import MOVE_COUNT, MOVES_IN
from pacman.core.random import Random
from pacman.jit import Array, Struct, compiled_property, inlined, virtual


class Observation(Struct):
    """The part of a state that looks the same in every world."""

    _noun_, _reused_ = "a state", True

    legal: int  # a mask of moves
    terminal: bool  # the episode has ended by the rules; a time-out is not terminal
    won: bool
    died: bool  # in the move that led here
    final_value: float  # what a terminal state is worth
    score: float
    moves: int
    row: int  # its row in a tabular agent's table
    code: Annotated[NDArray[np.int64], Array(np.int64, owned=True)]
    features: Annotated[NDArray[np.float64], Array(np.float64, 2, owned=True)]  # [move, feature]

    @compiled_property
    def legal_moves(self) -> Sequence[int]:
        """The moves that are open here."""
        moves: Any = MOVES_IN[self.legal, : MOVE_COUNT[self.legal]]
        return moves  # type: ignore[no-any-return]

    @virtual
    def encode(self) -> None:
        """Fill `code`, so that two states get the same code exactly when they are the same."""

    @virtual
    def describe(self) -> None:
        """Fill `features` for each legal move."""

    @property
    def key(self) -> tuple[int, ...]:
        """The same for equal boards, whatever the score. Use it as a dictionary key."""
        self.encode()
        return tuple(self.code.tolist())

    def __eq__(self, other: object) -> bool:
        # Equal to its key too, so that a saved dictionary of states still finds them.
        return self.key == (other.key if isinstance(other, Observation) else other)

    def __hash__(self) -> int:
        return hash(self.key)

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()  # what the copies share never changes

    copy = Struct.__copy__


# An override may narrow this to its own world's kind of state.
AnyState = Annotated[Any, Observation]


@inlined
def checked_move(a: int) -> int:
    """Users pass moves to compiled code, which would read out of bounds without a word."""
    if not 0 <= a < 4:
        raise IndexError("a move must be NORTH, SOUTH, EAST or WEST")
    return a


class World(Struct):
    kind: ClassVar[str]
    max_moves: int
    can_stop: bool
    training: bool
    random: Random  # the world's own luck, which no state refers to
    agent_random: Random  # for the agent's choices and for the futures that it imagines
    feature_names: Sequence[str] = ()
    feature_set: str = ""
    user_functions: Sequence[Any] = ()

    def __init__(self, max_moves: int) -> None:
        self.max_moves = max_moves
        self.random = Random()
        self.agent_random = Random()

    @property
    def size(self) -> int:
        """The number of cells."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        raise NotImplementedError

    def new_state(self) -> Any:
        """A fresh start state."""
        raise NotImplementedError

    @virtual
    def reset(self, s: AnyState) -> None:
        """Turn `s` into the start state."""

    @virtual
    def step(self, s: AnyState, a: int, s_next: AnyState) -> float:
        """Write the result of move `a` in `s` into `s_next`, which may be `s` itself.

        Returns the reward.
        """
        return 0.0
