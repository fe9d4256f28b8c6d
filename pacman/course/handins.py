"""Finds the students and their answers, as people really hand them in."""

import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pacman.errors import InputError

DEEPEST = 5
UNPACKED_BYTES = 100_000_000
UNPACKED_FILES = 5_000
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")
_CODE = {".py", ".ipynb"}
_STRAYS = ("__macosx", "__pycache__", "site-packages", "node_modules")
# Canvas puts a whole class's files in one folder, as student_userid_fileid_td.py.
_CANVAS = re.compile(r"(?P<student>[^.]+?)(?:_LATE)?(?P<id>_\d+)_\d+_(?P<name>[^.].*)")


def is_stray(name: str) -> bool:
    return name.startswith(".") or name.lower() in _STRAYS


class Roster(NamedTuple):
    students: dict[str, list[Path]]  # each one's folders and files
    unclaimed: Sequence[str] = ()  # code that is nobody's

    @classmethod
    def of(cls, folder: Path, but: Path | None = None) -> "Roster":
        try:
            inside = [path for path in sorted(folder.iterdir()) if not is_stray(path.name)]
        except OSError as error:
            raise InputError(f"can't read {folder}: {error.strerror}") from None
        students, unclaimed = dict[str, list[Path]](), []
        for path in (path for path in inside if not (but and path.resolve() == but.resolve())):
            if student := _owner(path):
                students.setdefault(student, []).append(path)
            elif _CODE & {*map(str.lower, path.suffixes)}:
                unclaimed.append(path.name)
        if not students:
            raise InputError(f"{folder} must hold a zip or a folder for each student, and has none")
        return cls(students, unclaimed)


def _owner(path: Path) -> str | None:
    if path.is_dir():
        return path.name
    if canvas := _CANVAS.fullmatch(path.name):
        return canvas["student"] + canvas["id"]
    return path.stem if path.suffix.lower() in ARCHIVES else None


class HandIn:
    """One student's folders and files. The files, and any zips, are laid out in `scratch`."""

    def __init__(self, parts: Iterable[Path], scratch: Path | None = None) -> None:
        self.files: dict[Path, Path] = {}  # as the student would name each, and where it is
        self._zipped, self._unread = set[Path](), list[OSError]()
        loose = []
        for part in parts:
            if part.is_dir():
                self.files |= self._walk(part)
            else:
                loose.append(part)
        if scratch:
            self._gather(loose, Path(tempfile.mkdtemp(dir=scratch)))
            for archive in [path for path in self.files if path.suffix.lower() == ".zip"]:
                self._unpack(archive, Path(tempfile.mkdtemp(dir=scratch)))

    def _walk(self, folder: Path) -> dict[Path, Path]:
        found = list[Path]()
        for place, inner, names in os.walk(folder, onerror=self._unread.append, followlinks=True):
            within = Path(place).relative_to(folder)
            is_last = len(within.parts) >= DEEPEST or "pyvenv.cfg" in names
            inner[:] = [name for name in inner if not (is_last or is_stray(name))]
            # Unlike pathlib's, this test raises no error for a file that may not be looked at.
            plain = (name for name in names if os.path.isfile(Path(place, name)))  # noqa: PTH113
            found += [within / name for name in plain if not is_stray(name)]
        return {path: folder / path for path in sorted(found)}

    def _gather(self, loose: list[Path], folder: Path) -> None:
        """Under their own names and side by side, so that one can import another."""
        for path in loose:
            name = canvas["name"] if (canvas := _CANVAS.fullmatch(path.name)) else path.name
            try:
                shutil.copyfile(path, folder / (path.name if (folder / name).exists() else name))
            except OSError as error:
                self._unread.append(error)
        self.files = self._walk(folder) | self.files

    def _unpack(self, name: Path, folder: Path) -> None:
        """One that is damaged, locked or too large stays as it is, and `trouble` says so."""
        # zipfile passes on the errors of each decompressor, and those share no other base.
        with suppress(Exception), zipfile.ZipFile(self.files[name]) as archive:
            for member in archive.infolist():  # as Windows PowerShell writes them
                member.filename = member.filename.replace("\\", "/")
            members = [
                member
                for member in archive.infolist()
                if not any(map(is_stray, Path(member.filename).parts))
            ]
            size = sum(member.file_size for member in members)
            if len(members) <= UNPACKED_FILES and size <= UNPACKED_BYTES:
                archive.extractall(folder, members)
                inside = {name / path: place for path, place in self._walk(folder).items()}
                del self.files[name]
                self.files |= inside
                self._zipped.update(inside)

    def candidates(self, name: str) -> list[Path]:
        """The files of that name nearest to the top. The exact spelling beats another case."""
        return self._nearest(name, [path for path in self.files if path.name.lower() == name])

    def answers(self, name: str, known: Collection[str]) -> list[Path]:
        """The candidates, or else the copies. `known` has every exercise's file name."""
        return self.candidates(name) or self.copies(name, known)

    def copies(self, name: str, known: Collection[str]) -> list[Path]:
        """Under that name, or as a browser, a course site or a student renames it."""
        stem = re.escape(name.removesuffix(".py"))
        pattern = rf"(?!test_)(.*[ _-])?{stem}([ _-]+(copy|\d+)| ?\(\d+\))*\.py"
        return [
            path
            for path in self.files
            if (own := path.name.lower()) == name
            or (own not in known and re.fullmatch(pattern, own))
        ]

    def _nearest(self, name: str, paths: list[Path]) -> list[Path]:
        ranks = {path: (path in self._zipped, len(path.parts), path.name != name) for path in paths}
        return [path for path in paths if ranks[path] == min(ranks.values())]

    def trouble(self, name: str, found: Sequence[Path]) -> str | None:
        """Why not exactly one was found. None if nothing like it was handed in."""
        if found:
            return f"There are several: {', '.join(map(str, found[:5]))}. Hand in only one."
        stem = name.removesuffix(".py")
        for path in self.files:
            if stem in path.name.lower() and {*_CODE, ".txt"} & {*path.suffixes}:
                return f"{name} is missing. If {path} is the answer, save it under that name."
        for path in self.files:
            if path.suffix.lower() in ARCHIVES:
                return f"{name} is missing. If it is in {path}, unpack that."
        for error in self._unread:
            return f"{name} is missing, and a file or folder can't be read: {error.strerror}."
        return None
