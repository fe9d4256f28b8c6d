import random
from collections.abc import Iterator

from pacman import Observation, TableAgent
from pacman.course import Case, Updates, grid, maze, one_step, random_grid

STARTER = '''\
"""Q-learning.

After each move, take its Q value a little way towards what the move suggests:

    Q(s,a) ← Q(s,a) + α · (r + γ · max over a' of Q(s',a') − Q(s,a))

    self.Q[s, a]            a Q value. A terminal state's are 0
    s_next.legal_moves      the moves that are open there
    self.value(s_next)      the highest Q value among those
    self.alpha, self.gamma  α for this update, and γ

An α of your own that falls with a count, such as 1/N, is right too. The base class chooses the
moves.

See it run (press . for each move), let it play Pacman, and check it:

    python -m pacman gridworld --agent qlearn.py --train 0
    python -m pacman --agent qlearn.py --train 2000
    python -m pacman check qlearn.py
"""

from pacman import TableAgent


class QLearning(TableAgent):
    def learn(self, s, a, reward, s_next):
        # Your code here: change self.Q[s, a].
        pass
'''


def worlds(luck: random.Random) -> Iterator[Case]:
    yield grid(random_grid(luck, mud=0), gamma=1, noise=0, alpha=0.5, epsilon=0.5)
    yield grid(random_grid(luck), gamma=luck.choice([0.8, 0.9]), alpha=0.3, epsilon=0.5, steps=150)
    # A move that isn't open keeps its Q value of 0, above all those of the open ones.
    few_moves = random_grid(luck, moves="NE")
    yield grid(few_moves, gamma=0.7, living_reward=-0.5, alpha=0.6, epsilon=0.4)
    yield grid(random_grid(luck), gamma=0.9, alpha=0.8, epsilon=0.7, max_moves=8)
    yield maze("tiny", gamma=0.8, alpha=0.4, epsilon=0.3, num_ghosts=0)


class Slip(TableAgent):
    """Each slip changes one part of this."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        future = 0.0 if s_next.terminal else self.future(a, s_next)
        self.Q[s.row, a] = self.blend(self.Q[s.row, a], self.target(reward, future))

    def future(self, a: int, s_next: Observation) -> float:
        return self.value(s_next)

    def target(self, reward: float, future: float) -> float:
        return reward + self.gamma * future

    def blend(self, old: float, target: float) -> float:
        return old + self.alpha * (target - old)


class NoDiscount(Slip):
    """No discount: the next state's value must be multiplied by γ."""

    def target(self, reward: float, future: float) -> float:
        return reward + future


class DiscountedReward(Slip):
    """A discounted reward: γ applies to the next state's value, and not to the reward."""

    def target(self, reward: float, future: float) -> float:
        return self.gamma * (reward + future)


class IllegalMoves(Slip):
    """A maximum over illegal moves: take it over s_next.legal_moves. The others stay at 0."""

    def future(self, a: int, s_next: Observation) -> float:
        return float(self.Q[s_next.row].max())


class EarlierMoves(Slip):
    """A maximum over illegal moves: take it over the moves of s_next, and not those of s."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.moves = s.legal_moves
        super().learn(s, a, reward, s_next)

    def future(self, a: int, s_next: Observation) -> float:
        return max(self.q(s_next, b) for b in self.moves)


class SameState(Slip):
    """The same state again: the target takes the value of s_next, and not that of s."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        super().learn(s, a, reward, s)


class FromZero(Slip):
    """A maximum that starts at 0: all of a state's Q values may be negative."""

    def future(self, a: int, s_next: Observation) -> float:
        return max(0.0, self.value(s_next))


class Sarsa(Slip):
    """SARSA for Q: the target takes the best next move, whichever one the agent goes on to make."""

    def future(self, a: int, s_next: Observation) -> float:
        return self.q(s_next, self.explore(s_next))


class AnyNextMove(Slip):
    """SARSA for Q: the target takes the best next move, and not a random one."""

    def future(self, a: int, s_next: Observation) -> float:
        return self.q(s_next, random.choice(s_next.legal_moves))


class SameMove(Slip):
    """The same move again: the target takes the best move in the next state, and not a."""

    def future(self, a: int, s_next: Observation) -> float:
        return self.q(s_next, a)


class Shadowed(Slip):
    """A loop that overwrites a: give the next state's moves another name, such as b."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        super().learn(s, (a, *s_next.legal_moves)[-1], reward, s_next)


class BestMove(Slip):
    """A move for a value: the target takes the highest Q value, and not the move that has it."""

    def future(self, a: int, s_next: Observation) -> float:
        return self.best_move(s_next)


class Mean(Slip):
    """A mean over the moves: the target takes the best next move."""

    def future(self, a: int, s_next: Observation) -> float:
        return sum(self.q(s_next, b) for b in s_next.legal_moves) / len(s_next.legal_moves)


class PastTheEnd(Slip):
    """Bootstrapping past the end: `reward` already holds the exit's, and nothing follows it."""

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        super().learn(s, a, reward + self.gamma * reward * s_next.terminal, s_next)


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
    order=7,
    starter=STARTER,
    reference="qlearn",
    worlds=worlds,
    working=one_step,
    slips=Slip.__subclasses__(),
)
