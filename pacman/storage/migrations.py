"""Brings a saved agent of format 1 up to the present format."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacman.core.finite import FiniteState, ModelledWorld
from pacman.learning.agent import Agent
from pacman.learning.linear import LinearAgent
from pacman.learning.model import InformedAgent, ModelAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.reading import is_bundled, mentions
from pacman.learning.run import AnyRun
from pacman.learning.table import TableAgent
from pacman.storage import learned
from pacman.storage.encoding import Arrays, Node

_COLLECTIONS: dict[str, type] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_MODEL = ("N", "R", "successor", "count", "seen", "known", "known_count", "unplanned")
# How agents behaved before these were settings.
_UNSAID: Node = {"curiosity": 0.0, "approach_bonus": 0.0, "search": False, "alert": 10, "batch": 1}


def settings_from_1(kind: type[Agent], settings: Node) -> Node:
    """A user's linear rule had settings that were without effect."""
    settings = _UNSAID | settings
    if issubclass(kind, LinearAgent) and not is_bundled(kind.learn):
        idle = ("reward_cap", "move_bonus", "alpha_halflife")
        return {name: value for name, value in settings.items() if name not in idle}
    return settings


def values_from_1(run: AnyRun, document: Node, arrays: Arrays) -> learned.Values:
    agent, world = run.agent, run.world
    values = {name: _decode(value, arrays) for name, value in document.items() if name}
    if "updates" in values and not mentions(type(agent), "updates"):
        values |= {learned.UPDATES: values["updates"]} if isinstance(agent, LinearAgent) else {}
        del values["updates"]
    if isinstance(agent, TableAgent) and world.space.is_indexed:
        learned.restore_index(run, values.pop("codes"), None)
        values |= {name: _one_more(values[name]) for name in ("Q", "N")}
    elif isinstance(agent, TableAgent):  # its rows were in the order met, and are now the cells'
        cells = values.pop("codes")[1:, 0]
        for name in ("Q", "N"):
            rows, values[name] = values[name][1:], np.zeros_like(agent.Q)
            values[name][cells] = rows
    if isinstance(world, ModelledWorld):
        arrays["visits"] = _one_more(arrays["visits"])
        if isinstance(agent, PassiveAgent | ModelAgent):
            _fold_exits(agent, world, values)
    return values


def _fold_exits(
    agent: PassiveAgent | ModelAgent, world: ModelledWorld[FiniteState], values: Node
) -> None:
    """An exit's reward was its value, and is now part of the move that reaches it."""
    V, ends = _one_more(values.pop("U")), world.mdp.ending
    late = world.gamma * world.mdp.payoff[world.mdp.pattern]
    values["V"] = np.where(ends, 0.0, V)
    if isinstance(agent, PassiveAgent):
        values["N"] = _one_more(values["N"])
        values["V"] = np.where((values["N"] == 0) & (V == 0), agent.V, values["V"])
        return
    model = {name: values.pop(name) for name in _MODEL}
    model = {name: _one_more(part) if np.ndim(part) else part for name, part in model.items()}
    model["R"] += (model["count"] * late[model["successor"]]).sum(axis=2) / np.maximum(
        model["N"], 1
    )
    values["V"] = np.where(model["seen"], values["V"], V)
    if isinstance(agent, InformedAgent):
        values["R"] = _one_more(values.pop("reward")) + late * model["seen"]
    values |= {f"model.{name}": part for name, part in model.items()}


def _one_more(rows: NDArray[np.generic]) -> NDArray[np.generic]:
    return np.concatenate([rows, np.zeros_like(rows[:1])])


def _decode(value: object, arrays: Arrays) -> Any:
    if isinstance(value, list):
        return [_decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    if tag == "array":
        return arrays[content]
    if tag == "numbers":
        if (dtype := np.dtype(str(content[0]))).kind not in "biuf":
            raise TypeError(dtype)
        return np.array(content[1], dtype)
    if tag == "dict":
        return {_decode(key, arrays): _decode(item, arrays) for key, item in content}
    return _COLLECTIONS[tag](_decode(content, arrays))
