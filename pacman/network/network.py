"""A network with one hidden layer, over inputs of which few are on at a time.

    h = max(0, bias + Σ xᵢ · Wᵢ)        32 rectified units
    output = v · h                      or, for a chance, that squashed to between 0 and 1

Nearly every xᵢ is 0 or 1, so the sum is that of a few dozen rows of W: those of the inputs that
are on. Only features have values in between.
"""

import math

import numpy as np

from pacman.core.random import Random
from pacman.jit import Floats, Indices, internal, unchecked
from pacman.jit.vectors import (
    WIDTH,
    Singles,
    Vector,
    VectorTable,
    dot,
    is_positive,
    load,
    new_table,
    store,
)
from pacman.learning.kept import Kept
from pacman.network.inputs import PORTABLE

OUTPUT, BIAS, FEATURES = range(3)  # the rows: v, the bias, the features', and then the inputs'
SPREAD = 0.1  # of the first weights in W
OUTPUT_PACE = 0.003  # v is part of every output, so it must move far more slowly than W
FEATURE_PACE = 4  # a feature says much, and would be drowned out by the dozens of inputs
FIRST_ODDS = 1 / 20  # where a chance starts


class Network(Kept):
    rows: VectorTable
    squares: Singles  # for each row, the sum of its squared gradients so far
    is_chance: bool
    home: int  # the maze that the local inputs are for

    def __init__(
        self, features: int, inputs: int, home: int, is_chance: bool, random: Random
    ) -> None:
        self.is_chance, self.home = is_chance, home
        self.portable_rows = FEATURES + features + PORTABLE
        rows = new_table(FEATURES + features + inputs)
        # The rest start at 0, so that a local input which training never met changes nothing.
        luck = np.random.default_rng(random.below(2**31))
        rows[: self.portable_rows] = luck.uniform(-SPREAD, SPREAD, (self.portable_rows, WIDTH))
        scale = 0.35 if is_chance else 0.07  # log odds span far more than a sum of rewards does
        rows[OUTPUT] = np.resize([scale, -scale], WIDTH)
        # Starting above 0 keeps a row's first steps small.
        self.rows, self.squares = rows, np.full(len(rows), scale**2 / 10, np.float32)

    @unchecked
    def weighted_sums(self, inputs: Indices, features: Floats) -> Vector:
        rows, first = self.rows, FEATURES + len(features)
        sums = load(rows, BIAS)
        for i in range(len(inputs)):
            sums += load(rows, first + inputs[i])
        for i in range(len(features)):
            sums += load(rows, FEATURES + i) * features[i]
        return sums

    @unchecked
    def squashed(self, total: float) -> float:
        return 1 / (1 + math.exp(-total) / FIRST_ODDS) if self.is_chance else total

    @unchecked
    def output(self, inputs: Indices, features: Floats) -> float:
        sums = self.weighted_sums(inputs, features)
        return self.squashed(dot(load(self.rows, OUTPUT), sums * is_positive(sums)))

    @internal
    def fit(self, inputs: Indices, features: Floats, target: float, alpha: float) -> None:
        """One step down the gradient of the loss, by backpropagation.

        The loss is ½ · (target − output)², or for a chance the cross-entropy. Either way, its
        slope by v · h is output − target.
        """
        sums, v = self.weighted_sums(inputs, features), load(self.rows, OUTPUT)
        hidden = sums * is_positive(sums)
        error = target - self.squashed(dot(v, hidden))

        for_v = hidden * error
        self.step(OUTPUT, for_v, dot(for_v, for_v), alpha * OUTPUT_PACE)

        for_sums = v * is_positive(sums) * error  # a unit that is off passes nothing back
        square = dot(for_sums, for_sums)
        self.step(BIAS, for_sums, square, alpha)
        for i in range(len(inputs)):
            self.step(FEATURES + len(features) + inputs[i], for_sums, square, alpha)
        for i in range(len(features)):
            x = features[i]
            if x != 0:
                self.step(FEATURES + i, for_sums * x, square * x * x, alpha * FEATURE_PACE)

    @unchecked
    def step(self, row: int, downhill: Vector, square: float, alpha: float) -> None:
        """Adagrad: each row's steps shrink as it learns, so a rare input still learns quickly."""
        squares = self.squares[np.uint64(row)] + np.float32(square / WIDTH)
        self.squares[np.uint64(row)] = squares
        size = np.float32(alpha) / np.sqrt(squares)
        store(self.rows, row, load(self.rows, row) + downhill * size)

    def carried_over(self, saved: dict[str, object]) -> dict[str, object]:
        """What it learned of another maze's own cells stays behind."""
        if saved["home"] == self.home:
            return saved
        mixed = {name: getattr(self, name).copy() for name in ("rows", "squares")}
        for name, array in mixed.items():
            array[: self.portable_rows] = np.asarray(saved[name])[: self.portable_rows]
        return mixed
