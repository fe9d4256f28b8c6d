"""Large inputs that nothing was tuned on, and the optional folder of CS188's mazes."""

import random
from pathlib import Path

from pacman import parse_grid, parse_layout
from pacman.gridworld.grid import Grid
from pacman.maze.layout import Layout

STAND_INS = {
    "smallGrid": "tiny",
    "smallClassic": "small",
    "mediumClassic": "medium",
    "originalClassic": "arcade",
}


def reference_maze(name: str, folder: Path | None) -> str:
    """CS188's maze of that name, or our nearest one if there is no folder of them."""
    return str(folder.resolve() / f"{name}.lay") if folder else STAND_INS[name]


def random_maze(side: int, ghosts: int, seed: int = 0) -> Layout:
    """Corridors on a lattice: a random spanning tree, with many more walls knocked through."""
    luck, rows = random.Random(seed), [["%"] * side for _ in range(side)]
    rooms = [(x, y) for y in range(1, side - 1, 2) for x in range(1, side - 1, 2)]
    for x, y in rooms:
        doors = [(x - 1, y)] * (x > 1) + [(x, y - 1)] * (y > 1)
        for column, row in [(x, y), *luck.sample(doors, min(len(doors), luck.choice([1, 2])))]:
            rows[row][column] = "."
    marks = "P" + "G" * ghosts + "o" * ghosts
    for (x, y), mark in zip(luck.sample(rooms, len(marks)), marks, strict=True):
        rows[y][x] = mark
    return Layout(parse_layout("\n".join(map("".join, rows))).rows, f"random{side}")


def open_grid(side: int) -> Grid:
    """The start at the bottom left; +1 at the top right, with -1 below it."""
    rows = [["."] * side for _ in range(side)]
    rows[0][-1], rows[1][-1], rows[-1][0] = "+1", "-1", "S"
    return parse_grid("\n".join(map(" ".join, rows)))
