"""The register of benchmarks, and the ways they are timed."""

import os
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pacman
from benchmarks.inputs import reference_maze


@dataclass(frozen=True)
class Case:
    name: str
    unit: str
    measure: Callable[[], float]
    needs: str  # an optional package


Work = Callable[[], pacman.Results]
CASES: list[Case] = []


def case(name: str, unit: str, needs: str = "") -> Callable[[Callable[[], float]], None]:
    return lambda measure: CASES.append(Case(name, unit, measure, needs))


def maze(name: str) -> str:
    folder = os.environ.get("BENCHMARK_MAZES")
    return reference_maze(name, Path(folder) if folder else None)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median wall time, after one call that isn't counted."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def rate(work: Work, clock: Callable[[], float] = time.process_time) -> float:
    """Moves for each second of CPU time: the median of three, after one that isn't counted."""
    rates = []
    for _ in range(4):
        started = clock()
        rates.append(work().moves / (clock() - started))
    return statistics.median(rates[1:])


def on_two_threads(make: Callable[..., Work]) -> float:
    return rate(make(threads=2), time.perf_counter)


def speed_up(make: Callable[..., Work]) -> float:
    """By the wall clock, in turns: the median of three, after one that isn't counted."""
    works, ratios = [make(threads=1), make(threads=2)], []
    for _ in range(4):
        alone, shared = (timeit.timeit(work, number=1) for work in works)
        ratios.append(alone / shared)
    return statistics.median(ratios[1:])


def command(words: str, **environment: str) -> None:
    arguments = [sys.executable, "-m", "pacman", *words.split()]
    result = subprocess.run(arguments, capture_output=True, text=True, env=os.environ | environment)
    if result.returncode not in (0, 2 * ("--alhpa" in words)):
        raise RuntimeError(result.stderr)
