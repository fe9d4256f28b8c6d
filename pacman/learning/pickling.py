"""Sends a run to another process, with the user's classes, which that process can't import."""

import io
import pickle
import types
from typing import TypeVar

from pacman.core.plugins import BUNDLED_PREFIX
from pacman.jit.struct import own_values
from pacman.learning.agent import Agent
from pacman.learning.loader import find_agent

T = TypeVar("T")
_REMADE = ("_defaults_", "_layout_")


def dumps(thing: object) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> object:
            is_agent_class = isinstance(value, type) and issubclass(value, Agent)
            return (is_agent_class and _recipe(value)) or super().reducer_override(value)  # type: ignore[arg-type]

    Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue()


def revive(cls: type[T], attributes: bytes) -> T:
    thing = object.__new__(cls)
    vars(thing).update(pickle.loads(attributes))
    return thing


def _recipe(kind: type[Agent]) -> tuple[object, ...] | None:
    if kind.__module__.startswith("pacman."):
        return None
    if kind.__module__.startswith(BUNDLED_PREFIX):
        return find_agent, (kind.__module__.removeprefix(BUNDLED_PREFIX),)
    members = {
        name: value
        for name, value in own_values(kind).items()
        if name == "__init__" or not (name.startswith("__") or name in _REMADE)
    }
    head = {"__module__": kind.__module__, "__annotations__": vars(kind).get("__annotations__", {})}
    # The members come second, since they may refer to the class.
    return _bare_class, (kind.__name__, kind.__bases__, head), members, None, None, _fill


def _bare_class(name: str, bases: tuple[type, ...], head: dict[str, object]) -> type:
    return types.new_class(name, bases, exec_body=lambda body: body.update(head))


def _fill(kind: type, members: dict[str, object]) -> None:
    for name, value in members.items():
        setattr(kind, name, value)
        if hasattr(value, "__set_name__"):
            value.__set_name__(kind, name)
