"""Names and options, as the command line and the Python API give them, checked once."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from pacman import limits
from pacman.core import files
from pacman.core.threads import checked_threads
from pacman.core.world import Options, World
from pacman.errors import InputError
from pacman.jit.cache import is_our_class
from pacman.learning import settings
from pacman.learning.agent import Agent
from pacman.learning.loader import AgentChoice, agent_name, find_agent
from pacman.learning.settings import Settings
from pacman.worlds import WORLDS

W = TypeVar("W", bound=World, covariant=True)


@dataclass(frozen=True)
class Request(Generic[W]):
    """All that it takes to make a run."""

    world: type[W]
    options: Options
    agent: AgentChoice  # as it was named
    kind: type[Agent]
    settings: Settings  # those that were given, and what they imply
    seed: int
    saved: Settings = field(default_factory=dict)  # a save's, in place of the defaults
    threads: int | None = None  # at most; None is one for each core

    @staticmethod
    def of(
        world: type[W], agent: AgentChoice, seed: int | None, given: Mapping[str, object]
    ) -> Request[W]:
        """An option that is None isn't given."""
        kind = find_agent(agent)
        name, names = agent_name(kind), world.option_class.names()
        check_applies(kind, world)
        given = {key: value for key, value in given.items() if value is not None}
        threads = checked_threads(given.pop("threads", None))
        own = settings.checked(kind, name, {k: v for k, v in given.items() if k not in names})
        options = _agents_wishes(kind, world) | {k: v for k, v in given.items() if k in names}
        if "features" in options and not kind.uses_features:
            raise InputError(f"features don't apply to {name}, which uses none")
        seed = (
            secrets.randbelow(10**6) if seed is None else limits.whole("seed", seed, 0, limits.SEED)
        )
        checked = world.option_class.of(options)
        if not applies(kind, world.chosen_by(checked)):
            raise InputError(f"{name} needs a model, and {checked.layout_name} has none")
        return Request(world, checked, agent, kind, own, seed, threads=threads)

    @property
    def name(self) -> str:
        return agent_name(self.kind)

    def afresh(self, seed: int | None = None) -> Request[W]:
        """A user's file is read again, so that what its class or module holds starts anew."""
        return replace(self, kind=find_agent(self.agent), seed=self.seed if seed is None else seed)


def _agents_wishes(kind: type[Agent], world: type[World]) -> dict[str, object]:
    """The world's options that the agent's class has a say in."""
    usual = world.option_class.usual_features(getattr(kind, "predicts_values", True))
    gets_features = kind.uses_features and kind.needs_features
    wishes: dict[str, object] = {"features": usual} if gets_features else {}
    if kind.default_features in world.feature_sets:
        wishes["features"] = kind.default_features
    if layout := wished_layout(kind, world):
        wishes["layout"] = layout
    for base in reversed(kind.__mro__):  # one γ serves both, or the measures would be wrong
        if "gamma" in world.option_class.names() and not is_our_class(base):
            wishes |= {k: v for k, v in settings.class_values(kind, base).items() if k == "gamma"}
    return wishes | dict(kind._wishes_)


def wished_layout(kind: type[Agent], world: type[World]) -> str | None:
    bundled = files.bundled("layouts", world.layouts) if world.layouts else {}
    return kind.default_layout if kind.default_layout in bundled else None


def applies(kind: type[Agent], world: type[World]) -> bool:
    return issubclass(world, kind._needs_)


def check_applies(kind: type[Agent], world: type[World]) -> None:
    if not applies(kind, world):
        home = next((other for other in WORLDS.values() if applies(kind, other)), world)
        hint = (
            f"with `python -m pacman {home.command}`"
            if home.command
            else f"without `{world.command}`"
        )
        raise InputError(f"{agent_name(kind)} is not an agent for the {world.kind}: run it {hint}")
