"""`watch` and `replay`: open what an earlier run wrote."""

from typing import Any

from pacman.cli import grid, maze, steps
from pacman.cli.steps import Request
from pacman.cli.terminal import Terminal
from pacman.core import files
from pacman.errors import InputError
from pacman.learning.gridrun import GridRun
from pacman.storage import replays, saves


def watch(given: dict[str, Any]) -> int:
    request = Request.of(given | {"episodes": 0})
    with Terminal(request.as_json).open() as terminal:
        run = saves.load(str(request.load), request.agent, seed=request.seed, **request.options)
        if isinstance(run, GridRun):
            return grid.carry_out(run, request, terminal)
        return maze.carry_out(run, request, terminal)


def replay(path: str, gif: str | None, headless: bool, as_json: bool) -> int:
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
        if steps.window_opens(Request(headless=headless or as_json), terminal):
            from pacman.ui import windows

            windows.replay(recording)
    return 0
