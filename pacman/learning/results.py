"""What came of some episodes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Results:
    """Totals over some episodes. `seconds` leaves out imports and compilation."""

    games: int = 0
    wins: int = 0
    timeouts: int = 0
    moves: int = 0
    total_score: float = 0.0
    seconds: float = 0.0
    # What rounding took from the total. With it, the order of adding makes no difference.
    _rounding: float = field(default=0.0, repr=False, compare=False)

    def __add__(self, other: Results) -> Results:
        scores = self.total_score, self._rounding, other.total_score, other._rounding
        total = math.fsum(scores)
        return Results(
            self.games + other.games,
            self.wins + other.wins,
            self.timeouts + other.timeouts,
            self.moves + other.moves,
            total,
            self.seconds + other.seconds,
            math.fsum((*scores, -total)),
        )

    @property
    def win_rate(self) -> float:
        return self.wins / self.games if self.games else math.nan

    @property
    def mean_score(self) -> float:
        return self.total_score / self.games if self.games else math.nan

    @property
    def mean_moves(self) -> float:
        return self.moves / self.games if self.games else math.nan

    @property
    def win_interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval for the win rate."""
        z, n = 1.96, self.games
        spread = z * math.sqrt(self.wins * (n - self.wins) / max(n, 1) + z * z / 4)
        low, high = ((self.wins + z * z / 2 + side) / (n + z * z) for side in (-spread, spread))
        return max(low, 0.0), min(high, 1.0)
