"""The grid as a Markov decision process."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pacman.core.mdp import BEST, MDP, SKIP, NumberTable, Patterns
from pacman.core.moves import DX, DY, EAST, NORTH, SOUTH, WEST, MoveSets, distinct_rows
from pacman.errors import InputError, UnboundedError
from pacman.gridworld.grid import WALL, Cell, Grid
from pacman.jit import Floats, FloatTable, IndexTable, Indices, compiled, threaded

# Where each move may slip to.
SLIPS = [[WEST, EAST], [EAST, WEST], [NORTH, SOUTH], [SOUTH, NORTH]]
BLOCKED, UNNUMBERED = -1, -2
PLAIN = 0  # the pattern of a cell in which every move pays just the living reward


@dataclass(frozen=True, kw_only=True)
class Physics:
    gamma: float = 1.0
    noise: float = 0.2
    living_reward: float = -0.04
    reward_on: str = "exit"


class GridMDP(MDP):
    """The exits come first, then the other cells by their distance from one, and last the end.

    As in the lecture, an exit is worth its reward: its only outcome pays that, and leads to the
    end, which is the one terminal state. A cell's four ways are the four directions.
    """

    noise: float
    living_reward: float
    exits: int
    neighbor: NumberTable  # [s, direction]
    column: Indices
    row: Indices

    def __init__(self, grid: Grid, physics: Physics) -> None:
        self.grid, self.physics = grid, physics
        self.noise, self.living_reward = physics.noise, physics.living_reward
        is_exit = np.isfinite(grid.cells)
        self.payoffs = grid.cells[is_exit]  # each exit's number in the file
        self.exits, self.cells = len(self.payoffs), int((grid.cells != WALL).sum())
        self.state_at = np.where(grid.cells == WALL, BLOCKED, UNNUMBERED).astype(np.int32)
        self.state_at[is_exit] = np.arange(self.exits)  # rows from the top

        size = self.cells + 1
        column, row = np.zeros((2, size), np.int32)
        neighbor = np.zeros((size, 4), np.uint32)
        connected = _number_states(self.state_at, self.exits, column, row, neighbor)
        neighbor[: self.exits] = neighbor[self.cells] = self.cells
        self.column, self.row, self.neighbor = column, row, neighbor
        self.is_ordered, self.always_ends = True, connected == self.cells
        self._connected = connected
        self.start = self.state(grid.start)

        patterns, pattern = self._patterns()
        first_way = np.arange(0, 4 * size, 4, dtype=np.uint32)
        super().__init__(
            physics.gamma, patterns, pattern, first_way, neighbor.ravel(), {self.start: 1.0}
        )

    def _special_rewards(self) -> tuple[NDArray[np.intp], FloatTable]:
        """The cells where some direction doesn't pay the living reward, and what each pays."""
        if self.physics.reward_on == "exit":
            return np.zeros(0, np.intp), np.zeros((0, 4))
        special = np.flatnonzero((self.neighbor < self.exits).any(axis=1))
        arrival = np.append(self.payoffs, self.living_reward)
        return special, arrival[np.minimum(self.neighbor[special], self.exits)]

    def _patterns(self) -> tuple[Patterns, NDArray[np.uint32]]:
        special, rewards = self._special_rewards()
        rewards, which = distinct_rows(rewards)
        rewards = np.vstack([np.full(4, self.living_reward), rewards])
        is_paid_late = self.physics.reward_on == "exit"
        payoffs, which_exit = np.unique(self.payoffs * is_paid_late, return_inverse=True)
        walks, exits = len(rewards), len(payoffs)

        pattern = np.full(self.cells + 1, PLAIN, np.uint32)
        pattern[special], pattern[: self.exits] = 1 + which, walks + which_exit
        pattern[self.cells] = walks + exits

        move, way, chance, low, high = np.array(self._steps()).T
        way, leaving = way.astype(int), np.ones(4 * exits)
        counts = (
            [np.bincount(move.astype(int), minlength=4).tolist()] * walks
            + [[1] * 4] * exits
            + [[0] * 4]
        )
        ends = np.cumsum(counts).reshape(-1, 4)
        patterns = Patterns(
            sets=MoveSets(np.ones((1, 4), bool)),
            legal=np.zeros(len(counts), np.uint32),
            ends=np.arange(len(counts)) >= walks,
            payoff=np.concatenate([np.zeros(walks), payoffs, [0.0]]),
            first=np.column_stack([np.append(0, ends[:-1, -1]), ends]),
            way=np.append(np.tile(way, walks), 0 * leaving),
            chance=np.append(np.tile(chance, walks), leaving),
            reward=np.append(rewards[:, way], payoffs.repeat(4)),
            low=np.append(np.tile(low, walks), 0 * leaving),
            high=np.append(np.tile(high, walks), leaving),
        )
        return patterns, pattern

    def _steps(self) -> list[tuple[int, int, float, float, float]]:
        """Each move, with a direction that it may take, its chance, and the luck that brings it."""
        noise, steps = self.noise, []
        for move, (left, right) in enumerate(SLIPS):
            steps.append((move, right, noise / 2, 0.0, noise / 2))
            steps.append((move, left, noise / 2, noise / 2, noise))
            steps.append((move, move, 1 - noise, noise, 1.0))
        return sorted(step for step in steps if step[2] > 0)

    @cached_property
    def reward_range(self) -> tuple[float, float]:
        return self.living_reward, self.living_reward

    def check_bounded(self) -> None:
        if self.gamma == 1 and self.living_reward > 0:
            raise UnboundedError(
                "with gamma 1 and a positive living reward the values are unbounded, since never "
                "leaving pays without end. Lower the living reward to 0 or less, or gamma below 1"
            )
        if self.gamma == 1 and self.start >= self._connected:
            raise UnboundedError(
                f"no exit can be reached from {self.label(self.start)}, so with gamma 1 its "
                "episodes never end and values are unbounded. Open a way to an exit, or lower gamma"
            )

    @threaded
    def _sweep(self, V: Floats, choice: Indices, chances: FloatTable, order: Indices) -> float:
        """The same as any MDP's, but a plain cell's four sums share their four terms."""
        change, ahead, slip = 0.0, self.gamma * (1 - self.noise), self.gamma * self.noise / 2
        for index in range(len(order)):
            s = np.uint64(order[index])
            if choice[s] == SKIP:
                continue
            if self.pattern[s] == PLAIN and choice[s] < 4:
                to = self.neighbor[s]
                north, south, east, west = V[to[NORTH]], V[to[SOUTH]], V[to[EAST]], V[to[WEST]]
                across = self.living_reward + slip * (east + west)
                along = self.living_reward + slip * (north + south)
                if choice[s] == BEST:
                    value = max(across + ahead * max(north, south), along + ahead * max(east, west))
                else:
                    value = (across if choice[s] < EAST else along) + ahead * V[
                        to[np.uint64(choice[s])]
                    ]
            else:
                value = self.backup(V, order[index], choice[s], chances)
            change, V[s] = max(change, abs(value - V[s])), value
        return change

    def state(self, cell: Cell) -> int:
        inside = 1 <= cell[0] <= self.grid.width and 1 <= cell[1] <= self.grid.height
        if not inside or (s := int(self.state_at[self.grid.index(cell)])) == BLOCKED:
            raise InputError(f"({cell[0]},{cell[1]}) is {'a wall' if inside else 'off the grid'}")
        return s

    def label(self, s: int) -> str:
        return f"({self.column[s]},{self.row[s]})" if s < self.cells else "the end"


@compiled
def _number_states(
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
