"""An agent's settings: each declared once with its meaning and range, checked, and resolved."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TypeVar, cast

from pacman import limits
from pacman.core.world import World
from pacman.errors import InputError, PluginError
from pacman.jit.struct import own_values

T = TypeVar("T", bool, int, float, str)
Value = bool | int | float | str
Settings = dict[str, Value]
Tuning = Callable[[World], Mapping[str, float]]
# What other courses and libraries call our settings.
OTHER_NAMES = {
    **dict.fromkeys(("learning_rate", "lr", "step_size"), "alpha"),
    **dict.fromkeys(("discount", "discount_factor"), "gamma"),
    **dict.fromkeys(("eps", "exploration_rate"), "epsilon"),
    "alpha_decay": "alpha_halflife",
    "epsilon_decay": "epsilon_halflife",
}
_LENGTH_OF_TRAINING = (
    "train",
    "training",
    "episode",
    "episodes",
    "n_episodes",
    "num_episodes",
    "numtraining",
)
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    default: Value
    meaning: str
    low: float = 0
    high: float = limits.COUNT
    implies: Settings = field(default_factory=dict)  # unless those are given too
    yields_to: tuple[str, ...] = ()  # it is 0 if one of those is given, and it isn't
    needs: str = ""  # another setting, without which this one would have no effect
    read: Callable[[str], str] = str

    def check(self, name: str, value: object) -> Value:
        if isinstance(self.default, bool):
            if str(value).lower() not in _TRUTHS:
                raise InputError(f"{name} must be true or false, not {value!r:.40}")
            return _TRUTHS[str(value).lower()]
        if isinstance(self.default, int):
            return limits.whole(name, value, self.low, self.high)
        if isinstance(self.default, float):
            return limits.number(name, value, self.low, self.high)
        if not isinstance(value, str | int | PathLike):
            raise InputError(f"{name} must be text or a path, not {value!r:.40}")
        return self.read(str(value))


def setting(
    default: T, meaning: str = "", low: float | None = None, high: float = limits.COUNT
) -> T:
    """Declare a class attribute that `--set name=value`, `compare` and the API can change."""
    if low is None:
        low = -limits.COUNT if not isinstance(default, str) and default < 0 else 0
    return cast(T, Setting(default, meaning, low, high))


def declare(cls: type) -> None:
    """Note the settings in a class's body, and leave their defaults in their places."""
    declared = {name: value for name, value in vars(cls).items() if isinstance(value, Setting)}
    for name, hint in inspect.get_annotations(cls).items():
        if name in declared and hint in (float, "float"):
            declared[name] = replace(declared[name], default=float(declared[name].default))
    cls._settings_ = declared  # type: ignore[attr-defined]
    for name, declaration in declared.items():
        setattr(cls, name, declaration.default)


def settings_of(kind: type) -> dict[str, Setting]:
    bases = reversed(kind.__mro__)
    return {k: v for base in bases for k, v in vars(base).get("_settings_", {}).items()}


def checked(kind: type, name: str, given: Mapping[str, object]) -> Settings:
    """The given settings in their own types, with what they imply. `name` is the agent's."""
    known = settings_of(kind)
    for stray in given.keys() - known.keys():
        offer = f"Its settings: {', '.join(known)}" if known else "It has no settings"
        meant = OTHER_NAMES.get(stray) or next(
            iter(difflib.get_close_matches(stray, known, 1, 0.8)), ""
        )
        guess = f"Did you mean {meant}? " * (meant in known)
        if stray.lower() in _LENGTH_OF_TRAINING:
            guess = "For the length of training, give --train, or in Python episodes=. "
        raise InputError(f"{stray} doesn't apply to {name}. {guess}{offer}")
    return with_implied(kind, {key: known[key].check(key, value) for key, value in given.items()})


def with_implied(kind: type, values: Settings) -> Settings:
    known, implied = settings_of(kind), Settings()
    for name, value in values.items():
        implied |= known[name].implies if value else {}
        if f"{name}_halflife" in known:  # a rate stays as given, unless its decay is given too
            implied[f"{name}_halflife"] = 0.0
    implied |= {name: 0.0 for name in known if values.keys() & known[name].yields_to}
    return implied | values


def class_values(kind: type, base: type) -> Settings:
    """The settings to which one of its classes gives a value."""
    known = settings_of(kind)
    try:
        return {k: known[k].check(k, v) for k, v in own_values(base).items() if k in known}
    except InputError as error:
        raise PluginError(f"in the class {base.__name__}, {error}") from None


def tuned(kind: type, world: World) -> Settings:
    """The defaults in this world, each from the nearest class that has one.

    They include `episodes`, `moves` and `games`.
    """
    values = Settings()
    for base in reversed(kind.__mro__):
        values |= with_implied(kind, class_values(kind, base))
        if tuning := vars(base).get("_tuning_"):
            values |= tuning(world)
    return values


def resolved(kind: type, given: Settings, saved: Settings, world: World) -> Settings:
    defaults, known = tuned(kind, world) | saved, settings_of(kind)
    if world.gamma is not None:
        defaults["gamma"] = world.gamma
    values = {name: type(known[name].default)(defaults[name]) for name in known} | given
    for name in given:
        if (other := known[name].needs) and not values[other]:
            raise InputError(f"{name} has no effect by itself: give {other} too")
    return values
