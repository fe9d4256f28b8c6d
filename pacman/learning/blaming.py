"""Traces what goes wrong in a loop to its cause, where compiled code leaves no traceback."""

from collections.abc import Sequence

import numpy as np

from pacman.core.state import Observation
from pacman.errors import DivergenceError, InputError, PluginError
from pacman.jit.function import Compiled, is_users_compiled
from pacman.jit.layout import virtual_methods
from pacman.learning.agent import Agent
from pacman.learning.reading import own_functions

LARGE_FEATURE = 5


def users_compiled(agent: Agent) -> list[Compiled]:
    methods = (getattr(type(agent), name) for name in virtual_methods(type(agent)))
    return [f for f in (*agent._world_.user_functions, *methods) if is_users_compiled(f)]  # type: ignore[misc]


def check_globals(agent: Agent) -> None:
    for function in users_compiled(agent):
        for name in function.stale():
            problem = f"{name} changed, and compiled code can't see that. Keep it on `self`"
            raise PluginError.at(function, problem)


def check_for_divergence(agent: Agent, latest: Sequence[Observation]) -> None:
    try:
        agent._check_()
    except DivergenceError:
        sizes = np.abs([s.features for s in latest]).max(axis=(0, 1))
        for name, size in zip(agent._world_.feature_names, sizes, strict=True):
            if size > LARGE_FEATURE:
                raise DivergenceError(
                    f"the weights diverged, so nothing was saved: the feature {name} reached "
                    f"{size:,.0f}. Keep it between -1 and 1, or lower --alpha"
                ) from None
        raise


def illegal_move(agent: Agent, s: Observation, chosen: int) -> PluginError:
    moves, own = ", ".join(map(str, s.legal_moves)), own_functions(type(agent))
    name = next((name for name in ("act", "explore", "best_move") if name in own), "act")
    problem = f"{name} must return one of state.legal_moves, here {moves}, and not {chosen}"
    return PluginError.at(getattr(type(agent), name), problem)


def in_compiled_code(agent: Agent, error: Exception) -> Exception:
    """The best place to name is the user's compiled functions, if there are any."""
    if isinstance(error, InputError) or not (suspects := users_compiled(agent)):
        return error
    names = " or ".join(suspect.function.__name__ for suspect in suspects)
    problem = f"{type(error).__name__} in {names}: {error}. Without @compiled, it names the line"
    return PluginError.at(suspects[0], problem)
