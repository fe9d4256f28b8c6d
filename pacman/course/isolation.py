"""Checks answers side by side, each in a process of its own with limits on time and memory.

That keeps an accident from costing anyone else. It is no sandbox: the code has the user's rights.
"""

import faulthandler
import io
import multiprocessing
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Self

import psutil

from pacman.core.plugins import is_users_file
from pacman.course.catalogue import find_exercise
from pacman.course.checking import judged, refused
from pacman.course.exercise import Exercise, ExerciseError, explained
from pacman.course.verdict import Verdict
from pacman.limits import number, whole

# A fork starts with Numba and the compiled code loaded, but is only safe on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
MEGABYTES = 1000
PREPARATION_SECONDS = 300  # before the answer's own clock starts; a first run compiles
GRACE_SECONDS = 1
MOST_WORKERS = 60  # Windows can wait for no more pipes at once
POLL_SECONDS = 0.05
SHOWN_OUTPUT = 600  # characters
_READY, _BROKEN, _VERDICT = "R", "B", "V"  # how a message begins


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
                "the memory limit", MEGABYTES if megabytes is None else megabytes, 300, 1_000_000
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


class _Process:
    def __init__(
        self, job: Job, seed: int, limits: Limits, is_rehearsed: bool, trace: Path
    ) -> None:
        self.exercise, self.megabytes, self.trace = job.exercise, limits.megabytes, trace
        self.seconds = limits.seconds or job.exercise.seconds
        context = multiprocessing.get_context(START_METHOD)
        self.pipe, theirs = context.Pipe(duplex=False)
        exercise = job.exercise if START_METHOD == "fork" else job.exercise.path
        task = exercise, job.answer, job.folder, seed, self.seconds, is_rehearsed, trace, theirs
        self.process = context.Process(target=_work, args=task)  # type: ignore[attr-defined]
        self.process.start()
        theirs.close()
        self.deadline = time.monotonic() + PREPARATION_SECONDS

    def poll(self) -> Verdict | None:
        has_ended = not self.process.is_alive()  # asked first, so that no last message is missed
        try:
            while self.pipe.poll():
                message = self.pipe.recv_bytes().decode()
                if message[0] == _VERDICT:
                    return Verdict.from_json(message[1:])
                if message[0] == _BROKEN:
                    raise ExerciseError(message[1:])
                self.deadline = time.monotonic() + self.seconds + GRACE_SECONDS
        except (EOFError, OSError):
            self.process.join(GRACE_SECONDS)
            has_ended = True
        if has_ended or time.monotonic() > self.deadline:
            return self.exercise.verdict(0, self._why_it_stopped(has_ended))
        if self._megabytes_used() > self.megabytes:
            problem = f"It was stopped at the memory limit of {self.megabytes:,} MB."
            return self.exercise.verdict(0, problem)
        return None

    def _why_it_stopped(self, has_ended: bool) -> str:
        trace = self.trace.read_text("utf-8", "replace") if self.trace.exists() else ""
        frames = re.findall(r'File "([^<].*)", line (\d+)', trace)
        place = next((f", in {file}, line {n}" for file, n in frames if is_users_file(file)), "")
        if trace.startswith("Timeout") or not has_ended:
            limit = f"the time limit of {self.seconds:g} s"
            return f"It was stopped at {limit}{place}. Is there a loop that never ends?"
        return f"It crashed Python{place} (exit status {self.process.exitcode})."

    def _megabytes_used(self) -> float:
        with suppress(psutil.Error):
            return float(psutil.Process(self.process.pid).memory_info().rss / 1e6)
        return 0.0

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


class _Beginning(io.StringIO):
    """Keeps the start of what is written, and drops the rest."""

    def write(self, text: str) -> int:
        if (room := SHOWN_OUTPUT - self.tell()) > 0:
            super().write(text[:room] + " [and more]" * (len(text) >= room))
        return len(text)


def _work(
    choice: Exercise | Path,
    answer: Path,
    folder: Path,
    seed: int,
    seconds: float,
    is_rehearsed: bool,
    trace: Path,
    pipe: Connection,
) -> None:
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.stdin, sys.breakpointhook = io.StringIO(), lambda *_, **__: None
    sys.dont_write_bytecode = True
    sys.stdout = sys.stderr = _Beginning()
    exercise = find_exercise(choice)
    with trace.open("w") as file:
        try:
            if not (is_rehearsed and START_METHOD == "fork"):
                exercise.rehearse(seed)
            os.chdir(folder)
            sys.stdout = sys.stderr = output = _Beginning()
            pipe.send_bytes(_READY.encode())
            # Both say where it was, even from compiled code. The second also ends it.
            faulthandler.enable(file)
            faulthandler.dump_traceback_later(seconds, file=file, exit=True)
            verdict = judged(exercise, answer, seed)
            verdict.printed = "" if verdict.passed or output.closed else output.getvalue()
            message = _VERDICT + verdict.to_json()
        except BaseException as error:  # such as a KeyboardInterrupt that the answer raised
            is_broken = isinstance(error, ExerciseError) and not is_rehearsed
            failed = exercise.verdict(0, explained(error))
            message = _BROKEN + str(error) if is_broken else _VERDICT + failed.to_json()
        pipe.send_bytes(message.encode(errors="replace"))
        time.sleep(PREPARATION_SECONDS)  # what it has started can only be found while it lives
