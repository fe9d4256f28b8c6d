"""Checks answers side by side, each in a process of its own with limits on time and memory.

That keeps an accident from costing anyone else. It is no sandbox: the code has the user's rights.
"""

import multiprocessing
import re
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple, Self

import psutil

from pacman.core.plugins import is_users_file
from pacman.course import worker
from pacman.course.checking import refused
from pacman.course.exercise import Exercise, ExerciseError
from pacman.course.verdict import Verdict
from pacman.errors import InputError
from pacman.limits import number, whole

# A fork starts with Numba and the compiled code loaded, but is only safe on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
MEGABYTES = 1000
PATIENCE = 2  # the limit is on the processor's time; by the clock, it is this many times as long
MOST_WORKERS = 60  # Windows can wait for no more pipes at once
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Job:
    exercise: Exercise
    answer: Path  # as seen from `folder`, and as messages name it
    folder: Path


@dataclass(frozen=True)
class Limits:
    seconds: float | None  # by default each exercise's own
    megabytes: int
    workers: int

    @classmethod
    def of(cls, seconds: float | None, megabytes: int | None, workers: int | None) -> Self:
        from joblib import cpu_count  # which knows of containers' quotas

        return cls(
            None if seconds is None else number("the time limit", seconds, 0.1, 86_400),
            whole(
                "the memory limit", MEGABYTES if megabytes is None else megabytes, 100, 1_000_000
            ),
            whole("workers", cpu_count() if workers is None else workers, 1, 10_000),
        )


def check_apart(
    jobs: Sequence[Job], seed: int, limits: Limits, is_rehearsed: bool = False
) -> Iterator[tuple[int, Verdict]]:
    """Each job's index and verdict, as they come.

    If this process has rehearsed the exercises in full, any error is an answer's own doing.
    """
    waiting = []
    for index, job in enumerate(jobs):
        if verdict := refused(job.exercise, job.folder / job.answer):
            yield index, verdict
        else:
            waiting.append(index)
    if waiting and START_METHOD == "fork" and not is_rehearsed:  # so that Numba is loaded once
        jobs[waiting[0]].exercise.rehearse(seed)
    # Those that may take longest start first, so that none is left to run alone.
    waiting.sort(key=lambda index: (jobs[index].exercise.seconds, -index))
    running: dict[int, _Process] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            while waiting or running:
                while waiting and len(running) < min(limits.workers, MOST_WORKERS):
                    index = waiting.pop()
                    trace = Path(scratch, str(index))
                    running[index] = _Process(jobs[index], seed, limits, is_rehearsed, trace)
                wait([process.pipe for process in running.values()], POLL_SECONDS)
                for index, process in list(running.items()):
                    if verdict := process.poll():
                        running.pop(index).end()
                        yield index, verdict
        finally:
            for process in running.values():
                process.end()


class _Usage(NamedTuple):
    clock: float
    processor: float  # seconds
    megabytes: float


class _Process:
    def __init__(
        self, job: Job, seed: int, limits: Limits, is_rehearsed: bool, trace: Path
    ) -> None:
        self.exercise, self.megabytes, self.trace = job.exercise, limits.megabytes, trace
        self.seconds = limits.seconds or job.exercise.seconds
        self.start: _Usage | None = None  # when the answer began
        is_fork = START_METHOD == "fork"
        task = worker.Task(
            job.exercise if is_fork else job.exercise.path,
            job.answer,
            job.folder,
            seed,
            self.seconds,
            is_warm=is_rehearsed and is_fork,
            is_sound=is_rehearsed,
            trace=trace,
        )
        context = multiprocessing.get_context(START_METHOD)
        self.pipe, theirs = context.Pipe(duplex=False)
        self.process = context.Process(target=worker.work, args=(task, theirs))  # type: ignore[attr-defined]
        self.process.start()
        theirs.close()

    def poll(self) -> Verdict | None:
        has_ended = not self.process.is_alive()  # asked first, so that no last message is missed
        try:
            while self.pipe.poll():
                message = self.pipe.recv_bytes().decode()
                if message[0] == worker.VERDICT:
                    return Verdict.from_json(message[1:])
                if message[0] == worker.BROKEN:
                    raise ExerciseError(message[1:])
                self.start = _Usage(time.monotonic(), self._processor(), float(message[1:]))
        except (EOFError, OSError):
            self.process.join(1)
            has_ended = True
        if has_ended and not self.start:
            advice = 'A script must start it under `if __name__ == "__main__":`'
            raise InputError(f"a process for checking {self.exercise.name} didn't start. {advice}")
        if has_ended:
            problem = f"It crashed Python{self._place()} (exit status {self.process.exitcode})."
            return self.exercise.verdict(0, problem)
        excess = self.start and self._excess(self.start)
        return self.exercise.verdict(0, excess) if excess else None

    def _processor(self) -> float:
        with suppress(psutil.Error):  # it may just have ended
            return float(sum(psutil.Process(self.process.pid).cpu_times()[:2]))
        return 0.0

    def _excess(self, start: _Usage) -> str:
        with suppress(psutil.Error):
            if worker.megabytes_of(self.process.pid) - start.megabytes > self.megabytes:
                return f"It was stopped at the memory limit of {self.megabytes:,} MB."
        clock, processor = time.monotonic() - start.clock, self._processor() - start.processor
        if max(processor, clock / PATIENCE) > self.seconds:
            limit = f"the time limit of {self.seconds:g} s"
            return f"It was stopped at {limit}{self._place()}. Is there a loop that never ends?"
        return ""

    def _place(self) -> str:
        frames = re.findall(
            r'File "([^<].*)", line (\d+)', self.trace.read_text("utf-8", "replace")
        )
        return next((f", in {file}, line {n}" for file, n in frames if is_users_file(file)), "")

    def end(self) -> None:
        """It, and whatever it has started."""
        with suppress(psutil.Error):
            is_alive = self.process.is_alive()
            for child in psutil.Process(self.process.pid).children(True) if is_alive else ():
                with suppress(psutil.Error):
                    child.kill()
        self.process.kill()
        self.process.join()
        self.process.close()
        self.pipe.close()
