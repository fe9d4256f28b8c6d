"""The episode loop. Training, evaluation, recording and every window run this same code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated, Generic, TypeVar

from pacman.core.state import Observation
from pacman.core.world import World
from pacman.errors import DivergenceError
from pacman.jit import Array, ReadOnly, Struct, inlined, put, threaded, virtual
from pacman.jit.function import steady
from pacman.jit.reach import calls_users_code
from pacman.jit.struct import relink
from pacman.learning import blaming
from pacman.learning.advice import advised
from pacman.learning.agent import Agent, Explanation
from pacman.learning.learner import Learner
from pacman.learning.luck import PythonLuck
from pacman.learning.results import Results

S = TypeVar("S", bound=Observation)

# Each episode's luck comes from (seed, stream, episode number), so no evaluation game is a
# training game, and training that was saved and resumed goes on exactly as it would have.
TRAINING, EVALUATION, AGENT = 0, 1, 2
EVER = 2**62
FIRST_STRIDE = 16
UNDECIDED = -(2**63)


class IllegalMove(Exception):
    """The agent chose a move that isn't open."""


class Loop(Struct, Generic[S]):
    """A run may have several at once. Each has its own game and luck, and learns or doesn't."""

    world: World[S]
    agent: Agent
    seed: int
    learning: bool
    reseeds_python: bool = False
    stop: ReadOnly  # the world's move that is always allowed, if this agent can make it
    episode: int  # the number of the present episode, or of the next if none is under way
    playing: bool
    states: Annotated[list[S], Array(Observation)]  # two, which take turns as s and s_next
    current: ReadOnly
    choice: int  # the move to be made next; a person can set it in the agent's place
    reward: float  # of the last move

    games: int
    wins: int
    timeouts: int
    moves: int
    total_score: float
    rounding: float  # what that has lost

    def __init__(
        self, world: World[S], agent: Agent, seed: int, learning: bool, python: PythonLuck | None
    ) -> None:
        """`python` is the luck of users' code, if there is any."""
        self.world, self.agent, self.seed, self.learning = world, agent, seed, learning
        self.states = [world.new_state(), world.new_state()]
        self.episode = agent._episodes_ if learning else 0
        put(
            self,
            stop=UNDECIDED
            if world.stop < 0 or (learning and isinstance(agent, Learner))
            else world.stop,
        )
        self.allowance = EVER  # the moves that it may make, those not yet reported among them
        self.stride = FIRST_STRIDE  # the moves of a batch, which `pacing` fits to their speed
        self._python, self._luck = python, (0, 0)
        relink(agent)

    @property
    def state(self) -> S:
        """The present state. Later moves overwrite it: keep a `copy()`."""
        return self.states[self.current]

    @property
    def runs_users_code(self) -> bool:
        return self._python is not None or calls_users_code(self.agent)

    @virtual
    def _seed_python(self) -> None:
        pass

    @inlined
    def _begin(self) -> None:
        world, s = self.world, self.states[self.current]
        stream = TRAINING if self.learning else EVALUATION
        world.random.restart(self.seed, stream, self.episode)
        world.agent_random.restart(self.seed, stream + AGENT, self.episode)
        if self.reseeds_python:
            self._seed_python()
        world.reset(s)
        s.observe()
        self.agent.begin(s)
        self.playing, self.choice = True, UNDECIDED

    @inlined
    def _decide(self) -> int:
        """The next move. The agent is asked once a turn, however often this is called."""
        s = self.states[self.current]
        if self.choice == UNDECIDED:
            self.choice = self.agent.act(s)
        if not s.allows(self.choice) and self.choice != self.stop:
            raise IllegalMove
        return self.choice

    @inlined
    def _step(self) -> None:
        s, s_next = self.states[self.current], self.states[1 - self.current]
        self.reward = self.world.step(s, self._decide(), s_next)
        self.current = 1 - self.current
        self.moves += 1
        s_next.observe()

    @inlined
    def _digest(self) -> None:
        """Learn from the move just made, and close the episode if it is over."""
        s, s_next = self.states[1 - self.current], self.states[self.current]
        a, self.choice = self.choice, UNDECIDED
        if self.learning:
            self.agent._lesson_(s, a, self.reward, s_next)
        if s_next.terminal or s_next.moves >= self.world.max_moves:
            self.playing = False
            if self.learning:
                self.agent._conclude_(s_next)
            self.episode += 1
            self.games += 1
            self.wins += s_next.won
            self.timeouts += not s_next.terminal
            self._add_score(s_next.score)

    @inlined
    def _add_score(self, score: float) -> None:
        """Knuth's two-sum."""
        total = self.total_score + score
        added = total - self.total_score
        self.rounding += (self.total_score - (total - added)) + (score - added)
        self.total_score = total

    @threaded
    def _run(self, last_episode: int, moves: int) -> None:
        """Play until that many episodes are done, the moves run out, or a table needs room."""
        space = self.world.space
        may_fill = self.learning and space.is_indexed
        for _ in range(moves):
            if may_fill and space.index.needs_room:
                return
            if not self.playing:
                if self.episode >= last_episode:
                    return
                self._begin()
            self._step()
            self._digest()

    def compile(self, *more: Callable[..., object]) -> None:
        """Now, and not while someone waits for the first move."""
        self.compile_for_agent(*more)
        world, state = type(self.world), type(self.state)
        needed: list[object] = [world.reset, world.step]
        needed += [state.describe] * bool(self.world.feature_names)
        needed += [state.find_row] * self.world.space.is_indexed
        for method in needed:
            _ = method.dispatcher  # type: ignore[attr-defined]

    def compile_for_agent(self, *more: Callable[..., object]) -> None:
        for method in (Loop._run, *more):
            method.make_entry()  # type: ignore[attr-defined]
        self.agent._methods_.complete()

    def begin(self) -> None:
        """Start the next episode."""
        with self.in_charge():
            self._begin()

    def next_move(self) -> int:
        """The move that `advance` will make, in a new episode if the last one is over."""
        with self.in_charge():
            if not self.playing:
                self._begin()
            return self._decide()

    def advance(self, moves: int = 1, last_episode: int = EVER) -> None:
        with self.in_charge():
            self._run(last_episode, min(moves, self.allowance - self.moves))
        self._tend()

    def advance_slowly(self, look: Callable[[S, int, S], object]) -> None:
        """One move, with a look at (s, a, s_next) before the agent learns from it."""
        a, s = self.next_move(), self.state
        with self.in_charge():
            self._step()
            with self._leaving_no_trace():
                look(s.copy(), a, self.state.copy())
            self._digest()
        self._tend()

    def explain(self) -> Explanation | None:
        """The agent's view of the present state."""
        with self.looking():
            return self.agent.explain(self.state.copy())

    @contextmanager
    def looking(self) -> Iterator[None]:
        with self.in_charge(), self._leaving_no_trace():
            yield

    def take_results(self, seconds: float = 0.0) -> Results:
        """The totals since the last call."""
        counts = self.games, self.wins, self.timeouts, self.moves
        results = Results() + Results(*counts, self.total_score, seconds, self.rounding)
        self.allowance -= self.moves
        self.games = self.wins = self.timeouts = self.moves = 0
        self.total_score = self.rounding = 0.0
        return results

    def call_for_help(self, wanted: int | None, latest: Results, episodes_left: int) -> None:
        """Between batches of training. Most learners need each move's update for the next."""

    def count_in(self, other: Loop[S]) -> None:
        """Take over its totals."""
        self.allowance += self.moves
        both = self.take_results() + other.take_results()
        self.games, self.wins, self.timeouts = both.games, both.wins, both.timeouts
        self.moves, self.total_score, self.rounding = both.moves, both.total_score, both._rounding

    def _tend(self) -> None:
        if self.learning:
            blaming.check_for_divergence(self.agent, self.states)
            self.agent._tend_()

    @contextmanager
    def in_charge(self) -> Iterator[None]:
        """Meanwhile the world and the agent are this loop's. Afterwards they are as they were."""
        agent, space = self.agent, self.world.space
        outer, luck = space.loop, self._swap_luck(self._luck)
        if isinstance(outer, Loop):
            agent._leave_(outer.learning)
        space.loop, space.training = self, self.learning
        agent._enter_(self.learning)
        try:
            with self._with_users_code():
                yield
        except Exception as error:
            cause, features = error.__cause__ or error, self.world.user_functions
            if (explained := advised(self._explained(error), cause, features)) is error:
                raise
            raise explained from error
        finally:
            agent._leave_(self.learning)
            self._luck, space.loop = self._swap_luck(luck), outer
            space.training = isinstance(outer, Loop) and outer.learning
            if isinstance(outer, Loop):
                agent._enter_(outer.learning)

    def _swap_luck(self, luck: tuple[int, int]) -> tuple[int, int]:
        ours, agents = self.world.random, self.world.agent_random
        before = ours.counter, agents.counter
        ours.counter, agents.counter = luck  # type: ignore[assignment]
        return before  # type: ignore[return-value]

    @contextmanager
    def _leaving_no_trace(self) -> Iterator[None]:
        """Looking never changes the game."""
        luck = self._swap_luck((0, 0))
        try:
            with ExitStack() as stack:
                if self._python:
                    stack.enter_context(PythonLuck(self._python.has_compiled_code).in_use())
                yield
        finally:
            self._swap_luck(luck)

    @contextmanager
    def _with_users_code(self) -> Iterator[None]:
        if not self._python:
            yield
            return
        relink(self.agent)
        self.world.relink()
        with self._python.in_use(), steady():
            yield
        blaming.check_globals(self.agent)

    def _explained(self, error: Exception) -> Exception:
        if isinstance(error, IllegalMove):
            chosen, self.choice = self.choice, UNDECIDED
            return blaming.illegal_move(self.agent, self.state, chosen)
        if isinstance(error, DivergenceError):
            blaming.check_for_divergence(self.agent, self.states)
        return blaming.in_compiled_code(self.agent, error)


class SeedingLoop(Loop[S]):
    """Evaluation with users' code. Any game can be played alone, so `random` restarts with each."""

    reseeds_python = True

    def _seed_python(self) -> None:
        assert self._python
        self._python.seed(self.seed, EVALUATION, self.episode)
