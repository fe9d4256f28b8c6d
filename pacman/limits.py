"""The largest inputs that are accepted, and the check that numbers go through."""

import re
from numbers import Real
from typing import TypeGuard

from pacman.errors import InputError

MAZE_SIDE = 200
GHOSTS = 32
LIVES = 99
LEVELS = 255
GRID_SIDE = 2_000
GRID_LEGEND = 1_000
ONE_HOT_FEATURES = 10_000
TABLE_STATES = 10_000_000
TABLE_BYTES = 1_000_000_000
EXACT_STATES = 1_000_000  # of a maze that is solved exactly
EXACT_WORDS = 4_000_000  # which lowers that where a state takes many words, for its dots
EXACT_OUTCOMES = 20_000_000
TURN_OUTCOMES = 100_000
GYM_STATES = 1_000_000
GYM_MOVES = 1_000
GYM_PAIRS = 10_000_000
REWARD = 1e6
COUNT = 10**12  # episodes, games and moves
SEED = 2**63 - 1
REPLAY_TURNS = 200_000
SWEEP_RUNS = 100_000
UNSEEN_MAZES = 10_000
VECTOR_GAMES = 100_000
VECTOR_BYTES = 8_000_000_000  # for their states and one step's observations
THREADS = 1024
THREADS_BYTES = 1_000_000_000  # for all their copies of the world and the agent

MAZE_FILE_BYTES = 1_000_000
GRID_FILE_BYTES = 40_000_000
REPLAY_FILE_BYTES = 200_000_000
SAVE_HEADER_BYTES = 100_000_000
SAVE_FILE_BYTES = 2_000_000_000


_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_NUMBER = re.compile(rf"([+-]?{_DECIMAL}(?:[eE][+-]?[0-9]+)?)(?:/({_DECIMAL}))?")


def read_number(text: str) -> float:
    """A decimal or a fraction; else a ValueError."""
    match = _NUMBER.fullmatch(text.strip().replace("−", "-"))
    if not match or not float(match[2] or 1):
        raise ValueError(f"{text!r:.40} is not a number")
    return float(match[1]) / float(match[2] or 1)


def _within(value: object, low: float, high: float) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, bool) and bool(low <= value <= high)  # type: ignore[operator]


def number(name: str, value: object, low: float, high: float) -> float:
    """`value` as a float, or an error that names the setting and its range."""
    if not _within(value, low, high):
        raise InputError(f"{name} must be a number from {low:,g} to {high:,g}, not {value!r:.40}")
    return float(value)


def reward(name: str, value: object) -> float:
    return number(name, value, -REWARD, REWARD)


def whole(name: str, value: object, low: float, high: float) -> int:
    """`value` as an int, or an error that names the setting and its range."""
    if not _within(value, low, high) or value != int(value):
        raise InputError(
            f"{name} must be a whole number from {int(low):,} to {int(high):,}, not {value!r:.40}"
        )
    return int(value)
