"""An agent's settings: each declared once, with its meaning and its range."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeVar, cast

from pacman import limits
from pacman.errors import InputError

T = TypeVar("T", int, float, str)


@dataclass(frozen=True)
class Setting:
    default: int | float | str
    meaning: str
    low: float
    high: float

    def check(self, name: str, value: Any, kind: type) -> Any:
        if kind is not str:
            return (limits.whole if kind is int else limits.number)(
                name, value, self.low, self.high
            )
        if not isinstance(value, str | PathLike):
            raise InputError(f"{name} must be text or a path, not {value!r:.40}")
        return str(value)


def setting(default: T, meaning: str, low: float = 0, high: float = limits.COUNT) -> T:
    """Declare a class attribute that `--set name=value`, `compare` and the API can change."""
    return cast(T, Setting(default, meaning, low, high))
