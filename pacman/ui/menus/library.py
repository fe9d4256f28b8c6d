"""The files in a folder that the window can open."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pacman.storage import replays, saves

AGENT, REPLAY, MAZE, GRID, FOLDER = "saved agent", "replay", "maze", "grid", "folder"
KINDS = {saves.SUFFIX: AGENT, replays.SUFFIX: REPLAY, ".lay": MAZE, ".grid": GRID}
HEAD_BYTES = 200


@dataclass(frozen=True)
class Entry:
    path: Path
    kind: str
    modified: float = 0.0


def listed(folder: Path) -> list[Entry]:
    """Whatever can't be read is left out, as is JSON that is no replay."""
    entries = []
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(OSError):
                kind = (
                    FOLDER if path.is_dir() else path.is_file() and KINDS.get(path.suffix.lower())
                )
                if kind and path.name[0] not in "._" and (kind != REPLAY or _is_replay(path)):
                    entries.append(Entry(path, kind, path.stat().st_mtime))
    return entries


def _is_replay(path: Path) -> bool:
    with path.open("rb") as file:
        return replays.FORMAT.encode() in file.read(HEAD_BYTES)


def nearby(folder: Path = Path()) -> list[Entry]:
    """The files of that folder and of its runs/, newest first; and then its folders."""
    entries = listed(folder) + [e for e in listed(folder / "runs") if e.kind != FOLDER]
    return sorted(entries, key=lambda e: (0 if e.kind == FOLDER else -e.modified, e.path.name))
