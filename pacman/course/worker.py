"""The process in which one answer is checked."""

import faulthandler
import io
import multiprocessing
import os
import sys
import threading
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import psutil
from typing_extensions import Buffer

from pacman.course.catalogue import find_exercise
from pacman.course.checking import judged
from pacman.course.exercise import Exercise, ExerciseError, explained

SHOWN_LINES, SHOWN_BYTES = 10, 800  # of an answer's output
READY, BROKEN, VERDICT = "R", "B", "V"  # how its messages begin


@dataclass(frozen=True)
class Task:
    exercise: Exercise | Path
    answer: Path
    folder: Path
    seed: int
    seconds: float
    is_warm: bool  # all that the exercise needs is compiled and loaded
    is_sound: bool  # the exercise has been rehearsed in full, so any error is the answer's doing
    trace: Path  # says where the answer was when it crashed, or ran out of time


def megabytes_of(pid: int) -> float:
    return float(psutil.Process(pid).memory_info().rss / 1e6)


def work(task: Task, pipe: Connection) -> None:
    (watch := threading.Thread(target=_end_with_parent, daemon=True)).start()
    output, exercise = _detach_from_terminal(), find_exercise(task.exercise)
    with task.trace.open("w") as trace:
        try:
            if not task.is_warm:  # compiling our own code isn't on the answer's time
                exercise.rehearse(task.seed)
            os.chdir(task.folder)
            sys.dont_write_bytecode = True
            output.kept.clear()
            pipe.send_bytes(f"{READY}{megabytes_of(os.getpid())}".encode())
            faulthandler.enable(trace)
            faulthandler.dump_traceback_later(0.8 * task.seconds, file=trace)
            verdict = judged(exercise, task.answer, task.seed)
            verdict.printed = "" if verdict.passed else output.excerpt()
            message = VERDICT + verdict.to_json()
        except BaseException as error:  # such as a KeyboardInterrupt that the answer raised
            is_broken = isinstance(error, ExerciseError) and not task.is_sound
            failed = exercise.verdict(0, explained(error))
            message = BROKEN + str(error) if is_broken else VERDICT + failed.to_json()
        pipe.send_bytes(message.encode(errors="replace"))
        watch.join()  # it waits to be ended: what it has started can only be found while it lives


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Beginning(io.RawIOBase):
    """Keeps the start of what is written, and drops the rest."""

    def __init__(self) -> None:
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer) -> int:
        self.kept += memoryview(data)[: SHOWN_BYTES - len(self.kept)]
        return len(memoryview(data))

    def excerpt(self) -> str:
        return "\n".join(self.kept.decode(errors="replace").splitlines()[:SHOWN_LINES])


def _detach_from_terminal() -> _Beginning:
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.stdin, sys.breakpointhook = io.StringIO(), lambda *_, **__: None
    output = _Beginning()
    sys.stdout = sys.stderr = io.TextIOWrapper(output, "utf-8", "replace", write_through=True)
    return output
