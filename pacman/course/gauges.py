"""What a learner has learned, as named numbers that can be compared with another's."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import SupportsIndex, cast

from pacman.core.finite import FiniteWorld
from pacman.core.state import Observation
from pacman.core.world import World
from pacman.learning.agent import Agent
from pacman.learning.linear import LinearAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.table import TableAgent
from pacman.learning.values import GreedyAgent, named_weights, q_of

Numbers = dict[str, float]
NEARBY = 4  # states whose Q values are read after each move, so that a stray change is seen


@dataclass
class Step:
    """One training move, and the learner's numbers around it."""

    s: Observation
    a: int
    reward: float
    s_next: Observation
    is_last: bool  # of its episode
    alpha: float
    states: dict[str, Observation]  # all so far but the terminal ones, by name; the latest first
    before: Numbers = field(default_factory=dict)
    after: Numbers = field(default_factory=dict)


def name_of(world: World, s: SupportsIndex | tuple[int]) -> str:
    """Of a state, its row or its key."""
    if not world.space.has_rows:
        return "a state"
    row = operator.index(s[0] if isinstance(s, tuple) else s)
    return world.label(row) if isinstance(world, FiniteWorld) else f"state {row}"


def q_entries(world: World, step: Step) -> Iterator[tuple[str, Observation, int]]:
    """The name, state and move of each Q value that is read after that step."""
    for name, s in islice(step.states.items(), NEARBY):
        for a in s.legal_moves:
            yield f"Q({name}, {world.move_letters[a]})", s, a


@dataclass(frozen=True)
class Gauge:
    """`read` gets the moves so far. A number that it leaves out counts as 0."""

    read: Callable[[Agent, Sequence[Step]], Numbers]
    # With this, an answer may choose where its numbers start, and its own step sizes.
    write: Callable[[Agent, Step, Numbers], None] | None = None
    home: str = ""  # where the numbers belong, for an answer that keeps them elsewhere


def _read_q(agent: Agent, steps: Sequence[Step]) -> Numbers:
    """Through `q`, so an answer may keep them as it likes."""
    q = q_of(cast(GreedyAgent, agent))
    return {name: float(q(s, a)) for name, s, a in q_entries(agent._world_, steps[-1])}


def _write_q(agent: Agent, step: Step, numbers: Numbers) -> None:
    for name, s, a in q_entries(agent._world_, step):
        if name in numbers:
            cast(TableAgent, agent).Q[s.row, a] = numbers[name]


def _read_v(agent: Agent, steps: Sequence[Step]) -> Numbers:
    value = cast(GreedyAgent, agent).value
    return {f"V({name})": float(value(s)) for name, s in steps[-1].states.items()}


def _write_v(agent: Agent, step: Step, numbers: Numbers) -> None:
    for name, s in step.states.items():
        if f"V({name})" in numbers:
            cast(PassiveAgent, agent).V[s.row] = numbers[f"V({name})"]


def _read_weights(agent: Agent, steps: Sequence[Step]) -> Numbers:
    return {f"w[{feature}]": weight for feature, weight in named_weights(agent).items()}


def _write_weights(agent: Agent, step: Step, numbers: Numbers) -> None:
    for i, feature in enumerate(agent._world_.feature_names):
        if f"w[{feature}]" in numbers:
            cast(LinearAgent, agent).weights[i] = numbers[f"w[{feature}]"]


def gauge_for(reference: type[Agent]) -> Gauge:
    if issubclass(reference, PassiveAgent):
        home = "self.V[s], which is what is shown; or write value(self, s) to return yours"
        return Gauge(_read_v, _write_v, home)
    if issubclass(reference, LinearAgent):
        return Gauge(_read_weights, _write_weights, "self.weights, by which the agent plays")
    if issubclass(reference, TableAgent):
        home = "self.Q[s, a], by which the agent plays; or write q(self, s, a) to return yours"
        return Gauge(_read_q, _write_q, home)
    return Gauge(_read_q)


def is_close(got: float, expected: float) -> bool:
    """Wide enough for single precision, and for sums taken in another order."""
    return abs(got - expected) <= 2e-6 * (1 + abs(expected))


def first_mismatch(got: Numbers, expected: Numbers) -> str | None:
    names = () if got == expected else expected | got
    return next((n for n in names if not is_close(got.get(n, 0.0), expected.get(n, 0.0))), None)
