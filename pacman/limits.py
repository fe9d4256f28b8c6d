"""The largest inputs that are accepted, and the check that numbers go through."""

from numbers import Real
from typing import Any

from pacman.errors import InputError

MAZE_SIDE = 200
GHOSTS = 32
LIVES = 99
LEVELS = 255
GRID_SIDE = 2_000
ONE_HOT_FEATURES = 10_000
TABLE_STATES = 10_000_000
TABLE_BYTES = 1_000_000_000
REWARD = 1e6
COUNT = 10**12  # episodes, games and moves
SEED = 2**63 - 1
REPLAY_TURNS = 200_000
SWEEP_RUNS = 100_000
VECTOR_GAMES = 100_000

MAZE_FILE_BYTES = 1_000_000
GRID_FILE_BYTES = 40_000_000
REPLAY_FILE_BYTES = 200_000_000
SAVE_HEADER_BYTES = 100_000_000
SAVE_FILE_BYTES = 2_000_000_000


def _within(value: Any, low: float, high: float) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return is_number and bool(low <= value <= high)


def number(name: str, value: Any, low: float, high: float) -> float:
    """`value` as a float, or an error that names the setting and its range."""
    if not _within(value, low, high):
        raise InputError(f"{name} must be a number from {low:,g} to {high:,g}, not {value!r:.40}")
    return float(value)


def reward(name: str, value: Any) -> float:
    return number(name, value, -REWARD, REWARD)


def whole(name: str, value: Any, low: float, high: float) -> int:
    """`value` as an int, or an error that names the setting and its range."""
    if not _within(value, low, high) or value != int(value):
        raise InputError(
            f"{name} must be a whole number from {int(low):,} to {int(high):,}, not {value!r:.40}"
        )
    return int(value)
