"""Play against what you trained: you steer a ghost, and the agent plays Pacman."""

import pygame
from pygame import Rect

from pacman.api import MazeRun
from pacman.errors import InputError
from pacman.maze.ghosts import Steered
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.contest import ContestScene
from pacman.ui.maze.steering import Steering
from pacman.ui.scene import Key, speed_key

PATIENCE = 6  # turns for which a tap waits: a ghost can do nothing else before its junction
FASTEST = 2.0


def check_for_ghosts(run: MazeRun) -> None:
    if not run.world.first.ghosts:
        raise InputError(f"there is no ghost to steer in this game on {run.world.name}")


class GhostScene(ContestScene):
    """Your ghost obeys the ghosts' rules, so the agent meets nothing that it couldn't have."""

    def __init__(self, run: MazeRun, game: int = 0) -> None:
        check_for_ghosts(run)
        super().__init__(run, game)
        self.steering, self.ghosts = Steering(PATIENCE), Steered(run.world.ghost_policy)
        with run.world.ghosts_led_by(self.ghosts):
            run.world.compile_rules()
        self.screen.marked_ghost = self.ghosts.ghost
        self.wins = self.losses = 0

    def start(self, game: int) -> None:
        super().start(game)
        self.replay.title += ", against you"

    @property
    def keys(self) -> list[Key]:
        switch = [Key("Tab", "another ghost", {pygame.K_TAB: self.switch})]
        return [
            Key("Arrows / WASD", "steer", {}),
            self.pause_key,
            *self.zoom_keys,
            *switch * (len(self.stage.after.ghosts) > 1),
            Key("R", "restart", {pygame.K_r: self.restart}),
            Key("E", "its reasons", {pygame.K_e: self.toggle_explanation}),
            speed_key(self.change_speed),
            self.rewind_key,
        ]

    def change_speed(self, steps: int) -> None:
        super().change_speed(steps)
        self.speed = min(self.speed, FASTEST)

    def switch(self) -> None:
        self.ghosts.ghost = (self.ghosts.ghost + 1) % len(self.stage.after.ghosts)
        self.screen.marked_ghost = self.ghosts.ghost

    def next_turn(self) -> None:
        ghosts = self.ghosts
        ghosts.wish, ghosts.second_wish = (1 << move for move in self.steering.wishes())
        with self.run.world.ghosts_led_by(ghosts):
            super().next_turn()
        state = self.stage.after
        self.steering.made(state.ghosts[ghosts.ghost].move)
        self.wins += state.terminal and not state.won
        self.losses += state.won

    def draw(self, canvas: Canvas, area: Rect) -> None:
        state, name = self.stage.after, self.run.agent_name
        facts = {"YOU : IT": f"{self.wins} : {self.losses}", "SPEED": self.speed_text}
        self.screen.draw(canvas, area, facts, f"You are the marked ghost, and {name} is Pacman")
        if not self.stage.idle:
            return
        if not self.loop.playing:
            title = "IT GOT AWAY" if state.won else "CAUGHT!" if state.terminal else "TIME IS UP"
            color = theme.GREEN if state.terminal and not state.won else theme.RED
            self.screen.banner(canvas, title, "Press Enter to play again", color)
        elif self.paused:
            self.screen.banner(canvas, "PAUSED", "Press Space to go on")
        elif not self.begun:
            self.screen.banner(canvas, "CATCH IT!", "A ghost can't turn back. Press an arrow key")
