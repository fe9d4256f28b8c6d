"""The game, played by hand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import pygame
from pygame import Rect

from pacman import limits
from pacman.api import MazeRun, make_run
from pacman.errors import InputError
from pacman.maze import tour
from pacman.maze.board import CLEARED
from pacman.maze.state import State
from pacman.maze.world import MazeWorld
from pacman.storage import scores
from pacman.storage.replays import Replay
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.cabinet import Cabinet
from pacman.ui.maze.contest import ContestScene
from pacman.ui.maze.initials import Initials
from pacman.ui.scene import Key

FOR_A_PERSON = {
    "rules": "arcade",
    "ghosts": "arcade",
    "lives": 3,
    "levels": limits.LEVELS,
    "max_moves": limits.REPLAY_TURNS,
}


def keyboard_run(seed: int | None, options: dict[str, object]) -> MazeRun:
    return make_run(MazeWorld, "keyboard", seed, **FOR_A_PERSON | options)


class PlayScene(ContestScene):
    def __init__(self, run: MazeRun, keep: Callable[[Replay], None] | None = None) -> None:
        self.first_run, self._keep = run, keep  # `run` is that of the present maze
        self.table: scores.Table = []
        self._name = ""
        super().__init__(run)
        self.by_hand, self.cabinet = True, Cabinet(self.screen)

    def start(self, game: int) -> None:
        if self.run is not self.first_run:
            self.run, self.loop = self.first_run, self.first_run.loop()
        super().start(game)
        self._finished = False
        self.place: int | None = None  # of this game in the table, once it is over
        self.initials: Initials | None = None  # while they are being asked for
        with suppress(InputError):  # it is reported when there is a score to keep
            self.table = scores.table(self.run.world)

    @property
    def keys(self) -> list[Key]:
        if self.initials and self.stage.idle:
            return self.initials.keys(self._sign)
        in_play = [Key("Arrows / WASD", "move", {}), self.pause_key]
        return [
            *(in_play if self.loop.playing else [Key("Enter", "play again", {})]),
            *self.zoom_keys,
            Key("R", "restart", {pygame.K_r: self.restart}),
            self.rewind_key,
            self.mistake_key,
        ]

    @property
    def high_score(self) -> int:
        """The game in play counts only where a score can't fall again."""
        state = self.stage.shown
        record = self.table[0].score if self.table else 0
        return max(record, int(state.score)) if state.rules.is_arcade else record

    def show_turn(self, state: State) -> None:
        is_next_level = state.event == CLEARED and self.loop.playing
        if is_next_level and (maze := tour.next_maze(self.run.world.options, state.level)):
            options = self.run.world.options.plain | {"num_ghosts": len(state.ghosts)}
            self.run = keyboard_run(self.run.seed, {**options, "layout": maze})
            self.loop = self.run.loop()
            self.loop.episode = self.game
            self.loop.begin()
            tour.carry_over(self.loop.state, state)
            self.replay.mazes[state.level] = self.run.world.options.played_layout
            state = self.loop.state.copy()
        super().show_turn(state)

    def next_turn(self) -> None:
        super().next_turn()
        if not self.loop.playing:
            self._finish()
            self.initials = None if self.place is None else Initials(self._name)

    def restart(self) -> None:
        self.leave()
        super().restart()

    def leave(self) -> None:
        self._finish()
        self._sign()

    def _finish(self) -> None:
        if self._finished or not self.replay.turns:
            return
        self._finished, state = True, self.stage.after
        with self._changing_the_table() as world:
            self.place = scores.submit(world, int(state.score), state.level, self._name)
        if self._keep:
            self._keep(self.replay)

    def _sign(self) -> None:
        if self.initials and self.place is not None:
            self._name, self.initials = self.initials.letters.rstrip(), None
            with self._changing_the_table() as world:
                scores.sign(world, self.table[self.place], self._name)

    @contextmanager
    def _changing_the_table(self) -> Iterator[MazeWorld]:
        try:
            yield self.first_run.world
            self.table = scores.table(self.first_run.world)
        except InputError as error:
            self.place = None
            self.app.notify(f"The high score wasn't kept: {error}")

    def draw(self, canvas: Canvas, area: Rect) -> None:
        state, cabinet, table = self.stage.after, self.cabinet, list(self.table)
        if self.initials and self.place is not None:
            table[self.place] = replace(table[self.place], name=self.initials.letters)
        cabinet.draw(canvas, area, self.high_score, table, self.place)
        if not self.stage.idle:
            return
        if self.initials:
            title = "HIGH SCORE!" if self.place == 0 else "YOU WIN" if state.won else "GAME OVER"
            cabinet.ask_for_initials(canvas, title, self.initials.letters, self.initials.cursor)
        elif not self.loop.playing:
            title, color = ("YOU WIN", theme.GREEN) if state.won else ("GAME OVER", theme.RED)
            cabinet.announce(canvas, title, "ENTER PLAYS AGAIN", color)
        elif self.paused:
            cabinet.announce(canvas, "PAUSED", "SPACE GOES ON")
        elif not self.begun:
            cabinet.announce(canvas, "READY!", "ANY ARROW")
        elif self.is_getting_ready:
            cabinet.announce(canvas, f"LEVEL {state.level}" if state.event == CLEARED else "READY!")
