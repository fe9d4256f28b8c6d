"""Learners that play a batch of episodes with the same weights, so that threads can share it."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.jit import Floats, compiled, internal
from pacman.learning import sharing
from pacman.learning.learner import Learner
from pacman.learning.loop import EVER, Loop
from pacman.learning.results import Results
from pacman.learning.settings import setting, settings_of

LONGEST_BATCH = 4096
SHORTEST_SHARED = 0.001  # seconds for a batch; threads take a tenth of that to meet


class BatchLearner(Learner):
    """It plays by `batch_weights` and sums up `returned`. Then `finish` changes `weights`.

    A bundled one's `finish` may rely only on `returned` and on what `begin` drew, since a twin may
    have played the episode. A user's plays every episode itself.
    """

    uses_features = True

    batch: int = setting(
        1, "episodes that try the same weights, and that threads can share", 1, LONGEST_BATCH
    )

    weights: Floats
    batch_weights: Floats  # as they were when this batch began
    returned: float = 0.0  # this episode's discounted rewards so far

    @internal
    def _conclude_(self, s: AnyState) -> None:
        self._finish_(s)
        if self._episodes_ % max(self.batch, 1) == 0:
            for i in range(len(self.weights)):
                self.batch_weights[i] = self.weights[i]

    def _enter_(self, learning: bool) -> None:
        super()._enter_(learning)
        if learning and self._episodes_ % max(self.batch, 1) == 0:  # they may have been assigned
            self.batch_weights[:] = self.weights

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        self.weights = np.zeros(len(world.feature_names))
        self.batch_weights = self.weights.copy()


class BatchLoop(Loop[AnyState]):
    """Twins play the episodes. This loop's agent then learns from their returns, in order."""

    agent: BatchLearner

    _twins: "tuple[sharing.AnyLoop, ...]" = ()

    def call_for_help(self, wanted: int | None, latest: Results, episodes_left: int) -> None:
        is_too_quick = latest.seconds * self.agent.batch < SHORTEST_SHARED * latest.games
        if self._twins or is_too_quick or self.world.records:  # the twins' would be lost
            return
        count = min(sharing.useful_threads(self, wanted, latest, episodes_left), self.agent.batch)
        if count > 1:
            self._twins = tuple(sharing.twin_of(self) for _ in range(count))
            self._pool = ThreadPoolExecutor(count - 1)
            self._returns = np.zeros(LONGEST_BATCH)

    def advance(self, moves: int = 1, last_episode: int = EVER) -> None:
        if not self._twins or self.playing or not self._room:
            return super().advance(moves, last_episode)
        batch = max(self.agent.batch, 1)
        for twin in self._twins:
            self._brief(twin)
        with self.in_charge():
            while self.episode < last_episode and self.moves < moves and self._room:
                batch_end = (self.episode // batch + 1) * batch
                self._share(
                    range(self.episode, min(batch_end, last_episode, self.episode + self._room)),
                    moves,
                )
        self._tend()

    @property
    def _room(self) -> int:
        """The episodes that are sure to fit into the allowance."""
        return (self.allowance - self.moves) // self.world.max_moves

    def _brief(self, twin: sharing.AnyLoop) -> None:
        """It plays as the agent would, by the weights that it is given, and learns nothing."""
        settings = {name: getattr(self.agent, name) for name in settings_of(type(self.agent))}
        for name, value in (settings | {"alpha": 0.0, "batch": 1}).items():
            setattr(twin.agent, name, value)

    def _share(self, episodes: range, moves: int) -> None:
        unplayed = deque(episodes)
        own, *others = self._twins
        helpers = [self._pool.submit(self._play, twin, unplayed, moves) for twin in others]
        self._play(own, unplayed, moves)
        for helper in helpers:
            if not helper.cancel():  # it never began if its core is busy, or after a fork
                helper.result()
        self._learn_until(episodes.stop - len(unplayed), self._returns)
        for twin in self._twins:
            self.count_in(twin)

    def _play(self, twin: sharing.AnyLoop, unplayed: deque[int], moves: int) -> None:
        agent = twin.agent
        assert isinstance(agent, BatchLearner)
        agent.weights[:] = self.agent.batch_weights
        with twin.in_charge():
            while twin.moves < moves:  # in a huge maze, a whole batch would keep Ctrl-C waiting
                try:
                    twin.episode = episode = unplayed.popleft()
                except IndexError:
                    return
                twin._run(episode + 1, EVER)
                self._returns[episode % LONGEST_BATCH] = agent.returned

    @compiled
    def _learn_until(self, end: int, returns: Floats) -> None:
        while self.episode < end:
            self._begin()  # the same luck, and so the same nudge
            self.agent.returned = returns[self.episode % len(returns)]
            self.agent._conclude_(self.states[self.current])
            self.episode += 1
        self.playing = False
