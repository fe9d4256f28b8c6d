"""A world whose states are numbered from the outset. With an MDP, it is played by sampling that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pacman import limits
from pacman.core.mdp import MDP
from pacman.core.moves import MoveSets
from pacman.core.packing import copy_position
from pacman.core.state import Observation, StateSpace
from pacman.core.world import Options, World
from pacman.errors import InputError
from pacman.jit import Bools, Floats, IntTable, ReadOnly, allocate, compiled, unchecked

ONE_HOT = "onehot"


class FiniteState(Observation):
    _derived_ = (*Observation._derived_, "described")

    described: ReadOnly  # the state whose features it holds

    @compiled
    def encode(self) -> None:
        self.code[0] = self.number

    @compiled
    def describe(self) -> None:
        self.describe_one_hot()

    @unchecked
    def describe_one_hot(self) -> None:
        moves = self.features.shape[0]
        if moves * self.number < self.features.shape[1]:
            for a in range(moves):
                self.features[a, moves * self.described + a] = 0.0
                self.features[a, moves * self.number + a] = 1.0
            self.described = self.number

    @property
    def key(self) -> tuple[int, ...]:
        return (self._block_.number,)

    def __repr__(self) -> str:
        return f"<state {self.number}>"


F = TypeVar("F", bound=FiniteState)


class FiniteWorld(World[F]):
    visits: IntTable  # [state, move] in training; arrivals at an end are under move 0
    wins: Bools  # for each state: ending there counts as a win

    trials: Sequence[Sequence[int]] = ()  # typed ones, which training follows first

    def __init__(self, options: Options, sets: MoveSets, wins: Bools, usual_moves: int) -> None:
        super().__init__(options, StateSpace(sets, has_rows=True), usual_moves)
        self.visits, self.wins = np.zeros((len(wins), sets.moves), np.int64), wins

    @property
    def size(self) -> int:
        return len(self.visits)

    @property
    def rows(self) -> int:
        return len(self.visits)

    @property
    def records(self) -> dict[str, NDArray[np.int64]]:
        return {"visits": self.visits}

    @property
    def branching(self) -> int:
        return self.rows

    @property
    def largest_reward(self) -> float:
        return 1.0

    @property
    def can_end(self) -> bool:
        return bool(self.wins.any())  # the best end is always a win

    @property
    def optimism(self) -> float:
        """A value that no state can beat: a default for R+."""
        return 2 * self.largest_reward

    def label(self, s: int) -> str:
        return str(s)

    def seen(self, mdp: MDP) -> Bools:
        return self.visits.any(axis=1)  # type: ignore[return-value]

    def use_one_hot_features(self) -> None:
        if self.size * self.moves > limits.ONE_HOT_FEATURES:
            raise InputError(
                f"one-hot features are limited to {limits.ONE_HOT_FEATURES:,}, one for each state "
                "and move: use --agent qlearn, which is the same thing"
            )
        letters = self.move_letters[: self.moves]
        self.feature_names = [f"{self.label(s)} {a}" for s in range(self.size) for a in letters]
        self.feature_set = ONE_HOT

    def _new(self, kind: type[F]) -> F:
        state = kind(self.space)
        allocate(state, code=(1,), features=(self.moves, len(self.feature_names)))
        return state

    def refresh(self, s: F) -> None:
        self.place(s, s.number)
        s.observe()

    def adopt(self, guest: Observation) -> F:
        if guest.space.identity != self.space.identity:
            return super().adopt(guest)
        state = self.new_state()
        copy_position(state, guest)
        self.refresh(state)
        return state


class ModelledWorld(FiniteWorld[F]):
    is_measured = True

    mdp: MDP
    start_limits: Floats  # the starts' chances, summed

    def __init__(self, options: Options, mdp: MDP, wins: Bools, usual_moves: int) -> None:
        super().__init__(options, mdp.sets, wins, usual_moves)
        self.mdp, self.start_limits = mdp, np.cumsum(mdp.start_chance)

    @property
    def gamma(self) -> float:
        return self.mdp.gamma

    @property
    def branching(self) -> int:
        return int(np.diff(self.mdp.first.astype(np.int64), axis=1).max())

    @property
    def largest_reward(self) -> float:
        return float(np.abs(self.mdp.reward).max(initial=0.1))

    def label(self, s: int) -> str:
        return self.mdp.label(s)

    def model(self, gamma: float) -> MDP:
        return self.mdp

    @unchecked
    def locate(self, s: FiniteState, number: int) -> None:
        mdp = self.mdp
        pattern = mdp.pattern[np.uint64(number)]
        s.number, s.legal, s.terminal = number, mdp.legal[pattern], mdp.ends[pattern]

    @compiled
    def place(self, s: F, number: int) -> None:
        self.locate(s, self.mdp._checked(number))

    @unchecked
    def draw_start(self) -> int:
        starts, summed = self.mdp.starts, self.start_limits
        luck, low, high = self.random.uniform() if len(starts) > 1 else 0.0, 0, len(starts) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if luck >= summed[middle] else (low, middle)
        return int(starts[low])

    @unchecked
    def restart(self, s: FiniteState, number: int) -> None:
        self.locate(s, number)
        s.moves, s.score, s.won = 0, 0.0, False

    @compiled
    def reset(self, s: F) -> None:
        self.restart(s, self.draw_start())

    @unchecked
    def arrive(self, s: FiniteState, a: int, reward: float, to: int, s_next: FiniteState) -> float:
        """An exit pays at once, discounted as the move after would be, and so is worth 0 itself."""
        mdp, training = self.mdp, self.space.training
        self.visits[np.uint64(s.number), np.uint64(a)] += training
        s_next.moves, s_next.score, s_next.won = s.moves + 1, s.score + reward, False
        self.locate(s_next, to)
        if not s_next.terminal:
            return reward
        payoff = mdp.payoff[mdp.pattern[to]]
        self.visits[to, 0] += training
        s_next.score, s_next.won = s_next.score + payoff, self.wins[to]
        return float(reward + mdp.gamma * payoff)

    @compiled
    def step(self, s: F, a: int, s_next: F) -> float:
        if s.terminal or not s.allows(a):
            raise ValueError("that move isn't open in this state")
        mdp, outcome = self.mdp, self.mdp.draw(s.number, a, self.random.uniform())
        _, to, reward = mdp._item_(mdp.first_way[np.uint64(s.number)], outcome)
        return self.arrive(s, a, reward, to, s_next)
