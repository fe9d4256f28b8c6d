"""What can be told of an agent's class from its code, without running it."""

import dis
import inspect
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType

from pacman.core.plugins import is_users_file
from pacman.jit.cache import is_ours
from pacman.jit.frozen import names_in
from pacman.jit.struct import own_values


def function_of(member: object) -> FunctionType | None:
    """The Python function behind a method, however it is decorated."""
    for name in ("function", "fget", "__func__"):
        member = getattr(member, name, member)
    found = inspect.unwrap(member) if callable(member) else None
    return found if isinstance(found, FunctionType) else None


def is_bundled(function: Callable[..., object]) -> bool:
    found = function_of(function)
    return found is not None and is_ours(found.__code__.co_filename)


def own_classes(kind: type) -> list[type]:
    """It and its bases, but for our base classes: a user's, or a bundled agent's."""
    return [base for base in kind.__mro__[:-1] if not base.__module__.startswith("pacman.")]


def own_functions(kind: type) -> dict[str, FunctionType]:
    members = {k: v for base in reversed(own_classes(kind)) for k, v in own_values(base).items()}
    return {name: found for name, member in members.items() if (found := _written(member))}


def _written(member: object) -> FunctionType | None:
    found = function_of(member)
    return found if found and not found.__module__.startswith("pacman.") else None


def reached(kind: type, *methods: str) -> list[FunctionType]:
    """Those of its own methods, or else all, and the user's helpers that they call."""
    functions = own_functions(kind)
    found = [functions[name] for name in methods or functions if name in functions]
    for function in found:  # it grows as we go
        for name in names_in(function.__code__):
            inherited = (own_values(base).get(name) for base in own_classes(kind))
            for helper in map(_written, (*inherited, function.__globals__.get(name))):
                is_users = helper and is_users_file(helper.__code__.co_filename)
                found += [helper] if helper and is_users and helper not in found else []
    return found


def _codes(kind: type) -> Iterator[CodeType]:
    for base in own_classes(kind):
        yield from (f.__code__ for f in map(_written, own_values(base).values()) if f)


def mentions(kind: type, name: str) -> bool:
    return any(name in names_in(code) for code in _codes(kind))


def counts_visits(kind: type) -> bool:
    """It calls `visit`, or assigns to an item of `N`. Then no one must count for it as well."""
    for code in _codes(kind):
        steps = [
            (step, step.positions and step.positions[::2]) for step in dis.get_instructions(code)
        ]
        stores = {start for step, start in steps if step.opname == "STORE_SUBSCR"}
        if any(step.argval == "N" and start in stores for step, start in steps):
            return True
    return mentions(kind, "visit")
