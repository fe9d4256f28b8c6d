"""Features: small bounded functions of a state and a move, chosen by name, by set or by file."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from pacman.core.plugins import load_module, summary
from pacman.errors import InputError, PluginError, unknown
from pacman.jit import Finite, Functions, compiled
from pacman.jit.function import Compiled
from pacman.maze.features import classic, lean, lecture, strong
from pacman.maze.state import State

FeatureFunction = Callable[[State, int], float]
DEFAULT = "strong"
HELPER = "{0} must take (state, move), as a feature does. If it is a helper, name it _{0}"


@dataclass(frozen=True)
class Feature:
    group: str  # a bundled set, or "user"
    function: FeatureFunction

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def full_name(self) -> str:
        return f"{self.group}.{self.name}"

    @property
    def description(self) -> str:
        return summary(self.function)


_Item = str | Path | Feature | FeatureFunction
FeatureChoice = _Item | Iterable[_Item]


@compiled
def signature(state: State, move: int) -> Finite:
    """What every feature takes and gives."""
    return 0.0


def linked(features: Iterable[Feature]) -> Functions:
    functions = [feature.function for feature in features]
    for function in functions:
        try:
            inspect.signature(function).bind("state", "move")
        except TypeError:
            raise PluginError.at(function, HELPER.format(function.__name__)) from None
    return Functions(functions, signature)


def _features_in(module: ModuleType, group: str) -> list[Feature]:
    """Its own public functions, in the order written."""
    return [
        Feature(group, value)
        for name, value in vars(module).items()
        if (inspect.isfunction(value) or isinstance(value, Compiled))
        and value.__module__ == module.__name__
        and not name.startswith("_")
    ]


SETS = {
    name: _features_in(module, name)
    for name, module in {"strong": strong, "lecture": lecture, "classic": classic}.items()
}
_ALL = [feature for features in SETS.values() for feature in features]
_ALL += _features_in(lean, "lean")
# A short name means the first feature that has it: `bias` is `strong.bias`.
BY_NAME = {f.name: f for f in reversed(_ALL)} | {f.full_name: f for f in _ALL}
SETS["lean"] = [next(f for f in _ALL if f.function is function) for function in lean.FEATURES]


def choose_features(choice: FeatureChoice) -> dict[str, Feature]:
    """The features that a comma-separated string or a list names, by the name to show."""
    if isinstance(choice, str):
        choice = [part.strip() for part in choice.split(",") if part.strip()]
    chosen: dict[str, Feature] = {}
    for item in choice if isinstance(choice, Iterable) else [choice]:
        for feature in _resolve(item):
            if feature in chosen.values():
                continue
            name = feature.full_name if feature.name in chosen else feature.name
            if name in chosen:
                raise InputError(f"two of your features are named {feature.name}")
            chosen[name] = feature
    if not chosen:
        raise InputError("no features were named")
    return chosen


def _resolve(item: _Item) -> list[Feature]:
    if isinstance(item, Feature):
        return [item]
    if inspect.isfunction(item) or isinstance(item, Compiled):
        return [next((f for f in _ALL if f.function is item), Feature("user", item))]
    name = str(item).lower()
    if name.endswith(".py"):
        if found := _features_in(load_module(Path(str(item))), "user"):
            return found
        raise InputError(f"{item} has no features: write each as `def name(state, move):`")
    if name in SETS:
        return SETS[name]
    if name in BY_NAME:
        return [BY_NAME[name]]
    raise unknown("feature", item, [*SETS, *dict.fromkeys(feature.name for feature in _ALL)])
