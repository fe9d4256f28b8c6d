"""NumPy divides by zero without an error, and the NaN shows only later. This finds the line."""

import math
import traceback

import numpy as np

from pacman.core.plugins import is_users_file
from pacman.course.gauges import Step
from pacman.course.training import Recorder
from pacman.errors import DivergenceError, InputError

ZERO_COUNT = "Is a count still 0? self.N counts the earlier updates, so the first has N = 0."


def finite_step(recorder: Recorder) -> Step:
    """The next move, with an error that names the update if its numbers break down."""
    at, divisions = len(recorder.steps) + 1, list[str]()

    def note(_kind: str, _flag: int) -> None:
        frames = traceback.walk_stack(None)
        places = ((frame.f_code.co_filename, line) for frame, line in frames)
        divisions.extend(f"{file}, line {line}" for file, line in places if is_users_file(file))

    try:
        with np.errstate(divide="call", call=note):
            step = recorder.advance()
    except DivergenceError:
        if not divisions:
            problem = f"At update {at} a value is NaN or huge. Look for 0 / 0, or a wrong sign."
            raise InputError(problem) from None
    else:
        if not divisions or all(map(math.isfinite, step.after.values())):
            return step
    raise InputError(f"{divisions[0]}: update {at} divides by zero. {ZERO_COUNT}")
