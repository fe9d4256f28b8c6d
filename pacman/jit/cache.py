"""Where compiled code is kept between runs.

Numba recompiles a function when its own file changes, but not when a function that it calls
does. So the folder is named after every file that can hold compiled code: any edit starts a new
one. Users' files are never cached, because they can depend on anything.
"""

import contextlib
import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries agents/ and layouts/ inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent

_FOLDERS = ("jit", "core", "maze", "gridworld", "gym", "planning", "learning", "network", "envs")
SOURCES = sorted(
    path
    for folder in (*(PACKAGE / name for name in _FOLDERS), BUNDLED / "agents")
    for path in folder.rglob("*.py")
)
SOURCE_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in SOURCES)).hexdigest()
# With the times in it, undoing an edit made during a run can't bring back what that run compiled.
_STAMP = [SOURCE_DIGEST, *(path.stat().st_mtime_ns for path in SOURCES)]
_KEEP_SECONDS = 7 * 24 * 3600


@cache
def is_ours(filename: str) -> bool:
    return Path(filename).resolve() in SOURCES


def is_our_class(cls: type) -> bool:
    return is_ours(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")


def try_writing(folder: Path) -> None:
    """On Windows, `os.access` can't tell, and `tempfile` retries almost for ever."""
    (probe := folder / f".{os.urandom(6).hex()}.part").touch(exist_ok=False)
    probe.unlink()


@cache
def folder() -> Path | None:
    """The cache of the present source, or None where nothing can be written."""
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("pacman-rl-lab"))
    stamp = repr([*_STAMP, os.environ.get("NUMBA_BOUNDSCHECK")])
    current = root / f"pacman-{hashlib.sha256(stamp.encode()).hexdigest()[:16]}"
    try:
        current.mkdir(parents=True, exist_ok=True)
        os.utime(current)
        try_writing(current)
    except OSError:
        return None
    for other in root.glob("pacman-" + "[0-9a-f]" * 16):
        with contextlib.suppress(FileNotFoundError):  # another process got there first
            if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    return current


def version_of(owner: type | None, is_wrapped: bool) -> str:
    """Numba would keep all versions of one function in one index, and mix them up."""
    return f"{getattr(owner, '__name__', 'plain')}{'-wrapped' * is_wrapped}"


def holds(function: Callable[..., object], owner: type | None) -> bool:
    """For compiled callers. Numba names its files after the function's."""
    name = f"{Path(function.__code__.co_filename).stem}.{function.__qualname__}"
    pattern = f"{version_of(owner, False)}/*/{name}-*.nbi"
    return any(current.glob(pattern)) if (current := folder()) else False
