"""Hands our functions to Numba, and keeps the results in the cache."""

import re
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from pacman.errors import PluginError
from pacman.jit import cache
from pacman.jit.extension import StructType, numba_type
from pacman.jit.function import Compiled, compile_listeners


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if cache.is_ours(started.data["dispatcher"].py_func.__code__.co_filename):
            for listener in compile_listeners:
                listener()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())


@global_compiler_lock  # type: ignore[untyped-decorator]
def dispatcher(function: Compiled) -> Any:
    """Numba's wrapper. Our own annotations fix one signature, so each compiles only once."""
    if "dispatcher" in vars(function):  # another thread made it while this one waited
        return function.dispatcher
    ours = cache.is_ours(function.function.__code__.co_filename)
    folder = cache.folder() if ours else None
    # Users' code is checked for bad indices and division by zero, as it would be in Python.
    safety = {"error_model": "numpy"} if ours else {"boundscheck": True}
    jit = numba.njit(cache=bool(folder), no_cfunc_wrapper=True, **safety, **function.options)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        wrapped = jit(function.function)
    finally:
        numba.config.CACHE_DIR = usual
    *parameters, returns = (numba_type(hint) for hint in function.hints.values())
    if ours and all(kind is not None for kind in parameters):
        _compile(wrapped, parameters, returns)
        wrapped.disable_compile()
    vars(function)["dispatcher"] = wrapped
    return wrapped


def entry(function: Compiled) -> Callable[..., Any]:
    wrapped = function.dispatcher
    fixed = not wrapped._can_compile
    call: Callable[..., Any] = wrapped.get_overload(wrapped.signatures[0]) if fixed else wrapped
    return call


def address(function: Compiled, like: Compiled) -> int:
    """The machine code of `function`. What it leaves unannotated is taken from `like`."""
    *own, _ = (numba_type(hint) for hint in function.hints.values())
    *wanted, returns = (numba_type(hint) for hint in like.hints.values())
    parameters = [
        mine if isinstance(mine, StructType) and isinstance(other, StructType) else other
        for mine, other in zip(own, wanted, strict=True)
    ]
    wrapped = function.dispatcher
    if tuple(parameters) not in wrapped.overloads:
        _compile(wrapped, parameters, returns)
    result = wrapped.overloads[tuple(parameters)]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _compile(wrapped: Any, parameters: list[Any], returns: Any) -> None:
    is_array = isinstance(returns, numba.types.Array)  # inferred, since it may be read-only
    signature = tuple(parameters) if returns is None or is_array else returns(*parameters)
    try:
        wrapped.compile(signature)
    except (numba.core.errors.NumbaError, numba.core.errors.UnsupportedBytecodeError) as error:
        code = wrapped.py_func.__code__
        if cache.is_ours(code.co_filename):
            raise
        text = re.sub(r"\x1b\[\d+m", "", str(error))
        cause = next(row for row in text.splitlines() if row and not row.startswith("Failed in"))
        line = getattr(getattr(error, "loc", None), "line", None) or code.co_firstlineno
        raise PluginError(
            f"{code.co_filename}, line {line}: {code.co_name} can't be compiled "
            f"({cause.strip(' :')}). Without @compiled it runs as plain Python."
        ) from error
