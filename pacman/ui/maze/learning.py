"""Training as it happens, then the trained policy, or that after 0, 1, 10... episodes."""

import copy
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

import pygame
from pygame import Rect

from pacman.api import MazeRun
from pacman.core.state import AnyState
from pacman.errors import DivergenceError
from pacman.experiments import curves
from pacman.learning.loop import Loop
from pacman.learning.run import Run
from pacman.learning.table import TableFull
from pacman.storage import learned
from pacman.ui import charts, theme
from pacman.ui.canvas import Canvas, Layer
from pacman.ui.maze.screen import PANEL_WIDTH
from pacman.ui.maze.timed import FRAME_BUDGET
from pacman.ui.maze.watch import WatchScene
from pacman.ui.scene import Key

SMOOTHING = 0.55  # a point is the mean of the probes since this share of its episodes
MOST_PROBE_GAMES, PROBED_MOVES = 30, 100
LONGEST_SHOWING = 250  # turns of an early policy, which may never finish its game


class LearningScene(WatchScene):
    """The learner trains unseen, a batch each frame. A twin of it plays the snapshots."""

    def __init__(self, learner: MazeRun, episodes: int, trained: Callable[[], object]) -> None:
        self.learner, self._trained = learner, trained
        self.end = learner.episodes + episodes
        self.snapshots: dict[int, learned.Snapshot] = {}
        self._take_snapshot()
        super().__init__(self._twin(learner.episodes))
        learner.loop(learning=True).compile()
        self.probes = curves.Curves()
        # Users' code may be plain Python, whose games take far longer.
        games = curves.probe_games(learner) * (1 if learner.luck else 4)
        self._probe_games = min(games, MOST_PROBE_GAMES)
        self._batches: Iterator[object] | None = self._train(episodes)
        self._panel = Layer()
        self.screen.explaining = False
        self.played = self.won = 0

    def _train(self, episodes: int) -> Iterator[None]:
        learner, checkpoints = self.learner, len(self.learner.curve)
        examiner = learner.loop()
        if self._probe_games:
            yield from self._probe(examiner)
        for _ in learner.training_batches(episodes):
            yield
            if len(learner.curve) > checkpoints:
                checkpoints = len(learner.curve)
                yield from self._probe(examiner)

    def _probe(self, examiner: Loop[AnyState]) -> Iterator[None]:
        """Exploring kills, so the curves come from new games without it, which teach nothing."""
        end, deadline = examiner.episode + self._probe_games, time.perf_counter() + FRAME_BUDGET
        while examiner.episode < end:
            examiner.advance(PROBED_MOVES, end)
            if time.perf_counter() > deadline:
                yield
                deadline = time.perf_counter() + FRAME_BUDGET
        found = examiner.take_results() if self._probe_games else self.learner.curve[-1]
        measures = {curves.WIN_RATE: found.win_rate, curves.SCORE: found.mean_score}
        self.probes.add(self.learner.episodes, measures)

    def _take_snapshot(self) -> None:
        self.snapshots[self.learner.episodes] = copy.deepcopy(learned.take(self.learner))

    def _twin(self, episodes: int) -> MazeRun:
        twin: MazeRun = Run(self.learner.request.afresh())
        learned.restore(twin, learned.decoded(twin, copy.deepcopy(self.snapshots[episodes]), True))
        twin.agent._episodes_ = episodes
        return twin

    def show(self, episodes: int) -> None:
        self.run = self._twin(episodes)
        self.loop = self.run.loop()
        self.played = self.won = 0
        self.start(0)

    def shift(self, steps: int) -> None:
        stages = list(self.snapshots)
        self.show(stages[min(max(stages.index(self.run.episodes) + steps, 0), len(stages) - 1)])

    @property
    def keys(self) -> list[Key]:
        if self._batches:
            return [Key("Enter", "stop training", {pygame.K_RETURN: self._show_trained})]
        stages = {
            pygame.K_LEFTBRACKET: lambda: self.shift(-1),
            pygame.K_RIGHTBRACKET: lambda: self.shift(1),
        }
        return [Key("[ ]", "policy", {**stages}), *super().keys]

    @property
    def animating(self) -> bool:
        return bool(self._batches) or super().animating

    def update(self, seconds: float) -> None:
        if not self._batches:
            super().update(seconds)
            return
        try:
            next(self._batches)
        except StopIteration:
            self._show_trained()
        except TableFull as full:
            self._show_trained()
            self.app.notify(str(full))
        except DivergenceError as error:
            self._batches = None  # there is nothing worth keeping
            self.give_up(error)
        else:
            episodes = self.learner.episodes
            if episodes not in self.snapshots and str(episodes).rstrip("0") == "1":
                self._take_snapshot()

    def _finish_training(self) -> None:
        if self._batches:
            self._batches = None
            self._take_snapshot()
            self._trained()

    def _show_trained(self) -> None:
        self._finish_training()
        self.show(self.learner.episodes)

    @property
    def earlier_label(self) -> str:
        """Empty unless an earlier policy is playing, whose play is no measure of the training."""
        shown, trained = self.run.episodes, self.learner.episodes
        if self._batches or shown == trained:
            return ""
        which = "An earlier" if shown else "The untrained"
        return f"{which} policy is playing, after {shown:,} of {trained:,} episodes"

    def leave(self) -> None:
        self._finish_training()

    def next_turn(self) -> None:
        is_final = self.run.episodes == max(self.snapshots)
        has_had_its_turn = not self.loop.playing or self.stage.after.moves >= LONGEST_SHOWING
        if has_had_its_turn and not (is_final or self.by_hand or self.is_found_loss):
            self.shift(1)
            self.screen.explaining |= self.run.episodes == max(self.snapshots)
        else:
            super().next_turn()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area = area.copy()
        row = canvas.cut(area, "bottom", 30, 8)
        canvas.text("Policy after", canvas.cut(row, "left", 100).midleft, 15, theme.MUTED)
        for episodes, box in zip(
            self.snapshots, canvas.columns(row, max(6, len(self.snapshots))), strict=False
        ):
            show = (lambda: None) if self._batches else partial(self.show, episodes)
            canvas.button(
                box, f"{episodes:,}", show, not self._batches and episodes == self.run.episodes
            )
        if label := self.earlier_label:
            canvas.text(label, canvas.cut(area, "top", 24, 4).center, 17, theme.ORANGE, "center")
        if not self.screen.explaining:
            panel = canvas.cut(area, "right", PANEL_WIDTH, 10)
            key = (
                self.learner.episodes,
                len(self.probes.episodes),
                self.run.episodes,
                bool(self._batches),
            )
            self._panel.draw(canvas, panel, key, self._draw_curves)
        super().draw(canvas, area)
        if self._batches:
            self.screen.banner(
                canvas, "TRAINING", f"{self.learner.episodes:,} of {self.end:,} episodes"
            )

    def smoothed(self, name: str) -> list[tuple[int, float]]:
        values, times = self.probes.series.get(name, []), self.probes.episodes
        return [
            (episodes, fmean(values[bisect_left(times, SMOOTHING * episodes) : count]))
            for count, episodes in enumerate(times, 1)
        ]

    def _draw_curves(self, canvas: Canvas) -> None:
        canvas.card(canvas.area)
        area = canvas.inset(canvas.area, 14)
        marker = None if self._batches else self.run.episodes
        weights = (self.learner if self._batches else self.run).weights
        height = area.h / canvas.unit * (0.2 if weights else 0.48)
        how = "without exploration" if self._probe_games else "in training"
        chart = partial(charts.line_chart, canvas, last_x=self.end, marker=marker)
        for name, color in ((curves.WIN_RATE, theme.YELLOW), (curves.SCORE, theme.CYAN)):
            box, percent = canvas.cut(area, "top", height, 6), name == curves.WIN_RATE
            chart(box, f"{name} {how}", self.smoothed(name), color, percent=percent)
        if weights:
            largest = max(map(abs, [*weights.values(), *self.learner.weights.values()]))
            charts.weight_bars(canvas, area, weights, largest)
