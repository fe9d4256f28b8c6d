from collections.abc import Iterator, Sequence
from random import Random

from pacman import Observation, TableAgent
from pacman.course import Case, Habits, grid, number, random_grid

STARTER = '''\
"""ε-greedy exploration.

This agent learns by the bundled Q-learning. Write how it chooses its moves:

    with probability ε   any legal move, all equally likely, the best among them
    otherwise            a legal move with the highest Q value; ties break at random

    s.legal_moves, self.Q[s, a]   the open moves, and their Q values
    self.best_move(s)             one of the best, at random. Or find one yourself
    self.epsilon                  ε for this episode

Python's `random` is seeded by the run. See it run (press . for each move), and check it:

    python -m pacman gridworld --agent epsilon.py --epsilon 0.3 --train 0
    python -m pacman check epsilon.py
"""

import random

from pacman import find_agent


class EpsilonGreedy(find_agent("qlearn")):
    def explore(self, s):
        # Your code here: return a move.
        return s.legal_moves[0]
'''


def worlds(random: Random) -> Iterator[Case]:
    yield grid(random_grid(random), gamma=0.9, epsilon=0, living_reward=-0.5)
    yield grid(random_grid(random), gamma=0.9, epsilon=random.choice([0.7, 0.8]))
    yield grid(random_grid(random, moves="NEW"), gamma=0.9, epsilon=0.3, living_reward=-1)
    yield grid(random_grid(random), gamma=0.9, epsilon=0.2, steps=1)  # nearly all moves still tie


def best_moves(agent: TableAgent, s: Observation) -> list[int]:
    return [a for a in s.legal_moves if agent.q(s, a) == agent.value(s)]


def working(agent: TableAgent, s: Observation, a: int) -> str:
    epsilon, moves, best = agent.epsilon, len(s.legal_moves), best_moves(agent, s)
    share = epsilon / moves + (a in best) * (1 - epsilon) / len(best)
    greedy = f" + (1 − {number(epsilon)}) / {len(best)}" * (a in best)
    return f"{number(epsilon)} / {moves}{greedy} = {share:.2f}"


class Slip(TableAgent):
    """Each slip changes one part of this."""

    def explore(self, s: Observation) -> int:
        is_exploring = self.random.uniform() < self.chance()
        return self.random.choice(self.any_of(s) if is_exploring else self.best_of(s))

    def chance(self) -> float:
        return self.epsilon

    def any_of(self, s: Observation) -> Sequence[int]:
        return s.legal_moves

    def best_of(self, s: Observation) -> Sequence[int]:
        return best_moves(self, s)


class Swapped(Slip):
    """ε the wrong way round: ε is the chance of a random move, and not of the best one."""

    def chance(self) -> float:
        return 1 - self.epsilon


class Greedy(Slip):
    """No exploration: it always takes the best move, whatever ε is."""

    credit = 0  # half of the task is missing

    def chance(self) -> float:
        return 0.0


class Aimless(Slip):
    """No exploitation: it moves at random, whatever ε is."""

    credit = 0  # half of the task is missing

    def chance(self) -> float:
        return 1.0


class OthersOnly(Slip):
    """Exploring only the other moves: the random move may be the best one too."""

    def any_of(self, s: Observation) -> Sequence[int]:
        best = self.best_move(s)
        return [a for a in s.legal_moves if a != best]


class FirstOfTies(Slip):
    """The first of tied moves: break ties at random, or a new agent always sets off one way."""

    def best_of(self, s: Observation) -> Sequence[int]:
        return best_moves(self, s)[:1]


class LastOfTies(Slip):
    """The last of tied moves: break ties at random, or a new agent always sets off one way."""

    def best_of(self, s: Observation) -> Sequence[int]:
        return best_moves(self, s)[-1:]


class Worst(Slip):
    """The worst move: it takes the lowest Q value, where the highest is best."""

    def best_of(self, s: Observation) -> Sequence[int]:
        lowest = min(self.q(s, a) for a in s.legal_moves)
        return [a for a in s.legal_moves if self.q(s, a) == lowest]


exercise = Habits(
    order=8,
    starter=STARTER,
    reference="qlearn",
    worlds=worlds,
    working=working,
    slips=Slip.__subclasses__(),
)
