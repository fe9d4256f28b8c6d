"""Loads a Python file as a module: a bundled agent or a user's file alike."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import ModuleType

from pacman.errors import InputError, PluginError, blame
from pacman.jit.cache import is_ours

BUNDLED_PREFIX, USER_PREFIX = "pacman_agent_", "pacman_plugin_"

_helpers: dict[Path, dict[str, Path]] = {}  # for each user's file, its neighbours that it imported


def load_module(path: Path) -> ModuleType:
    """Run the file. A user's file is read afresh each time, so an edit always takes effect."""
    ours = is_ours(str(path))
    digest = hashlib.sha256(bytes(path.resolve())).hexdigest()[:8]
    name = BUNDLED_PREFIX + path.stem if ours else USER_PREFIX + digest
    if ours and name in sys.modules:
        return sys.modules[name]
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    module = ModuleType(name)
    module.__file__ = str(path)
    try:
        with nullcontext() if ours else _importing_beside(path.resolve()):
            if not ours:  # a dataclass looks for its module while it is being defined
                sys.modules[name] = module
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except Exception as error:
        blamed = blame(error, str(path))
        raise (
            blamed if isinstance(blamed, InputError) else PluginError(f"{path}: {error}")
        ) from error
    return sys.modules.setdefault(name, module)


@contextmanager
def _importing_beside(path: Path) -> Iterator[None]:
    """Let a user's file import its neighbours, as a script can. They too are read afresh."""
    for helpers in _helpers.values():
        for helper in helpers:
            sys.modules.pop(helper, None)
    importlib.invalidate_caches()
    before, no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(path.parent))  # last, so that a random.py beside it hides nothing
    sys.dont_write_bytecode = True  # a .pyc would miss an edit made within the second
    try:
        yield
    finally:
        sys.path.pop()
        sys.dont_write_bytecode = no_bytecode
        files = {
            name: getattr(sys.modules[name], "__file__", None) for name in set(sys.modules) - before
        }
        _helpers[path] = {
            name: Path(file)
            for name, file in files.items()
            if file and Path(file).parent == path.parent and not name.startswith(USER_PREFIX)
        }


def helper_files(path: Path) -> list[Path]:
    """The files beside a loaded one that it imported."""
    return sorted(_helpers.get(path.resolve(), {}).values())


def blame_users_files(error: BaseException) -> BaseException:
    """The error with its file and line, if it came by way of a user's file."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").startswith(USER_PREFIX):
            return blame(error, frame.f_code.co_filename)
    return error


def summary(thing: object) -> str:
    """The first line of its docstring."""
    return (thing.__doc__ or "").strip().partition("\n")[0]
