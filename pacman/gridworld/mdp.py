"""The grid as a Markov decision process."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from pacman import limits
from pacman.core.moves import DX, DY, EAST, NORTH, SOUTH, WEST
from pacman.errors import InputError, unknown
from pacman.gridworld.grid import WALL, Cell, Grid
from pacman.jit import Array, Floats, FloatTable, IndexTable, Indices, Struct, compiled, inlined

# Where each move may slip to.
SLIPS = np.array([[WEST, EAST], [EAST, WEST], [NORTH, SOUTH], [SOUTH, NORTH]])
BLOCKED, UNNUMBERED = -1, -2


class MDP(Struct):
    """States are numbered by their distance from an exit: the exits first, cut-off cells last.

    Sweeping them in that order carries values outwards in one pass.
    """

    gamma: float
    noise: float
    living_reward: float
    states: int
    exits: int
    start: int
    neighbor: Annotated[NDArray[np.uint32], Array(np.uint32, 2)]  # [s, direction]
    chance: FloatTable  # [move, direction]: the probability of going that way
    reward: Floats  # for a move that ends in the state
    payoffs: Floats  # each exit's number in the file
    final_value: Floats  # U of each exit
    column: Indices
    row: Indices

    def __init__(
        self,
        grid: Grid,
        gamma: float = 1.0,
        noise: float = 0.2,
        living_reward: float = -0.04,
        reward_on: str = "exit",
    ) -> None:
        self.grid, self.reward_on = grid, str(reward_on).lower()
        self.gamma = limits.number("gamma", gamma, 0, 1)
        self.noise = limits.number("noise", noise, 0, 1)
        self.living_reward = limits.number(
            "living_reward", living_reward, -limits.REWARD, limits.REWARD
        )
        if self.reward_on not in ("exit", "entry"):
            raise unknown("reward convention", reward_on, ("exit", "entry"))

        is_exit = np.isfinite(grid.cells)
        self.exits = int(is_exit.sum())
        self.states = int((grid.cells != WALL).sum())
        numbers = np.where(grid.cells == WALL, BLOCKED, UNNUMBERED).astype(np.int32)
        numbers[is_exit] = np.arange(self.exits)
        self.column, self.row = np.zeros((2, self.states), np.int32)
        self.neighbor = np.zeros((self.states, 4), np.uint32)

        self.chance = np.eye(4) * (1 - self.noise)
        self.chance[np.arange(4)[:, None], SLIPS] = self.noise / 2
        self.payoffs = grid.cells[is_exit]
        self.reward = np.full(self.states, self.living_reward)
        self.final_value = np.zeros(self.exits)
        (self.final_value if self.reward_on == "exit" else self.reward)[: self.exits] = self.payoffs
        connected = self._number_states(numbers)
        self.state_at = numbers  # rows from the top; BLOCKED for a wall
        self.start = int(numbers[grid.index(grid.start)])

        if self.gamma == 1 and self.living_reward > 0:
            raise InputError(
                "with gamma 1 and a positive living reward the values are unbounded, since never "
                "leaving pays without end. Lower the living reward to 0 or less, or gamma below 1"
            )
        if self.gamma == 1 and connected < self.states:
            stuck = self.start if self.start >= connected else connected
            raise InputError(
                f"no exit can be reached from {self.label(stuck)}, so with gamma 1 its episodes "
                "never end and values are unbounded. Open a way to an exit, or lower gamma"
            )

    @compiled
    def _number_states(self, numbers: IndexTable) -> int:
        """Search outwards from the exits, and return how many states that reaches."""
        height, width = numbers.shape
        for y in range(height):
            for x in range(width):
                if numbers[y, x] >= 0:
                    self.column[numbers[y, x]], self.row[numbers[y, x]] = x + 1, height - y
        count, connected, scan = self.exits, self.states, 0
        for s in range(self.states):
            if s == count:  # the search has run dry: go on from any cell that is left
                connected = min(connected, count)
                while numbers[scan // width, scan % width] != UNNUMBERED:
                    scan += 1
                numbers[scan // width, scan % width] = s
                self.column[s], self.row[s] = scan % width + 1, height - scan // width
                count += 1
            for direction in range(4):
                x, y = self.column[s] - 1 + DX[direction], height - self.row[s] - DY[direction]
                if not (0 <= x < width and 0 <= y < height) or numbers[y, x] == BLOCKED:
                    self.neighbor[s, direction] = s
                    continue
                if numbers[y, x] == UNNUMBERED:
                    numbers[y, x], self.column[count], self.row[count] = count, x + 1, height - y
                    count += 1
                self.neighbor[s, direction] = numbers[y, x]
        return connected

    @inlined
    def q_values(self, U: Floats, s: int) -> tuple[float, float, float, float]:
        """For each move: Σ P(s'|s,a) · (R(s') + γ · U(s'))."""
        to, R, gamma = self.neighbor[np.uint64(s)], self.reward, self.gamma
        north = R[to[NORTH]] + gamma * U[to[NORTH]]
        south = R[to[SOUTH]] + gamma * U[to[SOUTH]]
        east = R[to[EAST]] + gamma * U[to[EAST]]
        west = R[to[WEST]] + gamma * U[to[WEST]]
        ahead, slip = 1 - self.noise, self.noise / 2
        return (
            ahead * north + slip * (east + west),
            ahead * south + slip * (east + west),
            ahead * east + slip * (north + south),
            ahead * west + slip * (north + south),
        )

    def transitions(self, s: int, a: int) -> dict[int, float]:
        """P(s'|s,a) for each s' that is possible."""
        outcomes: dict[int, float] = {}
        for to, chance in zip(self.neighbor[s].tolist(), self.chance[a].tolist(), strict=True):
            if chance:
                outcomes[to] = outcomes.get(to, 0.0) + chance
        return outcomes

    def state(self, cell: Cell) -> int:
        inside = 1 <= cell[0] <= self.grid.width and 1 <= cell[1] <= self.grid.height
        if not inside or (s := int(self.state_at[self.grid.index(cell)])) == BLOCKED:
            raise InputError(f"({cell[0]},{cell[1]}) is {'a wall' if inside else 'off the grid'}")
        return s

    def label(self, s: int) -> str:
        return f"({self.column[s]},{self.row[s]})"

    def as_rows(self, per_state: Any, wall: Any = np.nan) -> Any:
        """An array over the states, laid out like the grid."""
        return np.where(self.state_at == BLOCKED, wall, per_state[self.state_at])
