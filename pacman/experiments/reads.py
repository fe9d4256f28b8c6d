"""The files that a run reads, so that its result is used again only while they are unchanged."""

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from pacman.core.plugins import is_users_file
from pacman.jit.cache import folder as cache_folder

_opened: list[set[str]] = []


@cache
def _listen() -> None:
    """Python can't remove such a hook again, so only a sweep's workers get it."""

    def hear(event: str, details: tuple[object, ...]) -> None:
        if event == "open" and _opened:
            path, _, flags = details
            is_read = isinstance(flags, int) and not flags & (os.O_WRONLY | os.O_TRUNC)
            if is_read and isinstance(path, str | bytes | os.PathLike):
                _opened[-1].add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100

    sys.addaudithook(hear)


@contextmanager
def recording_reads(ignored: Path) -> Iterator[dict[str, str]]:
    """Afterwards, the dictionary has a digest for each of the user's files that was read."""
    _listen()
    _opened.append(paths := set[str]())
    try:
        yield (reads := dict[str, str]())
    finally:
        _opened.pop()
    folders = [ignored, Path("/proc"), Path("/sys"), cache_folder() or ignored]
    for path in paths:
        if is_users_file(path) and not any(map(Path(path).is_relative_to, folders)):
            reads[path] = _digest(path)


def _digest(path: str) -> str:
    if not Path(path).is_file():
        return "none"
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def are_unchanged(reads: Mapping[str, str]) -> bool:
    return all(_digest(path) == digest for path, digest in reads.items())
