"""The grid world's options."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

from pacman import limits
from pacman.core import files
from pacman.core.finite import ONE_HOT
from pacman.core.world import DEFAULT_FEATURES, Given, Options
from pacman.errors import unknown
from pacman.gridworld.grid import WALL, Grid
from pacman.gridworld.reading import load_grid, parse_grid
from pacman.gridworld.ways import Physics

LANDMARKS, BOTH, RANKING_FEATURES = "landmarks", "both", "default for ranking"
FEATURE_SETS = {
    ONE_HOT: "One feature for each cell and move: the same as a table.",
    LANDMARKS: "The distance to each kind of good exit, and whether a bad one is ahead or beside.",
    BOTH: "One-hot and landmarks together.",
    "coordinates": "For each move: 1, the column and the row, scaled to the grid's size.",
}
ONE_HOT_BY_DEFAULT = 200  # cells


class Trials(NamedTuple):
    text: str
    source: str


@dataclass(frozen=True, kw_only=True)
class GridOptions(Options, Physics):
    layout: Grid
    features: str | None = None
    trials: Trials | None = None

    _not_plain_ = (*Options._not_plain_, "trials")

    @classmethod
    def usual_features(cls, predicts_values: bool) -> str:
        return DEFAULT_FEATURES if predicts_values else RANKING_FEATURES

    @classmethod
    def of(cls, given: Given) -> Self:
        layout = load_grid(given.get("layout", "book"))
        given = {**layout.settings, **given}
        physics = {field.name: given.get(field.name, field.default) for field in fields(Physics)}
        if (reward_on := str(physics["reward_on"]).lower()) not in ("exit", "entry"):
            raise unknown("reward convention", physics["reward_on"], ("exit", "entry"))
        trials, bump = given.get("trials"), physics["bump_reward"]
        if not isinstance(trials, Trials | None):
            trials = Trials(files.read_text(trials, limits.MAZE_FILE_BYTES), str(trials))
        return cls(
            layout=layout,
            gamma=limits.number("gamma", physics["gamma"], 0, 1),
            noise=limits.number("noise", physics["noise"], 0, 1),
            living_reward=limits.reward("living_reward", physics["living_reward"]),
            bump_reward=None if bump is None else limits.reward("bump_reward", bump),
            reward_on=reward_on,
            max_moves=cls.checked_moves(given),
            features=_feature_set(given.get("features"), layout),
            trials=trials,
        )

    @property
    def grid_with_settings(self) -> Grid:
        """As its file must be, to give this same world without options."""
        own = {k: v for k, v in self.layout.settings.items() if not hasattr(Physics, k)}
        physics = {
            f.name: getattr(self, f.name)
            for f in fields(Physics)
            if getattr(self, f.name) != f.default
        }
        return replace(self.layout, settings=physics | own)

    @property
    def layout_name(self) -> str:
        return self.layout.name

    @property
    def layout_rows(self) -> list[str]:
        return str(self.layout).splitlines()

    @classmethod
    def parse_layout(cls, rows: Sequence[str], name: str) -> Grid:
        return replace(parse_grid("\n".join(rows), "its grid"), name=name)

    @property
    def identity(self) -> object:
        return self.layout

    @property
    def feature_ids(self) -> list[str]:
        return [self.features] if self.features else []


def _feature_set(choice: object, layout: Grid) -> str | None:
    if choice is None:
        return None
    usual = {DEFAULT_FEATURES: ONE_HOT, RANKING_FEATURES: BOTH}
    if (name := str(choice).lower().replace("one-hot", ONE_HOT)) in usual:
        return usual[name] if (layout.cells != WALL).sum() <= ONE_HOT_BY_DEFAULT else LANDMARKS
    if name not in FEATURE_SETS:
        raise unknown("set of grid features", name, FEATURE_SETS)
    return name
