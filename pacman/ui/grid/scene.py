"""The grid window: keys, the mouse and time, turned into the lab's actions."""

import sys
import time
from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from pacman.core import files
from pacman.errors import InputError
from pacman.gridworld.grid import Grid
from pacman.gridworld.world import GridWorld
from pacman.learning.agent import Agent
from pacman.learning.learner import Learner
from pacman.learning.loader import AgentChoice, bundled_agents, bundled_name
from pacman.learning.model import ModelAgent, PassiveModelAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.request import applies
from pacman.learning.solver import Solver
from pacman.learning.table import TableAgent
from pacman.ui.busy import Busy
from pacman.ui.canvas import Canvas, Hotspot, Layer, Point
from pacman.ui.dialogs import Answers, Question
from pacman.ui.grid.board import Board
from pacman.ui.grid.controls import draw_controls
from pacman.ui.grid.editor import Editor
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.snapshot import VALUES, VIEWS
from pacman.ui.scene import DIRECTION_KEYS, Key, Scene, speed_key
from pacman.ui.undo import undo_key

SPEEDS = (1, 3, 10, 30, 300, 3_000, 30_000, 300_000, 3_000_000)  # moves or sweeps a second
ANIMATED_UP_TO = 30
STEP_SECONDS = 0.3
FRAME_BUDGET = 0.02
PROMPT_BACKUPS = 500_000  # going back a sweep repeats the others, and more than this takes a while


def _place_in_the_lectures(kind: type[Agent]) -> int:
    families = Solver, PassiveAgent, PassiveModelAgent, ModelAgent, TableAgent, Learner, Agent
    return [issubclass(kind, family) for family in families].index(True)


class _Waiting(Busy):
    """Stands in for a scene, whose unsaved work it guards meanwhile."""

    def __init__(self, scene: Scene, action: Callable[[], object]) -> None:
        def work() -> Scene:
            scene.attempt(action)
            return scene

        super().__init__(work)
        self._scene = scene

    def objects_to_leaving(self, leave: Callable[[], object]) -> bool:
        return self._scene.objects_to_leaving(leave)


class GridScene(Scene):
    def __init__(self, lab: Lab, view: str = VALUES) -> None:
        self.lab, self.board, self.curves = lab, Board(view), Layer()
        self.editor = Editor(lab.run.world.layout, self._adopt)
        self._saved = self.editor.grid
        self.running, self.speed = False, 3
        self._first_agent = lab.run.request
        self._owed = 0.0  # moves that time has earned and that aren't made yet
        self._finishing: int | None = None  # an episode being run to its end

    @property
    def keys(self) -> list[Key]:
        views = {
            pygame.K_1 + index: partial(self.board.show, view) for index, view in enumerate(VIEWS)
        }
        drive = {code: partial(self.drive, move) for code, move in DIRECTION_KEYS.items()}
        history = self.editor.history
        back = Key(",", "step back", {pygame.K_COMMA: self.step_back}, repeats=True)
        episode = Key("N", "episode", {pygame.K_n: self.episode}, repeats=True)
        return [
            Key("Arrows", "drive it yourself", {**drive}),
            Key("Space", "pause" if self.running else "run", {pygame.K_SPACE: self.toggle_running}),
            Key(".", "step", {pygame.K_PERIOD: self.step}, repeats=True),
            *([back, episode] if self.lab.solver else [episode]),
            speed_key(self.change_speed),
            Key("R", "reset", {pygame.K_r: self.reset}),
            Key("1-4", "view", {**views}),
            Key("Tab", "next agent", {pygame.K_TAB: partial(self.change_agent, 1)}),
            undo_key(partial(self.attempt, history.undo), partial(self.attempt, history.redo)),
            Key("F5", "save the grid in runs/", {pygame.K_F5: self.save}),
        ]

    @property
    def animating(self) -> bool:
        return self.running or self.board.progress < 1 or self._finishing is not None

    def refused(self, error: InputError) -> None:
        self.running, self._finishing = False, None
        super().refused(error)

    def _wait_for(self, action: Callable[[], object]) -> None:
        """Slow work, with the window still answering."""
        self.running, self._finishing = False, None
        self.app.replace(_Waiting(self, action))

    def toggle_running(self) -> None:
        self.running, self._owed = not self.running, 1.0

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def drive(self, move: int | None) -> None:
        self.running, self._finishing = False, None
        self._move(move)

    def _move(self, move: int | None = None) -> None:
        with self.reporting():
            if move is None and self.lab.run.agent.is_human:
                raise InputError("Drive with the arrow keys, or pick an agent with Tab.")
            self.lab.step(move)
            self.board.progress = 0.0

    def step(self) -> None:
        self.running = False
        if self.lab.solver:
            self.attempt(self.lab.sweep)
        else:
            self.drive(None)

    def step_back(self) -> None:
        self.running, solver = False, self.lab.solver
        if solver and solver.sweeps * solver.mdp.size > PROMPT_BACKUPS:
            self._wait_for(self.lab.sweep_back)
        elif solver:
            self.attempt(self.lab.sweep_back)

    def episode(self) -> None:
        self.running = False
        if not self.lab.run.agent.is_human:
            self._finishing = self.lab.loop.episode

    def reset(self) -> None:
        with self.reporting():
            self.lab, self.running, self._finishing = self.lab.afresh(), False, None

    def change_agent(self, steps: int) -> None:
        """The user's own, if the window opened with one, keeps a place in the round."""
        kinds = {name: kind for name, kind in bundled_agents().items() if applies(kind, GridWorld)}
        order: list[AgentChoice] = [*sorted(kinds, key=lambda n: _place_in_the_lectures(kinds[n]))]
        if not bundled_name(self._first_agent.kind):
            order.append(self._first_agent.agent)
        name = bundled_name(type(self.lab.run.agent))
        here, old = order.index(name) if name else -1, self.lab

        def take_the_next_that_fits() -> None:
            for distance in range(1, len(order)):
                with self.reporting():
                    self.lab = old.with_agent(order[(here + steps * distance) % len(order)])
                    return

        self._wait_for(take_the_next_that_fits)

    def adjust(self, name: str, value: float) -> None:
        with self.reporting():
            self.lab.adjust(name, value)

    def _click(self, point: Point) -> None:
        if cell := self.board.cell_at(point):
            self.attempt(partial(self.editor.touch, cell))

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.board.hovered:
            self.attempt(partial(self.editor.turn, self.board.hovered, event.y))

    def _adopt(self, grid: Grid) -> None:
        self.lab, self._finishing = self.lab.afresh(grid), None

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        with self.reporting():
            path = files.new_name(self.lab.run.world.name, ".grid")
            files.write_text(path, str(self.lab.run.world.options.grid_with_settings))
            self._saved = self.editor.grid
            self.app.notify(f"Saved to {path}")
            print(f"Your grid is in {path}", file=sys.stderr)  # the window may be closing
            then()

    def objects_to_leaving(self, leave: Callable[[], object]) -> bool:
        def discard() -> None:
            self._saved = self.editor.grid
            leave()

        if is_unsaved := self.editor.grid != self._saved:
            answers: Answers = {"Save": partial(self.save, leave), "Discard": discard}
            self.app.push(Question("Save your grid?", "It has changes that aren't saved.", answers))
        return is_unsaved

    def update(self, seconds: float) -> None:
        pace = max(self.speed, 1 / STEP_SECONDS) if self.running else 1 / STEP_SECONDS
        if not self.running and (move := self.lab.last_move):
            pace /= max(1, len(move.walk) - 1 + 2 * move.jumped)  # a longer way takes longer
        self.board.progress = min(1.0, self.board.progress + seconds * pace)
        deadline, lab = time.perf_counter() + FRAME_BUDGET, self.lab
        self._owed = min(self._owed + seconds * self.speed, max(1.0, self.speed / 20))
        with self.reporting():
            if self._finishing is not None:
                lab.hurry(10**9, deadline, episodes=1)
                self._finishing = None if lab.loop.episode > self._finishing else self._finishing
            while self.running and self._owed >= 1 and time.perf_counter() < deadline:
                if lab.solver:
                    self.running = lab.sweep()
                elif self.speed > ANIMATED_UP_TO and not lab.run.agent.is_human:
                    lab.hurry(int(self._owed) - 1, deadline)
                    self._owed = 1.0
                    self._move()  # the last move is made singly, to be written out
                else:
                    self._move()
                self._owed -= 1

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area = area.copy()
        draw_controls(canvas, canvas.cut(area, "right", 350, 10), self)
        boxes = canvas.columns(canvas.cut(area, "top", 30, 8), len(VIEWS))
        for view, box in zip(VIEWS, boxes, strict=True):
            canvas.button(box, VIEWS[view], partial(self.board.show, view), view == self.board.view)
        unit = "sweep" if self.lab.solver else "move"
        run, step, episode, reset, slower, pace, faster = canvas.columns(
            canvas.cut(area, "bottom", 30, 8), 7
        )
        canvas.button(run, "pause" if self.running else "run", self.toggle_running, self.running)
        canvas.button(step, f"1 {unit}", self.step)
        if self.lab.solver:
            canvas.button(episode, "1 back", self.step_back)
        else:
            canvas.button(episode, "1 episode", self.episode)
        canvas.button(reset, "reset", self.reset)
        canvas.button(slower, "slower", partial(self.change_speed, -1))
        canvas.text(f"{self.speed:,}/s", pace.center, 14, anchor="center", width=pace.w)
        canvas.button(faster, "faster", partial(self.change_speed, 1))
        self.board.draw(canvas, area, self.lab, self.editor.source)
        release = partial(self.attempt, self.editor.release)
        canvas.hotspots.append(Hotspot(area, self._click, drags=True, release=release))
