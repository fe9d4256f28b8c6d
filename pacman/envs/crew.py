"""Shares each step of a vector environment among threads.

A step takes less time than waking a thread does. So after a step, a helper spins for a moment in
case another follows. The caller takes back any share that no helper has begun, and therefore
never waits for one that is asleep, or that a fork has left behind.
"""

import threading
import time
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from pacman.envs.games import Games, Masks, check_actions
from pacman.envs.observers import Rows
from pacman.jit import Array, Bools, Floats, Ints, IntTable, Struct, primitives, threaded, unchecked
from pacman.jit.reach import link_all

DONE, OFFERED, TAKEN = range(3)
SPACING = 16  # numbers, so that each share's status has a cache line to itself
SPINS = 5000  # about 0.1 ms
IDLE_SECONDS = 0.05  # after which a helper ends, so that none has to be closed
SOLO_STEPS = 8  # timed alone, before the helpers are tried
TRUST_SECONDS = 0.02  # the most that the helpers may lose, of what they have gained
BENCHED_SECONDS = 0.5


class Shares(Struct):
    games: Games
    status: IntTable
    # The step under way
    actions: Annotated[NDArray[np.int64], Array(np.int64, lent=True)]
    rows: Annotated[NDArray[np.float32], Array(np.float32, 2, lent=True)]
    masks: Annotated[NDArray[np.int8], Array(np.int8, 2, lent=True)]
    rewards: Annotated[NDArray[np.float64], Array(np.float64, lent=True)]
    ended: Annotated[NDArray[np.bool_], Array(np.bool_, lent=True)]
    cut: Annotated[NDArray[np.bool_], Array(np.bool_, lent=True)]

    def __init__(self, games: Games) -> None:
        self.games, self.status = games, np.full((len(games.worlds), SPACING), DONE)

    @threaded
    def step(
        self, actions: Ints, rows: Rows, masks: Masks, rewards: Floats, ended: Bools, cut: Bools
    ) -> None:
        check_actions(actions)
        self.actions, self.rows, self.masks = actions, rows, masks
        self.rewards, self.ended, self.cut = rewards, ended, cut
        for share in range(len(self.status)):
            primitives.exchange(self.status[share], DONE, OFFERED)
        for share in range(len(self.status)):
            self.take(share)
        for share in range(len(self.status)):
            while primitives.peek(self.status[share]) != DONE:
                pass

    @threaded
    def serve(self, share: int) -> None:
        """Until the steps stop coming."""
        spins = 0
        while spins < SPINS:
            is_offered = primitives.peek(self.status[share]) == OFFERED
            spins = 0 if is_offered and self.take(share) else spins + 1

    @unchecked
    def take(self, share: int) -> bool:
        if not primitives.exchange(self.status[share], OFFERED, TAKEN):
            return False
        self.games.step_share(
            share, self.actions, self.rows, self.masks, self.rewards, self.ended, self.cut
        )
        return primitives.exchange(self.status[share], TAKEN, DONE)


class Helper:
    def __init__(self, shares: Shares, share: int) -> None:
        self.shares, self.share = shares, share
        self.silence, self.thread = threading.Lock(), threading.Thread()

    def wake(self) -> None:
        if self.silence.locked():
            self.silence.release()
        if not self.thread.is_alive():
            self.thread = threading.Thread(target=self.work, name="pacman vector environment")
            self.thread.start()

    def work(self) -> None:
        while self.silence.acquire(timeout=IDLE_SECONDS):
            self.shares.serve(self.share)


class Crew:
    """Helpers cost time where steps are rare or the cores are busy. Then it does without."""

    def __init__(self, games: Games) -> None:
        link_all(games)  # Python could raise Ctrl-C within a share, which would then never be done
        self.games, self.shares = games, Shares(games)
        self.helpers = [Helper(self.shares, share) for share in range(1, len(games.worlds))]
        self.solo_seconds: list[float] = []
        self.gained, self.benched_until = TRUST_SECONDS / 4, 0.0

    def __reduce__(self) -> tuple[type, tuple[Games]]:
        return Crew, (self.games,)

    def step(self, *arrays: NDArray[np.generic]) -> None:
        started = time.perf_counter()
        if len(self.solo_seconds) < SOLO_STEPS or started < self.benched_until:
            self.games.step_all(*arrays)  # type: ignore[arg-type]
            self.solo_seconds = [time.perf_counter() - started, *self.solo_seconds][:SOLO_STEPS]
            self.usual = sorted(self.solo_seconds)[len(self.solo_seconds) // 2]
            return
        for helper in self.helpers:
            helper.wake()
        self.shares.step(*arrays)  # type: ignore[arg-type]
        now = time.perf_counter()
        self.gained = min(self.gained + self.usual - (now - started), TRUST_SECONDS)
        if self.gained < 0:
            self.gained, self.benched_until = TRUST_SECONDS / 4, now + BENCHED_SECONDS
