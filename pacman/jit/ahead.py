"""Compiles some of our functions into the cache in a second process, to shorten a first run.

Numba compiles under one lock, so a thread wouldn't help. If the process fails, nothing is lost:
each function is still compiled at its first call.
"""

import os
import pkgutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pacman.jit import cache, clock
from pacman.jit.function import Compiled

FEWEST = 8  # functions; once the rest is cached, fewer take less time than a process's start


def _is_single_core() -> bool:
    import joblib

    return bool(joblib.cpu_count() == 1)


def _name(one: Compiled) -> str:
    holder = f"{one.owner.__module__}:{one.owner.__name__}." if one.owner else f"{one.__module__}:"
    return holder + one.function.__name__


@contextmanager
def compiling_elsewhere(functions: Iterable[object]) -> Iterator[bool]:
    """Says whether there was anything to compile. They are ready when the block ends."""
    ours = [one for one in functions if isinstance(one, Compiled) and one.is_ours]
    missing = [one for one in ours if not cache.holds(one.function, one.owner)]
    is_worthwhile = len(missing) >= FEWEST or 0 < len(missing) == len(ours)
    if not is_worthwhile or _is_single_core() or (folder := cache.folder()) is None:
        yield False
        return
    with subprocess.Popen(
        [sys.executable, "-m", __name__, *map(_name, missing)],
        cwd=cache.PACKAGE.parent,  # where it finds this very package, and none of the user's files
        env=os.environ | {"NUMBA_CACHE_DIR": str(folder.parent.resolve())},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            yield True
            for one in reversed(missing[1:]):  # until the two meet; the first is the longest
                _ = one.dispatcher
            with clock.stopped():
                process.wait()
        finally:
            process.kill()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _ = pkgutil.resolve_name(name).dispatcher
    os._exit(0)  # tidying up takes a tenth of a second
