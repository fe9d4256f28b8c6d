"""Tables of high scores, kept in the user's data folder."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import platformdirs

from pacman import limits
from pacman.core import files
from pacman.errors import InputError
from pacman.maze.world import MazeWorld
from pacman.storage import documents
from pacman.storage.documents import field

FORMAT, VERSION = "pacman-scores", 2
PLACES, INITIALS = 10, 3
FILE_BYTES = 20 * limits.MAZE_FILE_BYTES


@dataclass(frozen=True)
class Entry:
    score: int
    level: int = 0  # the one reached; 0 where it wasn't kept
    name: str = ""


Table = list[Entry]  # the best first


def _path() -> Path:
    return Path(platformdirs.user_data_dir("pacman-rl-lab"), "scores.json")


def _key(world: MazeWorld) -> str:
    """Only games on the same maze, with the same ghosts, lives and rules, compete."""
    maze, options = hashlib.sha256("\n".join(world.layout.rows).encode()).hexdigest(), world.options
    return f"{maze[:12]} {options.ghosts} {len(world.first.ghosts)} {options.lives} {options.rules}"


def _parse(text: str) -> dict[str, Table]:
    document = documents.parse(text, FORMAT, VERSION)
    if document["version"] == 1:  # one record for each game, all under the cs188 rules
        records = field(document, "scores", dict, int)
        return {f"{key} cs188": [Entry(score)] for key, score in records.items()}
    tables = field(document, "tables", dict, list)
    return {key: _ranked([*map(_entry, table)]) for key, table in tables.items()}


def _entry(given: object) -> Entry:
    return Entry(field(given, "score", int), field(given, "level", int), field(given, "name", str))


def _ranked(table: Table) -> Table:
    """Of equal scores, the earlier stays ahead."""
    return sorted(table, key=lambda entry: -entry.score)[:PLACES]


def _read() -> dict[str, Table]:
    if not _path().exists():
        return {}
    text = files.read_text(_path(), FILE_BYTES)
    try:
        return _parse(text)
    except InputError as error:
        raise InputError(f"{_path()}: {error}") from None


def _write(tables: dict[str, Table]) -> None:
    plain = {key: [*map(asdict, table)] for key, table in tables.items()}
    document = {"format": FORMAT, "version": VERSION, "tables": plain}
    files.write_text(_path(), json.dumps(document, indent=1))


def table(world: MazeWorld) -> Table:
    return _read().get(_key(world), [])


def high_score(world: MazeWorld) -> int:
    return max((entry.score for entry in table(world)), default=0)


def submit(world: MazeWorld, score: int, level: int = 0, name: str = "") -> int | None:
    """Returns its place in the table, from 0, if it has earned one.

    A file that can't be read is an error, and stays.
    """
    tables = _read()
    rivals = tables.get(_key(world), [])
    place = sum(rival.score >= score for rival in rivals)
    if score <= 0 or place >= PLACES:
        return None
    _write(tables | {_key(world): _ranked([*rivals, Entry(score, level, name)])})
    return place


def sign(world: MazeWorld, entry: Entry, name: str) -> None:
    """Put a name to an entry, wherever another window's scores may have moved it meanwhile."""
    tables = _read()
    entries = tables.get(_key(world), [])
    if places := [place for place, other in enumerate(entries) if other == entry]:
        entries[places[-1]] = replace(entry, name=name)
        _write(tables)
