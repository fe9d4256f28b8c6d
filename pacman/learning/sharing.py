"""Shares evaluation among threads. A game's luck depends only on its number, so any can play it."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from queue import SimpleQueue

from pacman.core import threads
from pacman.core.state import AnyState
from pacman.jit.clock import work_clock
from pacman.jit.reach import footprint
from pacman.learning.loop import Loop
from pacman.learning.pacing import BATCH_SECONDS, batches
from pacman.learning.results import Results

AnyLoop = Loop[AnyState]
SURE_AFTER = 0.01  # seconds of play, from which the rest can be foreseen
WORTHWHILE = 0.25  # seconds; a shorter job gains less than starting threads costs
COPIED_IN_A_SECOND = 500_000_000  # bytes


def useful_threads(loop: AnyLoop, wanted: int | None, done: Results, games_left: int) -> int:
    """Users' code may carry something from one game to the next, so it stays on one thread."""
    seconds_left = done.seconds / max(done.games, 1) * games_left
    is_short = done.seconds < SURE_AFTER or seconds_left < WORTHWHILE
    if wanted == 1 or is_short or loop.world.is_foreign or loop.runs_users_code:
        return 1
    copying = footprint(loop.world, loop.agent) / COPIED_IN_A_SECOND
    most = min(games_left, 1 + int((seconds_left / copying / 4) ** 0.5))  # copies are made in turn
    return min(threads.affordable(wanted, loop.world, loop.agent), most)


def twin_of(loop: AnyLoop) -> AnyLoop:
    world, agent = threads.apart(loop.world, loop.agent)
    twin = Loop(world, agent, loop.seed, loop.learning, None)
    twin.stride = loop.stride
    return twin


def evaluate(
    loop: AnyLoop, end: int, wanted: int | None, report: Callable[[Results], object]
) -> None:
    """Play up to game `end`. It starts alone, and calls for help once the job proves long."""
    done = Results()
    for batch in batches(loop, end):
        report(batch)
        done += batch
        if (count := useful_threads(loop, wanted, done, end - loop.episode)) > 1:
            return SharedGames(loop, end, count).play(report)


def _still_busy(helpers: list[Future[None]], seconds: float) -> list[Future[None]]:
    finished, busy = wait(helpers, seconds)
    for helper in finished:
        helper.result()  # which raises its error, if it had one
    return list(busy)


class SharedGames:
    def __init__(self, loop: AnyLoop, end: int, count: int) -> None:
        self.loop, self.end, self.count = loop, end, count
        self.next_game = loop.episode + loop.playing
        self.dealing, self.stopped = threading.Lock(), threading.Event()
        self.unreported = SimpleQueue[Results]()
        self.reported_at = work_clock()

    def play(self, report: Callable[[Results], object]) -> None:
        """This thread plays too, so the run is at rest whenever `report` is called."""
        with ThreadPoolExecutor(self.count - 1) as pool:
            try:
                helpers = [pool.submit(self.help, twin_of(self.loop)) for _ in range(1, self.count)]
                for batch in self.batches_of(self.loop):
                    helpers = _still_busy(helpers, 0)
                    report(self.with_others(batch))
                while helpers:
                    helpers = _still_busy(helpers, BATCH_SECONDS)
                    report(self.with_others(Results()))
            finally:
                self.stopped.set()

    def help(self, twin: AnyLoop) -> None:
        for batch in self.batches_of(twin):
            self.unreported.put(batch)
            if self.stopped.is_set():
                return

    def batches_of(self, loop: AnyLoop) -> Iterator[Results]:
        yield from batches(loop, loop.episode + loop.playing)
        while games := self.deal():
            loop.episode = games.start
            yield from batches(loop, games.stop)

    def deal(self) -> range:
        """Ever fewer games at a time, so that all the threads finish together."""
        with self.dealing:
            first = self.next_game
            self.next_game += -(-(self.end - first) // (4 * self.count))
            return range(first, self.next_game)

    def with_others(self, batch: Results) -> Results:
        """Its seconds are the clock's, and not the sum of the threads'."""
        while not self.unreported.empty():
            batch += self.unreported.get()
        before, self.reported_at = self.reported_at, work_clock()
        return replace(batch, seconds=self.reported_at - before)
