"""The options of a Gymnasium environment as a world."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from pacman import limits
from pacman.core.finite import ONE_HOT
from pacman.core.world import DEFAULT_FEATURES, Given, Options
from pacman.errors import unknown
from pacman.gym.source import Environment, from_gym

DEFAULT_ID = "FrozenLake-v1"


@dataclass(frozen=True, kw_only=True)
class GymOptions(Options):
    layout: Environment
    features: str | None = None
    gamma: float = 0.99

    @classmethod
    def of(cls, given: Given) -> Self:
        features = given.get("features")
        if features and str(features).lower() not in (DEFAULT_FEATURES, ONE_HOT, "one-hot"):
            raise unknown("set of features for an environment", features, [ONE_HOT])
        return cls(
            gamma=limits.number("gamma", given.get("gamma", cls.gamma), 0, 1),
            max_moves=cls.checked_moves(given),
            features=ONE_HOT if features else None,
            layout=from_gym(given.get("layout", DEFAULT_ID)),
        )

    @property
    def layout_name(self) -> str:
        return self.layout.name

    @property
    def layout_rows(self) -> list[str]:
        return self.layout.rows()

    @classmethod
    def parse_layout(cls, rows: Sequence[str], name: str) -> Environment:
        return Environment.parse(rows, name)

    @property
    def identity(self) -> object:
        return self.layout

    @property
    def feature_ids(self) -> list[str]:
        return [self.features] if self.features else []
