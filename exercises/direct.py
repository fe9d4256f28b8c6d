from collections import defaultdict
from collections.abc import Iterator
from random import Random

from pacman import Observation, PassiveAgent, World
from pacman.course import Case, Update, Updates, grid, name_of, number, random_grid, term

STARTER = '''\
"""Direct utility estimation.

The agent follows a given policy. When a trial ends, each visit to a state has a reward-to-go:

    G = r₀ + γ · r₁ + γ² · r₂ + …      where r₀ is paid for the move from that state
    V(s) = the mean of all the G seen from s, in all trials so far

Every visit counts, even a second one in the same trial. A trial that timed out has no known
reward-to-go, so leave it out: its last state is not `terminal`.

    self.V[s], self.gamma   the values, which start at 0; and γ
    self.visit(s)           counts a visit, and gives 1/N for the N-th. Or keep your own counts

A state can be a dictionary's key. See it run (press N for each trial), and check it:

    python -m pacman gridworld --agent direct.py --train 0
    python -m pacman check direct.py
"""

from pacman import PassiveAgent


class DirectEstimation(PassiveAgent):
    alpha, alpha_halflife = 1, 1  # so that `visit` gives 1/N

    def setup(self, world):
        # Make whatever you need to keep from trial to trial.
        pass

    def begin(self, s):
        self.trial = []

    def learn(self, s, a, reward, s_next):
        self.trial.append((s, reward))

    def finish(self, last):
        # Your code here: the trial has ended in `last`.
        pass
'''


def worlds(random: Random) -> Iterator[Case]:
    yield grid(random_grid(random, mud=0), gamma=1, noise=0, steps=30)
    yield grid(random_grid(random), gamma=0.95, noise=0.4)
    yield grid(random_grid(random), gamma=random.choice([0.8, 0.9]), policy="random", steps=200)
    yield grid(random_grid(random), gamma=0.7, noise=0.3, max_moves=6, steps=200)


def working(update: Update) -> str:
    returns, G, counts = [], 0.0, False
    for step in reversed(update.steps):
        if step.is_last:
            G, counts = 0.0, step.s_next.terminal
        G = step.reward + update.gamma * G
        if counts and update.name == f"V({name_of(update.world, step.s)})":
            returns.append(G)
    if not returns:
        return "as it began, since no finished trial has been there"
    total = " + ".join(map(term, returns[::-1])) if len(returns) <= 8 else number(sum(returns))
    return f"the mean reward-to-go of its visits: ({total}) / {len(returns)}"


class Slip(PassiveAgent):
    """Each slip changes one part of this."""

    def setup(self, world: World) -> None:
        self.seen = defaultdict[int, list[float]](list)
        self.trial: list[tuple[int, float]] = []

    def begin(self, s: Observation) -> None:
        self.trial = []

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.trial.append((s.row, reward))

    def finish(self, last: Observation) -> None:
        if last.terminal:
            self.count_trial()

    def count_trial(self) -> None:
        rewards = [reward for _, reward in self.trial]
        for t, (s, _) in enumerate(self.trial):
            self.count(t, s, self.to_go(rewards, t))

    def to_go(self, rewards: list[float], t: int) -> float:
        return sum(self.gamma**k * reward for k, reward in enumerate(rewards[t:]))

    def count(self, t: int, s: int, G: float) -> None:
        self.seen[s].append(G)
        self.V[s] = sum(self.seen[s]) / len(self.seen[s])


class NoDiscount(Slip):
    """No discount: a reward that comes k moves later counts γᵏ times."""

    def to_go(self, rewards: list[float], t: int) -> float:
        return sum(rewards[t:])


class DiscountedReward(Slip):
    """A discounted reward: the reward for the move from the state itself counts in full."""

    def to_go(self, rewards: list[float], t: int) -> float:
        return self.gamma * super().to_go(rewards, t)


class FromTheStart(Slip):
    """Discounting from the trial's start: the powers of γ start again at each visit."""

    def to_go(self, rewards: list[float], t: int) -> float:
        return self.gamma**t * super().to_go(rewards, t)


class Forwards(Slip):
    """The rewards so far: a state is worth what comes after it. Go through the trial backwards."""

    def to_go(self, rewards: list[float], t: int) -> float:
        return super().to_go(rewards[t::-1], 0)


class WholeTrial(Slip):
    """The whole trial's return: a state gets only the rewards from its visit on."""

    def to_go(self, rewards: list[float], t: int) -> float:
        return super().to_go(rewards, 0)


class FirstVisit(Slip):
    """First visits only: here every visit counts, even a second one in the same trial."""

    def count(self, t: int, s: int, G: float) -> None:
        if all(earlier != s for earlier, _ in self.trial[:t]):
            super().count(t, s, G)


class Latest(Slip):
    """No mean: it keeps only the latest trial's reward-to-go."""

    def count(self, t: int, s: int, G: float) -> None:
        if all(earlier != s for earlier, _ in self.trial[:t]):
            self.V[s] = G


class Fading(Slip):
    """A fading step for a mean: a mean takes 1/N. Keep the starter's line that sets alpha."""

    def count_trial(self) -> None:
        rewards = [reward for _, reward in self.trial]
        for t, (s, _) in reversed(list(enumerate(self.trial))):
            self.V[s] += self.visit(s) * (self.to_go(rewards, t) - self.V[s])


class TimeOuts(Slip):
    """Counting a time-out: such a trial's rewards-to-go are cut short, so leave it out."""

    def finish(self, last: Observation) -> None:
        self.count_trial()


exercise = Updates(
    order=4,
    starter=STARTER,
    reference="direct",
    writes=["finish"],
    worlds=worlds,
    working=working,
    slips=Slip.__subclasses__(),
    any_step_size=False,
    by_episode=True,
)
