"""The MDP as a world that agents can only sample."""

from typing import Any

import numpy as np

from pacman import limits
from pacman.core import files
from pacman.core.moves import ALL_MOVES, LETTERS
from pacman.core.world import Observation, World
from pacman.errors import InputError, unknown
from pacman.gridworld.grid import Grid, load_grid
from pacman.gridworld.mdp import MDP, SLIPS
from pacman.gridworld.typed import parse_trials
from pacman.jit import Ints, IntTable, allocate, compiled, inlined

FEATURE_SETS = {
    "onehot": "One feature for each cell and move: the same as a table.",
    "coordinates": "For each move: 1, the column and the row, scaled to the grid's size.",
}
WAYS = np.column_stack([np.arange(4), SLIPS])  # as intended, or one of the two slips
ONE_HOT_BY_DEFAULT = 200  # cells


class GridState(Observation):
    """`cell` numbers the state from 0; `x` and `y` are its column and row from (1,1)."""

    cell: int
    x: int
    y: int
    direction: int  # the way that the last move really went

    @compiled
    def encode(self) -> None:
        self.code[0] = self.cell


class OneHotState(GridState):
    described: int

    @compiled
    def describe(self) -> None:
        for a in range(4):
            self.features[a, 4 * self.described + a] = 0.0
            self.features[a, 4 * self.cell + a] = 1.0
        self.described = self.cell


class CoordinateState(GridState):
    width: int
    height: int

    @compiled
    def describe(self) -> None:
        for a in range(4):
            self.features[a, 3 * a] = 1.0
            self.features[a, 3 * a + 1] = self.x / self.width
            self.features[a, 3 * a + 2] = self.y / self.height


class GridWorld(World):
    kind = "grid"

    mdp: MDP
    visits: IntTable  # [cell, move] in training; an exit's arrivals are under move 0
    script: Ints  # the cells of typed trials, which training follows before it samples
    cursor: int

    def __init__(
        self,
        layout: files.PathLike | Grid = "book",
        gamma: float = 1.0,
        noise: float = 0.2,
        living_reward: float = -0.04,
        reward_on: str = "exit",
        max_moves: int | None = None,
        features: str | None = None,
        trials: files.PathLike | None = None,
    ) -> None:
        self.layout = load_grid(layout)
        self.mdp = mdp = MDP(self.layout, gamma, noise, living_reward, reward_on)
        self._max_moves = max_moves and limits.whole("max_moves", max_moves, 1, limits.COUNT)
        if max_moves is None:
            max_moves = max(1000, 10 * mdp.states)
        super().__init__(limits.whole("max_moves", max_moves, 1, limits.COUNT))
        self.visits = np.zeros((mdp.states, 4), np.int64)
        self.trials = []
        if trials is not None:
            text = files.read_text(trials, limits.MAZE_FILE_BYTES)
            self.trials = parse_trials(text, mdp, str(trials))
            self.max_moves = max(self.max_moves, *map(len, self.trials))
        self.script = np.array([cell for trial in self.trials for cell in trial], np.int64)
        if features is not None:
            self._choose_features(str(features).lower())

    def _choose_features(self, name: str) -> None:
        if name == "default":
            name = "onehot" if self.size <= ONE_HOT_BY_DEFAULT else "coordinates"
        self.feature_set = name = name.replace("one-hot", "onehot")
        moves = LETTERS[:4]
        if name == "coordinates":
            self.feature_names = [f"{a} {part}" for a in moves for part in ("bias", "x", "y")]
        elif name != "onehot":
            raise unknown("set of grid features", name, FEATURE_SETS)
        elif self.size > limits.ONE_HOT_CELLS:
            raise InputError(
                f"one-hot features are limited to {limits.ONE_HOT_CELLS:,} cells: "
                "use --agent qlearn, which is the same thing, or --features coordinates"
            )
        else:
            labels = map(self.mdp.label, range(self.size))
            self.feature_names = [f"{label} {a}" for label in labels for a in moves]

    @property
    def options(self) -> dict[str, Any]:
        names = ("gamma", "noise", "living_reward", "reward_on")
        return {name: getattr(self.mdp, name) for name in names} | {"max_moves": self._max_moves}

    @property
    def size(self) -> int:
        return self.mdp.states

    @property
    def name(self) -> str:
        return self.layout.name

    @property
    def gamma(self) -> float:
        return self.mdp.gamma

    @property
    def alpha_halflife(self) -> float:
        """5 on the book's grid, for α = 5/(4+N). On a larger one, values have further to travel."""
        return float(max(5, self.size // 2))

    @property
    def optimism(self) -> float:
        """A value that no state can beat: a default for R+. It is 2 on the book's grid."""
        living = max(self.mdp.living_reward, 0.0) / max(1 - self.gamma, 1e-6)
        return min(limits.REWARD, 2 * max(float(self.mdp.payoffs.max(initial=0.5)), living))

    def new_state(self) -> GridState:
        kinds = {"onehot": OneHotState, "coordinates": CoordinateState}
        state = kinds.get(self.feature_set, GridState)()
        allocate(state, code=(1,), features=(4, len(self.feature_names)))
        if isinstance(state, CoordinateState):
            state.width, state.height = self.layout.width, self.layout.height
        self.place(state, self.mdp.start)
        return state

    @inlined
    def place(self, s: GridState, cell: int) -> None:
        mdp = self.mdp
        s.cell, s.x, s.y, s.legal = cell, mdp.column[cell], mdp.row[cell], ALL_MOVES
        s.terminal = cell < mdp.exits
        s.final_value = mdp.final_value[cell] if s.terminal else 0.0

    @inlined
    def _scripted(self, otherwise: int) -> int:
        if self.cursor == len(self.script) or not self.training:
            return otherwise
        self.cursor += 1
        return int(self.script[self.cursor - 1])

    @compiled
    def reset(self, s: GridState) -> None:
        self.place(s, self._scripted(self.mdp.start))
        s.moves, s.score, s.won = 0, 0.0, False

    @compiled
    def step(self, s: GridState, a: int, s_next: GridState) -> float:
        mdp, luck = self.mdp, self.random.uniform()
        direction = WAYS[a, (luck < mdp.noise) + (luck < mdp.noise / 2)]
        cell = self._scripted(mdp.neighbor[np.uint64(s.cell), np.uint64(direction)])
        self.place(s_next, cell)
        reward = float(mdp.reward[cell])
        s_next.direction, s_next.moves = direction, s.moves + 1
        s_next.score = s.score + reward + s_next.final_value
        s_next.won = s_next.terminal and mdp.payoffs[cell] > 0
        self.visits[s.cell, a] += self.training
        if s_next.terminal:
            self.visits[cell, 0] += self.training
        return reward
