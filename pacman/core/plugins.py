"""Loads a Python file as a module: a bundled agent or a user's file alike."""

import hashlib
import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import TypeVar

from pacman.errors import InputError, PluginError, blame
from pacman.jit.cache import PACKAGE, is_ours

T = TypeVar("T")
BUNDLED_PREFIX, USER_PREFIX = "pacman_agent_", "pacman_plugin_"

_loading: list[Path] = []  # the users' files that are being run just now
_folders: list[str] = []  # those of the latest few
loaded_files: set[Path] = set()  # every user's file that has been run, until someone clears it
_helpers: set[str] = set()  # the users' modules that they have imported
_INSTALLED = [
    PACKAGE,
    *(Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")),
]


@cache
def is_users_file(filename: str) -> bool:
    """Neither ours, nor Python's, nor an installed library's."""
    path = Path(filename).resolve()
    is_library = "site-packages" in path.parts or filename.startswith("<frozen")
    return not (is_library or is_ours(filename) or any(map(path.is_relative_to, _INSTALLED)))


def beside_importer(choice: T) -> T | Path:
    """A file that another file names may lie beside that one."""
    is_name = isinstance(choice, str) and choice.endswith(".py") and _loading
    nearby = _loading[-1].parent / str(choice) if is_name else None
    return nearby if nearby and nearby.is_file() and not Path(str(choice)).is_file() else choice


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
        with nullcontext() if ours else _importing_beside(path.resolve(), module):
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        blamed = blame(error, str(path))
        raise (
            blamed if isinstance(blamed, InputError) else PluginError(f"{path}: {error}")
        ) from error
    return sys.modules.setdefault(name, module)


class _FreshLoader(SourceFileLoader):
    """A .pyc would miss an edit made within the second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        _helpers.add(module.__name__)
        loaded_files.add(Path(self.path).resolve())
        _send_by_value(module)
        super().exec_module(module)


class _HelperFinder(PathFinder):
    """Finds what users' files import from their own folders, at whatever time they do."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        spec = super().find_spec(name, path)
        # Last, so that a random.py beside it hides nothing; but before a mere folder, such as the
        # `lib` that Windows has on its path.
        if path is None and (spec is None or spec.origin is None):
            spec = super().find_spec(name, _folders) or spec
        if spec is None or not (_loading or _is_imported_by_users_file()):
            return None
        if spec.origin is None and all(map(is_users_file, spec.submodule_search_locations or ())):
            _helpers.add(name)  # a folder without __init__.py
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        elif isinstance(spec.loader, SourceFileLoader) and is_users_file(spec.loader.path):
            spec.loader = _FreshLoader(name, spec.loader.path)
        return spec


def _is_imported_by_users_file() -> bool:
    names = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return any(name.startswith(USER_PREFIX) or name in _helpers for name in names)


def _send_by_value(module: ModuleType) -> None:
    """Another process couldn't import it."""
    import cloudpickle

    cloudpickle.register_pickle_by_value(module)


@contextmanager
def _importing_beside(path: Path, module: ModuleType) -> Iterator[None]:
    """Let a user's file import its neighbours, as a script can. They too are read afresh."""
    if not _loading:
        for name in _helpers:
            sys.modules.pop(name, None)
        _helpers.clear()
    if _HelperFinder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _HelperFinder)
    importlib.invalidate_caches()
    _folders[:] = dict.fromkeys([str(path.parent), *_folders[:3]])
    sys.modules[module.__name__] = module  # a dataclass looks for it while it is being defined
    _send_by_value(module)
    _loading.append(path)
    loaded_files.add(path)
    try:
        yield
    finally:
        _loading.pop()


def blame_users_files(error: BaseException) -> BaseException:
    """The error with its file and line, if it came by way of a user's file."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").startswith(USER_PREFIX):
            return blame(error, frame.f_code.co_filename)
    return error


def summary(thing: object) -> str:
    """The first line of its docstring."""
    return (thing.__doc__ or "").strip().partition("\n")[0]
