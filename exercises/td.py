from collections.abc import Iterator
from random import Random

from pacman import Observation, PassiveAgent
from pacman.course import Case, OneStep, Updates, grid, one_step, one_step_slips, random_grid
from pacman.jit import Floats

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


class Rule(OneStep, PassiveAgent):
    def numbers(self, s: Observation, a: int) -> tuple[Floats, float]:
        return self.V[s.row : s.row + 1], 1.0


exercise = Updates(
    order=6,
    starter=STARTER,
    reference="td",
    worlds=worlds,
    working=one_step,
    slips=one_step_slips(Rule),
)
