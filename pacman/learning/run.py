"""One agent in one world from one seed: train it, evaluate it, step through its games."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Generic, Self, TypeVar, cast

from pacman import limits
from pacman.core.cells import as_html, progress_bar
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import InputError, Notice
from pacman.jit.cache import is_our_class
from pacman.jit.clock import work_clock
from pacman.jit.function import is_users_compiled
from pacman.learning import belongings, mistakes, pickling, settings, sharing, solver
from pacman.learning.agent import Agent, learns
from pacman.learning.assembly import make_agent
from pacman.learning.batched import BatchLearner, BatchLoop
from pacman.learning.curve import CURVE_WEIGHTS, Checkpoint, next_checkpoint
from pacman.learning.loop import EVER, FIRST_STRIDE, TRAINING, Loop, SeedingLoop
from pacman.learning.luck import PythonLuck
from pacman.learning.measures import Measures
from pacman.learning.pacing import batches
from pacman.learning.reading import own_classes
from pacman.learning.request import Request
from pacman.learning.results import Results
from pacman.learning.tuning import PLAIN_MOVES
from pacman.learning.values import named_weights

W = TypeVar("W", bound=World, covariant=True)
A = TypeVar("A", bound=Agent, covariant=True)

Progress = Callable[[Results, Results], object]  # (so far, since the last call)


class Run(Generic[W, A]):
    def __init__(self, request: Request[W]) -> None:
        kind = request.kind
        self.request, self.seed, self.agent_name = request, request.seed, request.name
        self.world: W = request.world.of(request.options)
        self.settings = settings.resolved(kind, request.settings, request.saved, self.world)
        self.curve: list[Checkpoint] = []
        self.training = Results()  # of the latest call to `train`, even an interrupted one
        self._measures: Measures | None = None
        self._stride = FIRST_STRIDE
        self.luck = self._luck_of_users_code()
        self.baseline = belongings.Baseline(belongings.shared_places(kind))
        self.world.agent_random.restart(self.seed, -1, 0)
        with self.luck.in_use() if self.luck else nullcontext():
            if self.luck:
                self.luck.seed(self.seed, TRAINING)
            self.agent = cast(A, make_agent(kind, self.world, self.settings, request.settings))
        self.baseline.note_attributes(self.agent)
        self._check_problem()

    def _luck_of_users_code(self) -> PythonLuck | None:
        kind, functions = self.request.kind, self.world.user_functions
        if is_our_class(kind) and not functions:
            return None
        members = [member for base in own_classes(kind) for member in vars(base).values()]
        return PythonLuck(any(map(is_users_compiled, [*functions, *members])))

    def _check_problem(self) -> None:
        is_passive = self.learns and self.agent._followed_ is not None
        if getattr(self.world, "trials", ()) and not is_passive:
            raise InputError("typed trials are for the passive learners: direct, passive-adp, td")
        has_horizon = isinstance(self.agent, solver.Solver) and self.agent.iterations >= 0
        if self.world.is_measured and not has_horizon:
            self.measures.planner.check_bounded()

    _repr_html_ = as_html

    def __repr__(self) -> str:
        place = f"{self.agent_name} on {self.world.name}"
        return f"<{place}, {self.episodes:,} episodes, seed {self.seed}>"

    def fork(self) -> Self:
        """A run that goes on from here by itself."""
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        copy.deepcopy(self.world, memo)  # first, so that every state follows it
        memo[id(self.request)] = self.request
        vars(twin).update(copy.deepcopy(vars(self) | {"_measures": None}, memo))
        return twin

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return pickling.revive, (type(self), pickling.dumps(vars(self) | {"_measures": None}))

    @property
    def episodes(self) -> int:
        return self.agent._episodes_

    @property
    def weights(self) -> dict[str, float]:
        return named_weights(self.agent)

    @property
    def learns(self) -> bool:
        return learns(type(self.agent))

    @property
    def default_episodes(self) -> int:
        return int(settings.tuned(type(self.agent), self.world)["episodes"]) if self.learns else 0

    @property
    def _default_moves(self) -> int:
        moves = float(settings.tuned(type(self.agent), self.world)["moves"])
        is_plain = self.luck and not self.luck.has_compiled_code
        return int(min(moves, PLAIN_MOVES if is_plain and moves < EVER else EVER))

    @property
    def default_games(self) -> int:
        return int(settings.tuned(type(self.agent), self.world)["games"])

    # Against the exact answer, in a world that can be solved

    @property
    def measures(self) -> Measures:
        gamma = float(getattr(self.agent, "gamma", 1.0))
        if self._measures is None or self._measures.mdp is not self.world.model(gamma):
            self._measures = Measures(self.world, self.agent, self.evaluating)
        return self._measures

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """Meanwhile the agent acts as in an evaluation game, with the same luck each time."""
        with (loop := self.loop()).in_charge():
            if self.luck:
                loop._seed_python()
            yield

    def rms_error(self) -> float:
        return self.measures.rms_error()

    def policy_loss(self) -> float:
        return self.measures.policy_loss()

    @property
    def optimal_value(self) -> float:
        return self.measures.optimal_value

    @property
    def values(self) -> object:
        if self.world.is_foreign:
            return {name: max(q.values()) for name, q in self._visited_q().items()}
        return self.measures.values()

    @property
    def policy(self) -> object:
        if self.world.is_foreign:
            best = {name: max(q, key=q.__getitem__) for name, q in self._visited_q().items()}
            return {name: self.world.move_label(a) for name, a in best.items()}
        return self.measures.policy()

    def _visited_q(self) -> dict[str, dict[int, float]]:
        with self.loop().looking():
            asked = {name: self.agent.explain(s) for name, s in self.world.visited_states().items()}
        return {name: answer.values for name, answer in asked.items() if answer and answer.values}

    # Playing

    def loop(self, learning: bool = False) -> Loop[AnyState]:
        """An episode loop, to drive move by move."""
        if learning and isinstance(self.agent, BatchLearner):
            return BatchLoop(self.world, self.agent, self.seed, True, self.luck)
        if learning or not self.luck:
            return Loop(self.world, self.agent, self.seed, learning, self.luck)
        return SeedingLoop(
            self.world, self.agent, self.seed, False, PythonLuck(self.luck.has_compiled_code)
        )

    def train(self, episodes: int | None = None, progress: Progress | None = None) -> Results:
        """Learn for that many more episodes, or solve. After Ctrl-C, what was learned is kept.

        Without a number, it also ends after a set number of moves in a large world.
        `progress` is called between episodes, so it may evaluate, record or save the run.
        """
        unreported, total = Results(), self.default_episodes if episodes is None else episodes
        with progress_bar("Training episodes") as show:
            for batch, is_between_episodes in self.training_batches(episodes):
                unreported += batch
                show(self.training.games, total, "")
                if progress and is_between_episodes:
                    progress(self.training, unreported)
                    unreported = Results()
        return self.training

    def training_batches(self, episodes: int | None = None) -> Iterator[tuple[Results, bool]]:
        """Train a little at each iteration, which also says whether an episode has just ended."""
        allowance = self._default_moves if episodes is None else EVER
        episodes = self.default_episodes if episodes is None else episodes
        end = self.episodes + limits.whole("the number of episodes", episodes, 0, limits.COUNT)
        if episodes and not self.learns:
            raise InputError(f"{self.agent_name} has no `learn` method, so it can't be trained")
        self.training = self._since_checkpoint = Results()
        if isinstance(self.agent, solver.Solver):
            self._solve(self.agent)
        elif episodes:
            for stop in self._stays(end):
                loop, note = self.loop(learning=True), partial(self._note_training, end=stop)
                loop.allowance, loop.stride = allowance - self.training.moves, self._stride
                for batch in batches(loop, stop, next_checkpoint, note):
                    self._stride = loop.stride
                    yield batch, not loop.playing
                    loop.call_for_help(self.request.threads, batch, stop - loop.episode)
                if loop.episode < stop:
                    warnings.warn(Notice(self._shortfall(episodes)), stacklevel=1)
                    break
            if self.luck and self.training.total_score:
                mistakes.review_training(self.agent, self.baseline)

    def _shortfall(self, planned: int) -> str:
        return (
            f"In so large a world, a default training ends after {self.training.moves:,} moves: "
            f"here {self.training.games:,} of its {planned:,} episodes. For all of them, give "
            f"--train {planned} (in Python, episodes={planned})."
        )

    def _stays(self, end: int) -> Iterator[int]:
        """The episode at which each stay in one world ends."""
        yield end

    def _solve(self, agent: solver.Solver) -> None:
        started = work_clock()
        with self.evaluating():
            solver.solve(agent)
        if self.luck:
            mistakes.review_solving(agent)
        self.training = Results(seconds=work_clock() - started)

    def _note_training(self, batch: Results, end: int) -> None:
        self.training += batch
        self._since_checkpoint = since = self._since_checkpoint + batch
        if batch.games and self.episodes in (end, next_checkpoint(self.episodes - 1)):
            weights = (
                [*self.weights.values()] if len(self.world.feature_names) <= CURVE_WEIGHTS else []
            )
            point = self.episodes, since.win_rate, since.mean_score, weights, since.mean_moves
            self.curve.append(Checkpoint(*point))
            self._since_checkpoint = Results()

    def evaluate(self, games: int | None = None, progress: Progress | None = None) -> Results:
        """Play games that training never saw, with learning and exploration off."""
        games = self.default_games if games is None else games
        end = limits.whole("the number of games", games, 0, limits.COUNT)
        total = Results()

        def report(batch: Results) -> None:
            nonlocal total
            total += batch
            if progress:
                progress(total, batch)

        sharing.evaluate(self.loop(), end, self.request.threads, report)
        return total

    def first_loss(self, start: int = 0, games: int = 2000) -> int | None:
        """The number of the first evaluation game, from `start` on, that isn't won."""
        loop = self.loop()
        loop.episode = start
        for batch in batches(loop, start + games, lambda episode: episode + 1):
            if batch.wins < batch.games:
                return loop.episode - 1
        return None


AnyRun = Run[World, Agent]
