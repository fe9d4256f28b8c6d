"""One game behind Gymnasium's `Env`."""

import operator
import traceback
from dataclasses import replace
from functools import cached_property
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.wrappers import TimeLimit
from numpy.typing import NDArray

from pacman.core.packing import copy_position
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.envs import luck
from pacman.envs.games import Games
from pacman.envs.observers import Compact, Rows
from pacman.envs.rendering import METADATA, Frame, Info, Renderer
from pacman.gridworld.ways import BLOCKED
from pacman.gridworld.world import GridWorld
from pacman.jit import put
from pacman.maze.world import MazeWorld

Seen = Any  # an array or a number, by the kind of observation
Transition = tuple[float, int, float, bool]  # probability, next state, reward, terminated


class SingleEnv(gymnasium.Env[Seen, SupportsIndex]):
    """Actions 0 to 3 are north, south, east and west."""

    kind: type[World]
    metadata = METADATA
    _spec: EnvSpec | None

    def __init__(
        self, observation: str = "compact", render_mode: str | None = None, **options: object
    ) -> None:
        self._games = games = Games(self.kind, 1, observation, options)
        self.world, self.observation_name = games.world, observation
        self._spec, self._has_begun = None, False
        self._renderer, self.render_mode = Renderer(self.world, render_mode), render_mode
        self.observation_space = games.observer.space
        self.action_space = gymnasium.spaces.Discrete(4)
        self._row_shape = 1, games.observer.length
        self._is_flat = isinstance(games.observer, Compact)
        self._step = games.step_one
        self._masks = list(games.masks)

    def __getstate__(self) -> Info:
        """A copy is the same game at the same point, with the same luck to come."""
        return {"world": self.world} | vars(self) | {"_step": None}

    def __setstate__(self, attributes: Info) -> None:
        vars(self).update(attributes)
        self._step = self._games.step_one

    @property
    def state(self) -> AnyState:
        """A copy of the present state, as agents see it."""
        return self._games.states[0].copy()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Seen, Info]:
        super().reset(seed=seed)
        if seed is not None:
            luck.seed(self.np_random, seed)
        if not self._has_begun:
            self._has_begun = True
            self._yield_to_time_limit()
        self._games.seeds[0], self._games.episodes[0] = luck.next_episode(self.np_random)
        rows, masks = self._games.blank()
        self._games.reset(np.ones(1, bool), rows, masks)
        return self._observation(rows), {"action_mask": masks[0]}

    def _yield_to_time_limit(self) -> None:
        """A `TimeLimit` round it replaces its default. Only the call stack shows one."""
        callers = (frame.f_locals.get("self") for frame, _ in traceback.walk_stack(None))
        for wrapper in (caller for caller in callers if isinstance(caller, TimeLimit)):
            if wrapper.unwrapped is self and self.world.options.max_moves is None:
                put(self.world, max_moves=wrapper._max_episode_steps)

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """The time limit depends on the layout, so the registry can't hold it."""
        self._spec = spec and replace(spec, max_episode_steps=self.world.max_moves)

    def show(self, state: AnyState) -> tuple[Seen, Info]:
        """What it would give in that state, which may be any of the same layout's."""
        own = self._games.states[0]
        copy_position(own, state)
        self.world.refresh(own)
        rows, masks = self._games.blank()
        self._games.reset(np.zeros(1, bool), rows, masks)
        return self._observation(rows), {"action_mask": masks[0]}

    def get_keys_to_action(self) -> dict[tuple[int, ...], int]:
        """For `gymnasium.utils.play`."""
        from pacman.ui.scene import DIRECTION_KEYS

        return {(key,): move for key, move in DIRECTION_KEYS.items()}

    def step(self, action: SupportsIndex) -> tuple[Seen, float, bool, bool, Info]:
        rows = np.empty(self._row_shape, np.float32)
        reward, terminated, truncated, legal = self._step(operator.index(action), rows)
        info = {"action_mask": self._masks[legal].copy()}
        return self._observation(rows), reward, terminated, truncated, info

    def _observation(self, rows: Rows) -> Seen:
        if self.render_mode == "human":
            self.render()
        return rows[0] if self._is_flat else self._games.observer.shape(rows, self._games.states)[0]

    def action_masks(self) -> NDArray[np.bool_]:
        """The open moves, under the name that maskable learners look for."""
        return np.array(self._masks[self._games.states[0].legal], bool)

    def render(self) -> Frame | None:
        return self._renderer.render(self._games.states[0])

    def close(self) -> None:
        self._renderer.close()


class PacmanEnv(SingleEnv):
    kind = MazeWorld


class GridWorldEnv(SingleEnv):
    kind = GridWorld
    world: GridWorld

    @cached_property
    def P(self) -> dict[int, dict[int, list[Transition]]]:
        """P[s][a] lists what can follow. Walls and exits lead only to themselves."""
        mdp = self.world.mdp
        number = ((mdp.grid.height - mdp.row) * mdp.grid.width + mdp.column - 1).tolist()
        late = (mdp.gamma * mdp.payoff[mdp.pattern]).tolist()  # an exit pays on arrival

        def outcomes(cell: int, s: int, a: int) -> list[Transition]:
            if s >= mdp.exits and a not in mdp.actions(s):
                return [(1.0, cell, mdp.living_reward, False)]
            if s == BLOCKED or s < mdp.exits:
                return [(1.0, cell, 0.0, True)]
            return [
                (chance, number[to], reward + late[to], to < mdp.exits)
                for chance, to, reward in mdp.transitions(s, a)
            ]

        states = enumerate(mdp.state_at.ravel().tolist())
        return {cell: {a: outcomes(cell, s, a) for a in range(4)} for cell, s in states}


ENVIRONMENTS: dict[type[World], type[SingleEnv]] = {e.kind: e for e in (PacmanEnv, GridWorldEnv)}
