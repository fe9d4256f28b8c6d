"""How many threads a job gets. Each plays in its own copy of the world, so none needs a lock."""

import copy
from functools import cache
from typing import TypeVar

from pacman import limits
from pacman.core.world import World
from pacman.jit import Struct
from pacman.jit.reach import footprint

W = TypeVar("W", bound=World)
T = TypeVar("T")


def checked_threads(threads: object) -> int | None:
    return None if threads is None else limits.whole("threads", threads, 1, limits.THREADS)


@cache
def cores() -> int:
    """joblib knows a container's quota, and Numba the share that a pool gave this process."""
    import joblib
    import numba

    return int(min(joblib.cpu_count(), numba.config.NUMBA_NUM_THREADS))


def affordable(threads: int | None, *copied: Struct) -> int:
    """That many or one for each core, as far as there is room for their copies of these."""
    return min(threads or cores(), 1 + limits.THREADS_BYTES // footprint(*copied))


def apart(world: W, inhabitant: T) -> tuple[W, T]:
    """A copy of the world, and of something that lives in it."""
    return copy.deepcopy((world, inhabitant))
