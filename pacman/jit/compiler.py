"""Hands our functions to Numba, and keeps the results in the cache."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from pacman.errors import PluginError
from pacman.jit import cache, operations, recursion, vector_code  # noqa: F401
from pacman.jit.clock import compile_listeners
from pacman.jit.extension import StructType, numba_type
from pacman.jit.layout import Declaration

LOCK = global_compiler_lock


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if cache.is_ours(started.data["dispatcher"].py_func.__code__.co_filename):
            for listener in compile_listeners:
                listener()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())


def dispatcher(declared: Declaration, is_wrapped: bool) -> Any:
    """Numba's wrapper. Our own annotations fix one signature, so each compiles only once."""
    folder = cache.folder() if declared.is_ours else None
    # Users' code is checked for bad indices and division by zero, as it would be in Python.
    safety = {"error_model": "numpy"} if declared.is_ours else {"boundscheck": True}
    jit = numba.njit(
        cache=bool(folder),
        no_cfunc_wrapper=True,
        no_cpython_wrapper=not is_wrapped,
        pipeline_class=operations.Pipeline if declared.is_ours else recursion.UsersPipeline,
        **safety,
        **{"forceinline": False} | declared.options,  # else it would take its first caller's
    )
    version = cache.version_of(declared.owner, is_wrapped)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, f"{folder}/{version}"
    try:
        wrapped = jit(declared.function)
    finally:
        numba.config.CACHE_DIR = usual
    if declared.is_ours:
        *parameters, returns = (numba_type(hint) for hint in declared.hints.values())
        if all(kind is not None for kind in parameters):
            _compile(wrapped, parameters, returns)
            wrapped.disable_compile()
    return wrapped


def entry(declared: Declaration, wrapped: Any) -> tuple[Callable[..., Any], bool]:
    """What Python calls, and whether that is the machine code of one fixed signature."""
    if not wrapped._can_compile:
        return wrapped.get_overload(wrapped.signatures[0]), True

    def call(*arguments: object) -> object:
        with _explaining(declared.function):
            return wrapped(*arguments)

    return call, False


def address(declared: Declaration, like: Declaration, owner: type | None) -> int:
    """The machine code of a function. What it leaves unannotated is taken from `like`."""
    wrapped = declared.dispatcher
    if wrapped._can_compile:
        *own, _ = (numba_type(hint) for hint in declared.hints.values())
        *wanted, returns = (numba_type(hint) for hint in like.hints.values())
        if owner and not isinstance(own[0], StructType):  # it was assigned to the class later
            own[0] = numba_type(owner)
        parameters = [
            mine if isinstance(mine, StructType) and isinstance(other, StructType) else other
            for mine, other in zip(own, wanted, strict=True)
        ]
        earlier = wrapped.overloads.get(tuple(parameters))
        if earlier and earlier.signature.return_type != returns:  # from a call by Python
            del wrapped.overloads[tuple(parameters)]
        _compile(wrapped, parameters, returns)
        result = wrapped.overloads[tuple(parameters)]
    else:
        (result,) = wrapped.overloads.values()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _compile(wrapped: Any, parameters: list[Any], returns: Any) -> None:
    is_array = isinstance(returns, numba.types.Array)  # inferred, since it may be read-only
    with _explaining(wrapped.py_func):
        wrapped.compile(tuple(parameters) if returns is None or is_array else returns(*parameters))


@contextmanager
def _explaining(function: Callable[..., Any]) -> Iterator[None]:
    try:
        yield
    except (numba.core.errors.NumbaError, numba.core.errors.UnsupportedBytecodeError) as error:
        code = function.__code__
        if cache.is_ours(code.co_filename):
            raise
        text = re.sub(r"\x1b\[\d+m", "", str(error))
        cause = next(row for row in text.splitlines() if row and not row.startswith("Failed in"))
        line = getattr(getattr(error, "loc", None), "line", None) or code.co_firstlineno
        raise PluginError(
            f"{code.co_filename}, line {line}: {code.co_name} can't be compiled "
            f"({cause.strip(' :')}). Without @compiled it runs as plain Python."
        ) from error
