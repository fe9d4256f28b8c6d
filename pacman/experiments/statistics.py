"""Means over seeds, and how far to trust them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Estimate(NamedTuple):
    centre: float
    low: float
    high: float


def mean_interval(values: Sequence[float]) -> Estimate:
    """The mean with Student's 95% confidence interval. NaNs are left out."""
    from scipy.special import stdtrit

    known = np.array([value for value in values if not math.isnan(value)])
    mean = float(known.mean()) if known.size else math.nan
    if known.size < 2 or not math.isfinite(mean):
        return Estimate(mean, math.nan, math.nan)
    margin = float(stdtrit(known.size - 1, 0.975) * known.std(ddof=1)) / math.sqrt(known.size)
    return Estimate(mean, mean - margin, mean + margin)


def median_quartiles(values: Sequence[float]) -> Estimate:
    """For a measure that can be infinite in some runs, as the policy loss can."""
    low, centre, high = np.quantile(values, [0.25, 0.5, 0.75], method="nearest").tolist()
    return Estimate(centre, low, high)
