"""An environment with a model runs compiled. One without is stepped in Python."""

from __future__ import annotations

import math
import re
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from pacman.core.finite import FiniteState, FiniteWorld, ModelledWorld
from pacman.core.listed import ListedMDP
from pacman.core.mdp import MDP
from pacman.core.moves import MoveSets
from pacman.core.policy import Policy
from pacman.core.world import Options, World
from pacman.errors import InputError
from pacman.gym.options import GymOptions
from pacman.jit import Bools, Ints, ReadOnly, compiled, internal, put, virtual

if TYPE_CHECKING:
    from pacman.gym.source import Env, Environment

MOST_OUTCOMES = 64  # of one move, for a learned model of an environment that has none


class GymState(FiniteState):
    _noun_ = "a state of a Gymnasium environment"

    @property
    def observation(self) -> int | str | tuple[int, ...]:
        """As the environment gives it. Plain Python only."""
        layout, shown = cast("tuple[Environment, Ints]", self.space.legend)
        return layout.observation(int(shown[self.number]))

    def __repr__(self) -> str:
        return f"<observation {self.observation}{', the end' * self.terminal}>"


class Described:
    """What both kinds say of themselves."""

    kind, title, command = "gym", "Gymnasium", "gym"
    option_class = GymOptions

    @classmethod
    def chosen_by(cls, options: Options) -> type[World]:
        assert isinstance(options, GymOptions)
        return GymWorld if options.layout.table else SteppedWorld

    def state(self, observation: object) -> GymState:
        """For asking an agent about one of the environment's observations."""
        assert isinstance(self, GymWorld | Stepped)
        self.place(s := self.new_state(), self.options.layout.number(observation))
        s.observe()
        return s


def _usual_moves(options: GymOptions) -> int:
    return options.layout.time_limit or max(1000, 10 * options.layout.states)


def _name_things(world: GymWorld | Stepped, shown: Ints) -> None:
    layout = world.options.layout
    world.space.legend = layout, shown
    numbers = (str(layout.actions[0] + a) for a in range(world.moves))
    names = list(layout.names.actions if layout.names else numbers)
    world.move_names = world.move_letters = world.move_arrows = names
    if world.options.features:
        world.use_one_hot_features()


class GymWorld(Described, ModelledWorld[GymState]):  # type: ignore[misc]
    """Learners still only sample. State and move numbers are the environment's own."""

    options: GymOptions

    def __init__(self, options: GymOptions) -> None:
        assert options.layout.table
        listing, shown, wins = options.layout.table.listed()
        super().__init__(options, ListedMDP(listing, options.gamma), wins, _usual_moves(options))
        _name_things(self, shown)

    @property
    def summary(self) -> str:
        return f"{self.name}: {self.size:,} states, {self.moves} actions, γ {self.gamma:g}"

    @property
    def size(self) -> int:
        return self.options.layout.states

    def arranged(self, per_state: NDArray[np.object_]) -> object:
        listed, names = per_state[: self.size].tolist(), self.options.layout.names
        return dict(zip(names.states, listed, strict=True)) if names else listed

    def seen(self, mdp: MDP) -> Bools:
        return super().seen(mdp) | mdp.ending

    def move_label(self, a: int) -> object:
        return self.move_names[a] if self.options.layout.names else a

    def read_policy(self, text: str, mdp: MDP) -> Policy:
        """An action for each state. Those that have no moves may be left out."""
        numbers = {name.casefold(): a for a, name in enumerate(self.move_names)}
        fields = [field.strip(" \"'").casefold() for field in re.split(r"[\r\n\t,;\[\]]", text)]
        words = [w for field in fields for w in ([field] if field in numbers else field.split())]
        acting = np.flatnonzero(~mdp.ending[: self.size])
        if len(words) not in (self.size, len(acting)) or not set(words) <= numbers.keys():
            raise InputError(
                f"the policy must be optimal, random, one action ({', '.join(self.move_names[:8])}"
                f"{'...' * (self.moves > 8)}), or an action for each of the {self.size:,} states"
            )
        choice = np.zeros(mdp.size, int)
        choice[acting if len(words) < self.size else slice(self.size)] = [*map(numbers.get, words)]
        try:
            return Policy.of_moves(mdp, choice)
        except ValueError as error:
            raise InputError(str(error)) from None

    def new_state(self) -> GymState:
        self.place(state := self._new(GymState), int(self.mdp.starts[0]))
        return state


class Stepped(Described, FiniteWorld[GymState]):  # type: ignore[misc]
    """After the observations come two terminal states: a loss, and a win (a last reward > 0)."""

    options: GymOptions

    reached: ReadOnly  # by the environment's last reset or step
    is_cut: bool  # by its own time limit

    def __init__(self, options: GymOptions) -> None:
        states, moves = options.layout.states, options.layout.actions[1]
        wins = np.arange(states + 2) > states
        super().__init__(options, MoveSets(np.ones((1, moves), bool)), wins, _usual_moves(options))
        _name_things(self, np.append(np.arange(states), [0, 0]))

    @property
    def summary(self) -> str:
        return f"{self.name}: no model, {self.moves} actions, γ {self.gamma:g}"

    @property
    def gamma(self) -> float:
        return self.options.gamma

    @property
    def size(self) -> int:
        return self.options.layout.states

    @property
    def branching(self) -> int:
        return min(self.rows, MOST_OUTCOMES)

    def visited(self) -> list[int]:
        return list(np.flatnonzero(self.visits.any(axis=1)).tolist())

    def visited_states(self) -> dict[str, GymState]:
        observations = map(self.options.layout.observation, self.visited())
        return {str(seen): self.state(seen) for seen in observations}

    def move_label(self, a: int) -> object:
        return self.options.layout.actions[0] + a

    def label(self, s: int) -> str:
        return str(self.options.layout.observation(s)) if s < self.size else "the end"

    def new_state(self) -> GymState:
        return self._new(GymState)

    @compiled
    def place(self, s: GymState, number: int) -> None:
        if not 0 <= number < len(self.wins):
            raise IndexError("there is no such state")
        s.number, s.terminal, s.won = number, number >= len(self.wins) - 2, self.wins[number]

    @compiled
    def reset(self, s: GymState) -> None:
        self._reset_env(self.random.below(2**31))
        self.place(s, self.reached)
        s.moves, s.score = 0, 0.0

    @compiled
    def step(self, s: GymState, a: int, s_next: GymState) -> float:
        if s.terminal or not s.allows(a):
            raise ValueError("that move isn't open in this state")
        reward = self._step_env(a)
        self.visits[s.number, a] += self.space.training
        s_next.moves, s_next.score = (
            self.max_moves if self.is_cut else s.moves + 1,
            s.score + reward,
        )
        self.place(s_next, self.reached)
        return reward

    @virtual
    @internal
    def _reset_env(self, seed: int) -> None:
        """Compiled code reaches Python by way of an override."""

    @virtual
    @internal
    def _step_env(self, a: int) -> float:
        return 0.0


class SteppedWorld(Stepped):
    is_foreign = True

    @cached_property
    def env(self) -> Env:
        return self.options.layout.given or self.options.layout.make()

    def _reset_env(self, seed: int) -> None:
        put(self, reached=self.options.layout.number(self.env.reset(seed=seed)[0]))

    def _step_env(self, a: int) -> float:
        layout = self.options.layout
        observation, reward, is_over, is_cut, _ = self.env.step(layout.actions[0] + a)
        if not math.isfinite(paid := float(reward)):
            raise InputError(f"{self.name} paid a reward of {paid}")
        self.is_cut = bool(is_cut and not is_over)
        put(self, reached=self.size + (paid > 0) if is_over else layout.number(observation))
        return paid
