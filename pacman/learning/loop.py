"""The episode loop. Training, evaluation, recording and every window run this same code."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np

from pacman.core.moves import STOP
from pacman.core.world import Observation, World
from pacman.errors import DivergenceError, InputError, PluginError
from pacman.jit import Array, Struct, compiled, inlined, threaded
from pacman.jit.function import is_users_compiled
from pacman.jit.layout import virtual_methods
from pacman.learning.agent import Agent, Explanation
from pacman.learning.results import Results

# Each episode's luck comes from (seed, stream, episode number), so no evaluation game is a
# training game, and training that was saved and resumed goes on exactly as it would have.
TRAINING, EVALUATION, AGENT = 0, 1, 2
UNDECIDED = -1
LARGE_FEATURE = 5


class IllegalMove(Exception):
    """The agent chose a move that isn't open."""


class Loop(Struct):
    world: World
    agent: Agent
    seed: int
    episode: int  # the number of the present episode, or of the next if none is under way
    playing: bool
    states: Annotated[list[Any], Array(Observation)]  # two, which take turns as s and s_next
    current: int
    choice: int  # the move to be made next; a person can set it in the agent's place
    reward: float  # of the last move

    games: int
    wins: int
    timeouts: int
    moves: int
    total_score: float

    def __init__(self, world: World, agent: Agent, seed: int, learning: bool) -> None:
        self.world, self.agent, self.seed = world, agent, seed
        self.states = [world.new_state(), world.new_state()]
        self.episode = agent.episodes if learning else 0
        agent.learning = world.training = learning

    @property
    def state(self) -> Any:
        """The present state. Later moves overwrite it: keep a `copy()`."""
        return self.states[self.current]

    @compiled
    def begin(self) -> None:
        """Start the next episode."""
        world, agent, s = self.world, self.agent, self.states[self.current]
        stream = TRAINING if agent.learning else EVALUATION
        world.random.restart(self.seed, stream, self.episode)
        agent.random.restart(self.seed, stream + AGENT, self.episode)
        world.reset(s)
        agent.observe(s)
        agent.begin(s)
        self.playing, self.choice = True, UNDECIDED

    @inlined
    def decide(self) -> int:
        """The next move. The agent is asked once a turn, however often this is called."""
        if self.choice == UNDECIDED:
            s = self.states[self.current]
            a = self.agent.act(s)
            if not (0 <= a < STOP and s.legal >> a & 1) and not (a == STOP and self.world.can_stop):
                raise IllegalMove
            self.choice = a
        return self.choice

    @inlined
    def move(self) -> None:
        """Make one move, learn from it, and close the episode if it is over."""
        world, agent = self.world, self.agent
        s, s_next = self.states[self.current], self.states[1 - self.current]
        a = self.decide()
        self.reward = world.step(s, a, s_next)
        self.current, self.choice = 1 - self.current, UNDECIDED
        self.moves += 1
        if not s_next.terminal:
            agent.observe(s_next)
        if agent.learning:
            agent.learn(s, a, self.reward, s_next)
        if s_next.terminal or s_next.moves >= world.max_moves:
            if agent.learning:
                agent.finish(s_next)
                agent.episodes += 1
            self.playing = False
            self.episode += 1
            self.games += 1
            self.wins += s_next.won
            self.timeouts += not s_next.terminal
            self.total_score += s_next.score

    @threaded
    def run(self, last_episode: int, moves: int) -> None:
        """Play until that many episodes are done, the moves run out, or the agent needs room."""
        for _ in range(moves):
            if self.episode >= last_episode or (self.agent.needs_room and self.agent.learning):
                return
            if not self.playing:
                self.begin()
            self.move()

    def advance(self, moves: int = 1, last_episode: int = 2**62) -> None:
        """`run`, with the part that needs Python."""
        with self._blaming_users_code():
            self.run(last_episode, moves)
        try:
            self.agent.check()
        except DivergenceError:
            self._blame_an_unbounded_feature()
            raise
        self.agent.tend()

    def _blame_an_unbounded_feature(self) -> None:
        sizes = np.abs([s.features for s in self.states]).max(axis=(0, 1))
        for name, size in zip(self.world.feature_names, sizes, strict=True):
            if size > LARGE_FEATURE:
                raise DivergenceError(
                    f"the weights diverged, so nothing was saved: the feature {name} reached "
                    f"{size:,.0f}. Keep it between -1 and 1, or lower --alpha"
                ) from None

    def next_move(self) -> int:
        """The move that `advance` will make, in a new episode if the last one is over."""
        with self._blaming_users_code():
            if not self.playing:
                self.begin()
            return self.decide()

    def explain(self) -> Explanation | None:
        """The agent's view of the present state. Looking never changes the game."""
        luck = self.agent.random.counter
        try:
            return self.agent.explain(self.state.copy())
        finally:
            self.agent.random.counter = luck

    @contextmanager
    def _blaming_users_code(self) -> Iterator[None]:
        try:
            yield
        except IllegalMove:
            problem = "act must return one of state.legal_moves"
            raise PluginError.at(type(self.agent).act, problem) from None
        except InputError:
            raise
        except Exception as error:
            # Compiled code leaves no traceback, so the best place to name is the function.
            kind = type(self.agent)
            methods = (getattr(kind, name) for name in virtual_methods(kind))
            suspects = [f for f in (*self.world.user_functions, *methods) if is_users_compiled(f)]
            if not suspects:
                raise
            names = " or ".join(suspect.__name__ for suspect in suspects)
            problem = (
                f"{type(error).__name__} in {names}: {error}. Without @compiled, it names the line"
            )
            raise PluginError.at(suspects[0], problem) from error

    def take_results(self, seconds: float = 0.0) -> Results:
        """The totals since the last call."""
        results = Results(
            self.games, self.wins, self.timeouts, self.moves, self.total_score, seconds
        )
        self.games = self.wins = self.timeouts = self.moves = 0
        self.total_score = 0.0
        return results
