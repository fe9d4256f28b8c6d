"""The grid window: keys, the mouse and time, turned into the lab's actions."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import pygame
from pygame import Rect

from pacman.core import files
from pacman.errors import InputError
from pacman.gridworld.grid import EMPTY, WALL, Grid
from pacman.gridworld.world import GridWorld
from pacman.learning.agent import Agent
from pacman.learning.learner import Learner
from pacman.learning.loader import bundled_agents
from pacman.learning.model import ModelAgent, PassiveModelAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.request import applies
from pacman.learning.solver import Solver
from pacman.learning.table import TableAgent
from pacman.ui.busy import Busy
from pacman.ui.canvas import Canvas, Hotspot, Point
from pacman.ui.grid.board import VIEWS, Board
from pacman.ui.grid.controls import draw_controls
from pacman.ui.grid.lab import Lab
from pacman.ui.scene import DIRECTION_KEYS, Key, Scene, speed_key

SPEEDS = (1, 3, 10, 30, 300, 3_000, 30_000, 300_000, 3_000_000)  # moves or sweeps a second
ANIMATED_UP_TO = 30
STEP_SECONDS = 0.3
FRAME_BUDGET = 0.02


def _place_in_the_lectures(kind: type[Agent]) -> int:
    families = Solver, PassiveAgent, PassiveModelAgent, ModelAgent, TableAgent, Learner, Agent
    return [issubclass(kind, family) for family in families].index(True)


class GridScene(Scene):
    def __init__(self, lab: Lab) -> None:
        self.lab, self.board = lab, Board()
        self.running, self.speed = False, 3
        self.tool: str | None = None
        self._owed = 0.0  # moves that time has earned and that aren't made yet
        self._finishing: int | None = None  # an episode being run to its end

    @property
    def keys(self) -> list[Key]:
        views = {
            pygame.K_1 + index: partial(self.board.show, view) for index, view in enumerate(VIEWS)
        }
        drive = {code: partial(self.drive, move) for code, move in DIRECTION_KEYS.items()}
        return [
            Key("Arrows", "drive it yourself", {**drive}),
            Key("Space", "pause" if self.running else "run", {pygame.K_SPACE: self.toggle_running}),
            Key(".", "step", {pygame.K_PERIOD: self.step}, repeats=True),
            Key("N", "episode", {pygame.K_n: self.episode}, repeats=True),
            speed_key(self.change_speed),
            Key("R", "reset", {pygame.K_r: self.reset}),
            Key("1-4", "view", {**views}),
            Key("Tab", "next agent", {pygame.K_TAB: partial(self.change_agent, 1)}),
            Key("F5", "save the grid in runs/", {pygame.K_F5: self.save}),
        ]

    @property
    def animating(self) -> bool:
        return self.running or self.board.progress < 1 or self._finishing is not None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """A refused change, such as γ = 1 with no way out, is a message and nothing more."""
        try:
            yield
        except InputError as error:
            self.running, self._finishing = False, None
            self.app.notify(str(error))

    def toggle_running(self) -> None:
        self.running, self._owed = not self.running, 1.0

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def drive(self, move: int | None) -> None:
        self.running, self._finishing = False, None
        self._move(move)

    def _move(self, move: int | None = None) -> None:
        with self._reporting():
            if move is None and self.lab.run.agent.is_human:
                raise InputError("Drive with the arrow keys, or pick an agent with Tab.")
            self.lab.step(move)
            self.board.progress = 0.0

    def step(self) -> None:
        self.running = False
        if self.lab.solver:
            self.lab.sweep()
        else:
            self.drive(None)

    def episode(self) -> None:
        self.running = False
        if not self.lab.run.agent.is_human:
            self._finishing = self.lab.loop.episode

    def reset(self) -> None:
        self.lab, self.running, self._finishing = self.lab.rebuilt(), False, None

    def change_agent(self, steps: int) -> None:
        agents = {name: kind for name, kind in bundled_agents().items() if applies(kind, GridWorld)}
        order = sorted(agents, key=lambda name: _place_in_the_lectures(agents[name]))
        name = self.lab.run.agent_name
        chosen = order[(order.index(name) + steps) % len(order) if name in order else 0]

        def make() -> Scene:
            self.lab, self.running, self._finishing = self.lab.rebuilt(chosen), False, None
            return self

        self.app.replace(Busy(make))

    def adjust(self, name: str, value: float) -> None:
        with self._reporting():
            self.lab.adjust(name, value)

    def choose_tool(self, tool: str) -> None:
        self.tool = None if tool == self.tool else tool

    def _click(self, point: Point) -> None:
        if self.tool is None or (cell := self.board.cell_at(point)) is None:
            return
        grid = self.lab.run.world.layout
        content = {"wall": WALL, "exit +": 1.0, "exit −": -1.0, "erase": EMPTY}.get(self.tool)
        old = grid.cells[grid.index(cell)]
        if content is None:
            self._edit(lambda: grid.started_at(cell))
        elif old != content and not (math.isnan(old) and math.isnan(content)):
            self._edit(lambda: grid.edited(cell, content))

    def handle(self, event: pygame.Event) -> None:
        grid, cell = self.lab.run.world.layout, self.board.hovered
        if event.type == pygame.MOUSEWHEEL and self.tool and cell:
            reward = float(grid.cells[grid.index(cell)])
            if math.isfinite(reward):
                self._edit(lambda: grid.edited(cell, round(reward + event.y, 6)))

    def _edit(self, change: Callable[[], Grid]) -> None:
        with self._reporting():
            self.lab, self._finishing = self.lab.rebuilt(grid=change(), solve=True), None

    def save(self) -> None:
        with self._reporting():
            path = files.new_name(self.lab.run.world.name, ".grid")
            files.write_text(path, str(self.lab.run.world.layout))
            self.app.notify(f"Saved to {path}")

    def update(self, seconds: float) -> None:
        pace = max(self.speed, 1 / STEP_SECONDS) if self.running else 1 / STEP_SECONDS
        self.board.progress = min(1.0, self.board.progress + seconds * pace)
        deadline, lab = time.perf_counter() + FRAME_BUDGET, self.lab
        self._owed = min(self._owed + seconds * self.speed, max(1.0, self.speed / 20))
        with self._reporting():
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
            canvas.button(box, view, partial(self.board.show, view), view == self.board.view)
        unit = "sweep" if self.lab.solver else "move"
        run, step, episode, reset, slower, pace, faster = canvas.columns(
            canvas.cut(area, "bottom", 30, 8), 7
        )
        canvas.button(run, "pause" if self.running else "run", self.toggle_running, self.running)
        canvas.button(step, f"1 {unit}", self.step)
        canvas.button(episode, "1 episode", self.episode)
        canvas.button(reset, "reset", self.reset)
        canvas.button(slower, "slower", partial(self.change_speed, -1))
        canvas.text(f"{self.speed:,}/s", pace.center, 14, anchor="center", width=pace.w)
        canvas.button(faster, "faster", partial(self.change_speed, 1))
        self.board.draw(canvas, area, self.lab)
        canvas.hotspots.append(Hotspot(area, self._click, drags=True))
