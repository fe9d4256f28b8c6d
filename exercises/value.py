from collections.abc import Iterator
from random import Random

from pacman import Solver
from pacman.course import Case, Sweeps, best_sum, grid, random_grid

STARTER = '''\
"""Value iteration.

Write one sweep. It gives every state a new value, from the values that the last sweep left:

    V(s) ← max over a of Σ P(s'|s,a) · (r + γ · V(s'))

    self.mdp.states             the states, as numbers from 0
    self.mdp.actions(s)         the legal moves in s
    self.mdp.transitions(s, a)  (probability, next state, reward) for each outcome
    self.V, self.gamma          the values, which start at 0; and γ

An exit pays its reward and leads to a terminal state, whose moves have no outcomes. So neither
needs a special case.

See it run (press . for each sweep), and check it:

    python -m pacman gridworld --agent value.py --iterations 1
    python -m pacman check value.py
"""

from pacman import Solver


class ValueIteration(Solver):
    def sweep(self):
        # Your code here: change self.V, or return the new values.
        pass
'''


def worlds(random: Random) -> Iterator[Case]:
    yield grid(random_grid(random, mud=0), gamma=1, noise=0)
    yield grid(random_grid(random), gamma=random.choice([0.8, 0.9]), noise=0.2)
    yield grid(random_grid(random, 5, 4, mud=4), gamma=0.7, noise=0.3, reward_on="entry")
    yield grid(random_grid(random, moves="NEW"), gamma=0.95, living_reward=-0.5, bump_reward=-1)
    yield grid(random_grid(random, 5, 4), gamma=0.6, noise=0.1, living_reward=0.3)


class Slip(Solver):
    """Each slip changes one part of this."""

    def sweep(self) -> None:
        for s in self.mdp.states:
            self.V[s] = self.combined([self.total(s, a) for a in self.mdp.actions(s)])

    def combined(self, sums: list[float]) -> float:
        return max(sums)

    def total(self, s: int, a: int) -> float:
        return sum(self.part(p, r, to) for p, to, r in self.mdp.transitions(s, a))

    def part(self, p: float, r: float, to: int) -> float:
        return p * (r + self.gamma * self.future(to))

    def future(self, to: int) -> float:
        return float(self.previous[to])


class InPlace(Slip):
    """Sweeping in place: it reads values that this very sweep has changed. Read from a copy."""

    def future(self, to: int) -> float:
        return float(self.V[to])


class NoDiscount(Slip):
    """No discount: the next state's value must be multiplied by γ."""

    def part(self, p: float, r: float, to: int) -> float:
        return p * (r + self.future(to))


class DiscountedReward(Slip):
    """A discounted reward: γ applies to the next state's value, and not to the reward."""

    def part(self, p: float, r: float, to: int) -> float:
        return p * self.gamma * (r + self.future(to))


class UnweightedReward(Slip):
    """An unweighted reward: the probability multiplies the reward too."""

    def part(self, p: float, r: float, to: int) -> float:
        return r + p * self.gamma * self.future(to)


class NoProbabilities(Slip):
    """No probabilities: each outcome counts as much as it is likely."""

    def part(self, p: float, r: float, to: int) -> float:
        return r + self.gamma * self.future(to)


class FromZero(Slip):
    """A maximum that starts at 0: all of a state's sums may be negative."""

    def combined(self, sums: list[float]) -> float:
        return max(0.0, *sums)


class Mean(Slip):
    """A mean over the moves: that is the value of acting at random. The agent takes the best."""

    def combined(self, sums: list[float]) -> float:
        return sum(sums) / len(sums)


class RunningTotal(Slip):
    """One sum for all moves: the sum must start again at 0 for each move."""

    def combined(self, sums: list[float]) -> float:
        return max(sum(sums[: k + 1]) for k in range(len(sums)))


exercise = Sweeps(
    order=1,
    starter=STARTER,
    reference="value",
    worlds=worlds,
    working=best_sum,
    slips=Slip.__subclasses__(),
)
