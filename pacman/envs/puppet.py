"""Shows a state of ours through the very wrappers that a policy was trained behind."""

from __future__ import annotations

import copy
from typing import Any

import gymnasium
import numpy as np

from pacman.core.state import Observation
from pacman.envs.rendering import Info
from pacman.envs.single import Seen, SingleEnv
from pacman.errors import InputError

Env = gymnasium.Env[Seen, Seen]
# These only watch, and may hold files or refuse an early reset.
_WATCHERS = {"Monitor", "VecMonitor", "RecordVideo", "VecVideoRecorder", "RecordEpisodeStatistics"}
_WATCHERS |= {"HumanRendering", "RenderCollection", "TimeLimit", "Autoreset", "PassiveEnvChecker"}


def layers(env: Any) -> tuple[list[Any], list[Env], SingleEnv]:
    """From the outside in: Stable-Baselines3's vector wrappers, Gymnasium's, and our own."""
    vector, wrappers = [], list[Env]()
    while hasattr(env, "venv"):
        vector.append(env)
        env = env.venv
    if hasattr(env, "single") or hasattr(env, "envs"):
        env = env.single() if hasattr(env, "single") else env.envs[0]
    while isinstance(env, gymnasium.Wrapper):
        wrappers.append(env)
        env = env.env
    if not isinstance(env, SingleEnv):
        raise InputError(
            f"a {type(env).__name__} doesn't lead to one of our environments in this process. "
            "Give `env`: one game, wrapped as it was for training"
        )
    return vector, wrappers, env


class Puppet(gymnasium.Wrapper[Seen, Seen, Seen, Seen]):
    """Whatever the action, it goes to the state that it is told."""

    env: SingleEnv
    state: Observation
    reward, steps = 0.0, 0

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Seen, Info]:
        return self.env.show(self.state)

    def step(self, action: object) -> tuple[Seen, float, bool, bool, Info]:
        self.steps += 1
        observation, info = self.env.show(self.state)
        return observation, self.reward, False, False, info


class _Repeated:
    """One game as a vector of several, which is what vector wrappers were made for."""

    def __init__(self, env: Env, count: int) -> None:
        self.env, self.num_envs = env, count

    def _repeated(self, seen: Seen) -> Seen:
        return np.repeat(np.asarray(seen)[None], self.num_envs, axis=0)

    def reset(self) -> Seen:
        return self._repeated(self.env.reset()[0])

    def step_async(self, actions: Seen) -> None:
        self._action = actions[0]

    def step_wait(self) -> tuple[Seen, Seen, Seen, list[Info]]:
        seen, reward, *_ = self.env.step(self._action)
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        return self._repeated(seen), self._repeated(reward), self._repeated(False), infos


class Wrappers:
    """Copies of them, with their statistics frozen, that can be put round any of our games."""

    def __init__(self, vector: list[Any], wrappers: list[Env]) -> None:
        self._vector, self._wrappers = _detached(vector, "venv"), _detached(wrappers, "env")

    def around(self, base: SingleEnv) -> View:
        puppet = Puppet(base)
        outer: Any = puppet
        for wrapper in reversed(wrappers := copy.deepcopy(self._wrappers)):
            wrapper.env, outer = outer, wrapper
            if hasattr(type(wrapper), "update_running_mean"):
                wrapper.update_running_mean = False
        count = self._vector[0].num_envs if self._vector else 1
        outer = _Repeated(outer, count)
        for wrapper in reversed(copy.deepcopy(self._vector)):
            wrapper.venv, wrapper.training, outer = outer, False, wrapper
        return View(puppet, outer, [w for w in wrappers if isinstance(w, gymnasium.ActionWrapper)])


def _detached(wrappers: list[Any], inner: str) -> list[Any]:
    """Each without what it wraps."""
    twins = []
    for wrapper in (w for w in wrappers if type(w).__name__ not in _WATCHERS):
        skipped = (inner, "_saved_kwargs", "_cached_spec", "class_attributes")
        own = {name: value for name, value in vars(wrapper).items() if name not in skipped}
        twins.append(_Twin(type(wrapper), copy.deepcopy(own)))
    return twins


class _Twin:
    """Becomes the wrapper itself when it is copied, and needs none of that class's pickling."""

    def __init__(self, kind: type, attributes: dict[str, object]) -> None:
        self.kind, self.attributes = kind, attributes
        self.num_envs = attributes.get("num_envs", 1)

    def __deepcopy__(self, memo: dict[int, object]) -> object:
        wrapper: object = object.__new__(self.kind)
        vars(wrapper).update(
            copy.deepcopy(self.attributes, memo), _cached_spec=None, class_attributes={}
        )
        return wrapper


class View:
    def __init__(
        self,
        puppet: Puppet,
        outer: _Repeated,
        acting: list[gymnasium.ActionWrapper[Seen, Seen, Seen]],
    ) -> None:
        self.puppet, self._outer, self._acting = puppet, outer, acting

    def first(self, s: Observation) -> Seen:
        self.puppet.state = s
        return self._outer.reset()[0]

    def next(self, s: Observation, action: Seen) -> Seen:
        puppet, steps = self.puppet, self.puppet.steps
        puppet.reward, puppet.state = s.score - puppet.state.score, s
        self._outer.step_async([action] * self._outer.num_envs)
        seen = self._outer.step_wait()[0][0]
        if puppet.steps != steps + 1:
            raise InputError("a wrapper skips or repeats moves, and an agent must choose each one")
        return seen

    def move(self, action: Seen) -> Seen:
        for wrapper in self._acting:
            action = wrapper.action(action)
        return action
