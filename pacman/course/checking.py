"""Checks one answer, in this process."""

import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from pacman import limits
from pacman.core import files
from pacman.course.catalogue import ExerciseChoice, find_exercise
from pacman.course.exercise import Answer, Exercise, ExerciseError, explained
from pacman.course.verdict import Verdict
from pacman.errors import InputError, Notice
from pacman.learning.agent import Agent
from pacman.learning.reading import function_of

Function = Callable[..., object]
ANSWER_BYTES = 1_000_000


def check(
    answer: files.PathLike | type | Function | Sequence[Function],
    exercise: ExerciseChoice | None = None,
    *,
    seed: int = 0,
) -> Verdict:
    """Judge a file, whose name says which exercise it is, or a class or features for the one named.

    There is no limit on time or memory, and `breakpoint()` works.
    """
    seed = limits.whole("seed", seed, 0, limits.SEED)
    if isinstance(answer, Agent):
        raise InputError(f"give the class {type(answer).__name__} itself, without brackets")
    if not isinstance(answer, str | os.PathLike | type):
        return judged(find_exercise(exercise or "features"), _holding(answer), seed)
    if isinstance(answer, type):
        if exercise is None:
            raise InputError(f'say which exercise it is: check({answer.__name__}, "qlearn")')
        return judged(find_exercise(exercise), answer, seed)
    if not (path := Path(answer)).is_file():
        raise InputError(f"there is no file {answer}")
    found = find_exercise(exercise or path.stem)
    return refused(found, path) or judged(found, path, seed)


def _holding(features: object) -> type:
    functions = list(features) if isinstance(features, Sequence) else [features]
    if not (functions and all(map(function_of, functions))):
        raise InputError(f"check takes a file, a class or feature functions, not {features!r:.40}")
    members = {f"feature_{i}": function for i, function in enumerate(functions)}
    return type("Features", (), {**members, "__module__": "__main__"})


def judged(exercise: Exercise, answer: Answer, seed: int) -> Verdict:
    """Whatever the answer does wrong is a verdict, and no error."""
    # Wrong rules overflow, and so do slips. Only our own notices may help.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", Notice)
        try:
            verdict = exercise.judge(answer, seed)
        except ExerciseError:
            raise
        except (Exception, SystemExit) as error:
            verdict = exercise.verdict(0, explained(error))
    if not verdict.passed:
        verdict.lines += [f"Note: {notice.message}" for notice in caught[:1]]
    return verdict


def refused(exercise: Exercise, path: Path) -> Verdict | None:
    """If it can be told without running it that the file is no answer."""
    try:
        with path.open("rb") as file:
            source = file.read(ANSWER_BYTES + 1)
    except OSError as error:
        return exercise.verdict(0, f"It can't be read: {error.strerror}.")
    if len(source) > ANSWER_BYTES:
        return exercise.verdict(0, f"It is over the limit of {ANSWER_BYTES:,} bytes.")
    if b"\0" in source:
        return exercise.verdict(0, "It is not UTF-8 text. Save it as plain UTF-8.")
    if not (code := _without_comments(source.decode("utf-8-sig", "replace"))):
        return exercise.verdict(0, "It is empty.")
    if code == _without_comments(exercise.starter):
        return exercise.verdict(0, "It is still the starter. The task is at the top of the file.")
    return None


def _without_comments(source: str) -> list[str]:
    return [line.rstrip() for line in source.splitlines() if line.strip()[:1] not in ("", "#")]
