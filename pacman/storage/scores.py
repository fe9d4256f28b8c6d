"""High scores, kept in the user's data folder."""

import hashlib
import json
from pathlib import Path

import platformdirs

from pacman import limits
from pacman.core import files
from pacman.errors import InputError
from pacman.maze.world import MazeWorld
from pacman.storage import documents

FORMAT, VERSION = "pacman-scores", 1


def _path() -> Path:
    return Path(platformdirs.user_data_dir("pacman-rl-lab"), "scores.json")


def _key(world: MazeWorld) -> str:
    """Only games on the same maze, with the same ghosts and lives, compete."""
    maze = hashlib.sha256("\n".join(world.layout.rows).encode()).hexdigest()[:12]
    return f"{maze} {world.options.ghosts} {len(world.first.ghosts)} {world.first.lives}"


def _read() -> dict[str, int]:
    if not _path().exists():
        return {}
    text = files.read_text(_path(), limits.MAZE_FILE_BYTES)
    try:
        return dict(documents.field(documents.parse(text, FORMAT, VERSION), "scores", dict, int))
    except InputError as error:
        raise InputError(f"{_path()}: {error}") from None


def high_score(world: MazeWorld) -> int:
    return _read().get(_key(world), 0)


def submit(world: MazeWorld, score: int) -> None:
    """Keep the score if it is a record. A file that can't be read is an error, and stays."""
    scores = _read()
    if score > scores.get(_key(world), 0):
        document = {"format": FORMAT, "version": VERSION, "scores": scores | {_key(world): score}}
        files.write_text(_path(), json.dumps(document, indent=1))
