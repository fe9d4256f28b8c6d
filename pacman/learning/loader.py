"""Finds an agent's class: a file in agents/ by its name, or a user's file by its path."""

import sys
from pathlib import Path

from pacman.core import files
from pacman.core.plugins import BUNDLED_PREFIX, USER_PREFIX, beside_importer, load_module
from pacman.errors import InputError
from pacman.learning.agent import Agent

AgentChoice = str | Path | type[Agent]


def find_agent(choice: AgentChoice) -> type[Agent]:
    """The class, ready to run or to subclass. Of several in one file, the last one counts."""
    if isinstance(choice, type) and issubclass(choice, Agent):
        return choice
    if isinstance(choice, Agent):
        raise InputError(f"give the class {type(choice).__name__} itself, without brackets")
    if isinstance(choice, type):
        raise InputError(f"{choice.__name__} is no agent: that is a subclass of pacman.Agent")
    path = files.locate("agent", beside_importer(choice), "agents", ".py")
    module = load_module(path)
    classes = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Agent)
        if value.__module__ == module.__name__
    ]
    if not classes:
        raise InputError(f"{path} has no agent: it needs a subclass of pacman.Agent")
    return classes[-1]


def bundled_agents() -> dict[str, type[Agent]]:
    return {name: find_agent(name) for name in files.bundled("agents", ".py")}


def bundled_name(agent: type[Agent]) -> str | None:
    """The name of a bundled agent; None for a user's."""
    prefix, _, name = agent.__module__.partition(BUNDLED_PREFIX)
    return name if name and not prefix else None


def source_file(agent: type[Agent]) -> str:
    return getattr(sys.modules.get(agent.__module__), "__file__", None) or ""


def agent_name(agent: type[Agent]) -> str:
    """What to call it: its file's name if the loader found it, or else its class's."""
    was_loaded = agent.__module__.startswith((BUNDLED_PREFIX, USER_PREFIX))
    return Path(source_file(agent)).stem if was_loaded else agent.__name__
