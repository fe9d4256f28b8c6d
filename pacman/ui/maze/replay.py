"""A recorded game, with a timeline."""

import pygame
from pygame import Rect

from pacman.core import files
from pacman.core.moves import LETTERS
from pacman.errors import InputError
from pacman.storage import replays
from pacman.storage.replays import Replay
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.timed import TimedScene
from pacman.ui.scene import Key, speed_key


class ReplayScene(TimedScene):
    def __init__(self, replay: Replay) -> None:
        self.replay, self.playback = replay, replay.play()
        super().__init__(self.playback.state_at(0))
        self.screen.explaining = any(replay.explanations)
        self._arrive(0)

    @property
    def length(self) -> int:
        return len(self.playback.scores)

    @property
    def keys(self) -> list[Key]:
        back = dict.fromkeys((pygame.K_LEFT, pygame.K_COMMA), lambda: self.seek(self.position - 1))
        onward = dict.fromkeys((pygame.K_RIGHT, pygame.K_PERIOD), self.step)
        deaths = {pygame.K_LEFTBRACKET: self.previous_death, pygame.K_RIGHTBRACKET: self.next_death}
        deaths |= {pygame.K_UP: self.previous_death, pygame.K_DOWN: self.next_death}
        ends = {pygame.K_HOME: lambda: self.seek(0), pygame.K_END: lambda: self.seek(self.length)}
        return [
            self.pause_key,
            *self.zoom_keys,
            Key("← →", "step", {**back, **onward}, repeats=True),
            Key("↑ ↓", "previous, next death", {**deaths}),
            speed_key(self.change_speed),
            Key("Home End", "start, end", {**ends}),
            Key("E", "explanation", {pygame.K_e: self.toggle_explanation}),
            Key("F5", "save in runs/", {pygame.K_F5: self.save}),
        ]

    @property
    def running(self) -> bool:
        return not self.paused and self.position < self.length

    def _arrive(self, position: int) -> None:
        self.position = position
        self.screen.explanation = self.replay.explanation_at(position)
        at_end = position == self.length
        self.screen.chosen = None if at_end else LETTERS.index(self.replay.turns[position][0])

    def seek(self, position: int) -> None:
        self.paused = True
        self._arrive(min(max(position, 0), self.length))
        self.stage.show(self.playback.state_at(self.position))

    def next_turn(self) -> None:
        self._arrive(self.position + 1)
        self.show_turn(self.playback.state_at(self.position))
        self.paused |= self.position == self.length

    def step(self) -> None:
        self.paused = True
        if self.position < self.length:
            self.next_turn()

    def toggle_pause(self) -> None:
        if self.position == self.length:
            self.seek(0)
        super().toggle_pause()

    def next_death(self) -> None:
        self._seek_death([death for death in self.playback.deaths if death > self.position][:1])

    def previous_death(self) -> None:
        self._seek_death([death for death in self.playback.deaths if death < self.position][-1:])

    def _seek_death(self, found: list[int]) -> None:
        if found:
            self.seek(found[0])
        else:
            self.app.notify("There is no death in that direction.")

    def save(self) -> None:
        try:
            self.app.notify(
                f"Saved to {self.replay.save(files.new_name('replay', replays.SUFFIX))}"
            )
        except InputError as error:
            self.app.notify(str(error))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area = area.copy()
        timeline = canvas.cut(area, "bottom", 24, 4).inflate(-canvas.px(20), 0)
        facts = {"TURN": f"{self.position}/{self.length}", "SPEED": self.speed_text}
        if self.replay.levels > 1:
            facts["LEVEL"] = str(self.stage.after.level)
        self.screen.draw(
            canvas, area, facts, f"{self.replay.title or 'A replay'}: {self.playback.outcome}"
        )
        length = max(self.length, 1)
        for death in self.playback.deaths:
            mark = Rect(0, 0, canvas.px(4), canvas.px(20))
            mark.center = timeline.x + round(timeline.w * death / length), timeline.centery
            canvas.card(mark, theme.RED, 2)
        canvas.slider(
            timeline, self.position / length, lambda share: self.seek(round(share * self.length))
        )
