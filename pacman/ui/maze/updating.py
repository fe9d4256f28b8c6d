"""Learning in the maze, update by update, from the agent's moves or from yours."""

import time
from functools import partial

import pygame
from pygame import Rect

from pacman.core.moves import NAMES
from pacman.errors import InputError
from pacman.learning.run import Run
from pacman.ui.canvas import Canvas, Layer
from pacman.ui.maze import lesson, overlays
from pacman.ui.maze.commentary import value_tags
from pacman.ui.maze.glossary import Glossary, spelled
from pacman.ui.maze.timed import FRAME_BUDGET, TimedScene
from pacman.ui.maze.tutor import Tutor
from pacman.ui.scene import DIRECTION_KEYS, Key, speed_key

HURRIED_MOVES = 50  # between looks at the clock


class UpdateScene(TimedScene):
    def __init__(self, tutor: Tutor) -> None:
        super().__init__(tutor.loop.state.copy())
        self.tutor, self.paused = tutor, True
        self._glossary = Glossary.of(tutor.run.world.options.features)
        self._panel, self._rows = Layer(), dict[str, Rect]()
        self._hurrying_to: int | None = None  # an episode's number
        self._jump()

    @property
    def keys(self) -> list[Key]:
        drive = {code: partial(self.drive, move) for code, move in DIRECTION_KEYS.items()}
        return [
            Key("Arrows", "drive it yourself", {**drive}, repeats=True),
            Key(".", "step", {pygame.K_PERIOD: self.drive}, repeats=True),
            Key("Space", "run" if self.paused else "pause", {pygame.K_SPACE: self.toggle_pause}),
            Key("N", "1 episode", {pygame.K_n: partial(self.hurry, 1)}, repeats=True),
            Key("F", "100 episodes", {pygame.K_f: partial(self.hurry, 100)}),
            speed_key(self.change_speed),
            Key("R", "reset", {pygame.K_r: self.reset}),
            *self.zoom_keys,
        ]

    @property
    def animating(self) -> bool:
        return self._hurrying_to is not None or super().animating

    def refused(self, error: InputError) -> None:
        self.paused, self._hurrying_to = True, None
        super().refused(error)

    def _jump(self) -> None:
        self.stage.show(self.tutor.loop.state.copy())
        self._think()

    def _think(self) -> None:
        loop = self.tutor.loop
        self.screen.explanation = loop.explain() if loop.playing else None

    def drive(self, move: int | None = None) -> None:
        """A held key waits for each move to be shown, and stops at the end of an episode."""
        self.paused, self._hurrying_to, loop = True, None, self.tutor.loop
        if self.stage.finale < 1 or (move is not None and self.stage.progress < 0.5):
            return
        if move is None or move in loop.state.legal_moves or not loop.playing:
            self.attempt(partial(self.next_turn, move))
        else:
            self.app.notify(f"There is a wall to the {NAMES[move]}.")

    def next_turn(self, move: int | None = None) -> None:
        if self.tutor.loop.playing:
            self.tutor.step(move)
            self.show_turn(self.tutor.loop.state.copy())
            self._think()
        else:
            self.tutor.begin()
            self._jump()

    def hurry(self, episodes: int) -> None:
        self.paused, self._hurrying_to = True, self.tutor.loop.episode + episodes

    def reset(self) -> None:
        with self.reporting():
            self.tutor = Tutor(Run(self.tutor.run.request.afresh()))
            self.paused, self._hurrying_to = True, None
            self._jump()

    def update(self, seconds: float) -> None:
        with self.reporting():
            if self._hurrying_to is None:
                super().update(seconds)
                return
            deadline, loop = time.perf_counter() + FRAME_BUDGET, self.tutor.loop
            while loop.episode < self._hurrying_to and time.perf_counter() < deadline:
                self.tutor.hurry(HURRIED_MOVES, self._hurrying_to)
            if loop.episode >= self._hurrying_to:
                self._hurrying_to = None
                self.tutor.begin()
            self._jump()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area, tutor, screen = area.copy(), self.tutor, self.screen
        panel = canvas.cut(area, "right", lesson.WIDTH, 10)

        def paint(layer: Canvas) -> None:
            self._rows = lesson.draw_lesson(layer, tutor.lesson, tutor.run.weights)

        self._panel.draw(canvas, panel, (tutor, tutor.loop.moves, tutor.loop.playing), paint)
        facts = {"EPISODE": f"{tutor.episode:,}", "UPDATE": f"{tutor.loop.moves:,}"}
        caption = f"{tutor.run.agent_name} learning on {tutor.run.world.summary}"
        screen.draw(canvas, area, facts | {"SPEED": self.speed_text}, caption)
        if screen.explanation and self.stage.finale == 1:
            tags = value_tags(screen.explanation, None)
            overlays.draw_tags(canvas, area, screen.view, self.stage, tags)
        elif self.stage.idle and self.paused and not tutor.loop.playing:
            screen.banner(canvas, "EPISODE OVER", "An arrow key or . starts the next")
        for name, row in self._rows.items():
            if (row := row.move(panel.topleft)).collidepoint(canvas.mouse):
                canvas.tip(row, spelled(name), self._glossary.meaning(name))
