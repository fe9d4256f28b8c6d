"""Makes an agent for a world."""

import copy
import inspect
import warnings
from typing import TypeVar

import numpy as np

from pacman.core.world import World
from pacman.errors import Notice, PluginError, blame
from pacman.jit.cache import is_our_class
from pacman.jit.layout import layout_of
from pacman.jit.struct import declared_values, relink
from pacman.learning import dictionaries, mistakes
from pacman.learning.agent import Agent
from pacman.learning.handing import hand_over_in_training_only
from pacman.learning.reading import own_functions
from pacman.learning.settings import Settings, settings_of, with_implied

A = TypeVar("A", bound=Agent)


def make_agent(kind: type[A], world: World, settings: Settings, given: Settings) -> A:
    """`settings` has them all. Those that are `given` hold against the agent's `__init__`."""
    mistakes.review_class(kind, world)
    agent = kind.__new__(kind)
    _assign(agent, settings)
    agent._prepare_(world)
    agent._follow_(world)
    try:
        for name, value in declared_values(kind).items():
            if isinstance(vars(agent).get(name), np.ndarray) and name in layout_of(kind).fields:
                setattr(agent, name, copy.deepcopy(value))  # so that no two runs share it
        _initialise(agent)
        _assign(agent, given)
        # A bundled agent's own setup needn't be called by a subclass's.
        for base in reversed(kind.__mro__):
            if "setup" in vars(base) and is_our_class(base) and base.setup is not kind.setup:  # type: ignore[attr-defined]
                base.setup(agent, world)  # type: ignore[attr-defined]
        agent.setup(world)
        _accept_own_settings(agent, settings, given)
        dictionaries.put_states_for_numbers(agent)
        hand_over_in_training_only(agent)
        relink(agent)
        agent._check_()
    except Exception as error:
        blamed: BaseException = error
        for function in own_functions(kind).values() if not is_our_class(kind) else ():
            blamed = blame(blamed, function)
        raise blamed from blamed.__cause__
    mistakes.review_agent(agent, world)
    return agent


def _assign(agent: Agent, settings: Settings) -> None:
    for name, value in settings.items():
        setattr(agent, name, value)


def _initialise(agent: Agent) -> None:
    if (function := own_functions(type(agent)).get("__init__")) is None:
        return
    try:
        inspect.signature(function).bind(agent)
    except TypeError:
        problem = (
            "__init__ gets no arguments. Declare each as a setting: `beta: float = setting(0.5)`"
        )
        raise PluginError.at(function, problem) from None
    function(agent)


def _accept_own_settings(agent: Agent, before: Settings, given: Settings) -> None:
    """What the agent assigns while it is being made counts as if it stood in its class."""
    known = settings_of(type(agent))
    changed = {
        name: value
        for name in known
        if isinstance(value := getattr(agent, name), int | float | str) and value != before[name]
    }
    _assign(agent, {k: v for k, v in with_implied(type(agent), changed).items() if k not in given})
    for name in changed.keys() & given.keys():
        message = f"{name} was given as {given[name]}, but setup has made it {changed[name]}."
        warnings.warn(Notice(message), stacklevel=1)
