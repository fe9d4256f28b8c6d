"""The base of the scenes in which a person plays against the clock: as Pacman, or as a ghost."""

import pygame

from pacman.api import MazeRun
from pacman.maze import arcade
from pacman.maze.board import NOTHING
from pacman.ui.maze.live import LiveScene

READY_SECONDS = 1.5  # before a new life or level
GULP_SECONDS = 0.35  # everything stands still while a ghost is swallowed


class ContestScene(LiveScene):
    def __init__(self, run: MazeRun, game: int = 0) -> None:
        super().__init__(run, game)
        arcade.turn_seconds(1)  # compiled now, and not in the first frame

    def start(self, game: int) -> None:
        super().start(game)
        self.paused = self.begun = False
        self.hold = 0.0  # seconds until the next turn may begin

    def restart(self) -> None:
        self.steering.release()
        self.start(self.game + 1)

    @property
    def turn_seconds(self) -> float:
        return arcade.turn_seconds(self.stage.before.level) / self.speed

    @property
    def running(self) -> bool:
        return self.begun and self.loop.playing and not self.paused and not self.hold

    @property
    def animating(self) -> bool:
        return super().animating or (bool(self.hold) and not self.paused)

    @property
    def is_getting_ready(self) -> bool:
        return bool(self.hold) and self.stage.after.event != NOTHING

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.WINDOWFOCUSLOST and self.begun and self.loop.playing:
            self.paused = True
        elif key == pygame.K_p:
            self.toggle_pause()
        elif key == pygame.K_RETURN and not self.loop.playing and self.stage.idle:
            self.restart()
        if not self.begun and self.steering.wants_to_move:
            self.begun, self.paused = True, False
            self.app.sound.play("ready")

    def next_turn(self) -> None:
        super().next_turn()
        state = self.stage.after
        if self.loop.playing and state.event != NOTHING:
            self.hold = READY_SECONDS
        elif self.loop.playing and any(ghost.eaten for ghost in state.ghosts):
            self.hold = GULP_SECONDS

    def update(self, seconds: float) -> None:
        if self.hold and self.stage.idle and not self.paused:
            self.hold = max(0.0, self.hold - seconds)
        super().update(seconds)
        if self.running:
            self.app.sound.hum(self.stage.mood)
