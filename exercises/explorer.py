from collections.abc import Iterator
from random import Random
from typing import cast

from pacman import ModelAgent, Observation, setting
from pacman.course import Case, Update, Updates, grid, number, q_entries, random_grid

STARTER = '''\
"""Exploration by optimism.

This agent learns a model, plans on it, and always makes the move that it rates highest. As it
stands it is greedy, and keeps the first route that works. Make it rate moves by the exploration
function, which draws it to what it hasn't tried:

    f(u, n) = R⁺ if n < Ne, and otherwise u

    self.expected(s, a)   u: the move's value by the model so far
    self.tries(s, a)      n: how often it has been made in s
    self.r_plus, self.ne  R⁺ and Ne

See it run (its policy loss should be near 0), and check it:

    python -m pacman gridworld --agent explorer.py --train 50
    python -m pacman check explorer.py
"""

from pacman import ModelAgent, setting


class Explorer(ModelAgent):
    r_plus: float = setting(2.0, "the optimistic value R+")
    ne: int = setting(5, "a move looks worth R+ until it has been tried this often")

    def rate(self, s, a):
        # Your code here.
        return self.expected(s, a)

    def learn(self, s, a, reward, s_next):
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
'''


def worlds(random: Random) -> Iterator[Case]:
    yield grid(random_grid(random, mud=0), gamma=0.5, noise=0, ne=1, r_plus=5, steps=40)
    yield grid(random_grid(random), gamma=0.6, ne=2, r_plus=random.randint(6, 9), steps=50)
    # An R+ that is too low to be the best of all.
    low = random_grid(random, moves="NE")
    yield grid(low, gamma=0.5, living_reward=0.4, ne=3, r_plus=0.1, steps=40)


class Slip(ModelAgent):
    r_plus: float = setting(2.0)
    ne: int = setting(5)

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)


def working(update: Update) -> str:
    agent = cast(Slip, update.agent)
    entries = q_entries(update.world, update.step)
    s, a = next((s.row, a) for name, s, a in entries if name == update.name)
    u, n = number(agent.expected(s, a)), agent.tries(s, a)
    return f"f({u}, {n:g}), with Ne {agent.ne} and R+ {number(agent.r_plus)}"


class Greedy(Slip):
    """No optimism: a move that has been tried too seldom must look worth R+."""

    credit = 0  # the starter does as much


class OffByOne(Slip):
    """One try too many: the optimism ends when the move has been tried Ne times."""

    def rate(self, s: int, a: int) -> float:
        return self.r_plus if self.tries(s, a) <= self.ne else self.expected(s, a)


class Reversed(Slip):
    """The test the wrong way round: it is the seldom tried moves that look worth R+."""

    def rate(self, s: int, a: int) -> float:
        return self.r_plus if self.tries(s, a) >= self.ne else self.expected(s, a)


class Once(Slip):
    """Optimism for one try: a move looks worth R+ until it has been tried Ne times."""

    def rate(self, s: int, a: int) -> float:
        return self.expected(s, a) if self.tries(s, a) else self.r_plus


class Bonus(Slip):
    """A bonus for a replacement: R+ takes the place of the move's value, and isn't added to it."""

    def rate(self, s: int, a: int) -> float:
        return self.expected(s, a) + self.r_plus * (self.tries(s, a) < self.ne)


class ByState(Slip):
    """Counting the state's visits: each move has its own count."""

    def rate(self, s: int, a: int) -> float:
        return self.r_plus if self.model.N[s].sum() < self.ne else self.expected(s, a)


exercise = Updates(
    order=9,
    starter=STARTER,
    reference="explorer",
    writes=["rate"],
    worlds=worlds,
    working=working,
    slips=Slip.__subclasses__(),
)
