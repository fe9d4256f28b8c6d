"""What the commonest errors in a user's features mean, where Python's own words don't say."""

import traceback
from collections.abc import Callable, Sequence

from pacman.errors import PluginError
from pacman.jit.frozen import names_in
from pacman.jit.function import is_users_compiled
from pacman.learning.reading import function_of
from pacman.maze.features import HELPER

ONE_EACH = "Write a function for each feature, which returns one number"
ZERO = "A distance is 0 on the cell itself, so divide by 1 + the distance"


def advised(
    error: Exception, cause: BaseException, features: Sequence[Callable[..., float]]
) -> Exception:
    """`error` restates `cause`. With advice, if one of those features is at fault."""
    advice = _advice(str(error), cause, features) if isinstance(error, PluginError) else ""
    return PluginError(f"{error}. {advice}") if advice and advice not in str(error) else error


def _advice(problem: str, cause: BaseException, features: Sequence[Callable[..., float]]) -> str:
    codes = [function.__code__ for function in map(function_of, features) if function]
    if any(f": {code.co_name} returned a dict" in problem for code in codes):
        return ONE_EACH
    frames = (frame.f_code for frame, _ in traceback.walk_tb(cause.__traceback__))
    failed = next((code for code in frames if code in codes), None)
    # Compiled code leaves no frames.
    is_named = any(is_users_compiled(f) and f" in {f.__name__}" in problem for f in features)
    if isinstance(cause, ZeroDivisionError):
        return ZERO if failed or is_named else ""
    # A helper with two arguments passes for a feature, until it is given a state and a move.
    if failed and any(failed.co_name in names_in(code, "LOAD_GLOBAL") for code in codes):
        return HELPER.format(failed.co_name)
    return ""
