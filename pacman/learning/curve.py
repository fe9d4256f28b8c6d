"""A run's learning curve, which stays small however long the run."""

import math
from dataclasses import dataclass

POINTS_PER_DECADE = 24
CURVE_WEIGHTS = 64


@dataclass(frozen=True)
class Checkpoint:
    """A point of the learning curve: the training episodes since the point before it."""

    episodes: int
    win_rate: float
    mean_score: float
    weights: list[float]
    mean_moves: float = math.nan


def next_checkpoint(episodes: int) -> int:
    """Points are spaced evenly on a log scale."""
    step = math.floor(POINTS_PER_DECADE * math.log10(max(episodes, 1)))
    while (point := round(10 ** (step / POINTS_PER_DECADE))) <= episodes:
        step += 1
    return point
