"""Where each direction leads from each cell, and what that pays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pacman.core.mdp import NumberTable
from pacman.core.moves import DX, DY, EAST, NORTH, SOUTH
from pacman.gridworld.grid import WALL, Grid
from pacman.jit import Floats, FloatTable, IndexTable, Indices, compiled

BLOCKED, UNNUMBERED = -1, -2


@dataclass(frozen=True, kw_only=True)
class Physics:
    gamma: float = 1.0
    noise: float = 0.2
    living_reward: float = -0.04
    bump_reward: float | None = None  # in place of the living reward, for a move that is blocked
    reward_on: str = "exit"


class Ways:
    """The exits come first, then the other cells by their distance from one, and last the end."""

    def __init__(self, grid: Grid) -> None:
        is_exit = np.isfinite(grid.cells)
        self.grid, self.payoffs = grid, grid.cells[is_exit]
        self.exits, self.cells = len(self.payoffs), int((grid.cells != WALL).sum())
        self.state_at = np.where(grid.cells == WALL, BLOCKED, UNNUMBERED).astype(np.int32)
        self.state_at[is_exit] = np.arange(self.exits)  # rows from the top
        self.column, self.row = np.zeros((2, self.cells + 1), np.int32)
        self.beside = np.zeros((self.cells + 1, 4), np.uint32)  # the cell itself if it is blocked
        self.connected = _number(self.state_at, self.exits, self.column, self.row, self.beside)
        self.beside[self.cells] = self.cells
        self.specials = {int(self.state_at[grid.index(c)]): s for c, s in grid.specials.items()}
        self.reached = self._blown() if grid.wind else self.beside  # before any special acts
        self.neighbor = self._sent_on() if self.specials else self.reached
        self.neighbor[: self.exits] = self.cells

    @property
    def are_plain(self) -> bool:
        """Each leads to the next cell, so one can always go back."""
        jumps = any(special.to for special in self.specials.values())
        return not (self.grid.wind or jumps or len(self.grid.moves) < 4)

    def _blown(self) -> NumberTable:
        """A step sideways comes first. Then the wind of the column left adds to any other step."""
        reached = self.beside.copy()
        reached[:, :EAST] = np.arange(self.cells + 1)[:, None]
        push = np.append(0, self.grid.wind)[self.column][:, None] + DY[:4]
        for distance in range(min(np.abs(push).max(), self.grid.height)):
            goes = np.abs(push) > distance
            reached[goes] = self.beside[reached[goes], np.where(push[goes] > 0, NORTH, SOUTH)]
        return reached

    def _sent_on(self) -> NumberTable:
        onward, leaving = np.arange(self.cells + 1, dtype=np.uint32), {}
        for s, special in self.specials.items():
            if special.to and special.on_leaving:
                leaving[s] = self.state_at[self.grid.index(special.to)]
            elif special.to:
                onward[s] = self.state_at[self.grid.index(special.to)]
        neighbor = onward[self.reached]
        neighbor[list(leaving)] = np.array([*leaving.values()], np.uint32)[:, None]
        return neighbor

    def rewards(self, physics: Physics) -> tuple[NDArray[np.intp], FloatTable]:
        """The cells where some direction doesn't pay the living reward, and what each pays."""
        living = physics.living_reward
        if physics.reward_on == "exit" and physics.bump_reward is None and not self.specials:
            return np.zeros(0, np.intp), np.zeros((0, 4))
        arrival: Floats = np.full(self.cells + 1, living)
        if physics.reward_on == "entry":
            arrival[: self.exits] = self.payoffs
        for s, special in self.specials.items():
            arrival[s] = living if special.on_leaving else special.pays(living)
        paid = arrival[self.reached]
        if physics.bump_reward is not None:
            own = np.arange(self.cells + 1)[:, None]
            paid[(self.beside == own) & (self.reached == own)] = physics.bump_reward
        for s, special in self.specials.items():
            paid[s] = special.pays(living) if special.on_leaving else paid[s]
        if physics.reward_on == "entry":  # an exit that a special sends the agent to pays as well
            paid += np.where(
                (self.neighbor != self.reached) & (self.neighbor < self.exits),
                arrival[self.neighbor],
                0,
            )
        unusual = self.exits + np.flatnonzero((paid[self.exits : self.cells] != living).any(axis=1))
        return unusual, paid[unusual]


@compiled
def _number(
    numbers: IndexTable, exits: int, column: Indices, row: Indices, neighbor: NumberTable
) -> int:
    """Search outwards from the exits, and return how many cells that reaches."""
    (height, width), cells = numbers.shape, len(column) - 1
    for y in range(height):
        for x in range(width):
            if numbers[y, x] >= 0:
                column[numbers[y, x]], row[numbers[y, x]] = x + 1, height - y
    count, connected, scan = exits, cells, 0
    for s in range(cells):
        if s == count:  # the search has run dry: go on from any cell that is left
            connected = min(connected, count)
            while numbers[scan // width, scan % width] != UNNUMBERED:
                scan += 1
            numbers[scan // width, scan % width] = s
            column[s], row[s] = scan % width + 1, height - scan // width
            count += 1
        for direction in range(4):
            x, y = column[s] - 1 + DX[direction], height - row[s] - DY[direction]
            if not (0 <= x < width and 0 <= y < height) or numbers[y, x] == BLOCKED:
                neighbor[s, direction] = s
                continue
            if numbers[y, x] == UNNUMBERED:
                numbers[y, x], column[count], row[count] = count, x + 1, height - y
                count += 1
            neighbor[s, direction] = numbers[y, x]
    return connected
