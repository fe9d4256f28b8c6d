"""The moves of one episode, for methods that learn when it is over."""

import numpy as np

from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.jit import Cells, Floats, Frozen, Indices, inlined

LONGEST = 50_000_000  # moves; their memory is only claimed as it is used


class Episode(Frozen):
    rows: Indices
    moves: Cells
    rewards: Floats
    length: int = 0

    def __init__(self, world: World) -> None:
        room = min(world.max_moves, LONGEST)
        self.rows = np.zeros(room, np.int32)
        self.moves, self.rewards = np.zeros(room, np.uint16), np.zeros(room)
        self._home_ = world.space

    @inlined
    def add(self, s: AnyState, a: int, reward: float) -> None:
        """The first move of an episode starts it afresh. Past its room, the last moves are lost."""
        t = np.uint64(s.moves)
        if 0 <= s.moves < len(self.rows):
            self.rows[t], self.moves[t], self.rewards[t] = s.row, s.checked(a), reward
            self.length = s.moves + 1

    @inlined
    def step(self, t: int) -> tuple[int, int, float]:
        """The row of the state, the move and the reward at time `t`."""
        at = np.uint64(t)
        if not 0 <= t < self.length:
            raise IndexError("the episode has no such step")
        return int(self.rows[at]), int(self.moves[at]), float(self.rewards[at])
