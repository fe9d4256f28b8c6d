from collections.abc import Iterator
from random import Random

from pacman import Observation, TableAgent
from pacman.course import Case, OneStep, Updates, grid, maze, one_step, one_step_slips, random_grid
from pacman.jit import Floats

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


def worlds(luck: Random) -> Iterator[Case]:
    yield grid(random_grid(luck, mud=0), gamma=1, noise=0, alpha=0.5, epsilon=0.5)
    yield grid(random_grid(luck), gamma=luck.choice([0.8, 0.9]), alpha=0.3, epsilon=0.5, steps=150)
    # A move that isn't open keeps its Q value of 0, above all those of the open ones.
    few_moves = random_grid(luck, moves="NE")
    yield grid(few_moves, gamma=0.7, living_reward=-0.5, alpha=0.6, epsilon=0.4)
    yield grid(random_grid(luck), gamma=0.9, alpha=0.8, epsilon=0.7, max_moves=8)
    yield maze("tiny", gamma=0.8, alpha=0.4, epsilon=0.3, num_ghosts=0)


class Rule(OneStep, TableAgent):
    def numbers(self, s: Observation, a: int) -> tuple[Floats, float]:
        return self.Q[s.row, a : a + 1], 1.0


exercise = Updates(
    order=7,
    starter=STARTER,
    reference="qlearn",
    worlds=worlds,
    working=one_step,
    slips=one_step_slips(Rule),
)
