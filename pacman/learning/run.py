"""One agent in one world from one seed: train it, evaluate it, step through its games."""

import math
import random
import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pacman import limits
from pacman.core.world import Observation, World
from pacman.errors import InputError, PluginError, blame
from pacman.jit.clock import work_clock
from pacman.jit.function import is_users_compiled
from pacman.jit.layout import virtual_methods
from pacman.learning.agent import Agent, Update
from pacman.learning.interrupt import deferred_interrupt
from pacman.learning.loader import AgentChoice, agent_name, bundled_name, find_agent, source_file
from pacman.learning.loop import Loop
from pacman.learning.results import Results
from pacman.learning.table import TableFull

BATCH_SECONDS = 0.03  # how long compiled code runs before Python gets a look in
POINTS_PER_DECADE = 24
CURVE_WEIGHTS = 64

Progress = Callable[[Results, Results], None]  # (so far, the latest batch)


@dataclass(frozen=True)
class Checkpoint:
    """A point of the learning curve: the training episodes since the point before it."""

    episodes: int
    win_rate: float
    mean_score: float
    weights: list[float]


def next_checkpoint(episodes: int) -> int:
    """Points are spaced evenly on a log scale, so a curve stays small however long the run."""
    step = math.floor(POINTS_PER_DECADE * math.log10(max(episodes, 1)))
    while (point := round(10 ** (step / POINTS_PER_DECADE))) <= episodes:
        step += 1
    return point


class Run:
    def __init__(
        self, agent: AgentChoice, world: World, seed: int | None = None, **settings: Any
    ) -> None:
        kind = find_agent(agent)
        self.agent_name = agent_name(kind)
        check_applies(kind, self.agent_name, world.kind, settings)
        _check_state_types(kind, world)
        self.world: Any = world
        self.seed = (
            secrets.randbelow(10**6) if seed is None else limits.whole("seed", seed, 0, limits.SEED)
        )
        self.settings = kind.complete(kind.check_settings(settings), world)
        self.curve: list[Checkpoint] = []
        self.training = Results()  # of the latest call to `train`, even an interrupted one
        self._has_user_code = not bundled_name(kind) or bool(world.user_functions)
        self._seed_python(0)
        try:
            self.agent: Any = kind()
            for name, value in self.settings.items():
                setattr(self.agent, name, value)
            self.agent.random, self.agent.last_update = world.agent_random, Update()
            world.agent_random.restart(self.seed, -1, 0)
            self.agent.prepare(world)
            self.agent.setup(world)
            self.agent.check()
        except Exception as error:
            raise blame(error, source_file(kind)) from error.__cause__

    def __repr__(self) -> str:
        place = f"{self.agent_name} on {self.world.name}"
        return f"<{place}, {self.episodes:,} episodes, seed {self.seed}>"

    @property
    def episodes(self) -> int:
        return int(self.agent.episodes)

    @property
    def weights(self) -> dict[str, float]:
        return dict(self.agent.named_weights)

    @property
    def default_episodes(self) -> int:
        return int(self.agent.default_episodes(self.world)) if self.agent.learns() else 0

    def loop(self, learning: bool = False) -> Loop:
        """The episode loop, to drive move by move. A run drives one loop at a time."""
        self._seed_python(self.episodes + 1 if learning else 0)
        return Loop(self.world, self.agent, self.seed, learning)

    def train(self, episodes: int | None = None, progress: Progress | None = None) -> Results:
        """Learn for that many more episodes. After Ctrl-C, what was learned is kept."""
        for batch in self.training_batches(episodes):
            if progress:
                progress(self.training, batch)
        return self.training

    def training_batches(self, episodes: int | None = None) -> Iterator[Results]:
        """Train a little at each iteration. A batch never runs past a checkpoint."""
        episodes = self.default_episodes if episodes is None else episodes
        end = self.episodes + limits.whole("the number of episodes", episodes, 0, limits.COUNT)
        if episodes and not self.agent.learns():
            raise InputError(f"{self.agent_name} has no `learn` method, so it can't be trained")
        self.training = since_checkpoint = Results()
        for batch in self._batches(self.loop(learning=True), end, next_checkpoint):
            self.training += batch
            since_checkpoint += batch
            if batch.games and self.episodes in (end, next_checkpoint(self.episodes - 1)):
                weights = list(self.weights.values())
                self.curve.append(
                    Checkpoint(
                        self.episodes,
                        since_checkpoint.win_rate,
                        since_checkpoint.mean_score,
                        weights if len(weights) <= CURVE_WEIGHTS else [],
                    )
                )
                since_checkpoint = Results()
            yield batch

    def evaluate(self, games: int | None = None, progress: Progress | None = None) -> Results:
        """Play games that training never saw, with learning and exploration off."""
        games = self.agent.default_games(self.world) if games is None else games
        end = limits.whole("the number of games", games, 0, limits.COUNT)
        total = Results()
        for batch in self._batches(self.loop(), end, lambda _: end):
            total += batch
            if progress:
                progress(total, batch)
        return total

    def probe(self, games: int) -> Results:
        """Evaluate between two training episodes, leaving the training exactly as it was."""
        python_luck, numpy_luck = random.getstate(), np.random.get_state()
        try:
            return self.evaluate(games)
        finally:
            self.agent.learning = self.world.training = True
            random.setstate(python_luck)
            np.random.set_state(numpy_luck)

    def _batches(self, loop: Loop, end: int, next_stop: Callable[[int], int]) -> Iterator[Results]:
        moves = 16
        while loop.episode < end:
            with deferred_interrupt():
                stop = min(end, next_stop(loop.episode))
                started = work_clock()
                try:
                    loop.advance(moves, stop)
                except TableFull as full:
                    self.training += loop.take_results(work_clock() - started)
                    raise full from None
                batch = loop.take_results(work_clock() - started)
            if batch.moves == moves:
                moves = max(
                    1, min(8 * moves, int(moves * BATCH_SECONDS / max(batch.seconds, 1e-6)))
                )
            yield batch

    def _seed_python(self, stream: int) -> None:
        """Users' code may draw from `random` or `np.random`; a seed must fix that too."""
        if self._has_user_code:
            random.seed(f"{self.seed} {stream}")
            np.random.seed(random.getrandbits(32))

    def first_loss(self, start: int = 0, games: int = 2000) -> int | None:
        """The number of the first evaluation game, from `start` on, that isn't won."""
        loop = self.loop()
        loop.episode = start
        for batch in self._batches(loop, start + games, lambda episode: episode + 1):
            if batch.wins < batch.games:
                return loop.episode - 1
        return None


def _check_state_types(kind: type[Agent], world: World) -> None:
    """Compiled code trusts its annotations, and would misread another world's state."""
    state = world.new_state()
    for method in (getattr(kind, name) for name in virtual_methods(kind)):
        for hint in method.hints.values() if is_users_compiled(method) else ():
            if (
                isinstance(hint, type)
                and issubclass(hint, Observation)
                and not isinstance(state, hint)
            ):
                problem = f"{method.__name__} takes a {hint.__name__}, unlike the {world.kind}'s"
                raise PluginError.at(method, problem)


def check_applies(kind: type[Agent], name: str, world: str, settings: Iterable[str]) -> None:
    if world not in kind.worlds:
        hint = "with `python -m pacman gridworld`" if world == "maze" else "without `gridworld`"
        raise InputError(f"{name} is not an agent for the {world}: run it {hint}")
    for given in settings:
        if given not in kind.settings:
            known = (
                f"Its settings: {', '.join(kind.settings)}"
                if kind.settings
                else "It has no settings"
            )
            raise InputError(f"{given} doesn't apply to {name}. {known}")
