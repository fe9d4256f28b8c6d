"""From a file to the scene that shows it. No file is ever run."""

from pathlib import Path
from typing import cast

from pacman.api import GridRun, MazeRun
from pacman.errors import InputError
from pacman.gridworld.world import GridWorld
from pacman.maze.world import MazeWorld
from pacman.storage import replays, saves
from pacman.ui.busy import Busy
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.scene import GridScene
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.watch import WatchScene
from pacman.ui.menus import library
from pacman.ui.menus.document import Document
from pacman.ui.menus.editor import EditorScene
from pacman.ui.menus.setup import Setup
from pacman.ui.scene import Host, Scene


def open_file(app: Host, path: Path, setup: Setup) -> None:
    app.push(Busy(lambda: _scene_for(path, setup)))


def _scene_for(path: Path, setup: Setup) -> Scene:
    match library.KINDS.get(path.suffix.lower()):
        case library.AGENT:
            return _saved_agent(path)
        case library.REPLAY:
            return ReplayScene(replays.load_replay(path))
        case library.MAZE:
            return EditorScene(Document.open(path), setup)
        case library.GRID:
            return setup.explore(path)
    if path.suffix.lower() == ".py":
        raise InputError(f"{path.name} is code, and opening a file never runs code: use --agent")
    raise InputError(f"can't open {path.name}: the window opens {', '.join(library.KINDS)} files")


def _saved_agent(path: Path) -> Scene:
    run = saves.load(path)
    if isinstance(run.world, MazeWorld):
        return WatchScene(cast(MazeRun, run))
    if isinstance(run.world, GridWorld):
        return GridScene(Lab(cast(GridRun, run)))
    raise InputError(f"{path.name} is for a {run.world.kind} world, which has no window")
