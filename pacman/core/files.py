"""Reading users' files within limits, and writing files without ever spoiling one."""

import glob
import itertools
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pacman.errors import InputError, unknown
from pacman.jit.cache import BUNDLED, try_writing

PathLike = str | os.PathLike[str]
LONGEST_PATH = 4000


def bundled(folder: str, suffix: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((BUNDLED / folder).glob(f"*{suffix}"))}


def locate(kind: str, name: PathLike, folder: str, suffix: str) -> Path:
    """A bundled file by its name, or else the user's file by its path."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"the {kind} must be a name or a path, not {name!r:.40}")
    if {"\n", "\0"} & set(str(name)) or len(str(name)) > LONGEST_PATH:
        parser = "parse_grid" if kind == "grid" else "parse_layout"
        raise InputError(f"{name!r:.40} is no {kind}'s name or path. For a drawing, use {parser}")
    ours, path = bundled(folder, suffix), Path(name)
    if isinstance(name, str) and name.lower() in ours:
        return ours[name.lower()]
    if path.suffix or len(path.parts) > 1 or path.is_file():
        return path
    if Path(f"{name}{suffix}").is_file():
        raise InputError(f"unknown {kind} {str(name)!r}. Did you mean your file {name}{suffix}?")
    if folder == "layouts" and (home := home_of_layout(str(name))):
        raise InputError(f"unknown {kind} {str(name)!r}. {home}")
    raise unknown(kind, str(name), [*ours, f"FILE{suffix}"])


def home_of_layout(name: str) -> str:
    """Where a name belongs, for one that was given to another kind of world; else empty."""
    if name.lower() in bundled("layouts", ".lay"):
        return "It is a maze: use `python -m pacman -l`, or in Python pacman.train"
    if name.lower() in bundled("layouts", ".grid"):
        return "It is a grid: use `python -m pacman gridworld`, or in Python pacman.train_grid"
    if re.fullmatch(r"\S+-v\d+", name):
        return "For a Gymnasium ID, use `python -m pacman gym`, or in Python pacman.train_gym"
    return ""


def read_text(path: PathLike, max_bytes: int) -> str:
    try:
        with Path(path).open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise InputError(f"{path}: the file is over the limit of {max_bytes:,} bytes")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"can't read {path}: {why_unread(path, error)}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as plain UTF-8") from None


def why_unread(path: PathLike, error: OSError) -> str:
    """People leave a suffix off, and Notepad adds one unseen."""
    longer = glob.iglob(f"{glob.escape(str(path))}.*")  # noqa: PTH207
    meant = min(longer, default="") if isinstance(error, FileNotFoundError) else ""
    return f"{error.strerror}{f'. Did you mean {meant}?' if meant else ''}"


def numbered_rows(text: str) -> list[tuple[int, str]]:
    """The lines with their numbers, without the blank ones at either end."""
    rows = list(enumerate(text.removeprefix("\ufeff").splitlines(), 1))
    filled = [index for index, (_, row) in enumerate(rows) if row.strip()]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def check_writable(path: PathLike) -> None:
    """Fail now, rather than after the work, if `path` can't be written."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"can't write {path}: it is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"can't write {path}: it is read-only")
        folder = next(parent for parent in target.absolute().parents if parent.exists())
        try_writing(folder)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[object] = ()) -> None:
    """Each output must be writable, and must replace neither another nor an input."""
    taken = {os.path.realpath(p) for p in inputs if isinstance(p, str) and os.path.isfile(p)}  # noqa: PTH113
    for path in outputs:
        if path is not None:
            check_writable(path)
            if os.path.realpath(path) in taken:
                raise InputError(f"can't write {path}: this command uses it for something else")
            taken.add(os.path.realpath(path))


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    check_writable(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())


def new_name(stem: str, suffix: str) -> Path:
    """A name in runs/ that no other run has, even one that starts at the same moment."""
    while (path := Path("runs", f"{stem}-{secrets.token_hex(3)}{suffix}")).exists():
        pass
    return path


def numbered(path: PathLike) -> str:
    """The first of name-2, name-3 and so on that doesn't exist yet."""
    first = Path(path)
    names = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
    return str(next(name for name in names if not name.exists()))
