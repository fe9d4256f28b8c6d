"""Opens the window that suits a run or a replay, from Python."""

from typing import cast

from pacman import limits
from pacman.api import GridRun, GymRun, MazeRun
from pacman.errors import InputError
from pacman.gridworld.world import GridWorld
from pacman.learning.run import AnyRun, Run
from pacman.maze.world import MazeWorld
from pacman.storage.replays import Replay
from pacman.ui import environment, windows
from pacman.ui.display import has_display
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.snapshot import VALUES


def show(subject: AnyRun | Replay, game: int = 0) -> None:
    """Returns when the window is closed. In the maze, it opens on that evaluation game."""
    if not isinstance(subject, Run | Replay):
        raise InputError(f"show takes a run or a replay, not a {type(subject).__name__}")
    if not has_display():
        raise InputError("there is no display here. A notebook shows it by itself; or use save_gif")
    if isinstance(subject, Replay):
        windows.replay(subject)
    elif isinstance(subject.world, MazeWorld):
        windows.watch(cast(MazeRun, subject), limits.whole("game", game, 0, limits.COUNT))
    elif isinstance(subject.world, GridWorld):
        windows.grid_lab(lambda: Lab(cast(GridRun, subject)), VALUES)
    else:
        environment.show(cast(GymRun, subject))
