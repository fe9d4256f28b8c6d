"""The game, played by hand."""

from collections.abc import Callable

import pygame
from pygame import Rect

from pacman import limits
from pacman.api import MazeRun, make_run
from pacman.errors import InputError
from pacman.maze.board import NOTHING
from pacman.maze.world import MazeWorld
from pacman.storage import scores
from pacman.storage.replays import Replay
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.live import LiveScene
from pacman.ui.scene import Key

ARCADE_RULES = {
    "ghosts": "arcade",
    "lives": 3,
    "levels": limits.LEVELS,
    "max_moves": limits.REPLAY_TURNS,
}
FIRST_TURN_SECONDS, FASTEST_TURN_SECONDS, SPEED_UP = 0.18, 0.09, 0.9
READY_SECONDS = 1.2


def keyboard_run(seed: int | None, options: dict[str, object]) -> MazeRun:
    return make_run(MazeWorld, "keyboard", seed, **ARCADE_RULES | options)


class PlayScene(LiveScene):
    def __init__(self, run: MazeRun, keep: Callable[[Replay], None] | None = None) -> None:
        super().__init__(run)
        self.by_hand, self._keep = True, keep
        try:
            self.high_score = scores.high_score(run.world)
        except InputError:  # it is reported when there is a score to keep
            self.high_score = 0

    def start(self, game: int) -> None:
        super().start(game)
        self.paused = self.begun = self._finished = False
        self.ready = 0.0

    @property
    def keys(self) -> list[Key]:
        return [
            Key("Arrows / WASD", "move", {}),
            self.pause_key,
            *self.zoom_keys,
            Key("R", "restart", {pygame.K_r: self.restart}),
            self.rewind_key,
            self.mistake_key,
        ]

    @property
    def turn_seconds(self) -> float:
        level = self.stage.before.level
        return max(FASTEST_TURN_SECONDS, FIRST_TURN_SECONDS * SPEED_UP ** (level - 1))

    @property
    def running(self) -> bool:
        return self.begun and self.loop.playing and not self.paused and not self.ready

    @property
    def animating(self) -> bool:
        return super().animating or (bool(self.ready) and not self.paused)

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.WINDOWFOCUSLOST and self.begun and self.loop.playing:
            self.paused = True
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_p:
            self.toggle_pause()
        elif (
            event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and not self.loop.playing
        ):
            self.restart()
        if not self.begun and self.steering.wants_to_move:
            self.begun, self.paused = True, False
            self.app.sound.play("ready")

    def next_turn(self) -> None:
        super().next_turn()
        if not self.loop.playing:
            self._finish()
        elif self.stage.after.event != NOTHING:
            self.ready = READY_SECONDS

    def update(self, seconds: float) -> None:
        if self.ready and self.stage.idle and not self.paused:
            self.ready = max(0.0, self.ready - seconds)
        super().update(seconds)

    def restart(self) -> None:
        self._finish()
        self.steering.release()
        self.start(self.game + 1)

    def leave(self) -> None:
        self._finish()

    def _finish(self) -> None:
        if self._finished or not self.replay.turns:
            return
        self._finished, score = True, int(self.stage.after.score)
        self.high_score = max(self.high_score, score)
        try:
            scores.submit(self.run.world, score)
        except InputError as error:
            self.app.notify(f"The high score wasn't kept: {error}")
        if self._keep:
            self._keep(self.replay)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        state = self.stage.after
        facts = {
            "HIGH SCORE": f"{max(self.high_score, self.stage.shown.score):.0f}",
            "LEVEL": str(state.level),
        }
        self.screen.draw(canvas, area, facts)
        if not self.stage.idle:
            return
        if not self.loop.playing:
            title, color = ("YOU WIN", theme.GREEN) if state.won else ("GAME OVER", theme.RED)
            record = "A new high score!  " if 0 < state.score == self.high_score else ""
            self.screen.banner(canvas, title, f"{record}Press Enter to play again", color)
        elif self.paused:
            self.screen.banner(canvas, "PAUSED", "Press Space to go on")
        elif not self.begun:
            self.screen.banner(canvas, "READY!", "Press an arrow key to start")
        elif self.ready:
            lives = f"{state.lives} {'life' if state.lives == 1 else 'lives'}"
            self.screen.banner(canvas, "READY!", f"Level {state.level}, {lives}")
