"""Any policy that was made for our Gymnasium environments, as an agent."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from typing import ClassVar

import gymnasium
import numpy as np
from gymnasium.wrappers import TimeLimit

from pacman.core.state import AnyState, Observation
from pacman.core.world import World
from pacman.envs.puppet import Wrappers, layers
from pacman.envs.single import ENVIRONMENTS, Seen
from pacman.errors import InputError
from pacman.learning.agent import Agent


class Borrowed:
    """A policy, and how it saw the game."""

    def __init__(self, policy: object, env: object, observation: str | None) -> None:
        if env is None and hasattr(policy, "get_env"):
            env = policy.get_env()
        if env is not None and observation is not None:
            raise InputError("observation doesn't apply: the environment says what the policy sees")
        # A model's policy predicts the same, and holds no buffers, files or environment.
        inner = getattr(policy, "policy", None)
        self.policy = inner if hasattr(inner, "predict") else policy
        if not callable(getattr(self.policy, "predict", self.policy)):
            raise InputError(
                "give a function from an observation to an action, or a model with `predict`"
            )
        self.observation, self.wrappers = observation or "compact", Wrappers([], [])
        self.world: type[World] = World
        self.options: dict[str, object] = {}
        self.space: gymnasium.Space[Seen] | None = None
        if env is not None:
            vector, wrappers, base = layers(env)
            self.wrappers, self.observation = Wrappers(vector, wrappers), base.observation_name
            self.world, self.space = base.kind, base.observation_space
            self.options = {n: getattr(base.world.options, n) for n in base.world.options.names()}
            limits = [w._max_episode_steps for w in wrappers if isinstance(w, TimeLimit)]
            given = [base.world.options.max_moves or 0] * bool(base.world.options.max_moves)
            self.options["max_moves"] = min([*limits, *given], default=None)


class PolicyAgent(Agent):
    """What `from_policy` makes."""

    _borrowed_: ClassVar[Borrowed]
    _is_deterministic_: ClassVar[bool]

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        borrowed = self._borrowed_
        if type(world) not in ENVIRONMENTS:
            raise InputError(f"a policy plays in the maze or the grid, not the {world.kind}")
        options = {name: getattr(world.options, name) for name in world.options.names()}
        options["features"] = borrowed.options.get("features")
        base = ENVIRONMENTS[type(world)](
            borrowed.observation, **{k: v for k, v in options.items() if v is not None}
        )
        expected = borrowed.space or getattr(borrowed.policy, "observation_space", None)
        if expected is not None and not _fits(expected, base.observation_space):
            hint = "" if borrowed.space else ". Give from_policy the `env` that it was trained in"
            raise InputError(
                f"the policy takes observations of shape {expected.shape}, and {world.name}'s "
                f"{borrowed.observation} ones have {base.observation_space.shape}{hint}"
            )
        self._view_ = borrowed.wrappers.around(base)
        self._predict_ = getattr(borrowed.policy, "predict", None)
        self._keywords_ = inspect.signature(self._predict_).parameters if self._predict_ else {}
        self._moves_, self._action_, self._memory_ = -1, 0, None

    def act(self, s: AnyState) -> int:
        view, is_first = self._view_, s.moves != self._moves_ + 1 or not s.moves
        seen = view.first(s) if is_first else view.next(s, self._action_)
        self._moves_, self._action_ = s.moves, self._choose_(seen, s, is_first)
        move = np.asarray(view.move(self._action_))
        if move.size != 1 or move.dtype.kind not in "iu" or not 0 <= move.item() < 4:
            raise InputError(f"the policy's action must be 0, 1, 2 or 3, not {self._action_!r:.40}")
        # As in the environment, a move into a wall is a stop.
        is_blocked = not s.allows(move.item()) and self._world_.stop >= 0
        return self._world_.stop if is_blocked else int(move.item())

    def _choose_(self, seen: Seen, s: Observation, is_first: bool) -> Seen:
        if self._predict_ is None:
            function: Callable[[Seen], Seen] = self._borrowed_.policy  # type: ignore[assignment]
            return function(seen)
        offered = {
            "state": None if is_first else self._memory_,
            "episode_start": np.array([is_first]),
            "deterministic": self._is_deterministic_,
            "action_masks": np.isin(range(4), s.legal_moves),
        }
        answer = self._predict_(seen, **{k: v for k, v in offered.items() if k in self._keywords_})
        action, self._memory_ = answer if isinstance(answer, tuple) else (answer, None)
        return action


def _fits(expected: gymnasium.Space[Seen], actual: gymnasium.Space[Seen]) -> bool:
    """Stable-Baselines3 puts an image's channels first, and takes it either way."""
    shape = actual.shape or ()
    is_image = actual.dtype == np.uint8 and expected.shape == (*shape[2:], *shape[:2])
    return is_image or (expected.shape, getattr(expected, "n", 0)) == (
        shape,
        getattr(actual, "n", 0),
    )


def from_policy(
    policy: object,
    env: object = None,
    *,
    observation: str | None = None,
    deterministic: bool = True,
    name: str | None = None,
) -> type[Agent]:
    """An agent's class, from a function of the observation or a model with `predict`.

    `env` is the environment of its training, wrappers and all; a model may know that itself. By
    default the agent plays that same game. Without one, it sees the bare `observation`.
    """
    borrowed = Borrowed(policy, env, observation)
    own_name = getattr(policy, "__name__", type(policy).__name__).strip("<>")
    members = {
        "__module__": sys._getframe(1).f_globals.get("__name__", "__main__"),  # as namedtuple does
        "_borrowed_": borrowed,
        "_is_deterministic_": deterministic,
        "_wishes_": {
            k: v for k, v in borrowed.options.items() if k != "features" and v is not None
        },
    }
    return type(name or own_name, (PolicyAgent,), members, needs=borrowed.world)
