"""Ties an episode's luck to Gymnasium's `np_random`.

Our luck comes from a seed and an episode's number, which lets compiled code restart a vector's
games. So a seeded generator carries the two in its own state. Whoever saves, restores, replaces
or draws from it then decides the episodes, as with any other environment.
"""

import numpy as np

WORD, STATE = 2**64, 2**128
MARK = 0x5851F42D4C957F2D  # in the upper half of the increment, whose lower half has the seed
SPREAD = 0x9E3779B97F4A7C15F39CC0605CEDC835  # odd, so multiplying by it can be undone
UNSPREAD = pow(SPREAD, -1, STATE)


def seed(random: np.random.Generator, seed: int, episode: int = 0) -> None:
    increment = MARK * WORD + seed % 2**63 * 2 + 1
    random.bit_generator.state = {
        "bit_generator": "PCG64",
        "state": {"state": (episode + increment) * SPREAD % STATE, "inc": increment},
        "has_uint32": 0,
        "uinteger": 0,
    }


def next_episode(random: np.random.Generator) -> tuple[int, int]:
    """A seed and an episode's number. The generator moves on."""
    bits = random.bit_generator
    if (
        not isinstance(bits, np.random.PCG64)
        or (state := bits.state["state"])["inc"] // WORD != MARK
    ):
        return int(random.integers(2**63)), 0
    number, episode = state["inc"] % WORD // 2, (state["state"] * UNSPREAD - state["inc"]) % 2**62
    seed(random, number, episode + 1)
    return number, episode
