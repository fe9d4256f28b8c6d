"""The latest moves of an episode, as the networks saw them, for rules that look back."""

import numpy as np

from pacman.jit import Bools, Floats, FloatTable, Frozen, IndexTable, Indices, inlined, unchecked
from pacman.network.active import Active

ROOM = 1024  # moves. So that memory stays bounded, a longer episode is learned piece by piece


class Memory(Frozen):
    inputs: IndexTable  # [t, k]
    counts: Indices
    basic_counts: Indices
    features: FloatTable
    rewards: Floats
    deaths: Bools
    gains: Floats
    risks: Floats
    explorations: Bools
    length: int = 0

    def __init__(self, most_inputs: int, features: int) -> None:
        self.inputs = np.zeros((ROOM, most_inputs), np.int32)
        self.features = np.zeros((ROOM, features))
        self.counts, self.basic_counts = np.zeros((2, ROOM), np.int32)
        self.rewards, self.gains, self.risks = np.zeros((3, ROOM))
        self.deaths, self.explorations = np.zeros((2, ROOM), np.bool_)

    @inlined
    def is_full(self) -> bool:
        """The next move will start it afresh."""
        return self.length == ROOM

    @inlined
    def outcome(self, t: int) -> tuple[float, bool]:
        """The reward for move `t`, and whether Pacman died in it."""
        return float(self.rewards[self.checked(t)]), bool(self.deaths[t])

    @inlined
    def best_outlook(self, t: int) -> tuple[float, float]:
        """The gain and the risk of the best move at time `t`, as they looked then."""
        return float(self.gains[self.checked(t)]), float(self.risks[t])

    @inlined
    def explored(self, t: int) -> bool:
        """Move `t` wasn't that best move."""
        return bool(self.explorations[self.checked(t)])

    @inlined
    def checked(self, t: int) -> int:
        if not 0 <= t < self.length:
            raise IndexError("the memory has no such step")
        return t

    @unchecked
    def add_move(self, on: Active, features: Floats, reward: float, died: bool) -> None:
        t = self.length % ROOM
        inputs, kept_features = self.inputs[t], self.features[t]
        for k in range(on.count):
            inputs[np.uint64(k)] = on.room[np.uint64(k)]
        for k in range(len(features)):
            kept_features[k] = features[k]
        self.counts[t], self.basic_counts[t] = on.count, on.basic_count
        self.rewards[t], self.deaths[t], self.length = reward, died, t + 1

    @unchecked
    def add_best(self, gain: float, risk: float, explored: bool) -> None:
        """What was on offer when the latest move was chosen."""
        t = self.length - 1
        self.gains[t], self.risks[t], self.explorations[t] = gain, risk, explored
