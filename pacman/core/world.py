"""What a world must do, and what it says of itself. Nothing above it asks which world it is."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Generic, Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from pacman import limits
from pacman.core.mdp import MDP
from pacman.core.moves import ARROWS, LETTERS, NAMES
from pacman.core.policy import Policy
from pacman.core.random import Random
from pacman.core.state import WHOLE_WORLD, AnyState, Observation, StateSpace
from pacman.errors import InputError
from pacman.jit import Bools, Frozen, virtual

S = TypeVar("S", bound=Observation, default=AnyState)
DEFAULT_FEATURES = "default"  # as the `features` option: the world's usual ones
Given = Mapping[str, Any]  # options as a user gave them, unchecked
Plain = str | int | float | None


@dataclass(frozen=True, kw_only=True)
class Options:
    """A world's options, checked. Its fields are the names that users give, `layout` among them."""

    max_moves: int | None = None  # as given, so that a default is worked out anew elsewhere

    # A save holds the layout and the features apart from the rest, and never names a file.
    _not_plain_: ClassVar[tuple[str, ...]] = ("layout", "features")

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @classmethod
    def of(cls, given: Given) -> Self:
        """From what the user gave. This is the one place where it is checked."""
        raise NotImplementedError

    @classmethod
    def usual_features(cls, predicts_values: bool) -> str:
        """For an agent that is given none: one that predicts values, or only ranks the moves."""
        return DEFAULT_FEATURES

    @staticmethod
    def checked_moves(given: Given) -> int | None:
        moves = given.get("max_moves")
        return None if moves is None else limits.whole("max_moves", moves, 1, limits.COUNT)

    @property
    def plain(self) -> dict[str, Plain]:
        return {name: getattr(self, name) for name in self.names() if name not in self._not_plain_}

    def changed(self, **changes: object) -> Self:
        return self.of({name: getattr(self, name) for name in self.names()} | changes)

    @property
    def layout_name(self) -> str:
        raise NotImplementedError

    @property
    def layout_rows(self) -> list[str]:
        """The layout as text, from which `parse_layout` makes it again."""
        raise NotImplementedError

    @classmethod
    def parse_layout(cls, rows: Sequence[str], name: str) -> object:
        raise NotImplementedError

    @property
    def identity(self) -> object:
        """Equal for two worlds whose states are the same."""
        raise NotImplementedError

    @property
    def feature_ids(self) -> list[str]:
        """The features, as a save names them."""
        raise NotImplementedError

    @classmethod
    def parse_features(cls, ids: Sequence[str]) -> object:
        return ids[0]


class World(Frozen, Generic[S]):
    kind: ClassVar[str]  # its name in saves and messages
    title: ClassVar[str]  # for headings
    command: ClassVar[str]  # the one that runs it
    option_class: ClassVar[type[Options]]
    layouts: ClassVar[str | None] = None  # the suffix of its bundled files
    feature_sets: ClassVar[Collection[str]] = ()  # those that an agent may name as its default
    score_decimals: ClassVar[int] = 3
    is_measured: ClassVar[bool] = False  # every run is compared with the exact answer
    is_foreign: ClassVar[bool] = False  # another program plays it, in Python
    weights_carry_over: ClassVar[bool] = False  # features mean the same in another layout

    space: StateSpace
    max_moves: int
    stop: int = -1  # a move that is always allowed, though it is none of the legal ones
    random: Random  # the world's own luck, which no state refers to
    agent_random: Random  # for the agent's choices and for the futures that it imagines

    options: Options
    move_names: Sequence[str] = NAMES
    move_letters: Sequence[str] = LETTERS
    move_arrows: Sequence[str] = ARROWS
    feature_names: Sequence[str] = ()
    feature_set: str = ""  # the bundled set that decides a learner's default settings
    user_functions: Sequence[Callable[..., float]] = ()

    def __init__(self, options: Options, space: StateSpace, usual_moves: int) -> None:
        self.options, self.space, self._home_ = options, space, space
        space.identity = options.identity
        self.max_moves = options.max_moves or usual_moves
        self.random, self.agent_random = Random(), Random()

    @classmethod
    def make(cls, layout: object = None, **options: object) -> Self:
        given = {"layout": layout, **options}
        return cls.of(cls.option_class.of({k: v for k, v in given.items() if v is not None}))

    @classmethod
    def chosen_by(cls, options: Options) -> type[World]:
        """Its own class, unless the options call for a sister of the same kind."""
        return cls

    @classmethod
    def slow_to_compile(cls, options: Options) -> Sequence[object]:
        """Functions that a run is going to need, the longest first."""
        return ()

    @classmethod
    def of(cls, options: Options) -> Self:
        return cls.chosen_by(options)(options)  # type: ignore[call-arg, return-value]

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        memo[WHOLE_WORLD] = True
        make, arguments, content = self.__reduce__()
        twin: Self = memo.setdefault(id(self), make(*arguments))  # type: ignore[assignment]
        twin.__setstate__(copy.deepcopy(content, memo))
        return twin

    def _admit_(self, guest: object) -> object:
        raise InputError(f"that state belongs to another world than this {self.kind}")

    # What it is

    @property
    def name(self) -> str:
        return self.options.layout_name

    @property
    def summary(self) -> str:
        """Its name and main options, for a heading."""
        return self.name

    @property
    def size(self) -> int:
        """The number of places that an agent can be in."""
        raise NotImplementedError

    @property
    def moves(self) -> int:
        return self.space.sets.moves

    @property
    def gamma(self) -> float | None:
        """The discount, if it is part of the problem and not the agent's choice."""
        return None

    @property
    def rows(self) -> int | None:
        """The number of states, if it can list them without exploring."""
        return None

    @property
    def branching(self) -> int:
        """The most states that one move can lead to, as far as a learned model need tell."""
        raise NotImplementedError

    @property
    def spellings(self) -> list[Sequence[str]]:
        """The ways in which a user may write the moves."""
        return [self.move_names, self.move_letters, self.move_arrows]

    @property
    def initial_value(self) -> float:
        """Where a passive learner's values start."""
        return 0.0

    @property
    def state_rewards(self) -> float:
        """What a state is worth before anything is known of what follows it."""
        return 0.0

    @property
    def records(self) -> dict[str, NDArray[np.int64]]:
        """What it counts in training, and a save keeps."""
        return {}

    def text(self, s: S) -> str:
        """A picture of the state, in characters."""
        return f"{s}\n"

    def relink(self) -> None:
        """Follow users' functions that have been defined anew."""

    # Its model

    def model(self, gamma: float) -> MDP:
        raise InputError(f"{self.name} has no model, so it can't be solved")

    def number_by_model(self) -> None:
        """From now on, a state's row is its number in the model."""

    def seen(self, mdp: MDP) -> Bools:
        """For each of the model's states: training has been there."""
        raise NotImplementedError

    def visited_states(self) -> dict[str, S]:
        """For a foreign world, which has no model: where training has been, by name."""
        raise NotImplementedError

    def arranged(self, per_state: NDArray[np.object_]) -> object:
        """Something for each of the model's states, as the lists that users are given."""
        return per_state.tolist()

    def move_label(self, a: int) -> object:
        """The move, in a policy that users are given."""
        return self.move_letters[a]

    def joined(self, letters: Iterable[str]) -> str:
        return ("" if all(len(letter) == 1 for letter in self.move_letters) else " ").join(letters)

    def read_policy(self, text: str, mdp: MDP) -> Policy:
        """A policy in a form of its own. `planning.policies` reads those that all worlds have."""
        moves = ", ".join(self.move_letters[: min(self.moves, 8)])
        raise InputError(f"the policy must be optimal, random or one move: {moves}")

    @virtual
    def place(self, s: AnyState, number: int) -> None:
        """Turn `s` into that state of the model."""

    # Playing

    def new_state(self) -> S:
        """A fresh start state."""
        raise NotImplementedError

    def new_start(self) -> S:
        """The same, ready for an agent to look at."""
        (s := self.new_state()).observe()
        return s

    def refresh(self, s: S) -> None:
        """Bring what follows from a state's position up to date."""
        s._edited_()

    def adopt(self, guest: Observation) -> S:
        """Another world's state, as this world's agent needs to see it."""
        raise InputError(f"that state belongs to another world than this {self.kind}")

    @virtual
    def reset(self, s: AnyState) -> None:
        """Turn `s` into a start state."""

    @virtual
    def step(self, s: AnyState, a: int, s_next: AnyState) -> float:
        """Write the result of move `a` in `s` into `s_next`, which may be `s` itself.

        Returns all the reward that the move brings: nothing follows a terminal state.
        """
        return 0.0
