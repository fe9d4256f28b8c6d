"""The maze game's options."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from pacman import limits
from pacman.core.world import DEFAULT_FEATURES, Given, Options
from pacman.errors import InputError, unknown
from pacman.maze.arcade import ArcadeRules
from pacman.maze.features import BY_NAME, DEFAULT, Feature, choose_features
from pacman.maze.ghosts import GHOSTS
from pacman.maze.layout import Layout, Point, load_layout, parse_layout
from pacman.maze.rules import Rules

RULES: dict[str, type[Rules]] = {rules.name: rules for rules in (Rules, ArcadeRules)}


@dataclass(frozen=True, kw_only=True)
class MazeOptions(Options):
    layout: Layout
    features: tuple[Feature, ...] | None = None
    rules: str = Rules.name
    ghosts: str = "random"
    num_ghosts: int | None = None
    lives: int = 1
    levels: int = 1
    fresh_maze: int = 0  # the training episodes after which a run moves on; 0 for never

    @classmethod
    def of(cls, given: Given) -> Self:
        layout = load_layout(given.get("layout", "medium"))
        if (ghosts := str(given.get("ghosts", cls.ghosts)).lower()) not in GHOSTS:
            raise unknown("kind of ghost", given["ghosts"], GHOSTS)
        if (rules := str(given.get("rules", cls.rules)).lower()) not in RULES:
            raise unknown("set of rules", given["rules"], RULES)
        count, features = given.get("num_ghosts"), given.get("features")
        features = (
            DEFAULT if isinstance(features, str) and features == DEFAULT_FEATURES else features
        )
        return cls(
            layout=layout,
            rules=rules,
            ghosts=ghosts,
            num_ghosts=None
            if count is None
            else limits.whole("num_ghosts", count, 0, limits.GHOSTS),
            lives=limits.whole("lives", given.get("lives", RULES[rules].lives), 1, limits.LIVES),
            levels=limits.whole("levels", given.get("levels", cls.levels), 1, limits.LEVELS),
            fresh_maze=limits.whole("fresh_maze", given.get("fresh_maze", 0), 0, limits.COUNT),
            max_moves=cls.checked_moves(given),
            features=None if features is None else tuple(choose_features(features).values()),
        )

    @property
    def ghost_starts(self) -> list[Point]:
        """At most as many as the maze has, as in CS188."""
        return self.layout.ghost_starts[: self.num_ghosts]

    @property
    def played_layout(self) -> Layout:
        """Without the ghosts that are left out."""
        rows = [list(row) for row in self.layout.rows]
        for x, y in self.layout.ghost_starts[len(self.ghost_starts) :]:
            rows[-1 - y][x] = " "
        return Layout(tuple(map("".join, rows)), self.layout.name)

    @property
    def layout_name(self) -> str:
        return self.layout.name

    @property
    def layout_rows(self) -> list[str]:
        return list(self.layout.rows)

    @classmethod
    def parse_layout(cls, rows: Sequence[str], name: str) -> Layout:
        return Layout(parse_layout("\n".join(rows), "its maze").rows, name)

    @property
    def identity(self) -> object:
        return self.layout, len(self.ghost_starts), self.rules

    @property
    def feature_ids(self) -> list[str]:
        return [feature.full_name for feature in self.features or ()]

    @classmethod
    def parse_features(cls, ids: Sequence[str]) -> list[Feature]:
        if own := [name.removeprefix("user.") for name in ids if name not in BY_NAME]:
            raise InputError(
                f"it uses your own features ({', '.join(own)}), and loading never runs code by "
                "itself: give --features as you did for training"
            )
        return [BY_NAME[name] for name in ids]
