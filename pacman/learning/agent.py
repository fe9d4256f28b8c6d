"""What every agent is. Override any of the `virtual` methods, compiled or in plain Python."""

from __future__ import annotations

import inspect
from dataclasses import dataclass, field
from typing import Any, ClassVar, get_type_hints

import numpy as np

from pacman.core.plugins import BUNDLED_PREFIX
from pacman.core.random import Random
from pacman.core.world import AnyState, World
from pacman.errors import InputError
from pacman.jit import Struct, inlined, virtual
from pacman.jit.layout import layout_of
from pacman.jit.struct import own_values
from pacman.learning.settings import Setting


@dataclass
class Explanation:
    """Why an agent likes its moves in one state. Each dictionary has the legal moves as keys."""

    values: dict[int, float]
    label: str = "Q"
    weights: dict[str, float] = field(default_factory=dict)
    features: dict[int, list[float]] = field(default_factory=dict)
    visits: dict[int, int] = field(default_factory=dict)
    note: str = ""


class Update(Struct):
    """The numbers of the latest temporal-difference update, for showing."""

    old: float
    alpha: float
    reward: float
    future: float
    count: int
    wanted: bool  # a window is showing them


class Agent(Struct):
    worlds: ClassVar[tuple[str, ...]] = ("maze", "grid")
    default_layout: ClassVar[str] = "medium"
    uses_features: ClassVar[bool] = False
    # The attributes that a save keeps. Those that a user's class adds are kept without asking.
    memory: ClassVar[tuple[str, ...]] = ()
    settings: ClassVar[dict[str, Setting]] = {}
    unused_settings: ClassVar[tuple[str, ...]] = ()  # inherited ones that users may not give

    learning: bool  # False in evaluation games, where an agent must not explore
    episodes: int  # the training episodes finished so far
    random: Random
    needs_room: bool  # asks the loop to return to Python and call `tend`
    last_update: Update

    def __init_subclass__(cls) -> None:
        declared = {name: value for name, value in vars(cls).items() if isinstance(value, Setting)}
        inherited = {k: v for k, v in cls.settings.items() if k not in cls.unused_settings}
        cls.settings = inherited | declared
        for name, declaration in declared.items():
            setattr(cls, name, declaration.default)
        super().__init_subclass__()

    def prepare(self, world: Any) -> None:
        """Make the arrays that compiled code relies on. An override calls its base's first."""

    def setup(self, world: Any) -> None:
        """Make whatever else the agent needs. Its settings, weights or table are ready by now."""

    @virtual
    def begin(self, s: AnyState) -> None:
        """An episode starts in `s`."""

    @virtual
    def act(self, s: AnyState) -> int:
        """One of `s.legal_moves`."""
        return self.random.pick(s.legal)

    @virtual
    def learn(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        """Move `a` led from `s` to `s_next`. Called in training only."""

    @virtual
    def finish(self, s: AnyState) -> None:
        """A training episode has ended in `s`, by the rules or by a time-out."""

    @virtual
    def observe(self, s: AnyState) -> None:
        """Prepare each new state once, before `act` and `learn` see it."""
        s.describe()

    @inlined
    def show_update(self, old: float, alpha: float, reward: float, future: float) -> None:
        """Tell the window the numbers in: old + alpha · (reward + γ · future − old)."""
        update = self.last_update
        update.old, update.alpha, update.reward, update.future = old, alpha, reward, future
        update.count += 1

    def explain(self, s: Any) -> Explanation | None:
        """What the window shows beside the maze."""
        return None

    def tend(self) -> None:
        """Do what compiled code can't, between batches of moves, such as growing a table."""

    def check(self) -> None:
        """Raise an InputError if what has been learned is unusable."""

    def export(self) -> dict[str, Any]:
        """What the agent has learned, as arrays and plain values."""
        return {name: getattr(self, name) for name in self._remembered()}

    def restore(self, learned: dict[str, Any]) -> None:
        """Take back what `export` gave. It may come from a damaged file."""
        shared = layout_of(type(self)).fields
        for name in self._remembered():
            if name in shared and not _fits(learned.get(name), getattr(self, name)):
                raise InputError(f"the saved {name} can't be used with this agent and world")
        for name, value in learned.items():
            if name in self._remembered() or not (name[0] == "_" or hasattr(type(self), name)):
                setattr(self, name, _refilled(getattr(self, name, None), value))

    def _remembered(self) -> list[str]:
        shared = layout_of(type(self)).fields
        names = [name for name in vars(self) if name not in shared]
        for base in type(self).__mro__:
            names += vars(base).get("memory", ())
            if not base.__module__.startswith(("pacman.", BUNDLED_PREFIX)):
                names += [name for name in inspect.get_annotations(base) if name in shared]
        kept = (name for name in names if name[0] != "_" and name not in self.settings)
        return sorted(set(kept))

    @property
    def named_weights(self) -> dict[str, float]:
        return {}

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        """Settings whose default depends on the world."""
        return {}

    @classmethod
    def default_episodes(cls, world: World) -> int:
        return 1000

    @classmethod
    def default_games(cls, world: World) -> int:
        return max(10, min(1000, 150_000 // world.size))

    @classmethod
    def learns(cls) -> bool:
        return cls.learn is not Agent.learn or cls.finish is not Agent.finish

    @classmethod
    def complete(cls, given: dict[str, Any], world: World) -> dict[str, Any]:
        """Every setting: as given, or else by the default of the nearest class that has one."""
        values: dict[str, Any] = {}
        for base in reversed(cls.__mro__[:-3]):
            own = own_values(base)
            values |= {name: own[name] for name in cls.settings if name in own}
            if "defaults" in own:
                values |= own["defaults"].__func__(cls, world)
        return {name: values[name] for name in cls.settings} | given

    @classmethod
    def check_settings(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The given settings in their own types, with what they imply."""
        kinds = {name: field.kind for name, field in layout_of(cls).fields.items()} | {
            k: v for k, v in get_type_hints(cls).items() if v in (int, float)
        }
        checked = {
            name: cls.settings[name].check(
                name, value, kinds.get(name, type(cls.settings[name].default))
            )
            for name, value in given.items()
        }
        # A rate that is given stays as it is, unless its decay is given too.
        constant = {f"{name}_halflife": 0.0 for name in given if f"{name}_halflife" in cls.settings}
        return constant | checked


def _refilled(fresh: Any, saved: Any) -> Any:
    """The saved value, in the fresh one's container: a `defaultdict` must stay one."""
    if isinstance(fresh, dict) and isinstance(saved, dict):
        make = getattr(fresh, "default_factory", None)
        fresh.clear()
        for key, value in saved.items():
            fresh[key] = _refilled(make(), value) if make and isinstance(value, dict) else value
        return fresh
    return saved


def _fits(saved: Any, fresh: Any) -> bool:
    """Compiled code doesn't check its indices, so a saved array must match exactly."""
    if not isinstance(fresh, np.ndarray):
        return type(saved) is type(fresh)
    same = isinstance(saved, np.ndarray) and (saved.shape, saved.dtype) == (
        fresh.shape,
        fresh.dtype,
    )
    return same and bool(np.isfinite(saved).all())
