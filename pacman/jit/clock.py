"""Time spent on compiling: announced when it begins, and left out of what is measured."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Each is called when a function has to be compiled because the cache lacks it.
compile_listeners: list[Callable[[], None]] = []
_clock = threading.local()


def work_clock() -> float:
    """Seconds on a clock that stands still while this thread compiles or loads compiled code."""
    excluded: float = getattr(_clock, "excluded", 0.0)
    return time.perf_counter() - excluded


@contextmanager
def stopped() -> Iterator[None]:
    reading = work_clock()
    try:
        yield
    finally:
        _clock.excluded = time.perf_counter() - reading
