from collections.abc import Iterator
from random import Random

import numpy as np

from pacman import LinearAgent, Observation
from pacman.course import (
    Case,
    OneStep,
    Update,
    Updates,
    grid,
    maze,
    number,
    one_step_slips,
    random_grid,
    term,
)
from pacman.jit import Floats

STARTER = '''\
"""Approximate Q-learning.

Q(s,a) = Σ wᵢ · fᵢ(s,a), so what the agent learns in one position carries over to all like it.
After each move, change every weight:

    difference = r + γ · max over a' of Q(s',a') − Q(s,a)
    wᵢ ← wᵢ + α · difference · fᵢ(s,a)

    self.weights, s.features[a]  w and f(s,a), as NumPy arrays
    self.q(s, a)                 their weighted sum
    self.value(s_next)           the highest Q value of a legal move; 0 in a terminal state
    self.alpha, self.gamma       α for this update, and γ

See it learn to play, and check it:

    python -m pacman --agent approxq.py --features classic --train 50
    python -m pacman check approxq.py
"""

from pacman import LinearAgent


class ApproximateQ(LinearAgent):
    def learn(self, s, a, reward, s_next):
        # Your code here: change self.weights.
        pass
'''

# No bundled feature is below 0 or above 1, and a rule must hold for those too.
SIGNED = """\
def bias(state, move):
    return 1.0
def eats(state, move):
    return 1.5 * state.has_dot(state.next_cell(move))
def danger(state, move):
    return -2 / (1 + state.distance_to_ghost(state.next_cell(move)))
def onwards(state, move):
    return 0.5 if move == state.heading else -1.25
"""


def worlds(random: Random) -> Iterator[Case]:
    def by_coordinates(drawing: str, gamma: float, alpha: float, **more: float) -> Case:
        options = {"gamma": gamma, "alpha": alpha, "epsilon": 0.5, **more}
        return grid(drawing, steps=None, features="coordinates", **options)

    yield grid(random_grid(random, mud=0), features="onehot", gamma=1, alpha=0.5, epsilon=0.5)
    yield by_coordinates(random_grid(random), random.choice([0.8, 0.9]), 0.2)
    # A move that isn't open keeps its Q value of 0, above all those of the open ones.
    yield by_coordinates(random_grid(random, moves="NE"), 0.7, 0.1, living_reward=-0.5)
    yield by_coordinates(random_grid(random), 0.6, 0.3, max_moves=8)
    # Unless told not to, the reference reshapes the rewards for such features.
    yield maze(
        "small",
        features=SIGNED,
        gamma=0.8,
        alpha=0.05,
        epsilon=0.3,
        steps=60,
        move_bonus=0,
        reward_cap=1000,
    )


def working(update: Update) -> str:
    step, i = update.step, list(update.step.before).index(update.name)
    w, s_next = np.array(list(step.before.values())), step.s_next
    future = 0.0 if s_next.terminal else max(w @ s_next.features[b] for b in s_next.legal_moves)
    f = step.s.features[step.a]
    difference = f"{number(step.reward)} + {number(update.gamma)} × {term(future)} − {term(w @ f)}"
    return f"{number(w[i])} + {number(update.alpha)} × ({difference}) × {term(f[i])}"


class Rule(OneStep, LinearAgent):
    def numbers(self, s: Observation, a: int) -> tuple[Floats, Floats]:
        return self.weights, s.features[a]


class Recomputed(Rule):
    """The difference recomputed between weights: work it out once, before any weight changes."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        for i, f in enumerate(s.features[a]):
            self.weights[i] += self.alpha * self.difference(s, a, reward, s_next) * f


class RecomputedQ(Rule):
    """The difference recomputed between weights: Q(s,a) changes with each, so read it once."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        target = self.target(reward, self.value(s_next))
        for i, f in enumerate(s.features[a]):
            self.weights[i] += self.alpha * (target - self.q(s, a)) * f


class NoFeature(Rule):
    """No feature in the step: each weight moves in proportion to its own feature."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.weights += self.alpha * self.difference(s, a, reward, s_next)


class PositiveOnly(Rule):
    """Positive features only: a feature may be negative, and then its weight changes too."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        f = np.maximum(s.features[a], 0)
        self.weights += self.alpha * self.difference(s, a, reward, s_next) * f


class NextFeatures(Rule):
    """The next state's features: the step uses those of the state that was left."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.weights += self.alpha * self.difference(s, a, reward, s_next) * s_next.features[a]


exercise = Updates(
    order=10,
    starter=STARTER,
    reference="approxq",
    worlds=worlds,
    working=working,
    slips=one_step_slips(Rule),
)
