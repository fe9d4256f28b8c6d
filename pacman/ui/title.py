"""The title screen, from which everything else can be reached."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pygame
from pygame import Rect

from pacman.api import make_run, train_grid
from pacman.core import files
from pacman.core.moves import EAST
from pacman.errors import InputError
from pacman.maze.ghosts import GHOSTS
from pacman.maze.layout import load_layout
from pacman.maze.world import MazeWorld
from pacman.storage import saves
from pacman.ui import theme
from pacman.ui.busy import Busy
from pacman.ui.canvas import Canvas, Hotspot, Layer, lettering
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.scene import GridScene
from pacman.ui.maze import sprites
from pacman.ui.maze.learning import LearningScene
from pacman.ui.maze.play import PlayScene, keyboard_run
from pacman.ui.maze.walls import draw_walls
from pacman.ui.scene import Key, Scene


@dataclass
class Choice:
    label: str
    options: list[str]
    value: str

    def turn(self, steps: int) -> None:
        self.value = self.options[(self.options.index(self.value) + steps) % len(self.options)]


class TitleScene(Scene):
    def __init__(self) -> None:
        self.maze = Choice("Maze", list(files.bundled("layouts", ".lay")), "arcade")
        self.ghosts = Choice("Ghosts", list(GHOSTS), "arcade")
        self.agent = Choice(
            "Agent", ["approxq", "policysearch", "qlearn", "sarsa", "lookahead"], "approxq"
        )
        self.grid = Choice("Grid", list(files.bundled("layouts", ".grid")), "book")
        self.rows: list[Choice | tuple[str, Callable[[], Scene]]] = [
            ("Play", self._play),
            ("Train an agent and watch it", self._train),
            ("Explore the grid world", self._explore),
            self.maze,
            self.ghosts,
            self.agent,
            self.grid,
        ]
        self.selected, self._time = 0, 2.5
        self._preview = Layer()

    def _play(self) -> Scene:
        return PlayScene(
            keyboard_run(None, {"layout": self.maze.value, "ghosts": self.ghosts.value})
        )

    def _train(self) -> Scene:
        run = make_run(
            MazeWorld, self.agent.value, layout=self.maze.value, ghosts=self.ghosts.value
        )

        def save() -> None:
            try:
                self.app.notify(f"Saved to {saves.save(run)}")
            except InputError as error:
                self.app.notify(f"The agent wasn't saved: {error}")

        return LearningScene(run, run.default_episodes, save)

    def _explore(self) -> Scene:
        return GridScene(Lab(train_grid("qlearn", self.grid.value, episodes=0)))

    @property
    def keys(self) -> list[Key]:
        rows = {pygame.K_UP: partial(self.select, -1), pygame.K_DOWN: partial(self.select, 1)}
        turns = {pygame.K_LEFT: partial(self.turn, -1), pygame.K_RIGHT: partial(self.turn, 1)}
        confirm = dict.fromkeys((pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE), self.confirm)
        return [
            Key("↑ ↓", "choose", {**rows}),
            Key("← →", "change", {**turns}),
            Key("Enter", "go", {**confirm}),
        ]

    @property
    def animating(self) -> bool:
        return True

    def select(self, steps: int) -> None:
        self.selected = (self.selected + steps) % len(self.rows)

    def turn(self, steps: int) -> None:
        """On one of the three actions, this changes what that action would open."""
        row = self.rows[self.selected]
        (row if isinstance(row, Choice) else (self.maze, self.maze, self.grid)[self.selected]).turn(
            steps
        )

    def confirm(self) -> None:
        row = self.rows[self.selected]
        if isinstance(row, Choice):
            row.turn(1)
        else:
            self.app.push(Busy(row[1]))

    def _click(self, index: int, box: Rect, point: tuple[float, float]) -> None:
        self.selected = index
        if isinstance(self.rows[index], Choice) and point[0] < box.x + 0.55 * box.w:
            self.turn(-1)
        else:
            self.confirm()

    def update(self, seconds: float) -> None:
        self._time += seconds

    def draw(self, canvas: Canvas, area: Rect) -> None:
        page = Rect(0, 0, min(area.w, canvas.px(960)), min(area.h, canvas.px(650)))
        page.center = area.center
        self._draw_logo(canvas, canvas.cut(page, "top", 110))
        tagline = "Learn reinforcement learning by watching it work"
        canvas.text(tagline, canvas.cut(page, "top", 26).center, 19, theme.MUTED, "center")
        self._draw_chase(canvas, canvas.cut(page, "top", 70, 14))
        menu, preview = canvas.columns(page, 2, 30)
        self._preview.draw(canvas, preview, self.maze.value, self._draw_preview)
        for index, row in enumerate(self.rows):
            is_choice, on = isinstance(row, Choice), index == self.selected
            box = canvas.cut(menu, "top", 42 if is_choice else 58, 22 if index == 2 else 8)
            resting = theme.mix(
                theme.CARD if is_choice else theme.RAISED,
                theme.WHITE,
                0.08 * box.collidepoint(canvas.mouse),
            )
            canvas.card(box, theme.YELLOW if on else resting)
            ink, faint = (theme.BACKGROUND,) * 2 if on else (theme.TEXT, theme.MUTED)
            if isinstance(row, Choice):
                canvas.text(row.label, (box.x + canvas.px(18), box.centery), 16, faint)
                for share, text in ((0.42, "‹"), (0.68, row.value), (0.94, "›")):
                    canvas.text(text, (box.x + box.w * share, box.centery), 18, ink, "center", True)
            else:
                canvas.text(row[0], box.center, 21, ink, "center", True, box.w)
            canvas.hotspots.append(Hotspot(box, partial(self._click, index, box)))

    def _draw_logo(self, canvas: Canvas, area: Rect) -> None:
        """Pacman himself is the C."""
        left, right = (lettering(part, canvas.px(92), theme.YELLOW, True) for part in ("PA", "MAN"))
        letter = sprites.pacman(canvas.px(74), EAST, 40)
        x = area.centerx - sum(part.get_width() for part in (left, letter, right)) // 2
        for part in (left, letter, right):
            x = canvas.surface.blit(part, part.get_rect(midleft=(x, area.centery))).right

    def _draw_chase(self, canvas: Canvas, area: Rect) -> None:
        size, pitch = canvas.px(36), canvas.px(48)
        lead = area.x - size + self._time * canvas.px(170) % (area.w + 7 * pitch)
        canvas.surface.set_clip(area)
        for x in range(area.x + pitch // 2, area.right, pitch):
            if x > lead:
                pygame.draw.aacircle(canvas.surface, theme.DOT, (x, area.centery), canvas.px(4))
        figures = [sprites.pacman(size, EAST, 5 * round(9 * abs(math.sin(self._time * 11))))]
        phase = int(self._time * 14) % sprites.SKIRT_PHASES
        figures += [sprites.ghost(size, color, EAST, phase) for color in theme.GHOSTS]
        for index, image in enumerate(figures):
            x = round(lead - pitch * (index + 0.8 * (index > 0)))
            canvas.surface.blit(image, image.get_rect(center=(x, area.centery)))
        canvas.surface.set_clip(None)

    def _draw_preview(self, canvas: Canvas) -> None:
        layout, area = load_layout(self.maze.value), canvas.area.copy()
        canvas.text(
            layout.description, canvas.cut(area, "bottom", 24).center, 14, theme.MUTED, "center"
        )
        cell = max(1, min(area.w // layout.width, area.h // layout.height))
        image, size = draw_walls(layout, cell, theme.WALLS[0]), round(cell * 1.2)
        marks = [(point, sprites.disc(cell * 0.2, cell, theme.DOT)) for point in layout.find(".")]
        marks += [(point, sprites.disc(cell * 0.55, cell, theme.DOT)) for point in layout.find("o")]
        marks += [
            (point, sprites.ghost(size, theme.GHOSTS[i % 4], EAST, 0))
            for i, point in enumerate(layout.ghost_starts)
        ]
        for (x, y), mark in [*marks, (layout.find("P")[0], sprites.pacman(size, EAST, 35))]:
            image.blit(
                mark, mark.get_rect(center=((x + 0.5) * cell, (layout.height - y - 0.5) * cell))
            )
        canvas.surface.blit(image, image.get_rect(center=area.center))
