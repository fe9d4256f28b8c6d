from collections.abc import Iterator
from random import Random

from pacman import Observation, PassiveAgent
from pacman.course import Case, Updates, grid, one_step, random_grid

STARTER = '''\
"""Temporal-difference learning.

The agent follows a given policy. After each move, take the value of the state that it left a
little way towards what the move suggests:

    V(s) ← V(s) + α · (r + γ · V(s') − V(s))

    self.V[s]               a state's value. A terminal state's is 0
    self.alpha, self.gamma  α for this update, and γ

An α of your own that falls with a count, such as 1/N, is right too.

See it run (press . for each move), and check it:

    python -m pacman gridworld --agent td.py --train 0
    python -m pacman check td.py
"""

from pacman import PassiveAgent


class TemporalDifference(PassiveAgent):
    def learn(self, s, a, reward, s_next):
        # Your code here: change self.V[s].
        pass
'''


def worlds(random: Random) -> Iterator[Case]:
    yield grid(random_grid(random, mud=0), gamma=1, noise=0, alpha=0.5, steps=40)
    yield grid(random_grid(random), gamma=random.choice([0.8, 0.9]), alpha=0.3)
    yield grid(random_grid(random), gamma=0.6, alpha=0.7, policy="random", reward_on="entry")
    yield grid(random_grid(random), gamma=0.9, alpha=0.2, noise=0.4, max_moves=6)


class Slip(PassiveAgent):
    """Each slip changes one part of this."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.V[s.row] = self.blend(self.V[s.row], self.target(reward, s_next))

    def target(self, reward: float, s_next: Observation) -> float:
        return reward + self.gamma * self.value(s_next)

    def blend(self, old: float, target: float) -> float:
        return old + self.alpha * (target - old)


class NoDiscount(Slip):
    """No discount: the next state's value must be multiplied by γ."""

    def target(self, reward: float, s_next: Observation) -> float:
        return reward + self.value(s_next)


class DiscountedReward(Slip):
    """A discounted reward: γ applies to the next state's value, and not to the reward."""

    def target(self, reward: float, s_next: Observation) -> float:
        return self.gamma * (reward + self.value(s_next))


class PastTheEnd(Slip):
    """Bootstrapping past the end: `reward` already holds the exit's, and nothing follows it."""

    def target(self, reward: float, s_next: Observation) -> float:
        return super().target(reward, s_next) + self.gamma * reward * s_next.terminal


class NoLastUpdate(Slip):
    """No update at the end: the move into an exit is the one that brings its reward."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        if not s_next.terminal:
            super().learn(s, a, reward, s_next)


class NoDifference(Slip):
    """No difference: α multiplies the target less the old value, and not the target alone."""

    def blend(self, old: float, target: float) -> float:
        return old + self.alpha * target


class Overwriting(Slip):
    """Overwriting the old value: the step is added to it. Is there a = for a +=?"""

    def blend(self, old: float, target: float) -> float:
        return self.alpha * (target - old)


class Swapped(Slip):
    """Swapped weights: the target gets α, and the old value 1 − α."""

    def blend(self, old: float, target: float) -> float:
        return super().blend(target, old)


exercise = Updates(
    order=6,
    starter=STARTER,
    reference="td",
    worlds=worlds,
    working=one_step,
    slips=Slip.__subclasses__(),
)
