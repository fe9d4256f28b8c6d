"""The base of the maze scenes: turns shown one after another at a chosen speed."""

import time

import pygame

from pacman.maze.state import State
from pacman.ui.maze.screen import MazeScreen
from pacman.ui.scene import Key, Scene

TURN_SECONDS = 0.14
FRAME_BUDGET = 0.02  # seconds; a slow agent at a high speed must not freeze the window
SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0)


class TimedScene(Scene):
    def __init__(self, state: State) -> None:
        self.screen = MazeScreen(state)
        self.stage = self.screen.stage
        self.paused = False
        self.speed = 1.0

    @property
    def turn_seconds(self) -> float:
        return TURN_SECONDS / self.speed

    @property
    def running(self) -> bool:
        """Another turn follows as soon as this one has been shown."""
        return not self.paused

    @property
    def animating(self) -> bool:
        return self.running or not self.stage.idle

    def next_turn(self) -> None:
        raise NotImplementedError

    def show_turn(self, state: State) -> None:
        for sound in self.stage.play(state):
            if self.speed <= 2:
                self.app.sound.play(sound)

    def update(self, seconds: float) -> None:
        seconds = self.stage.advance(seconds, self.turn_seconds, max(1.0, self.speed))
        deadline = time.perf_counter() + FRAME_BUDGET
        while seconds and self.running and time.perf_counter() < deadline:
            self.next_turn()
            if self.stage.idle:
                break
            seconds = self.stage.advance(seconds, self.turn_seconds, max(1.0, self.speed))
        if self.paused and self.stage.idle:
            self.stage.popups.clear()

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_explanation(self) -> None:
        self.screen.explaining = not self.screen.explaining

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    @property
    def pause_key(self) -> Key:
        return Key(
            "Space", "resume" if self.paused else "pause", {pygame.K_SPACE: self.toggle_pause}
        )

    @property
    def zoom_keys(self) -> list[Key]:
        def toggle() -> None:
            self.screen.close_up = not self.screen.close_up

        meaning = "whole maze" if self.screen.close_up else "close-up"
        return [Key("Z", meaning, {pygame.K_z: toggle})] if self.screen.is_vast else []

    @property
    def speed_text(self) -> str:
        return "paused" if self.paused else f"{self.speed:g}×"
