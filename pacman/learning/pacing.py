"""Runs a loop in batches, between which Python shows progress and answers Ctrl-C."""

from collections.abc import Callable, Iterator

from pacman.core.state import AnyState
from pacman.jit.clock import work_clock
from pacman.learning.interrupt import deferred_interrupt
from pacman.learning.loop import Loop
from pacman.learning.results import Results

BATCH_SECONDS = 0.03


def batches(
    loop: Loop[AnyState],
    end: int,
    next_stop: Callable[[int], int] | None = None,
    note: Callable[[Results], object] | None = None,
) -> Iterator[Results]:
    """A batch ends with an episode, unless that is very long. So does training after Ctrl-C.

    None goes past the `next_stop` of its first episode. `note` gets even one that an error ends.
    """
    while loop.episode < end and loop.allowance:
        with deferred_interrupt() as pressed:
            started, moves = work_clock(), loop.stride
            try:
                loop.advance(moves, min(end, next_stop(loop.episode)) if next_stop else end)
                is_full = loop.moves >= moves
                while (
                    loop.playing
                    and loop.moves < loop.allowance
                    and (loop.moves < 2 * moves or (pressed.is_set() and loop.learning))
                ):
                    loop.advance(moves, loop.episode + 1)
            finally:
                batch = loop.take_results(work_clock() - started)
                if note:
                    note(batch)
        if is_full:
            pace = batch.moves / max(batch.seconds, 1e-6)
            loop.stride = max(1, min(8 * moves, int(pace * BATCH_SECONDS)))
        yield batch
