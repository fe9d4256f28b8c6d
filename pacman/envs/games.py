"""Any number of games of one world, which both kinds of environment step."""

import copy
import math
import secrets
from typing import Annotated

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from pacman import limits
from pacman.core.state import AnyState, Observation
from pacman.core.threads import affordable
from pacman.core.world import DEFAULT_FEATURES, World
from pacman.envs.observers import OBSERVERS, Observer, Rows
from pacman.errors import InputError, unknown
from pacman.jit import Array, Bools, Floats, Ints, Struct, compiled, internal, primitives, unchecked

Masks = Annotated[NDArray[np.int8], Array(np.int8, 2)]
STREAM = 4  # apart from those of training and evaluation
SHARE_GAMES, SHARE_NUMBERS = 128, 50_000  # a thread needs one or the other to be worth its while


@unchecked
def check_actions(actions: Ints) -> None:
    bits = 0
    for action in actions:
        bits |= action
    check_action(bits)


@unchecked
def check_action(action: int) -> None:
    if not 0 <= action < 4:
        raise ValueError("an action must be 0, 1, 2 or 3")


class Games(Struct):
    worlds: Annotated[list[World], Array(World)]  # a copy for each thread's share of the games
    bounds: Ints  # where each share begins, and where the last one ends
    observer: Observer
    masks: Masks  # for each set of legal moves
    states: Annotated[list[AnyState], Array(Observation)]
    luck: Annotated[NDArray[np.uint64], Array(np.uint64)]  # each game's place in its sequence
    seeds: Ints
    episodes: Ints  # begun since the seed was set
    over: Bools

    def __init__(
        self,
        kind: type[World],
        count: int,
        observation: str,
        options: dict[str, object],
        threads: int | None = 1,
    ) -> None:
        count = limits.whole("num_envs", count, 1, limits.VECTOR_GAMES)
        if observation not in OBSERVERS[kind]:
            raise unknown("observation", observation, OBSERVERS[kind])
        known = [name for name in kind.option_class.names() if name != "trials"]
        if stray := [name for name in options if name not in known]:
            raise unknown("option", stray[0], [*known, "observation", "render_mode"])
        if observation == "features":
            options = {"features": DEFAULT_FEATURES} | options
        elif "features" in options:
            raise InputError('features apply only with observation="features"')
        if options.get("fresh_maze"):
            raise InputError("fresh_maze is for training runs: an environment keeps its maze")
        self.world = world = kind.make(**options)
        self.observer = OBSERVERS[kind][observation].of(world)
        self.masks = world.space.sets.allows.astype(np.int8)
        self._check_size(count)
        shares = self._shares(count, threads)
        self.worlds = [world, *(copy.deepcopy(world) for _ in range(1, shares))]
        self.bounds = count * np.arange(shares + 1) // shares
        starts = zip([one.new_state() for one in self.worlds], np.diff(self.bounds), strict=True)
        self.states = [start.copy() for start, games in starts for _ in range(games)]
        self.luck = np.zeros(count, np.uint64)
        self.seeds = secrets.randbits(62) + np.arange(count)
        self.episodes, self.over = np.zeros(count, np.int64), np.ones(count, bool)

    def _check_size(self, count: int) -> None:
        space = self.observer.space
        seen = math.prod(space.shape or ()) * np.dtype(space.dtype).itemsize
        each = len(self.world.new_state()._body_) + seen
        if count > (most := limits.VECTOR_BYTES // each):
            raise InputError(f"in so large a world, num_envs can be at most {most:,}")

    def _shares(self, count: int, threads: int | None) -> int:
        """Pictures and users' features are made in Python, by one thread."""
        numbers = self.observer.length
        most = min(count, max(count // SHARE_GAMES, count * numbers // SHARE_NUMBERS))
        is_shared = most > 1 and numbers and not self.world.user_functions
        return min(most, affordable(threads, self.world)) if is_shared else 1

    def seed(self, index: int, seed: int) -> None:
        self.seeds[index], self.episodes[index] = seed % 2**63, 0

    @unchecked
    def restart(self, world: World, index: int) -> None:
        world.random.restart(self.seeds[index], STREAM, self.episodes[index])
        world.agent_random.restart(self.seeds[index], STREAM + 1, self.episodes[index])
        world.reset(self.states[index])
        self.luck[index], self.over[index] = world.random.counter, False
        self.episodes[index] += 1

    @unchecked
    def play(self, world: World, index: int, action: int) -> float:
        s = self.states[index]
        world.random.counter = self.luck[index]
        reward = world.step(s, action, s)
        self.luck[index] = world.random.counter
        self.over[index] = s.terminal or s.moves >= world.max_moves
        return float(reward)

    @unchecked
    def show(self, index: int, rows: Rows, masks: Masks) -> None:
        s = self.states[index]
        self.observer.write(s, rows, index)
        legal, mask = self.masks[np.uint64(s.legal)], masks[index]
        mask[0], mask[1], mask[2], mask[3] = legal[0], legal[1], legal[2], legal[3]

    @compiled
    def reset(self, chosen: Bools, rows: Rows, masks: Masks) -> None:
        """Restart the chosen games, and observe all."""
        rows, masks = primitives.borrow(rows), primitives.borrow(masks)
        for share in range(len(self.worlds)):
            for index in range(self.bounds[share], self.bounds[share + 1]):
                if chosen[index]:
                    self.restart(self.worlds[share], index)
                self.show(index, rows, masks)

    @compiled
    def step_one(self, action: int, rows: Rows) -> tuple[float, bool, bool, int]:
        """For a single game: (reward, terminated, truncated, its set of legal moves)."""
        check_action(action)
        if self.over[0]:
            raise ResetNeeded("call reset() first: no episode is under way")
        reward, s = self.play(self.worlds[0], 0, action), self.states[0]
        self.observer.write(s, rows, 0)
        return reward, s.terminal, self.over[0] and not s.terminal, s.legal

    @compiled
    def step_all(
        self, actions: Ints, rows: Rows, masks: Masks, rewards: Floats, ended: Bools, cut: Bools
    ) -> None:
        check_actions(actions)
        for share in range(len(self.worlds)):
            self.step_share(share, actions, rows, masks, rewards, ended, cut)

    @internal
    def step_share(
        self,
        share: int,
        actions: Ints,
        rows: Rows,
        masks: Masks,
        rewards: Floats,
        ended: Bools,
        cut: Bools,
    ) -> None:
        """A game that is over restarts instead of moving."""
        world, rows, masks = self.worlds[share], primitives.borrow(rows), primitives.borrow(masks)
        for index in range(np.uint64(self.bounds[share]), np.uint64(self.bounds[share + 1])):
            if self.over[index]:
                self.restart(world, index)
                rewards[index] = 0.0
            else:
                rewards[index] = self.play(world, index, actions[index])
            ended[index] = self.states[index].terminal
            cut[index] = self.over[index] & ~ended[index]
            self.show(index, rows, masks)

    def blank(self) -> tuple[Rows, Masks]:
        count = len(self.states)
        return np.empty((count, self.observer.length), np.float32), np.empty((count, 4), np.int8)
