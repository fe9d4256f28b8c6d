from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, cast

from pacman import Agent, Observation, PassiveAgent, World, find_agent
from pacman.course import (
    Case,
    Gauge,
    Numbers,
    Step,
    Update,
    Updates,
    grid,
    name_of,
    number,
    random_grid,
)

if TYPE_CHECKING:
    from pacman import PassiveModelAgent as Bundled
else:
    Bundled = find_agent("passive-adp")

STARTER = '''\
"""Learning a model.

The agent follows a given policy, and estimates how the world works from what it has seen:

    P(s'|s,a) = (times that a in s led to s') / (times that a was made in s)
    R(s,a)    = the mean reward of a in s

Write `setup`, `learn`, `outcomes` and `mean_reward`. The last two are only asked about moves that
have been made. A state can be a dictionary's key. The rest is given: after each trial, it
evaluates the policy on your model.

See it run (press N for each trial), and check it:

    python -m pacman gridworld --agent model.py --train 0
    python -m pacman check model.py
"""

from pacman import PassiveAgent


class LearnedModel(PassiveAgent):
    def setup(self, world):
        self.made = {}  # keep this: for each state, the moves made there
        # Your code here: make your counts.

    def learn(self, s, a, reward, s_next):
        self.made.setdefault(s, set()).add(a)  # keep this too
        # Your code here: count what has happened.

    def outcomes(self, s, a):
        # Your code here: return a dictionary from each s_next seen to its probability.
        return {}

    def mean_reward(self, s, a):
        # Your code here.
        return 0.0

    # Given

    def finish(self, last):
        model = [
            (s.row, chance, self.mean_reward(s, a), self.outcomes(s, a))
            for s, moves in self.made.items()
            for a, chance in self.given.chances_in(s.row)
            if a in moves
        ]
        for _ in range(10):
            old, self.V = self.V, 0 * self.V
            for s, chance, reward, outcomes in model:
                future = sum(p * old[s_next] for s_next, p in outcomes.items())
                self.V[s] += chance * (reward + self.gamma * future)
'''


def worlds(random: Random) -> Iterator[Case]:
    yield grid(random_grid(random, mud=0), gamma=1, noise=0, steps=20)
    yield grid(random_grid(random), gamma=0.9, noise=0.4, steps=60)
    yield grid(random_grid(random, mud=4), gamma=0.8, noise=0.3, policy="random")
    yield grid(random_grid(random), gamma=0.9, noise=0.5, policy="random", bump_reward=-0.3)


class Reference(Bundled):
    def outcomes(self, s: Observation, a: int) -> Mapping[int, float]:
        return self.model.outcomes(s.row, a)

    def mean_reward(self, s: Observation, a: int) -> float:
        return float(self.model.R[s.row, a])


def read(agent: Agent, steps: Sequence[Step]) -> Numbers:
    """The model of each move that has been made in the state just left."""
    model, world, s = cast(Reference, agent), agent._world_, steps[-1].s
    numbers = Numbers()
    for a in dict.fromkeys(step.a for step in reversed(steps) if step.s.row == s.row):
        pair = f"{name_of(world, s)}, {world.move_letters[a]}"
        if not isinstance(outcomes := model.outcomes(s, a), Mapping):
            raise TypeError(f"outcomes must return a dictionary, not {outcomes!r:.40}")
        numbers |= {f"P({name_of(world, to)} | {pair})": float(p) for to, p in outcomes.items()}
        if (reward := model.mean_reward(s, a)) is None:
            raise TypeError("mean_reward returned None. Is a `return` missing?")
        numbers[f"R({pair})"] = float(reward)
    return numbers


def working(update: Update) -> str:
    world, s = update.world, update.step.s
    made = [
        step
        for step in update.steps
        if step.s.row == s.row and update.name.endswith(f", {world.move_letters[step.a]})")
    ]
    if update.name.startswith("R"):
        return f"{number(sum(step.reward for step in made))} in all / {len(made)} tries"
    hits = sum(update.name.startswith(f"P({name_of(world, step.s_next)} ") for step in made)
    return f"{hits} of {len(made)} tries"


class Slip(PassiveAgent):
    """Each slip changes one part of this."""

    def setup(self, world: World) -> None:
        self.seen = defaultdict[tuple[int, int], list[tuple[int, float]]](list)

    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.seen[s.row, a].append((s_next.row, reward))

    def tries(self, s: Observation, a: int) -> list[tuple[int, float]]:
        return self.seen[s.row, a]

    def divisor(self, s: Observation, a: int) -> int:
        return len(self.tries(s, a))

    def outcomes(self, s: Observation, a: int) -> Mapping[int, float]:
        counts = Counter(to for to, _ in self.tries(s, a))
        return {to: count / self.divisor(s, a) for to, count in counts.items()}

    def mean_reward(self, s: Observation, a: int) -> float:
        return sum(reward for _, reward in self.tries(s, a)) / len(self.tries(s, a))


class RawCounts(Slip):
    """Counts for probabilities: divide each by the times that the move was made."""

    def divisor(self, s: Observation, a: int) -> int:
        return 1


class ByVisits(Slip):
    """Dividing by the state's visits: divide by the times that this move was made there."""

    def divisor(self, s: Observation, a: int) -> int:
        return sum(len(self.seen[s.row, b]) for b in s.legal_moves)


class ByOutcomes(Slip):
    """Dividing by the number of outcomes: divide by the times that the move was made."""

    def divisor(self, s: Observation, a: int) -> int:
        return len({to for to, _ in self.tries(s, a)})


class AnyMove(Slip):
    """One model for all moves: count each state and move apart."""

    def tries(self, s: Observation, a: int) -> list[tuple[int, float]]:
        return [outcome for b in s.legal_moves for outcome in self.seen[s.row, b]]


class LatestReward(Slip):
    """The latest reward: a move's reward depends on where it leads, so keep the mean."""

    def mean_reward(self, s: Observation, a: int) -> float:
        return self.tries(s, a)[-1][1]


class TotalReward(Slip):
    """A total for a mean: divide the rewards by the times that the move was made."""

    def mean_reward(self, s: Observation, a: int) -> float:
        return sum(reward for _, reward in self.tries(s, a))


class Forgetting(Slip):
    """Forgetting earlier trials: the counts go on from trial to trial."""

    def begin(self, s: Observation) -> None:
        self.seen.clear()

    def mean_reward(self, s: Observation, a: int) -> float:
        return super().mean_reward(s, a) if self.tries(s, a) else 0.0


exercise = Updates(
    order=5,
    starter=STARTER,
    reference=Reference,
    base=PassiveAgent,
    writes=["learn", "record"],
    worlds=worlds,
    gauge=Gauge(read),
    working=working,
    slips=Slip.__subclasses__(),
)
