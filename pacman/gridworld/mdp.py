"""The grid as a Markov decision process."""

import numpy as np
from numpy.typing import NDArray

from pacman.core.mdp import BEST, MDP, SKIP, TIE, Numbers, NumberTable, Patterns
from pacman.core.moves import EAST, NORTH, SOUTH, WEST, MoveSets, distinct_rows
from pacman.errors import InputError, UnboundedError
from pacman.gridworld.grid import ALL_MOVES, Cell, Grid
from pacman.gridworld.ways import BLOCKED, Physics, Ways
from pacman.jit import (
    Floats,
    FloatTable,
    Indices,
    Unsigned,
    compiled,
    primitives,
    threaded,
    unchecked,
)

# Each move as it is meant, and its two slips.
WAYS = np.array(
    [[NORTH, WEST, EAST], [SOUTH, EAST, WEST], [EAST, NORTH, SOUTH], [WEST, SOUTH, NORTH]]
)
PLAIN = 0  # the pattern of a cell in which every move pays just the living reward


class GridMDP(MDP):
    """As in the lecture, an exit is worth its reward: its only outcome pays that, and leads to the
    end, which is the one terminal state. A cell's four ways are the four directions.
    """

    noise: float
    ahead: float  # γ times the chance of going as meant
    slip: float  # and of each slip
    living_reward: float
    exits: int
    neighbor: NumberTable  # [s, direction]
    way_rewards: FloatTable  # [pattern, direction]
    column: Indices
    row: Indices

    def __init__(self, grid: Grid, physics: Physics) -> None:
        self.grid, self.physics = grid, physics
        self.noise, self.living_reward = physics.noise, physics.living_reward
        self.ahead, self.slip = physics.gamma * (1 - self.noise), physics.gamma * self.noise / 2
        ways = Ways(grid)
        self.exits, self.cells, self.payoffs = ways.exits, ways.cells, ways.payoffs
        self.column, self.row, self.neighbor = ways.column, ways.row, ways.neighbor
        self.state_at, self.specials = ways.state_at, ways.specials
        self.is_ordered = ways.are_plain
        self.always_ends = ways.are_plain and ways.connected == ways.cells
        self._connected = ways.connected if ways.are_plain or not ways.exits else ways.cells
        self._moves = [ALL_MOVES.index(move) for move in grid.moves]
        self.start = self.state(grid.start)

        special, rewards = ways.rewards(physics)
        going_on = np.append(rewards[ways.neighbor[special] >= ways.exits], self.living_reward)
        self.reward_range = going_on.min(), going_on.max()
        patterns, pattern = self._patterns(special, rewards)
        first_way = np.arange(0, ways.neighbor.size, 4, dtype=np.uint32)
        starts = dict.fromkeys(map(self.state, grid.starts), 1 / len(grid.starts))
        super().__init__(physics.gamma, patterns, pattern, first_way, ways.neighbor.ravel(), starts)

    def _patterns(self, special: NDArray[np.intp], rewards: FloatTable) -> tuple[Patterns, Numbers]:
        rewards, which = distinct_rows(rewards)
        # Where a move is missing, no cell is plain.
        plain = np.full((1 + (len(self._moves) < 4), 4), self.living_reward)
        self.way_rewards = rewards = np.vstack([plain, rewards])
        is_paid_late = self.physics.reward_on == "exit"
        payoffs, which_exit = np.unique(self.payoffs * is_paid_late, return_inverse=True)
        walks, exits = len(rewards), len(payoffs)

        pattern = np.full(self.cells + 1, PLAIN + len(plain) - 1, np.uint32)
        pattern[special], pattern[: self.exits] = len(plain) + which, walks + which_exit
        pattern[self.cells] = walks + exits

        move, way, chance = np.array(self._steps()).T
        way, leaving = way.astype(int), np.ones(4 * exits)
        counts = (
            [np.bincount(move.astype(int), minlength=4).tolist()] * walks
            + [[1] * 4] * exits
            + [[0] * 4]
        )
        ends = np.cumsum(counts).reshape(-1, 4)
        patterns = Patterns(
            sets=MoveSets(np.isin([range(4)], self._moves)),
            legal=np.zeros(len(counts), np.uint32),
            ends=np.arange(len(counts)) >= walks,
            payoff=np.concatenate([np.zeros(walks), payoffs, [0.0]]),
            first=np.column_stack([np.append(0, ends[:-1, -1]), ends]),
            way=np.append(np.tile(way, walks), 0 * leaving),
            chance=np.append(np.tile(chance, walks), leaving),
            reward=np.append(rewards[:, way], payoffs.repeat(4)),
        )
        return patterns, pattern

    def _steps(self) -> list[tuple[int, int, float]]:
        """Each move, with a direction that it may take, and the chance of that."""
        chances = 1 - self.noise, self.noise / 2, self.noise / 2
        return sorted(
            (move, way, chance)
            for move, ways in enumerate(WAYS.tolist())
            for way, chance in zip(ways, chances, strict=True)
            if chance and move in self._moves
        )

    @unchecked
    def direction(self, a: int, luck: float) -> Unsigned:
        """The way that a move really goes, for luck from 0 to 1."""
        return np.uint64(WAYS[np.uint64(a), (luck < self.noise) + (luck < self.noise / 2)])

    def check_bounded(self) -> None:
        if self.gamma == 1 and self.living_reward > 0:
            raise UnboundedError(
                "with gamma 1 and a positive living reward the values are unbounded, since never "
                "leaving pays without end. Lower the living reward to 0 or less, or gamma below 1"
            )
        if self.gamma == 1 and (start := int(self.starts.max())) >= self._connected:
            raise UnboundedError(
                f"no exit can be reached from {self.label(start)}, so with gamma 1 its "
                "episodes never end and values are unbounded. Open a way to an exit, or lower gamma"
            )

    # The same sums as any MDP's, sooner: those of a plain cell share their four terms.

    @unchecked
    def sideways(self, V: Floats, s: int) -> tuple[float, float]:
        """The reward and the slips' share of Q: for north or south, and for east or west."""
        to, r = self.neighbor[np.uint64(s)], self.living_reward
        upright = r + self.slip * (V[to[EAST]] + V[to[WEST]])
        return upright, r + self.slip * (V[to[NORTH]] + V[to[SOUTH]])

    @unchecked
    def plain_q(self, V: Floats, s: int, a: int) -> float:
        upright, level = self.sideways(V, s)
        ahead = V[self.neighbor[np.uint64(s), np.uint64(a)]]
        return float((upright if a < EAST else level) + self.ahead * ahead)

    @unchecked
    def plain_value(self, V: Floats, s: int) -> float:
        to, (upright, level) = self.neighbor[np.uint64(s)], self.sideways(V, s)
        upright += self.ahead * max(V[to[NORTH]], V[to[SOUTH]])
        return max(upright, float(level + self.ahead * max(V[to[EAST]], V[to[WEST]])))

    @threaded
    def _sweep(self, V: Floats, choice: Indices, chances: FloatTable, order: Indices) -> float:
        change, V, chances = 0.0, primitives.borrow(V), primitives.borrow(chances)
        for s in order:
            at = np.uint64(s)
            if choice[at] == SKIP:
                continue
            if self.pattern[at] == PLAIN and choice[at] < 4:
                is_best = choice[at] == BEST
                value = self.plain_value(V, s) if is_best else self.plain_q(V, s, choice[at])
            else:
                value = self.backup(V, s, choice[at], chances)
            change, V[at] = max(change, abs(value - V[at])), value
        return change

    @compiled
    def _improve(self, V: Floats, plan: Indices) -> None:
        V = primitives.borrow(V)
        for s in self.states:
            # Most moves are already the best, which a plain cell can tell quickly.
            if (
                self.pattern[s] != PLAIN
                or self.plain_value(V, s) > self.plain_q(V, s, plan[s]) + TIE
            ):
                plan[s] = self.best_move(V, s, plan[s])

    def state(self, cell: Cell) -> int:
        inside = 1 <= cell[0] <= self.grid.width and 1 <= cell[1] <= self.grid.height
        if not inside or (s := int(self.state_at[self.grid.index(cell)])) == BLOCKED:
            raise InputError(f"({cell[0]},{cell[1]}) is {'a wall' if inside else 'off the grid'}")
        return s

    def label(self, s: int) -> str:
        return f"({self.column[s]},{self.row[s]})" if s < self.cells else "the end"
