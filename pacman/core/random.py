"""Random numbers that are the same on every machine, and cheap to restart for each episode."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from pacman.core.moves import MOVE_COUNT, MOVES_IN
from pacman.jit import Struct, compiled, inlined

T = TypeVar("T")
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def scramble(z: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


class Random(Struct):
    counter: np.uint64

    @inlined
    def restart(self, seed: int, stream: int, episode: int) -> None:
        """Begin the sequence that belongs to these three numbers."""
        mixed = scramble(scramble(np.uint64(seed) + GOLDEN) + np.uint64(stream))
        self.counter = scramble(mixed + np.uint64(episode))

    @inlined
    def uniform(self) -> float:
        """A number from 0 up to, but not including, 1."""
        self.counter += GOLDEN
        return float(np.int64(scramble(self.counter) >> np.uint64(11)) * 2.0**-53)

    @compiled
    def normal(self) -> float:
        radius = np.sqrt(-2.0 * np.log(1.0 - self.uniform()))
        return float(radius * np.cos(2.0 * np.pi * self.uniform()))

    @inlined
    def below(self, count: int) -> int:
        """A whole number from 0 to count − 1."""
        return int(np.uint32(self.uniform() * count))

    def random(self) -> float:
        """`uniform`, by the name that it has in Python's `random`."""
        return self.uniform()

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    @inlined
    def pick(self, mask: int) -> int:
        """One of the moves in the mask, all equally likely; STOP if it has none."""
        mask &= 15
        return int(MOVES_IN[mask, np.uint32(self.uniform() * MOVE_COUNT[mask])])
