"""Draws the maze `generated:N`.

It starts from a town plan: a lattice of streets round single blocks of wall, with the ghosts' house
in the middle. Closing a street joins two blocks into a larger shape. Whatever is done on the left
is mirrored on the right.

Saves and published results name these mazes by number, so no change here may alter one.
"""

import random
from collections.abc import Iterable, Sequence
from itertools import accumulate, product
from typing import TypeVar

T = TypeVar("T")
Point = tuple[int, int]  # (column, row) from the top left
Street = tuple[Point, Point]  # between two neighbouring crossings of the lattice, in order
OUTSIDE = (-1, -1)  # the border, as a block
CELLS_FOR_A_GHOST = 65
_BESIDE_AND_AHEAD = list(product((0, 1), (-1, 0, 1)))


class Dice:
    """Built on `random()` alone: the one method whose sequence Python promises to keep."""

    def __init__(self, number: int) -> None:
        self.roll = random.Random(number).random

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.roll() * len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.roll())


class Plan:
    """The lattice. A block has the coordinates of the crossing at its top left."""

    def __init__(self, dice: Dice) -> None:
        size = dice.pick([0, 0, 1, 1, 1, 2, 2, 3])
        across = [dice.pick([2, 3, 3, 4]) for _ in range(dice.pick([2, 2, 3]) + (size == 3))]
        across.append(dice.pick([3, 4]) if size == 0 else 4)  # half of the house
        above = [dice.pick([2, 2, 3]) for _ in range(dice.pick([0, 1]) + (size + 1) // 2)]
        below = [dice.pick([2, 2, 3]) for _ in range(dice.pick([1, 1, 2]) + (size + 1) // 2)]
        self.xs = list(accumulate([1, *across, *reversed(across)]))
        self.ys = list(accumulate([1, *above, 2, 2, *below]))
        self.house = column, row = len(across), len(above) + 1
        self.start = column, dice.pick(range(row + 2, len(self.ys)))

        crossings = set(product(range(len(self.xs)), range(len(self.ys)))) - {self.house}
        self.streets = {
            ((i, j), end)
            for i, j in crossings
            for end in ((i + 1, j), (i, j + 1))
            if end in crossings
        }
        blocks = product(range(len(self.xs) - 1), range(len(self.ys) - 1))
        self.shape = {block: frozenset([block]) for block in [*blocks, OUTSIDE]}
        self.house_blocks = set(product((column - 1, column), (row - 1, row)))

    def mirrored(self, street: Street) -> Street:
        first, second = sorted((len(self.xs) - 1 - i, j) for i, j in street)
        return first, second

    def sides(self, street: Street) -> tuple[Point, Point]:
        """The blocks on either hand."""
        (i, j), (_, end_row) = street
        one, other = (i, j), (i, j - 1) if j == end_row else (i - 1, j)
        return one if one in self.shape else OUTSIDE, other if other in self.shape else OUTSIDE

    def blind_streets(self) -> int:
        """A street with the same shape on both sides is part of no loop."""
        return sum(self.shape[a] is self.shape[b] for a, b in map(self.sides, self.streets))

    def close(self, street: Street, largest: int, blind: int) -> None:
        """Close it and its mirror image, unless that breaks a limit or spoils the maze."""
        streets, shape = set(self.streets), dict(self.shape)
        pair = sorted({street, self.mirrored(street)})
        if not (all(self._join(one, largest) for one in pair) and self._is_playable(blind)):
            self.streets, self.shape = streets, shape

    def _join(self, street: Street, largest: int) -> bool:
        one, other = (self.shape[block] for block in self.sides(street))
        joined = one | other
        self.streets.discard(street)
        self.shape |= dict.fromkeys(joined, joined)
        # Joining a shape to itself would cut off whatever it then encloses.
        return one is not other and len(joined) <= largest and not joined & self.house_blocks

    def _is_playable(self, blind: int) -> bool:
        column, row = self.start
        starts_in_street = ((column - 1, row), self.start) in self.streets
        return starts_in_street and self.blind_streets() <= blind

    def cells(self) -> set[Point]:
        return {
            cell
            for (i, j), (end_i, end_j) in self.streets
            for cell in product(
                range(self.xs[i], self.xs[end_i] + 1), range(self.ys[j], self.ys[end_j] + 1)
            )
        }


class Drawing:
    """The plan in a maze file's symbols."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.width, self.height = plan.xs[-1] + 2, plan.ys[-1] + 2
        self.symbols = dict.fromkeys(plan.cells(), ".")

    def put(self, x: int, y: int, symbol: str) -> None:
        self.symbols[x, y] = self.symbols[self.width - 1 - x, y] = symbol

    def add_house(self) -> None:
        column, row = self.plan.house
        left, middle, y = self.plan.xs[column - 1], self.plan.xs[column], self.plan.ys[row]
        rooms = range(left + 2, middle + 1)
        ghosts = max(2, min(round(len(self.symbols) / CELLS_FOR_A_GHOST), 2 * len(rooms) - 1, 4))
        for x in rooms:
            is_taken = ghosts % 2 if x == middle else x - rooms[0] < ghosts // 2
            self.put(x, y, "G" if is_taken else " ")
        self.put(middle, y - 1, " ")
        for x in range(left + 1, middle + 1):  # no dot lures Pacman to the door
            self.put(x, y - 2, " ")

    def add_dead_ends(self, dice: Dice) -> None:
        """Dig into a wall for as long as a cell of it is left on every other side."""
        mouths = product(sorted(self.symbols), [(0, 1), (0, -1), (1, 0), (-1, 0)])
        wanted = dice.pick([0, 1, 1, 2])
        for (x, y), (dx, dy) in dice.shuffled(mouths) if wanted else ():
            depth = 0
            while depth < 3 and self._is_solid(x + (depth + 1) * dx, y + (depth + 1) * dy, dx, dy):
                depth += 1
            if depth >= 2:
                for step in range(1, depth + 1):
                    self.put(x + step * dx, y + step * dy, ".")
                if not (wanted := wanted - 1):
                    return

    def _is_solid(self, x: int, y: int, dx: int, dy: int) -> bool:
        """That cell of the left half is wall, as are those beside it and ahead of it."""
        around = ((x + k * dx + side * dy, y + k * dy + side * dx) for k, side in _BESIDE_AND_AHEAD)
        is_inside = 0 < x < self.width // 2 and 0 < y < self.height - 1
        return is_inside and not any(cell in self.symbols for cell in around)

    def add_passages(self, dice: Dice) -> None:
        rows = [y for y in self.plan.ys[1:-1] if (1, y) in self.symbols]
        for y in dice.shuffled(rows)[: dice.pick([0, 0, 1, 1, 1 + (self.height > 15)])]:
            self.put(0, y, "=")
        columns = [
            x
            for x in self.plan.xs[1 : self.plan.house[0] - 1]
            if (x, 1) in self.symbols and (x, self.height - 2) in self.symbols
        ]
        for x in dice.shuffled(columns)[: dice.roll() < 0.2]:
            self.put(x, 0, "=")
            self.put(x, self.height - 1, "=")

    def add_capsules(self, dice: Dice) -> None:
        """A pair near the top corners or the bottom ones; both in all but small mazes."""
        dots = sorted(point for point, symbol in self.symbols.items() if symbol == ".")
        edges = dice.shuffled([1, self.height - 2])[: 1 + (len(dots) > 140)]
        for edge in edges:
            nearest = sorted((x + abs(y - edge), x, y) for x, y in dots)
            _, x, y = dice.pick(nearest[:5])
            self.put(x, y, "o")

    def rows(self) -> tuple[str, ...]:
        return tuple(
            "".join(self.symbols.get((x, y), "%") for x in range(self.width))
            for y in range(self.height)
        )


def generate(number: int) -> tuple[str, ...]:
    """The maze's rows, from the top."""
    dice = Dice(number)
    plan = Plan(dice)
    largest, blind = dice.pick([2, 3, 3, 4, 4, 5]), dice.pick([0, 0, 2, 2, 4])
    for street in dice.shuffled(s for s in sorted(plan.streets) if s <= plan.mirrored(s)):
        if OUTSIDE not in plan.sides(street) or dice.roll() < 0.3:
            plan.close(street, largest, blind)
    drawing = Drawing(plan)
    drawing.add_house()
    drawing.add_dead_ends(dice)
    drawing.add_passages(dice)
    drawing.add_capsules(dice)
    drawing.put(plan.xs[plan.start[0]], plan.ys[plan.start[1]], "P")
    return drawing.rows()
