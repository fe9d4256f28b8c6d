"""The grid as a world that agents can only sample."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pacman import limits
from pacman.core.finite import ONE_HOT, FiniteState, ModelledWorld
from pacman.core.mdp import MDP
from pacman.core.moves import LETTERS
from pacman.core.policy import Policy
from pacman.gridworld.grid import Grid
from pacman.gridworld.landmarks import Landmarks
from pacman.gridworld.mdp import GridMDP
from pacman.gridworld.options import BOTH, LANDMARKS, GridOptions
from pacman.gridworld.typed import parse_policy, parse_trials
from pacman.jit import Ints, ReadOnly, Unsigned, compiled, internal, put, unchecked

# Beside one-hot features, landmarks must set the general course, and leave those the details.
LANDMARK_SCALES = {LANDMARKS: (1.0, 1.0), BOTH: (5.0, 22.0)}  # for goals, and for hazards


class GridState(FiniteState):
    """`cell` numbers the state from 0; `x` and `y` are its column and row from (1,1)."""

    _noun_ = "a state of the grid world"

    cell: ReadOnly
    x: ReadOnly
    y: ReadOnly
    direction: ReadOnly  # the way that the last move really went

    def __repr__(self) -> str:
        return f"({self.x},{self.y})"


class CoordinateState(GridState):
    width: float
    height: float

    @compiled
    def describe(self) -> None:
        for a in range(4):
            self.features[a, 3 * a] = 1.0
            self.features[a, 3 * a + 1] = self.x / self.width
            self.features[a, 3 * a + 2] = self.y / self.height


class LandmarkState(GridState):
    _derived_ = (*GridState._derived_, "cell_features")

    landmarks: Landmarks
    cell_features: ReadOnly  # the one-hot ones that come first, if any

    @compiled
    def describe(self) -> None:
        if self.cell_features:
            self.describe_one_hot()
        self.landmarks.describe(self.number, self.features, self.cell_features)


class GridWorld(ModelledWorld[GridState]):
    kind, title, command, layouts = "grid", "Grid-world", "gridworld", ".grid"
    option_class = GridOptions
    options: GridOptions

    mdp: GridMDP
    script: Ints  # the cells of typed trials, which training follows before it samples
    cursor: int = 0

    def __init__(self, options: GridOptions) -> None:
        mdp = GridMDP(options.layout, options)
        if options.trials:
            self.trials = parse_trials(options.trials.text, mdp, options.trials.source)
        self.script = np.array([cell for trial in self.trials for cell in trial], np.int64)
        wins = np.zeros(mdp.size, bool)
        wins[: mdp.exits] = (mdp.payoffs > 0) | (mdp.payoffs == mdp.payoffs.max(initial=-np.inf))
        super().__init__(options, mdp, wins, max(1000, 10 * mdp.cells))
        put(self, max_moves=max([self.max_moves, *map(len, self.trials)]))
        scales = LANDMARK_SCALES.get(options.features or "")
        self.landmarks = Landmarks(mdp, wins, scales) if scales else None
        if options.features in (ONE_HOT, BOTH):
            self.use_one_hot_features()
        self.feature_set = options.features or ""
        if self.landmarks:
            self.feature_names = [*self.feature_names, *self.landmarks.names]
        elif options.features == "coordinates":
            self.feature_names = [f"{a} {part}" for a in LETTERS[:4] for part in ("bias", "x", "y")]

    def change(self, options: GridOptions) -> None:
        """Set gamma, noise or the like. The states stay the same, and so what was learned fits."""
        self.options = options
        put(self, mdp=GridMDP(self.layout, self.options))

    @property
    def layout(self) -> Grid:
        return self.options.layout

    @property
    def summary(self) -> str:
        noise, living = self.options.noise, self.options.living_reward
        return f"{self.name}: γ {self.gamma:g}, noise {noise:g}, living reward {living:g}"

    @property
    def size(self) -> int:
        return self.mdp.cells

    @property
    def spellings(self) -> list[Sequence[str]]:
        return [*super().spellings, "^v><"]

    @property
    def branching(self) -> int:
        return 5  # a typed trial may go any of four ways, or stay

    @property
    def state_rewards(self) -> float:
        return self.initial_value or self.options.living_reward

    @property
    def initial_value(self) -> float:
        return float(self.layout.settings.get("initial_value", 0.0))

    @property
    def optimism(self) -> float:
        """It is 2 on the book's grid."""
        living = max(self.mdp.reward_range[1], 0.0) / max(1 - self.gamma, 1e-6)
        return min(limits.REWARD, 2 * max(float(self.mdp.payoffs.max(initial=0.5)), living))

    def text(self, s: GridState) -> str:
        return self.layout.picture((s.x, s.y))

    def arranged(self, per_state: NDArray[np.object_]) -> object:
        """Rows from the top, with None where the agent can't stand."""
        per_state = np.append(per_state[: self.size], np.array([None]))
        per_state[[s for s, special in self.mdp.specials.items() if special.is_passed_through]] = (
            None
        )
        return per_state[self.mdp.state_at].tolist()

    def read_policy(self, text: str, mdp: MDP) -> Policy:
        return parse_policy(text, self.mdp)

    def new_state(self) -> GridState:
        state: GridState
        if self.landmarks:
            state = self._new(LandmarkState)
            cell_features = len(self.feature_names) - len(self.landmarks.names)
            put(state, landmarks=self.landmarks, cell_features=cell_features)
        elif self.feature_set == "coordinates":
            state = self._new(CoordinateState)
            put(state, width=self.layout.width, height=self.layout.height)
        else:
            state = self._new(GridState)
        self.place(state, self.mdp.start)
        return state

    @unchecked
    def name_cell(self, s: GridState) -> None:
        cell = np.uint64(s.number)
        s.cell, s.x, s.y = s.number, self.mdp.column[cell], self.mdp.row[cell]

    @compiled
    def place(self, s: GridState, number: int) -> None:
        self.locate(s, self.mdp._checked(number))
        self.name_cell(s)

    @unchecked
    def is_scripted(self) -> bool:
        return self.cursor < len(self.script) and self.space.training

    @compiled
    def reset(self, s: GridState) -> None:
        self.restart(s, self.script[self.cursor] if self.is_scripted() else self.draw_start())
        self.cursor += self.is_scripted()
        self.name_cell(s)

    @compiled
    def step(self, s: GridState, a: int, s_next: GridState) -> float:
        mdp, cell = self.mdp, np.uint64(s.number)
        if s.terminal or not 0 <= a < 4:
            raise ValueError("that move isn't open in this state")
        way = mdp.direction(a, self.random.uniform())
        to = mdp.neighbor[cell, way]
        reward = mdp.way_rewards[mdp.pattern[cell], way]
        if not s.allows(a):  # as in the maze, an environment's blocked move is a stop
            to, reward = np.uint32(cell), mdp.living_reward
        if self.is_scripted():
            to, reward = self.follow_script(s.number)
        s_next.direction = way
        reward = self.arrive(s, a, reward, to, s_next)
        self.name_cell(s_next)
        return reward

    @internal
    def follow_script(self, s: int) -> tuple[Unsigned, float]:
        """The typed trial's next cell, and the reward for getting there."""
        mdp, to = self.mdp, np.uint32(self.script[self.cursor])
        self.cursor += 1
        for way in range(4):
            if mdp.neighbor[s, way] == to:
                return to, float(mdp.way_rewards[mdp.pattern[s], way])
        return to, mdp.living_reward
