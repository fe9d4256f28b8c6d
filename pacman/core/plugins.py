"""Loads a Python file as a module: a bundled agent or a user's file alike."""

import hashlib
import sys
from pathlib import Path
from types import ModuleType

from pacman.errors import InputError, PluginError, blame
from pacman.jit.cache import is_ours

_helpers: dict[Path, dict[str, Path]] = {}


def load_module(path: Path) -> ModuleType:
    """Run the file. A user's file is read afresh each time, so an edit always takes effect."""
    ours = is_ours(str(path))
    digest = hashlib.sha256(str(path.resolve()).encode(errors="replace")).hexdigest()[:8]
    name = f"pacman_agent_{path.stem}" if ours else f"pacman_plugin_{digest}"
    if ours and name in sys.modules:
        return sys.modules[name]
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # As for a script, the files beside it can be imported. They come last, so they hide nothing.
    if not ours and (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    for helpers in () if ours else _helpers.values():  # they may have been edited too
        for helper in helpers:
            sys.modules.pop(helper, None)
    imported = set(sys.modules)
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except Exception as error:
        del sys.modules[name]
        blamed = blame(error, str(path))
        raise (
            blamed if isinstance(blamed, InputError) else PluginError(f"{path}: {error}")
        ) from error
    finally:
        _helpers[path.resolve()] = {
            helper: Path(file)
            for helper in set(sys.modules) - imported
            if (file := getattr(sys.modules[helper], "__file__", None))
            and Path(file).parent == path.resolve().parent
        }
    return module


def helper_files(path: Path) -> list[Path]:
    """The files beside a loaded one that it imported."""
    return sorted(_helpers.get(path.resolve(), {}).values())


def summary(thing: object) -> str:
    """The first line of its docstring."""
    return (thing.__doc__ or "").strip().partition("\n")[0]
