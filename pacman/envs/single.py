"""One game behind Gymnasium's `Env`."""

import operator
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np

from pacman.envs.games import MASKS, Games
from pacman.envs.observers import Compact
from pacman.envs.rendering import METADATA, Renderer
from pacman.gridworld.mdp import BLOCKED
from pacman.jit import put

Transition = tuple[float, int, float, bool]  # probability, next state, reward, terminated
_MASKS = list(MASKS)


class SingleEnv(gymnasium.Env[Any, Any]):
    """Actions 0 to 3 are north, south, east and west."""

    kind: str
    world: Any
    metadata = METADATA

    def __init__(
        self, observation: str = "compact", render_mode: str | None = None, **options: Any
    ) -> None:
        self._games = games = Games(self.kind, 1, observation, options)
        self.world = games.world
        self._renderer, self.render_mode = Renderer(self.world, render_mode), render_mode
        self.observation_space = games.observer.space
        self.action_space = gymnasium.spaces.Discrete(4)
        self._row_shape = 1, games.observer.length
        self._is_flat = isinstance(games.observer, Compact)
        self._step = games.step_one
        self._options = options | {"observation": observation, "layout": self.world.layout}

    def __deepcopy__(self, memo: object) -> "SingleEnv":
        """The same game at the same point, with the same luck to come."""
        twin, games = type(self)(render_mode=self.render_mode, **self._options), self._games
        twin.spec = self.spec
        put(twin._games, states=[games.states[0].copy()])
        for name in ("luck", "seeds", "episodes", "over"):
            setattr(twin._games, name, getattr(games, name).copy())
        return twin

    @property
    def state(self) -> Any:
        """A copy of the present state, as agents see it."""
        return self._games.states[0].copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._games.seed(0, seed)
        rows, masks = self._games.blank()
        self._games.reset(np.ones(1, bool), rows, masks)
        return self._observation(rows), {"action_mask": masks[0]}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        rows = np.empty(self._row_shape, np.float32)
        reward, terminated, truncated, legal = self._step(operator.index(action), rows)
        info = {"action_mask": _MASKS[legal].copy()}
        return self._observation(rows), reward, terminated, truncated, info

    def _observation(self, rows: Any) -> Any:
        if self.render_mode == "human":
            self.render()
        return rows[0] if self._is_flat else self._games.observer.shape(rows, self._games.states)[0]

    def action_masks(self) -> Any:
        """The open moves, under the name that maskable learners look for."""
        return MASKS[self._games.states[0].legal].astype(bool)

    def render(self) -> Any:
        return self._renderer.render(self._games.states[0])

    def close(self) -> None:
        self._renderer.close()


class PacmanEnv(SingleEnv):
    kind = "maze"


class GridWorldEnv(SingleEnv):
    kind = "grid"

    @cached_property
    def P(self) -> dict[int, dict[int, list[Transition]]]:
        """P[s][a] lists what can follow. Walls and exits lead only to themselves."""
        mdp = self.world.mdp
        number = ((mdp.grid.height - mdp.row) * mdp.grid.width + mdp.column - 1).tolist()
        reward = mdp.reward.copy()
        reward[: mdp.exits] += mdp.gamma * mdp.final_value

        def outcomes(cell: int, s: int, a: int) -> list[Transition]:
            if s == BLOCKED or s < mdp.exits:
                return [(1.0, cell, 0.0, True)]
            return [
                (chance, number[to], float(reward[to]), to < mdp.exits)
                for to, chance in mdp.transitions(s, a).items()
            ]

        states = enumerate(mdp.state_at.ravel().tolist())
        return {cell: {a: outcomes(cell, s, a) for a in range(4)} for cell, s in states}
