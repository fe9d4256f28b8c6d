"""An agent's games in the real environment, as its own renderer draws them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacman.errors import InputError
from pacman.gym.source import Environment
from pacman.gym.world import GymState, GymWorld, Stepped

if TYPE_CHECKING:
    from pacman.gym.source import Env

DRAWING = "rgb_array"


class Frame(NamedTuple):
    pixels: NDArray[np.uint8]
    moves: int
    score: float
    state: GymState | None  # None once the game is over
    action: int | None  # the one that comes next


def renderer(environment: Environment) -> Env:
    """The environment, made so that it draws."""
    given = environment.given
    if given is not None and given.render_mode == DRAWING:
        return given
    if given is None and environment.id is None:
        raise InputError(f"{environment.name} has no renderer")
    if given is not None and DRAWING not in given.metadata.get("render_modes", ()):
        raise InputError(f"{environment.name} has no {DRAWING} renderer")
    if environment.id is None:
        raise InputError(f"to see {environment.name}, make it with render_mode={DRAWING!r}")
    env = environment.make(render_mode=DRAWING)
    if not environment.is_model_of(env):
        raise InputError(f"{environment.name} comes out differently each time that it is made")
    return env


def frames(
    world: GymWorld | Stepped, env: Env, act: Callable[[GymState], int], seed: int
) -> Iterator[Frame]:
    observation, moves, score, is_over = env.reset(seed=seed)[0], 0, 0.0, False
    while True:
        pixels = np.asarray(env.render(), np.uint8)
        if is_over or moves >= world.max_moves or (s := world.state(observation)).terminal:
            yield Frame(pixels, moves, score, None, None)
            return
        action = world.options.layout.actions[0] + act(s)
        yield Frame(pixels, moves, score, s, action)
        observation, reward, ended, is_cut, _ = env.step(action)
        moves, score, is_over = moves + 1, score + float(reward), ended or is_cut
