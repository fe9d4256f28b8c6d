"""Many games behind Gymnasium's `VectorEnv`, stepped by one compiled call."""

import re
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from pacman.core.threads import checked_threads
from pacman.core.world import World
from pacman.envs.crew import Crew
from pacman.envs.games import Games, Masks
from pacman.envs.observers import Rows
from pacman.envs.rendering import METADATA, Frame, Info, Renderer
from pacman.errors import InputError, unknown
from pacman.gridworld.world import GridWorld
from pacman.jit import Bools
from pacman.maze.world import MazeWorld

Batch = NDArray[Any]  # an item for each game


def _mode(choice: AutoresetMode | str) -> AutoresetMode:
    modes = {mode.value.lower(): mode for mode in AutoresetMode}
    name = re.sub("[-_ ]", "", str(getattr(choice, "value", choice))).lower()
    if name not in modes:
        raise unknown("autoreset mode", choice, ["next-step", "same-step", "disabled"])
    return modes[name]


class NativeVectorEnv(VectorEnv[Batch, ArrayLike, Batch]):
    """Every array that a step returns is new, and no later step changes it."""

    kind: type[World]
    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        observation: str = "compact",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        threads: int | None = None,
        **options: object,
    ) -> None:
        if max_episode_steps is not None:
            options["max_moves"] = max_episode_steps
        self._games = games = Games(
            self.kind, num_envs, observation, options, checked_threads(threads)
        )
        self._crew = Crew(games) if len(games.worlds) > 1 else None
        self._renderer, self.render_mode = Renderer(games.world, render_mode), render_mode
        self.autoreset_mode = _mode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.num_envs = len(games.states)
        self.single_observation_space = games.observer.space
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everyone = np.ones(self.num_envs, bool)
        self._begun, self._last_random = False, self._np_random

    def __getstate__(self) -> Info:
        # The worlds come first, so that a copy's states follow them.
        return {"_worlds": self._games.worlds} | vars(self)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: Info | None = None,
    ) -> tuple[Batch, Info]:
        """With one seed, game i gets seed + i. `options["reset_mask"]` restarts only some."""
        chosen = np.array((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        elif seed is None and self._np_random is not self._last_random:  # one was assigned
            seed = self.np_random.integers(2**62, size=self.num_envs).tolist()
        self._last_random = self._np_random
        if chosen.shape != (self.num_envs,) or (seed is not None and len(seed) != self.num_envs):
            raise InputError(f"seeds and reset masks must have {self.num_envs} items")
        for index, own in enumerate(() if seed is None else seed):
            if own is not None and chosen[index]:
                self._games.seed(index, int(own))
        self._begun = True
        return self._restart(chosen)

    def _restart(self, chosen: Bools) -> tuple[Batch, Info]:
        rows, masks = self._games.blank()
        self._games.reset(chosen, rows, masks)
        return self._observe(rows, masks)

    def step(self, actions: ArrayLike) -> tuple[Batch, Batch, Batch, Batch, Info]:
        games, count = self._games, self.num_envs
        if not self._begun or (self.autoreset_mode is AutoresetMode.DISABLED and games.over.any()):
            raise ResetNeeded("call reset() first: a game has no episode under way")
        actions = np.asarray(actions).astype(np.int64, "C", "same_kind")
        if actions.shape != (count,):
            raise InputError(f"actions must have the shape ({count},), not {actions.shape}")
        rows, masks = games.blank()
        rewards, terminated, truncated = (
            np.empty(count),
            np.empty(count, bool),
            np.empty(count, bool),
        )
        step = self._crew.step if self._crew else games.step_all
        step(actions, rows, masks, rewards, terminated, truncated)
        observations, infos = self._observe(rows, masks)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and games.over.any():
            over, last = games.over.copy(), np.full(count, None)
            for index in np.flatnonzero(over):
                last[index] = observations[index].copy()
            final = {"action_mask": masks * over[:, None], "_action_mask": over.copy()}
            observations, infos = self._restart(over)
            infos |= {"final_obs": last, "_final_obs": over}
            infos |= {"final_info": final, "_final_info": over.copy()}
        return observations, rewards, terminated, truncated, infos

    def _observe(self, rows: Rows, masks: Masks) -> tuple[Batch, Info]:
        if self.render_mode == "human":
            self.render()
        infos = {"action_mask": masks, "_action_mask": self._everyone.copy()}
        return self._games.observer.shape(rows, self._games.states), infos

    def render(self) -> tuple[Frame | None, ...] | Frame | None:  # type: ignore[override]
        """A frame for each game. The `human` window shows the first game."""
        if self.render_mode in (None, "human"):
            return self._renderer.render(self._games.states[0])
        return tuple(self._renderer.render(state) for state in self._games.states)

    def close_extras(self, **kwargs: object) -> None:
        if renderer := vars(self).get("_renderer"):
            renderer.close()


class PacmanVectorEnv(NativeVectorEnv):
    kind = MazeWorld


class GridWorldVectorEnv(NativeVectorEnv):
    kind = GridWorld
