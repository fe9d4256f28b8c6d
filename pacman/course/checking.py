"""Checks one answer, in this process."""

import ast
import codecs
import warnings
from contextlib import suppress
from pathlib import Path

from pacman import limits
from pacman.core import files
from pacman.course.catalogue import ExerciseChoice, find_exercise
from pacman.course.exercise import Answer, Exercise, ExerciseError, explained
from pacman.course.verdict import Verdict
from pacman.errors import InputError

ANSWER_BYTES = 1_000_000


def check(
    answer: files.PathLike | type, exercise: ExerciseChoice | None = None, *, seed: int = 0
) -> Verdict:
    """Judge a file, whose name says which exercise it is, or a class for the exercise named.

    There is no limit on time or memory, and `breakpoint()` works.
    """
    if not isinstance(answer, type):
        if not Path(answer).is_file():
            raise InputError(f"there is no file {answer}")
        answer, exercise = Path(answer), exercise or Path(answer).stem
    if exercise is None:
        raise InputError('say which exercise it is: check(MyClass, "qlearn")')
    return judged(find_exercise(exercise), answer, limits.whole("seed", seed, 0, limits.SEED))


def judged(exercise: Exercise, answer: Answer, seed: int) -> Verdict:
    """Whatever the answer does wrong is a verdict, and no error."""
    try:
        if isinstance(answer, Path) and (objection := _objection(exercise, answer)):
            return exercise.verdict(0, objection)
        with warnings.catch_warnings(action="ignore"):  # wrong rules overflow, and so do slips
            return exercise.judge(answer, seed)
    except ExerciseError:
        raise
    except (Exception, SystemExit) as error:
        return exercise.verdict(0, explained(error))


def _objection(exercise: Exercise, path: Path) -> str | None:
    """What can be told without running it."""
    if path.stat().st_size > ANSWER_BYTES:
        return f"{path} is over the limit of {ANSWER_BYTES:,} bytes."
    source = path.read_bytes()
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in source:
        return f"{path} is not UTF-8 text. Save it as plain UTF-8."
    if not source.strip():
        return f"{path} is empty."
    with suppress(SyntaxError, ValueError):  # running it gives the better message
        if ast.dump(ast.parse(source)) == ast.dump(ast.parse(exercise.starter)):
            return "It is still the starter. The task is at the top of the file."
    return None
