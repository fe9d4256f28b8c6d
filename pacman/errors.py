"""The errors that users see: one plain message each."""

import difflib
import inspect
import traceback
from collections.abc import Callable, Iterable
from typing import Self


class InputError(ValueError):
    """Something that the user gave is wrong. The message names the cause."""


class PluginError(InputError):
    """A mistake in a user's Python file. The message starts with the file and line."""

    @classmethod
    def at(cls, function: Callable[..., object], problem: str) -> Self:
        code = inspect.unwrap(function).__code__
        return cls(f"{code.co_filename}, line {code.co_firstlineno}: {problem}")


class DivergenceError(InputError):
    """Learned values grew without bound."""


class UnboundedError(InputError):
    """A problem's true values aren't finite."""


class Notice(UserWarning):
    """Something that the user should know, though the work goes on."""


def blame(error: BaseException, culprit: Callable[..., object] | str) -> BaseException:
    """Restate an exception with the last line that it passed in `culprit`'s file, if any."""
    if isinstance(error, PluginError) or not isinstance(error, Exception | SystemExit):
        return error
    filename = culprit if isinstance(culprit, str) else inspect.unwrap(culprit).__code__.co_filename
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    detail = str(error)
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines, detail = [error.lineno], error.msg
    if isinstance(error, SystemExit):
        detail = "your code asked Python to exit"
    if not lines:
        return error
    blamed = PluginError(f"{filename}, line {lines[-1]}: {type(error).__name__}: {detail}")
    blamed.__cause__ = error
    return blamed


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that doesn't exist, with the nearest real ones."""
    names = list(known)
    if near := difflib.get_close_matches(str(name).lower(), names):
        return InputError(f"unknown {kind} {name!r}. Did you mean {' or '.join(near)}?")
    return InputError(f"unknown {kind} {name!r}. Choose from: {', '.join(names)}")
