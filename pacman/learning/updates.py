"""What one move taught an agent, read from its values before and after. So any rule can show it."""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeGuard

import numpy as np

from pacman.core.state import AnyState, Observation
from pacman.jit import Floats
from pacman.jit.fields import array_of
from pacman.learning.agent import Agent
from pacman.learning.counts import PlanningModel
from pacman.learning.learner import Learner
from pacman.learning.linear import LinearAgent
from pacman.learning.loop import Loop
from pacman.learning.passive import PassiveAgent
from pacman.learning.rates import decayed
from pacman.learning.traces import Traces
from pacman.learning.values import GreedyAgent, named_weights, q_of


@dataclass(frozen=True)
class Update:
    """If the numbers fit, new = old + alpha · (reward + gamma · future − old)."""

    old: float
    new: float
    reward: float  # as the rule got it
    gamma: float
    alpha: float | None = None
    future: float | None = None
    is_greedy: bool = False  # `future` is the best of the next values

    @property
    def difference(self) -> float | None:
        return None if self.future is None else self.reward + self.gamma * self.future - self.old


@dataclass(frozen=True)
class WeightChanges:
    """If there are `alphas`, after = before + alphas · difference · features."""

    names: list[str]
    features: Floats
    before: Floats
    after: Floats
    alphas: Floats | None


def shows_updates(agent: Agent) -> TypeGuard[GreedyAgent]:
    return isinstance(agent, GreedyAgent) and agent.predicts_values


def advance_and_watch(loop: Loop[AnyState]) -> Update | None:
    """Make one move. None if the agent has no values, or isn't learning."""
    agent = loop.agent
    if not (loop.learning and shows_updates(agent)):
        loop.advance()
        return None
    seen: list[tuple[Observation, int, float, list[float]]] = []

    def read(s: Observation, a: int) -> float:
        return float(agent.value(s) if isinstance(agent, PassiveAgent) else q_of(agent)(s, a))

    def look(s: Observation, a: int, s_next: Observation) -> None:
        following = [0.0] if s_next.terminal else [read(s_next, b) for b in s_next.legal_moves]
        best, epsilon = max(following), float(getattr(agent, "epsilon", 0.0))
        mean = best + epsilon * (sum(following) / len(following) - best)
        seen.append((s, a, read(s, a), [best, mean, *following]))

    sizes = _step_sizes(loop)
    loop.advance_slowly(look)
    ((s, a, old, futures),) = seen
    with loop.looking():
        new = read(s, a)
    reward, gamma = loop.reward, float(getattr(agent, "gamma", loop.world.gamma or 1.0))
    if isinstance(agent, Learner):
        reward = agent._shaped_(reward, loop.state)
    if isinstance(agent, LinearAgent):  # the share of the difference by which Q(s, a) moves
        squares = s.features[a] ** 2
        sizes = [float(agent.alphas @ squares), *(size * squares.sum() for size in sizes)]
    for alpha in sizes:
        for future in futures:
            if math.isclose(new, old + alpha * (reward + gamma * future - old), abs_tol=1e-12):
                return Update(old, new, reward, gamma, alpha, future, future == futures[0])
    return Update(old, new, reward, gamma)


def advance_and_watch_weights(loop: Loop[AnyState]) -> tuple[Update, WeightChanges | None]:
    """For a learning loop whose agent `shows_updates`."""
    agent, a = loop.agent, loop.next_move()
    features, before = loop.state.features[a].copy(), named_weights(agent)
    update = advance_and_watch(loop)
    assert update
    if not before:
        return update, None
    old, new = (np.array([*weights.values()]) for weights in (before, named_weights(agent)))
    fitting = None
    if update.alpha is not None and update.difference is not None:
        one_for_all = np.full(len(old), update.alpha / (features @ features or 1.0))
        for alphas in [one_for_all, *([agent.alphas] if isinstance(agent, LinearAgent) else [])]:
            if np.allclose(new - old, alphas * update.difference * features, 1e-6, 1e-10):
                fitting = alphas.copy()
    return update, WeightChanges(list(before), features, old, new, fitting)


def _step_sizes(loop: Loop[AnyState]) -> list[float]:
    """Those that the next update might use."""
    agent, a = loop.agent, loop.next_move()
    if not isinstance(alpha := getattr(agent, "alpha", None), int | float):
        return []
    if not isinstance(agent, Learner) or isinstance(agent, LinearAgent) or "N" not in vars(agent):
        return [alpha]
    counts = array_of(agent, "N")[loop.state]
    updates = float(counts if isinstance(agent, PassiveAgent) else counts[a])
    return [decayed(alpha, agent.alpha_halflife, updates), alpha, 1 / (updates + 1)]


class Highlights(NamedTuple):
    label: str
    strengths: dict[tuple[int, int], float]  # from 0 to 1, for a state's row and a move


def highlights(agent: Agent) -> Highlights | None:
    """What else the agent's last update dealt with: its traces, or the moves that it imagined."""
    for part in vars(agent).values():
        if isinstance(part, Traces):
            traces = map(part.trace, range(part.length))
            return Highlights("eligibility traces", {(s, a): e for s, a, e in traces})
        if isinstance(part, PlanningModel):
            pairs = part.imagined[: part.imagined_count].tolist()
            return Highlights("imagined moves", dict.fromkeys(map(tuple, pairs), 1.0))
    return None
