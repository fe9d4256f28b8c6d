"""The fast vector environment as Stable-Baselines3 wants it. Importing this needs that library."""

from __future__ import annotations

import time
from collections.abc import Sequence

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from pacman.envs.rendering import Info
from pacman.envs.single import ENVIRONMENTS, SingleEnv
from pacman.envs.vector import Batch, NativeVectorEnv
from pacman.errors import InputError

Indices = int | Sequence[int] | None


def make_vec_env(env_id: str = "Pacman-v0", n_envs: int = 16, **options: object) -> FastVecEnv:
    """`options` are the environment's. Each finished episode is reported, as by a `Monitor`."""
    name = f"pacman.envs:{env_id.rpartition(':')[2]}"
    envs = gymnasium.make_vec(name, n_envs, autoreset_mode="same-step", **options)  # type: ignore[arg-type]
    assert isinstance(envs, NativeVectorEnv)
    return FastVecEnv(envs, options)


class FastVecEnv(VecEnv):  # type: ignore[misc]
    def __init__(self, envs: NativeVectorEnv, options: dict[str, object]) -> None:
        self.games, self.options, self._began = envs, options, time.monotonic()
        self._returns, self._lengths = np.zeros(envs.num_envs), np.zeros(envs.num_envs, int)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def single(self) -> SingleEnv:
        """One more game of the same kind, by itself."""
        options = {
            k: v for k, v in self.options.items() if k not in ("max_episode_steps", "threads")
        }
        return ENVIRONMENTS[self.games.kind](**options)  # type: ignore[arg-type]

    def reset(self) -> Batch:
        observations, infos = self.games.reset(seed=self._seeds)
        self._reset_seeds()
        self._masks, self._returns[:], self._lengths[:] = infos["action_mask"], 0, 0
        return observations

    def step_async(self, actions: Batch) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Batch, Batch, NDArray[np.bool_], list[Info]]:
        observations, rewards, terminated, truncated, more = self.games.step(self._actions)
        self._masks, over = more["action_mask"], terminated | truncated
        self._returns += rewards
        self._lengths += 1
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for game in np.flatnonzero(over).tolist():
            seconds = time.monotonic() - self._began
            infos[game] = {
                "terminal_observation": more["final_obs"][game],
                "TimeLimit.truncated": bool(truncated[game]),
                "episode": {"r": self._returns[game], "l": self._lengths[game], "t": seconds},
            }
        self._returns[over], self._lengths[over] = 0, 0
        return observations, rewards.astype(np.float32), over, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return np.array(self._masks, bool)

    def get_images(self) -> object:
        return self.games.render()

    def close(self) -> None:
        self.games.close()

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[object]:
        holder = self if attr_name == "action_masks" else self.games
        return [getattr(holder, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: object, indices: Indices = None) -> None:
        raise InputError("these games share one world, whose options are fixed when it is made")

    def env_method(self, method_name: str, *_: object, indices: Indices = None) -> list[object]:
        if method_name != "action_masks":
            raise AttributeError(f"these games have no method {method_name} of their own")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]
