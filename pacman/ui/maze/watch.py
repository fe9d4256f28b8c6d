"""An agent playing its evaluation games, with its reasons beside it."""

import time

import pygame
from pygame import Rect

from pacman.api import MazeRun
from pacman.errors import InputError
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.haunt import GhostScene
from pacman.ui.maze.live import LiveScene
from pacman.ui.maze.timed import FRAME_BUDGET
from pacman.ui.scene import Key, speed_key


class WatchScene(LiveScene):
    searching: bool  # for a game that the agent loses
    is_found_loss: bool  # so the window stops at its end

    def __init__(self, run: MazeRun, game: int = 0) -> None:
        super().__init__(run, game)
        self.screen.explaining = self.screen.explanation is not None
        self.played = self.won = 0
        self.screen.commentary.prepare(self.stage.after)

    @property
    def keys(self) -> list[Key]:
        return [
            self.pause_key,
            *self.zoom_keys,
            Key("E", "explanation", {pygame.K_e: self.toggle_explanation}),
            self.rewind_key,
            Key(".", "step", {pygame.K_PERIOD: self.step}, repeats=True),
            speed_key(self.change_speed),
            Key("N", "next game", {pygame.K_n: self.next_game}),
            Key("L", "find a loss", {pygame.K_l: self.find_loss}),
            self.mistake_key,
            Key(
                "T", "hand back" if self.by_hand else "take over", {pygame.K_t: self.toggle_control}
            ),
            Key("G", "be a ghost", {pygame.K_g: self.haunt}),
            Key("O", "safe region", {pygame.K_o: self.screen.commentary.toggle_regions}),
        ]

    @property
    def running(self) -> bool:
        # Having taken over, the player gets time to find the keys.
        return not self.paused and not (self.by_hand and self._waiting)

    @property
    def animating(self) -> bool:
        return self.searching or self._skipping or super().animating

    def start(self, game: int) -> None:
        super().start(game)
        self._waiting = True
        self.searching = self.is_found_loss = self._skipping = False

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if self.by_hand and self._waiting and self.steering.wants_to_move:
            self._waiting = self.paused = False

    def toggle_control(self) -> None:
        self.by_hand, self._waiting, self.speed = not self.by_hand, True, 1.0
        self.steering.release()

    def haunt(self) -> None:
        self.paused = True
        self.steering.release()
        try:
            self.app.push(GhostScene(self.run, self.game))
        except InputError as error:
            self.app.notify(str(error))

    def step(self) -> None:
        if not (self.searching or self._skipping):
            self.paused = True
            self.next_turn()

    def next_game(self) -> None:
        self.start(self.game + 1)

    def next_turn(self) -> None:
        if not self.loop.playing:
            self.next_game()
            return
        super().next_turn()
        if not self.loop.playing:
            self.played += 1
            self.won += self.stage.after.won
            self.paused |= self.is_found_loss

    def find_loss(self) -> None:
        if self.searching:
            self.next_game()
            return
        self.searching, self.by_hand, self._skipping = True, False, False
        self.loop.episode = self.game + 1
        self.loop.begin()

    def find_mistake(self) -> None:
        """The end of a game that is known to be lost needn't be waited for."""
        if self.searching:
            return
        if self.is_found_loss and not self.by_hand and self.loop.playing:
            self._skipping = True
        else:
            super().find_mistake()

    def _skip(self) -> None:
        deadline = time.perf_counter() + FRAME_BUDGET
        while self.loop.playing and time.perf_counter() < deadline:
            self.play_turn()
        self.stage.show(self.loop.state.copy())
        if not self.loop.playing:
            self._skipping, self.paused = False, True
            self.played += 1
            self.find_mistake()

    def _search(self) -> None:
        """Play unseen for a moment. On a loss, show that game from its start."""
        deadline = time.perf_counter() + FRAME_BUDGET
        while time.perf_counter() < deadline:
            self.loop.advance(20, self.loop.episode + 1)
            if not self.loop.playing and not self.loop.state.won:
                lost = self.loop.episode - 1
                unseen_wins = lost - self.game - 1
                self.won, self.played = self.won + unseen_wins, self.played + unseen_wins
                self.paused = False
                self.start(lost)
                self.is_found_loss = True
                self.app.notify(f"It doesn't win game {self.game + 1:,}. X goes to the mistake.")
                return

    def update(self, seconds: float) -> None:
        if self.searching:
            self._search()
        elif self._skipping:
            self._skip()
        else:
            super().update(seconds)

    @property
    def caption(self) -> str:
        if self.by_hand:
            return "You have control: arrows or WASD"
        run, ghosts = self.run, self.run.world.options.ghosts
        trained = f" after {run.episodes:,} episode{'s' * (run.episodes != 1)}" * run.learns
        return f"{run.agent_name}{trained}, on {run.world.name} with {ghosts} ghosts"

    def draw(self, canvas: Canvas, area: Rect) -> None:
        facts = {
            "GAME": f"{self.game + 1:,}",
            "WON": f"{self.won}/{self.played}",
            "SPEED": self.speed_text,
        }
        self.screen.draw(canvas, area, facts, self.caption)
        if self.searching:
            self.screen.banner(
                canvas, f"Game {self.loop.episode + 1:,}", "Looking for a loss. L stops."
            )
        elif self.is_found_loss and self.stage.idle and self.stage.after.died and self.paused:
            self.screen.banner(canvas, "CAUGHT", "X goes to where it went wrong", theme.RED)
