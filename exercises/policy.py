from collections.abc import Iterator
from random import Random

from pacman import Solver
from pacman.course import Case, Rounds, grid, random_grid
from pacman.jit import Floats

STARTER = '''\
"""Policy iteration.

Write one round. It evaluates the policy, and then improves it in every state:

    V    ← the values of π
    π(s) ← the a with the highest Σ P(s'|s,a) · (r + γ · V(s'))

    self.pi                 the policy: a move for each state. At first it heads for the exits
    self.evaluate(self.pi)  a policy's exact values. Or sweep for them yourself, to within 0.001
    self.mdp, self.V        as in value iteration

Rounds are repeated until nothing changes. Keep a state's move unless another is clearly better,
say by 1e-9, or rounding may swap two equally good ones for ever.

See it run (press . for each round), and check it:

    python -m pacman gridworld --agent policy.py --gamma 0.9 --iterations 1
    python -m pacman check policy.py
"""

from pacman import Solver


class PolicyIteration(Solver):
    def sweep(self):
        # Your code here: change self.V and self.pi.
        pass
'''


def worlds(random: Random) -> Iterator[Case]:
    yield grid(random_grid(random, mud=0), gamma=0.9, noise=0)
    yield grid(random_grid(random, 5, 4, mud=5), gamma=0.8, noise=0.3)
    # γ only changes which move is best where the moves' own rewards differ.
    yield grid(random_grid(random, 7, 5, mud=10), gamma=0.4, noise=0.2, bump_reward=-0.3)
    yield grid(random_grid(random, 6, 5, mud=10), gamma=0.5, noise=0.4, reward_on="entry")
    yield grid(random_grid(random, 5, 4, mud=4, moves="NEW"), gamma=0.85, living_reward=-1)


class Slip(Solver):
    """A round is judged by its halves, `evaluate` and `expected`. Each slip changes one."""

    def sweep(self) -> None:
        raise NotImplementedError("only its halves are used")

    def expected(self, s: int, a: int) -> float:
        return sum(self.part(p, r, self.V[to]) for p, to, r in self.mdp.transitions(s, a))

    def part(self, p: float, r: float, future: float) -> float:
        return p * (r + self.gamma * future)


class NoImprovement(Slip):
    """No improvement: the policy stays as it was. Store each state's best move in self.pi."""

    def expected(self, s: int, a: int) -> float:
        return float(a == self.pi[s])


class NoDiscount(Slip):
    """No discount: the look-ahead must multiply the next state's value by γ."""

    def part(self, p: float, r: float, future: float) -> float:
        return p * (r + future)


class NoReward(Slip):
    """No reward: moves differ in what they pay, and not only in where they lead."""

    def part(self, p: float, r: float, future: float) -> float:
        return p * future


class NoProbabilities(Slip):
    """No probabilities: each outcome counts as much as it is likely."""

    def part(self, p: float, r: float, future: float) -> float:
        return r + self.gamma * future


class Worst(Slip):
    """The worst move: it takes the lowest sum, where the highest is best."""

    def expected(self, s: int, a: int) -> float:
        return -super().expected(s, a)


class FromZero(Slip):
    """A maximum that starts at 0: all of a state's sums may be negative."""

    def expected(self, s: int, a: int) -> float:
        is_fallback = a in (self.pi[s], self.mdp.actions(s)[0])
        total = super().expected(s, a)
        return total if total > 0 else is_fallback - 1.0


class OneBackup(Slip):
    """One backup for an evaluation: the values must be the policy's, so sweep until they settle."""

    def evaluate(self, policy: object) -> Floats:
        values = self.V.copy()
        values[:] = [self.expected(s, self.pi[s]) for s in self.mdp.states]
        return values


exercise = Rounds(
    order=2, starter=STARTER, reference="policy", worlds=worlds, slips=Slip.__subclasses__()
)
