"""Finds out whether an answer has the bundled code do its work. A copy of that code passes."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import FunctionType, ModuleType

from pacman.core.plugins import is_users_file
from pacman.jit.cache import BUNDLED
from pacman.jit.frozen import named_values, names_in
from pacman.jit.struct import own_values
from pacman.learning.agent import Agent
from pacman.learning.belongings import is_users
from pacman.learning.reading import function_of
from pacman.learning.run import Run

# What finds, runs or stands in for a bundled agent: by its name, and by its module.
_NAMES = {"find_agent", "train_grid", "make_run", "planner_of", "Planner", "_planner_", "_improve"}
_MODULES = ("pacman.api", "pacman.course", "pacman.planning", "pacman.learning.loader")
_FEATURES = "pacman.maze.features"
_ADVICE = "The exercise is to write that yourself."


def in_agent(kind: type[Agent], reference: type[Agent], writes: Sequence[str]) -> str | None:
    """What to tell the student, if it inherits the first of `writes`, or calls ours of any."""

    def is_lent(member: object) -> bool:
        function = function_of(member)
        if function is None or function.__name__ not in writes:
            return False
        is_references = function is function_of(getattr(reference, function.__name__, None))
        is_bundled = Path(function.__code__.co_filename).resolve().parent == BUNDLED / "agents"
        return is_bundled or (is_references and kind is not reference)

    if writes and is_lent(getattr(kind, writes[0], None)):
        return f"{kind.__name__} takes `{writes[0]}` from a bundled agent. {_ADVICE}"
    things = list(_reachable([kind]))
    functions = [thing for thing in things if isinstance(thing, FunctionType)]
    names = {name for function in functions for name in names_in(function.__code__)}
    lenders = [thing if isinstance(thing, type) else type(thing) for thing in things]
    for function in filter(_is_own, functions):
        own_names = set(names_in(function.__code__))
        if used := own_names & _NAMES:
            return _using(min(used))
        for name in own_names.intersection(writes) if "super" in own_names else ():
            bases = [base for base in kind.__mro__ if name in vars(base) and not is_users(base)]
            if bases and is_lent(getattr(bases[0], name)):
                return _using(f"super().{name}")
    for lender in lenders:
        for name in names.intersection(writes):
            if is_lent(getattr(lender, name, None)):
                return _using(f"{lender.__name__}.{name}")
    for thing in things:
        if is_lent(thing) or isinstance(thing, Run) or _module_of(thing).startswith(_MODULES):
            return _using(getattr(thing, "__name__", type(thing).__name__))
    return None


def in_features(features: Iterable[object]) -> str | None:
    for thing in _reachable(features):
        imports = names_in(thing.__code__, "IMPORT_NAME") if _is_own(thing) else ()  # type: ignore[attr-defined]
        if any(name.startswith(_FEATURES) for name in (_module_of(thing), *imports)):
            return _using("the bundled features")
    return None


def _using(name: str) -> str:
    return f"It has the bundled code do its work, through {name}. {_ADVICE}"


def _module_of(thing: object) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    return str(name)


def _is_own(thing: object) -> bool:
    return isinstance(thing, FunctionType) and is_users_file(thing.__code__.co_filename)


def _reachable(roots: Iterable[object]) -> Iterator[object]:
    """Whatever the student's code names, however indirectly. Ours is named, but not entered."""
    waiting, met = list(roots), set[int]()
    for named in waiting:  # it grows as we go
        if id(thing := function_of(named) or named) in met:
            continue
        met.add(id(thing))
        yield thing
        if isinstance(thing, FunctionType) and _is_own(thing):
            waiting += [*named_values(thing).values(), *(thing.__defaults__ or ())]
        elif inspect.isclass(thing) and is_users(thing):
            for base in filter(is_users, thing.__mro__[:-1]):
                # A copy of a bundled solver has a `shortcut`, which the engine never takes.
                waiting += [v for k, v in own_values(base).items() if k != "shortcut"]
