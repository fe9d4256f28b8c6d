"""A recorded game, with a timeline, and the turns at which its lives were lost."""

from concurrent.futures import Future

import pygame
from pygame import Rect

from pacman.core import files
from pacman.core.moves import LETTERS
from pacman.maze.hindsight import LOOK_BACK, Verdict, turning_point
from pacman.storage import replays
from pacman.storage.replays import Replay
from pacman.ui import theme
from pacman.ui.background import in_background
from pacman.ui.busy import EXPLAIN_AFTER
from pacman.ui.canvas import Canvas
from pacman.ui.maze.timed import TimedScene
from pacman.ui.scene import Key, speed_key

NO_DEATH = "No life has been lost in this game."


class ReplayScene(TimedScene):
    def __init__(self, replay: Replay, ghosts: str | None = None) -> None:
        """`ghosts` is their kind, where it is known."""
        self.replay, self.playback, self._ghosts = replay, replay.play(), ghosts
        super().__init__(self.playback.state_at(0))
        self.screen.explaining = any(replay.explanations)
        self.verdicts: dict[int, Verdict] = {}  # by death
        self.inquiry: Future[Verdict] | None = None
        self._waited = 0.0  # seconds, for the inquiry
        self.screen.commentary.prepare(self.stage.after)
        self._arrive(0)

    @property
    def length(self) -> int:
        return len(self.playback.scores)

    @property
    def keys(self) -> list[Key]:
        back = dict.fromkeys((pygame.K_LEFT, pygame.K_COMMA), lambda: self.seek(self.position - 1))
        onward = dict.fromkeys((pygame.K_RIGHT, pygame.K_PERIOD), self.step)
        deaths = {pygame.K_LEFTBRACKET: self.previous_death, pygame.K_RIGHTBRACKET: self.next_death}
        mistakes = {pygame.K_UP: self.previous_mistake, pygame.K_DOWN: self.next_mistake}
        ends = {pygame.K_HOME: lambda: self.seek(0), pygame.K_END: lambda: self.seek(self.length)}
        return [
            self.pause_key,
            *self.zoom_keys,
            Key("← →", "step", {**back, **onward}, repeats=True),
            Key("X", "where it went wrong", {pygame.K_x: self.find_mistake}),
            Key("↑ ↓", "previous, next mistake", {**mistakes}),
            Key("[ ]", "previous, next death", {**deaths}),
            speed_key(self.change_speed),
            Key("Home End", "start, end", {**ends}),
            Key("E", "explanation", {pygame.K_e: self.toggle_explanation}),
            Key("O", "safe region", {pygame.K_o: self.screen.commentary.toggle_regions}),
            Key("F5", "save in runs/", {pygame.K_F5: self.save}),
        ]

    @property
    def running(self) -> bool:
        return not self.paused and self.position < self.length

    @property
    def animating(self) -> bool:
        return self.inquiry is not None or super().animating

    def _arrive(self, position: int) -> None:
        self.position, self.inquiry = position, None
        here = (verdict for verdict in self.verdicts.values() if verdict.position == position)
        self.screen.commentary.verdict = next(here, None)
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

    def find_mistake(self) -> None:
        """That of the life under way, or else of the last one lost."""
        deaths = self.playback.deaths
        self._inquire([death for death in deaths if death >= self.position] + deaths[-1:])

    def next_mistake(self) -> None:
        later = [d for d in self.playback.deaths if self._turning_point(d) > self.position]
        self._inquire(later, "There is no later mistake.")

    def previous_mistake(self) -> None:
        deaths = reversed(self.playback.deaths)
        self._inquire(
            [d for d in deaths if self._earliest_point(d) < self.position],
            "There is no earlier mistake.",
        )

    def _turning_point(self, death: int) -> float:
        """Until it has been found, it counts as lying in the fatal turn."""
        return self.verdicts[death].position if death in self.verdicts else death + 0.5

    def _earliest_point(self, death: int) -> int:
        """Until the turning point has been found, it may lie anywhere that the search reaches."""
        if death in self.verdicts:
            return self.verdicts[death].position
        born = max((other + 1 for other in self.playback.deaths if other < death), default=0)
        return max(born, death - LOOK_BACK)

    def _inquire(self, deaths: list[int], otherwise: str = "") -> None:
        """Into the first of these. The other thread gets a playback of its own to imagine in."""
        if not deaths:
            self.app.notify(otherwise if self.playback.deaths else NO_DEATH)
        elif deaths[0] in self.verdicts:
            self._show_verdict(self.verdicts[deaths[0]])
        elif self.inquiry is None:
            self.seek(deaths[0])
            self.inquiry = in_background(
                lambda: turning_point(self.replay.play(), deaths[0], self._ghosts)
            )

    def _show_verdict(self, verdict: Verdict) -> None:
        self.verdicts[verdict.death], self.screen.explaining = verdict, True
        self.seek(verdict.position)

    def update(self, seconds: float) -> None:
        self._waited = self._waited + seconds if self.inquiry else 0.0
        if self.inquiry and self.inquiry.done():
            self._show_verdict(self.inquiry.result())
        super().update(seconds)

    def save(self) -> None:
        with self.reporting():
            path = self.replay.save(files.new_name("replay", replays.SUFFIX))
            self.app.notify(f"Saved to {path}")

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area = area.copy()
        timeline = canvas.cut(area, "bottom", 24, 4).inflate(-canvas.px(20), 0)
        facts = {"TURN": f"{self.position}/{self.length}", "SPEED": self.speed_text}
        if self.replay.levels > 1:
            facts["LEVEL"] = str(self.stage.after.level)
        self.screen.draw(
            canvas, area, facts, f"{self.replay.title or 'A replay'}: {self.playback.outcome}"
        )
        if self.inquiry:
            detail = "Trying the other moves in imagined games"
            if self._waited > EXPLAIN_AFTER:
                detail = "Compiling, if this is the first time; then trying other moves"
            self.screen.banner(canvas, "LOOKING BACK", detail)
        length = max(self.length, 1)
        marks = dict.fromkeys(self.playback.deaths, theme.RED)
        marks |= {verdict.position: theme.ORANGE for verdict in self.verdicts.values()}
        for position, color in marks.items():
            mark = Rect(0, 0, canvas.px(4), canvas.px(20))
            mark.center = timeline.x + round(timeline.w * position / length), timeline.centery
            canvas.card(mark, color, 2)
        canvas.slider(
            timeline, self.position / length, lambda share: self.seek(round(share * self.length))
        )
