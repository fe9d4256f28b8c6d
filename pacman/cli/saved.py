"""`watch` and `replay`: open what an earlier run wrote."""

from collections.abc import Callable

from pacman.cli import grid, gym, maze, steps
from pacman.cli.options import Given
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.core import files
from pacman.core.world import World
from pacman.errors import InputError
from pacman.gridworld.world import GridWorld
from pacman.gym.world import GymWorld
from pacman.maze.world import MazeWorld
from pacman.storage import replays, saves
from pacman.worlds import WORLDS

_FRONTS: dict[type[World], Callable[..., int]] = {
    MazeWorld: maze.carry_out,
    GridWorld: grid.carry_out,
    GymWorld: gym.carry_out,
}


def watch(given: Given) -> int:
    task = Task.of(given | {"episodes": 0})
    with Terminal(task.as_json).open() as terminal:
        run = saves.load(str(task.load), task.agent, seed=task.seed, **task.options)
        if not isinstance(run.world, MazeWorld):
            task.refuse("as_ghost", "only the maze has ghosts")
        return _FRONTS[WORLDS[run.world.kind]](run, task, terminal)


def replay(given: Given) -> int:
    path, gif, headless, as_json = (given[name] for name in ("path", "gif", "headless", "as_json"))
    files.check_outputs([gif], [path])
    with Terminal(as_json).open() as terminal:
        recording = replays.load_replay(path)
        try:
            playback = recording.play()
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        terminal.json = {
            "outcome": playback.outcome,
            "score": playback.score,
            "scores": playback.scores,
        }
        terminal.say(
            f"{playback.outcome} after {len(playback.scores):,} turns, score {playback.score:,}"
        )
        if gif:
            from pacman.ui.pictures import save_gif

            save_gif(recording, gif)
            terminal.say(f"The animation is in {gif}")
        if steps.window_opens(Task(headless=headless or as_json), terminal):
            from pacman.ui import windows

            windows.replay(recording)
    return 0
