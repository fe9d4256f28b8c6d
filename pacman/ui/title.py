"""The title screen, from which everything else can be reached."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from pacman.core import files
from pacman.core.moves import EAST
from pacman.errors import InputError
from pacman.maze.layout import load_layout
from pacman.ui import sprites, theme
from pacman.ui.busy import Busy
from pacman.ui.canvas import Canvas, Layer, lettering
from pacman.ui.maze.plan import draw_plan, fitting_cell
from pacman.ui.menus import choices
from pacman.ui.menus.browser import BrowserScene
from pacman.ui.menus.document import Document
from pacman.ui.menus.editor import EditorScene
from pacman.ui.menus.menu import Menu, Row, turned
from pacman.ui.menus.opening import open_file
from pacman.ui.menus.settings import SettingsScene
from pacman.ui.menus.setup import NAMED_OPTIONS, Setup
from pacman.ui.scene import Host, Scene


def open_dropped(app: Host, name: str) -> None:
    """With the choices made on the title screen, if the window opened on that."""
    first = app.scenes[0]
    open_file(app, Path(name), first.setup if isinstance(first, TitleScene) else Setup())


class TitleScene(Menu):
    def __init__(self) -> None:
        self.setup = Setup()
        self._time, self._visits = 2.5, 0
        self._preview = Layer()

    def _action(self, label: str, make: Callable[[], Scene], about: str) -> Row:
        """The arrows change what it would open."""
        turn = (
            self._turn_grid
            if make == self.setup.explore
            else partial(choices.turn_maze, self.setup)
        )
        return Row(label, lambda: self.app.push(Busy(make)), turn, help=about)

    @property
    def actions(self) -> list[Row]:
        setup = self.setup
        return [
            self._action("Play", setup.play, "Steer with the arrow keys or WASD."),
            self._action(
                "Train an agent and watch it",
                setup.train,
                "See it learn, why it makes each move, and where it goes wrong.",
            ),
            self._action(
                "Explore the grid world", setup.explore, "The textbook's examples, step by step."
            ),
            self._action(
                "Learn update by update",
                setup.step_through,
                "Each weight moves before your eyes. Drive, and it learns from your moves.",
            ),
            self._action(
                "Edit the maze",
                lambda: EditorScene(Document.open(setup.maze), setup),
                "Change this maze or draw a new one, then play it or train on it.",
            ),
            self._action(
                "Open a file",
                partial(BrowserScene, setup),
                "A saved agent, a replay, a maze or a grid. Or drop it on the window.",
            ),
            self._action(
                "Settings",
                partial(SettingsScene, setup),
                "Features, rates, episodes, lives and more.",
            ),
        ]

    @property
    def rows(self) -> list[Row]:
        setup, ghosts = self.setup, str(self.setup.game.get("ghosts", "default"))
        return [
            *self.actions,
            choices.maze_row(setup),
            Row("Ghosts", None, self._turn_ghosts, ghosts, "How the ghosts choose their way."),
            choices.agent_row(setup),
            Row("Grid", None, self._turn_grid, setup.grid, "For the grid world."),
        ]

    def _turn_ghosts(self, steps: int) -> None:
        game = self.setup.game
        game["ghosts"] = turned(NAMED_OPTIONS["ghosts"], game.get("ghosts"), steps)

    def _turn_grid(self, steps: int) -> None:
        self.setup.grid = turned(list(files.bundled("layouts", ".grid")), self.setup.grid, steps)

    @property
    def animating(self) -> bool:
        return True

    def resume(self) -> None:
        self._visits += 1  # the maze's file may have been edited

    def update(self, seconds: float) -> None:
        self._time += seconds

    def draw(self, canvas: Canvas, area: Rect) -> None:
        page, rows, count = canvas.page(area, 980, 660), self.rows, len(self.actions)
        self._draw_logo(canvas, canvas.cut(page, "top", 92))
        tagline = "Learn reinforcement learning by watching it work"
        canvas.text(tagline, canvas.cut(page, "top", 26).center, 19, theme.MUTED, "center")
        self._draw_chase(canvas, canvas.cut(page, "top", 56, 8))
        foot = canvas.cut(page, "bottom", 26, 8)
        canvas.text(rows[self.selected].help, foot.center, 15, theme.TEXT, "center", width=foot.w)
        left, right = canvas.columns(page, 2, 30)
        height = (left.h / canvas.unit + 8) / count - 8
        for index in range(count):
            self.draw_row(canvas, canvas.cut(left, "top", height, 8), index, rows[index], 20)
        for index in reversed(range(count, len(rows))):
            self.draw_row(canvas, canvas.cut(right, "bottom", 32, 5), index, rows[index], 16)
        self._preview.draw(canvas, right, (self.setup.maze, self._visits), self._draw_preview)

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
        area = canvas.area.copy()
        try:
            layout = load_layout(self.setup.maze)
        except InputError as error:
            canvas.paragraph(f"{error}\n\nEdit the maze to mend it.", area, 16, theme.RED)
            return
        foot = canvas.cut(area, "bottom", 24)
        canvas.text(layout.description, foot.center, 14, theme.MUTED, "center")
        image = draw_plan(layout, fitting_cell(layout, area))
        canvas.surface.blit(image, image.get_rect(center=area.center))
