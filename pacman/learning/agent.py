"""What every agent is. Override any of the `virtual` methods, compiled or in plain Python."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from pacman.core.policy import Policy
from pacman.core.random import Random
from pacman.core.state import AnyState, Observation, StateSpace
from pacman.core.world import World
from pacman.jit import Struct, compiled_property, internal, put, virtual
from pacman.jit.struct import relink
from pacman.learning import settings
from pacman.learning.tuning import any_agent

AnyWorld = Annotated[Any, World]  # an override may narrow this to its own kind


@dataclass
class Influence:
    """What one thing adds to the value of each legal move."""

    label: str
    position: tuple[int, int] | None  # its (x, y), if it is on the board
    amounts: dict[int, float]

    def favours(self, move: int, other: int) -> float:
        return self.amounts.get(move, 0.0) - self.amounts.get(other, 0.0)


@dataclass
class Explanation:
    """Why an agent likes its moves in one state. Each dictionary has the legal moves as keys."""

    values: dict[int, float]
    label: str = "Q"
    weights: dict[str, float] = field(default_factory=dict)
    features: dict[int, list[float]] = field(default_factory=dict)
    visits: dict[int, int] = field(default_factory=dict)
    note: str = ""
    influences: list[Influence] = field(default_factory=list)


class Agent(Struct):
    """A subclass may say `needs=` a kind of world, and `tuning=` one of `tuning.py`'s functions."""

    _noun_ = "an agent"
    _needs_: ClassVar[type[World]] = World
    _wishes_: ClassVar[Mapping[str, object]] = {}  # options of that world, unless they are given
    _tuning_: ClassVar[settings.Tuning] = any_agent

    uses_features: ClassVar[bool] = False
    needs_features: ClassVar[bool] = True  # if it uses any, it gets the usual ones unasked
    default_layout: ClassVar[str | None] = None  # for the world that has one of this name
    default_features: ClassVar[str | None] = None  # likewise
    is_human: ClassVar[bool] = False  # a window makes its moves

    _space_: StateSpace
    _random_: Random
    _episodes_: int

    def __init_subclass__(
        cls, needs: type[World] | None = None, tuning: settings.Tuning | None = None
    ) -> None:
        settings.declare(cls)
        super().__init_subclass__()
        cls._needs_ = needs or cls._needs_
        if tuning:
            cls._tuning_ = tuning
        if inspect.isfunction(act := vars(cls).get("act")):
            cls.act = Adopting(act)  # type: ignore[method-assign, assignment]

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        super().__setstate__(state)
        relink(self)  # it may have methods of its own

    # What an agent writes, in the order in which it is called

    def setup(self, world: AnyWorld) -> None:
        """Make whatever the agent needs. Its settings, weights or table are ready by now."""

    @virtual
    def begin(self, s: AnyState) -> None:
        """An episode starts in `s`."""

    @virtual
    def act(self, s: AnyState) -> int:
        """One of `s.legal_moves`."""
        return int(s.legal_moves[self.random.below(len(s.legal_moves))])

    @virtual
    def learn(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        """Move `a` led from `s` to `s_next`, and paid `reward`. Called in training only."""

    @virtual
    def finish(self, s: AnyState) -> None:
        """A training episode has ended in `s`, by the rules or by a time-out."""

    def explain(self, s: AnyState) -> Explanation | None:
        """What the window shows beside the maze."""
        return None

    # What it may use. An attribute of its own with one of these names does no harm.

    @compiled_property
    def learning(self) -> bool:
        """False in evaluation games, where an agent must not explore."""
        return self._space_.training

    @compiled_property
    def episodes(self) -> int:
        """The training episodes finished so far."""
        return self._episodes_

    @compiled_property
    def random(self) -> Random:
        return self._random_

    def observe(self, s: AnyState) -> AnyState:
        """The state with this agent's features and row, wherever it came from."""
        return self._admit_(s)

    # What the base classes do around those hooks

    def _prepare_(self, world: World) -> None:
        """Make the arrays that compiled code relies on."""
        self._world_, self._random_ = world, world.agent_random
        self._space_ = self._home_ = world.space

    def _follow_(self, world: World) -> None:
        """Take what the agent is told of the world. Called again when the window changes it."""

    def _enter_(self, learning: bool) -> None:
        """A loop is about to run."""

    @virtual
    @internal
    def _lesson_(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        self.learn(s, a, reward, s_next)

    @virtual
    @internal
    def _conclude_(self, s: AnyState) -> None:
        self.finish(s)
        self._episodes_ += 1

    def _leave_(self, learning: bool) -> None:
        """The loop has returned to Python."""

    def _tend_(self) -> None:
        """Do what compiled code can't, between batches of moves, such as growing a table."""

    def _check_(self) -> None:
        """Raise an InputError if what has been learned is unusable."""

    @property
    def _followed_(self) -> Policy | None:
        """The policy that it was given, if it is only to find out how good that is."""
        return None

    def _admit_(self, guest: Observation) -> Observation:
        space = self._space_
        state = guest if guest.space is space else self._world_.adopt(guest)
        if space.loop is None and space.is_indexed and not space.index.is_full:
            put(space, training=True)  # the user's own loop may be about to learn from it
            try:
                state.observe()
            finally:
                put(space, training=False)
            if not space.index.is_full:
                self._tend_()
        elif state is guest:
            state.observe()
        return state


class Adopting:
    """A plain `act` that takes another world's state too, such as an environment's."""

    def __init__(self, function: Callable[..., int]) -> None:
        self.function = function

    def __get__(self, agent: Agent | None, owner: type | None = None) -> Callable[..., int]:
        if agent is None:
            return self.function

        def act(*states: object, **keywords: object) -> int:
            return self.function(agent, *(adopted(agent, s) for s in states), **keywords)

        return act


def adopted(agent: Agent, s: AnyState) -> AnyState:
    is_guest = isinstance(s, Observation) and not agent._unset_ and s.space is not agent._space_
    is_prepared = agent.uses_features or (is_guest and agent._space_.is_indexed)
    return agent._admit_(s) if is_guest and is_prepared else s


def overrides(kind: type[Agent], name: str, base: type[Agent] = Agent) -> bool:
    return getattr(kind, name) is not getattr(base, name)


def learns(kind: type[Agent]) -> bool:
    return overrides(kind, "learn") or overrides(kind, "finish")
