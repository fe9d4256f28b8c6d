"""The part of a state that looks the same in every world."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pacman.core.index import StateIndex
from pacman.core.moves import MoveSets
from pacman.jit import (
    Array,
    Frozen,
    ReadOnly,
    Struct,
    compiled_property,
    in_python,
    inlined,
    primitives,
    put,
    virtual,
)

NO_SUCH_MOVE = "there is no such move, or it has no value: use s.legal_moves"
WHOLE_WORLD = -1  # in a deep copy's memo: the states' world is being copied along with them


class StateSpace(Frozen):
    """What all the states of one world share."""

    sets: MoveSets
    index: StateIndex
    is_indexed: bool  # states get their rows from the index, since the world can't list them
    is_exact: bool  # and that index is the model's, so a row is a state of the MDP
    training: bool  # the loop that is running now is learning

    def __init__(self, sets: MoveSets, has_rows: bool) -> None:
        self.sets, self.has_rows = sets, has_rows
        self.index = StateIndex(0, 0)
        self.identity: object = None  # equal for worlds whose states are the same
        self.legend: tuple[object, ...] = ()  # what its states need in order to name themselves
        self.loop: object = None  # the one that is running now

    def start_index(self, width: int, cap: int) -> None:
        put(self, index=StateIndex(width, cap), is_indexed=True)
        self.index.grow()
        self.has_rows = True


class Observation(Struct):
    _noun_, _reused_, _index_ = "a state of this world", True, "number"
    _derived_: ClassVar[tuple[str, ...]] = ("code", "features")  # these follow from the rest

    space: StateSpace
    sets: MoveSets  # the space's, nearer to hand
    legal: ReadOnly  # the number of its set of moves
    number: ReadOnly  # see `row`
    terminal: bool  # the episode has ended by the rules; a time-out is not terminal
    won: bool
    died: bool  # in the move that led here
    score: float
    moves: int
    code: Annotated[NDArray[np.int64], Array(np.int64, owned=True)]
    features: Annotated[NDArray[np.float64], Array(np.float64, 2, owned=True)]  # [move, feature]

    def __init__(self, space: StateSpace) -> None:
        self.space, self.sets, self._home_ = space, space.sets, space
        self._keyed_: tuple[bytes, tuple[int, ...]] = b"", ()  # a key, and the fields that gave it

    copy = Struct.__copy__

    @compiled_property
    def legal_moves(self) -> Sequence[int]:
        """The moves that are open here."""
        return self.sets.moves_in(self.legal)  # type: ignore[return-value]

    @in_python(legal_moves)
    def _legal_moves(self) -> Sequence[int]:
        return self.sets.tuples[self._block_.legal]  # type: ignore[no-any-return]

    @compiled_property
    def row(self) -> int:
        """Its row in a table. The state itself can be the index: Q[s, a] is Q[s.row, a]."""
        return self.number

    @in_python(row)
    def __index__(self) -> int:
        if not self.space.has_rows:
            raise TypeError(
                "only a TableAgent's states have rows in the maze. Keep your values in a "
                "dictionary, with the state as the key"
            )
        return self._block_.number  # type: ignore[no-any-return]

    @inlined
    def checked(self, a: int) -> int:
        """Users pass moves to compiled code, which would read out of bounds without a word."""
        if not 0 <= a < self.sets.allows.shape[1]:
            raise IndexError(NO_SUCH_MOVE)
        return a

    @inlined
    def allows(self, a: int) -> bool:
        allows = self.sets.allows
        return 0 <= a < allows.shape[1] and bool(allows[np.uint64(self.legal), np.uint64(a)])

    @virtual
    def encode(self) -> None:
        """Fill `code`, so that two states get the same code exactly when they are the same."""

    @virtual
    def describe(self) -> None:
        """Fill `features` for each legal move."""

    @virtual
    def approach(self, a: int) -> int:
        """1 if the move leads nearer to the next reward, −1 if away; 0 if the world can't tell."""
        return 0

    @inlined
    def observe(self) -> None:
        """Give it the features and the row that its world's agent uses.

        Nothing follows a terminal state, so it has no features, and its row holds zeros.
        """
        features, space = self.features, self.space
        if features.shape[1] and not self.terminal:
            self.describe()
        elif features.shape[1]:
            primitives.clear(features)
        if space.is_indexed:
            self.find_row()

    @virtual
    def find_row(self) -> None:
        """For a world that can't list its states."""

    @property
    def key(self) -> tuple[int, ...]:
        """The same for equal boards, whatever the score. Use it as a dictionary key."""
        if self._keyed_[0] != bytes(self._block_):  # a rule asks for the same one a dozen times
            self.encode()
            self._keyed_ = bytes(self._block_), tuple(self.code.tolist())
        return self._keyed_[1]

    def __eq__(self, other: object) -> bool:
        # Equal to its key too, so that either finds the other in a dictionary.
        return self.key == (other.key if isinstance(other, Observation) else other)

    def __hash__(self) -> int:
        return hash(self.key)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        if WHOLE_WORLD not in memo:
            return self.copy()
        make, arguments, content = self.__reduce__()
        twin: Self = memo.setdefault(id(self), make(*arguments))  # type: ignore[assignment]
        twin.__setstate__(copy.deepcopy(content, memo))
        return twin


# An override may narrow this to its own world's kind of state.
AnyState = Annotated[Any, Observation]
