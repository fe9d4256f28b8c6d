"""The well-known slips in any rule of the form old + α · (r + γ · future − old)."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pacman.core.state import Observation
from pacman.jit import Floats
from pacman.learning.agent import Agent
from pacman.learning.learner import ExploringLearner

if TYPE_CHECKING:
    _Learner = ExploringLearner
else:  # a class may have only one agent among its bases
    _Learner = object


class OneStep(_Learner):
    """The right rule, in parts. It is mixed into a base class, with a `numbers` of its own."""

    def numbers(self, s: Observation, a: int) -> tuple[Floats, Floats | float]:
        """A view of the numbers that the move changes, and how much each adds to its value."""
        raise NotImplementedError

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        held, shares = self.numbers(s, a)
        held[:] = self.moved(held, self.difference(s, a, reward, s_next) * shares)

    def difference(self, s: Observation, a: int, reward: float, s_next: Observation) -> float:
        future = 0.0 if s_next.terminal else self.future(s, a, s_next)
        return self.target(reward, future) - self.old(s, a)

    def old(self, s: Observation, a: int) -> float:
        held, shares = self.numbers(s, a)
        return float(np.sum(held * shares))

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return self.value(s_next)

    def target(self, reward: float, future: float) -> float:
        return reward + self.gamma * future

    def moved(self, held: Floats, pull: Floats | float) -> Floats | float:
        return held + self.alpha * pull


def one_step_slips(rule: type[OneStep]) -> Sequence[type[Agent]]:
    """Each of those below that such an agent can make, and then the rule's own subclasses."""
    own = rule.__subclasses__()
    shared: list[type[OneStep]] = [*AnySlip.__subclasses__()]
    shared += SlipInMaximum.__subclasses__() if issubclass(rule, ExploringLearner) else []
    made = [type(slip.__name__, (slip, rule), {"__doc__": slip.__doc__}) for slip in shared]
    return [*made, *own]


class AnySlip(OneStep):
    pass


class NoDiscount(AnySlip):
    """No discount: the next state's value must be multiplied by γ."""

    def target(self, reward: float, future: float) -> float:
        return reward + future


class DiscountedReward(AnySlip):
    """A discounted reward: γ applies to the next state's value, and not to the reward."""

    def target(self, reward: float, future: float) -> float:
        return self.gamma * (reward + future)


class DiscountedOld(AnySlip):
    """A misplaced bracket: γ applies to the next state's value, and not to the old value."""

    def old(self, s: Observation, a: int) -> float:
        return self.gamma * super().old(s, a)


class SameState(AnySlip):
    """The same state again: the target takes the value of s_next, and not that of s."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        super().learn(s, a, reward, s)


class PastTheEnd(AnySlip):
    """Bootstrapping past the end: `reward` already holds the exit's, and nothing follows it."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        super().learn(s, a, reward + self.gamma * reward * s_next.terminal, s_next)


class NoLastUpdate(AnySlip):
    """No update at the end: the last move is the one that brings the exit's reward, or the win."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        if not s_next.terminal:
            super().learn(s, a, reward, s_next)


class WholeLastStep(AnySlip):
    """No α at the end: the last move's target is the reward alone, but it is still one sample."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        if not s_next.terminal:
            return super().learn(s, a, reward, s_next)
        held, shares = self.numbers(s, a)
        held += self.difference(s, a, reward, s_next) * shares


class NoDifference(AnySlip):
    """No difference: α multiplies the target less the old value, and not the target alone."""

    def old(self, s: Observation, a: int) -> float:
        return 0.0


class WrongSign(AnySlip):
    """The wrong sign: the difference is the target less the old value, and is added."""

    def moved(self, held: Floats, pull: Floats | float) -> Floats | float:
        return held - self.alpha * pull


class Overwriting(AnySlip):
    """Overwriting the old value: the step is added to it. Is there a = for a +=?"""

    def moved(self, held: Floats, pull: Floats | float) -> Floats | float:
        return self.alpha * pull


class Swapped(AnySlip):
    """Swapped weights: the target gets α, and the old value 1 − α."""

    def moved(self, held: Floats, pull: Floats | float) -> Floats | float:
        return held + (1 - self.alpha) * pull


class SlipInMaximum(OneStep):
    def every_q(self, s: Observation) -> list[float]:
        return [self.q(s, a) for a in range(self._world_.moves)]


class IllegalMoves(SlipInMaximum):
    """A maximum over illegal moves: take it over s_next.legal_moves. The others stay at 0."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return max(self.every_q(s_next))


class EarlierMoves(SlipInMaximum):
    """A maximum over illegal moves: take it over the moves of s_next, and not those of s."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return max(self.q(s_next, b) for b in s.legal_moves)


class FromZero(SlipInMaximum):
    """A maximum that starts at 0: all of a state's Q values may be negative."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return max(0.0, self.value(s_next))


class Sarsa(SlipInMaximum):
    """SARSA for Q: the target takes the best next move, whichever one the agent goes on to make."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return self.q(s_next, self.explore(s_next))


class AnyNextMove(SlipInMaximum):
    """SARSA for Q: the target takes the best next move, and not a random one."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return self.q(s_next, random.choice(s_next.legal_moves))


class SameMove(SlipInMaximum):
    """The same move again: the target takes the best move in the next state, and not a."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return self.q(s_next, a)


class Shadowed(SlipInMaximum):
    """A loop that overwrites a: give the next state's moves another name, such as b."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        super().learn(s, (a, *s_next.legal_moves)[-1], reward, s_next)


class BestMove(SlipInMaximum):
    """A move for a value: the target takes the highest Q value, and not the move that has it."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return self.best_move(s_next)


class Argmax(SlipInMaximum):
    """A move for a value: argmax gives the best move, and the target takes its Q value."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return float(np.argmax(self.every_q(s_next)))


class Mean(SlipInMaximum):
    """A mean over the moves: the target takes the best next move."""

    def future(self, s: Observation, a: int, s_next: Observation) -> float:
        return sum(self.q(s_next, b) for b in s_next.legal_moves) / len(s_next.legal_moves)
