"""A Gymnasium environment's own pictures of an agent's games: in a window, or as files."""

import itertools
from collections.abc import Iterator

import pygame
from PIL import Image
from pygame import Rect

from pacman.api import GymRun
from pacman.core import files
from pacman.gym.playing import Frame, frames, renderer
from pacman.gym.source import Environment
from pacman.gym.world import GymState
from pacman.learning.loop import EVALUATION
from pacman.ui import theme
from pacman.ui.animation import save_image, write_gif
from pacman.ui.app import App
from pacman.ui.canvas import Canvas
from pacman.ui.scene import Key, Scene, speed_key

GIF_FRAMES, FRAME_MS, PAUSE_MS = 200, 250, 1200
SPEEDS = (1, 2, 4, 8, 15, 30)  # moves a second
SHOWN_ACTIONS = 12


def check_renderer(environment: Environment) -> None:
    renderer(environment)


class Player:
    def __init__(self, run: GymRun) -> None:
        self.run, self.env, self.loop = run, renderer(run.world.options.layout), run.loop()

    def game(self, number: int) -> Iterator[Frame]:
        run, is_first = self.run, True

        def act(s: GymState) -> int:
            nonlocal is_first
            with self.loop.in_charge():
                if is_first:
                    run.world.agent_random.restart(run.seed, EVALUATION, number)
                    run.agent.begin(s)
                is_first = False
                return run.agent.act(s)

        return frames(run.world, self.env, act, hash((run.seed, number)) % 2**31)


def save_picture(run: GymRun, path: files.PathLike) -> None:
    save_image(Image.fromarray(next(Player(run).game(0)).pixels), path)


def save_gif(run: GymRun, path: files.PathLike) -> None:
    """The first game, or as much of it as fits."""
    files.check_writable(path)
    shown = itertools.islice(Player(run).game(0), GIF_FRAMES)
    images = [Image.fromarray(frame.pixels) for frame in shown]
    images[-1].info["duration"] = PAUSE_MS
    write_gif(path, iter(images), images[:: -1 - len(images) // 8], FRAME_MS)


def show(run: GymRun) -> None:
    App(EnvironmentScene(run)).run()


class EnvironmentScene(Scene):
    def __init__(self, run: GymRun) -> None:
        self.player, self.number, self.running, self.speed = Player(run), -1, True, 4
        self.next_game()

    @property
    def keys(self) -> list[Key]:
        return [
            Key("Space", "pause" if self.running else "run", {pygame.K_SPACE: self.toggle}),
            Key(".", "step", {pygame.K_PERIOD: self.step}, repeats=True),
            Key("N", "next game", {pygame.K_n: self.next_game}),
            speed_key(self.change_speed),
        ]

    @property
    def animating(self) -> bool:
        return self.running

    def toggle(self) -> None:
        self.running = not self.running

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def step(self) -> None:
        self.running = False
        self._advance()

    def next_game(self) -> None:
        self.number += 1
        self._frames = self.player.game(self.number)
        self._advance()

    def _advance(self) -> None:
        if (frame := next(self._frames, None)) is None:
            return self.next_game()
        self.frame, self._scaled, self._waited = frame, pygame.Surface((0, 0)), 0.0
        with self.player.loop.looking():
            self.explanation = frame.state and self.player.run.agent.explain(frame.state)

    def update(self, seconds: float) -> None:
        self._waited += seconds * self.running
        if self._waited >= (1 / self.speed if self.frame.state else PAUSE_MS / 1000):
            self._advance()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area = area.copy()
        self._draw_panel(canvas, canvas.cut(area, "right", 300, 12))
        height, width, _ = self.frame.pixels.shape
        place = Rect(0, 0, width, height).fit(area)
        if self._scaled.get_size() != place.size:
            picture = pygame.surfarray.make_surface(self.frame.pixels.swapaxes(0, 1))
            self._scaled = pygame.transform.scale(picture, place.size)
        canvas.surface.blit(self._scaled, place)

    def _draw_panel(self, canvas: Canvas, area: Rect) -> None:
        run, frame = self.player.run, self.frame
        canvas.card(area)
        area = canvas.inset(area, 16)

        def line(left: str, right: str = "", color: theme.Color = theme.TEXT) -> None:
            row = canvas.cut(area, "top", 28)
            canvas.text(left, row.midleft, 16, color, width=row.w)
            canvas.text(right, row.midright, 16, color, "midright")

        line(f"{run.agent_name} on {run.world.name}", color=theme.YELLOW)
        line("game", f"{self.number + 1:,}")
        line("moves", f"{frame.moves:,}")
        line("return", f"{frame.score:,g}")
        line("observation", str(frame.state.observation) if frame.state else "the end")
        if self.explanation:
            line("")
            line("action", self.explanation.label, theme.MUTED)
            values = self.explanation.values
            for a in sorted(sorted(values, key=values.__getitem__)[-SHOWN_ACTIONS:]):
                is_next = run.world.move_names[a] == str(frame.action)
                color = theme.YELLOW if is_next else theme.TEXT
                line(run.world.move_names[a], theme.number(values[a], 3), color)
