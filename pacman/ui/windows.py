"""Each function opens the window on one scene, and returns when it is closed."""

from collections.abc import Callable

from pacman.api import MazeRun
from pacman.storage.replays import Replay
from pacman.ui.app import App
from pacman.ui.background import in_background
from pacman.ui.busy import Busy
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.scene import GridScene
from pacman.ui.maze.haunt import GhostScene
from pacman.ui.maze.learning import LearningScene
from pacman.ui.maze.play import PlayScene, keyboard_run
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.tutor import Tutor
from pacman.ui.maze.updating import UpdateScene
from pacman.ui.maze.watch import WatchScene
from pacman.ui.menus.document import Document
from pacman.ui.menus.editor import EditorScene
from pacman.ui.menus.setup import Setup
from pacman.ui.title import TitleScene


def title() -> None:
    app = App(TitleScene())
    in_background(lambda: PlayScene(keyboard_run(0, {})))  # compiles while the menu is being read
    app.run()


def play(seed: int | None, options: dict[str, object], keep: Callable[[Replay], None]) -> None:
    App(Busy(lambda: PlayScene(keyboard_run(seed, options), keep))).run()


def watch(run: MazeRun, game: int = 0) -> None:
    App(Busy(lambda: WatchScene(run, game))).run()


def haunt(run: MazeRun, game: int = 0) -> None:
    App(Busy(lambda: GhostScene(run, game))).run()


def show_learning(run: MazeRun, episodes: int, trained: Callable[[], object]) -> None:
    App(Busy(lambda: LearningScene(run, episodes, trained))).run()


def show_updates(tutor: Tutor) -> None:
    App(Busy(lambda: UpdateScene(tutor))).run()


def edit(document: Document) -> None:
    App(EditorScene(document, Setup())).run()


def replay(recording: Replay) -> None:
    App(Busy(lambda: ReplayScene(recording))).run()


def grid_lab(lab: Callable[[], Lab], view: str) -> None:
    App(Busy(lambda: GridScene(lab(), view))).run()
