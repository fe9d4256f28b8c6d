"""Finds the answers in a folder, as people really hand them in."""

import os
from pathlib import Path

DEEPEST = 5
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")
_STRAYS = ("__macosx", "__pycache__", "site-packages", "node_modules")


def is_stray(name: str) -> bool:
    return name.startswith(".") or name.lower() in _STRAYS


class HandIn:
    def __init__(self, folder: Path) -> None:
        self.folder, self.files, self._unread = folder, list[Path](), list[OSError]()
        for place, inner, names in os.walk(folder, onerror=self._unread.append, followlinks=True):
            within = Path(place).relative_to(folder)
            is_last = len(within.parts) >= DEEPEST or "pyvenv.cfg" in names
            inner[:] = [name for name in inner if not (is_last or is_stray(name))]
            # Unlike pathlib's, this test raises no error for a file that may not be looked at.
            plain = (name for name in names if os.path.isfile(Path(place, name)))  # noqa: PTH113
            self.files += [within / name for name in plain if not is_stray(name)]
        self.files.sort()

    def candidates(self, name: str) -> list[Path]:
        """The files of that name nearest to the top. The exact spelling beats another case."""

        def rank(path: Path) -> tuple[int, bool]:
            return len(path.parts), path.name != name

        named = [path for path in self.files if path.name.lower() == name]
        return [path for path in named if rank(path) == min(map(rank, named))]

    def trouble(self, name: str) -> str:
        """Why there isn't exactly one candidate."""
        if found := self.candidates(name):
            return f"There are several: {', '.join(map(str, found[:5]))}. Hand in only one."
        stem = name.removesuffix(".py")
        for path in self.files:
            if stem in path.name.lower() and {".py", ".ipynb", ".txt"} & {*path.suffixes}:
                return f"{name} is missing. If {path} is the answer, save it under that name."
        for path in self.files:
            if path.suffix.lower() in ARCHIVES:
                return f"{name} is missing. If it is in {path}, unpack that."
        for error in self._unread:
            return f"{name} is missing, and a folder can't be read: {error.strerror}."
        return f"{name} is missing."
