"""A list of saved agents, replays, mazes and grids to open."""

import time
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from pacman.ui import theme
from pacman.ui.canvas import Canvas, Hotspot, Point
from pacman.ui.menus import library
from pacman.ui.menus.library import FOLDER, Entry
from pacman.ui.menus.opening import open_file
from pacman.ui.menus.setup import Setup
from pacman.ui.scene import ENTER, Key, Scene

ROWS = 14
HOW_TO_SAVE = "To save a replay, press B during or after a game, and then F5."
COLORS = {library.AGENT: theme.YELLOW, library.REPLAY: theme.ORANGE, FOLDER: theme.MUTED}


class BrowserScene(Scene):
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.go_to(Path.cwd())

    def go_to(self, folder: Path) -> None:
        self.folder, self.selected, self._top = folder, 0, 0
        self.entries = [*library.nearby(folder), Entry(folder / "..", FOLDER)]

    def resume(self) -> None:
        """What was opened may have saved something."""
        chosen = self.entries[self.selected].path
        self.go_to(self.folder)
        self.select(next((i for i, e in enumerate(self.entries) if e.path == chosen), 0))

    @property
    def keys(self) -> list[Key]:
        steps = {pygame.K_UP: -1, pygame.K_DOWN: 1, pygame.K_PAGEUP: -ROWS, pygame.K_PAGEDOWN: ROWS}
        moves = {code: partial(self.select, count) for code, count in steps.items()}
        return [
            Key("↑ ↓", "choose", {**moves}, repeats=True),
            Key("Enter", "open", dict.fromkeys(ENTER, self.open)),
            Key("Backspace", "folder above", {pygame.K_BACKSPACE: self._go_up}),
        ]

    def _go_up(self) -> None:
        self.go_to(self.folder.parent)

    def select(self, steps: int) -> None:
        self.selected = min(max(self.selected + steps, 0), len(self.entries) - 1)
        self._top = min(max(self._top, self.selected - ROWS + 1), self.selected)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self._top = max(0, min(self._top - 2 * event.y, len(self.entries) - ROWS))
            self.selected = min(max(self.selected, self._top), self._top + ROWS - 1)

    def open(self) -> None:
        entry = self.entries[self.selected]
        if entry.kind == FOLDER:
            self.go_to(entry.path.resolve())
        else:
            is_near = entry.path.is_relative_to(Path.cwd())
            path = entry.path.relative_to(Path.cwd()) if is_near else entry.path
            open_file(self.app, path, self.setup)

    def _click(self, index: int, _: Point) -> None:
        self.selected = index
        self.open()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        page = canvas.page(area, 860, 650)
        head = canvas.cut(page, "top", 40, 10)
        title = canvas.text("Open a file", head.midleft, 28, theme.YELLOW, bold=True)
        room = head.w - title.w - canvas.px(30)
        canvas.text(str(self.folder)[-70:], head.midright, 15, theme.MUTED, "midright", width=room)
        if all(entry.kind != library.REPLAY for entry in self.entries):
            line = canvas.cut(page, "bottom", 22)
            canvas.text(HOW_TO_SAVE, line.midleft, 14, theme.MUTED, width=line.w)
        foot = canvas.cut(page, "bottom", 24, 4)
        if all(entry.kind == FOLDER for entry in self.entries):
            canvas.text("No saved agents, replays or mazes here.", foot.midleft, 15, theme.ORANGE)
        elif len(self.entries) > ROWS:
            canvas.text(
                f"{self.selected + 1} of {len(self.entries)}", foot.midleft, 14, theme.MUTED
            )
        hint = "You can also drop a file on the window."
        canvas.text(hint, foot.midright, 14, theme.MUTED, "midright")
        height = page.h / canvas.unit / ROWS - 4
        for index in range(self._top, min(self._top + ROWS, len(self.entries))):
            box = canvas.cut(page, "top", height, 4)
            canvas.hotspots.append(Hotspot(box, partial(self._click, index)))
            self._draw_entry(canvas, box, self.entries[index], index == self.selected)

    def _draw_entry(self, canvas: Canvas, box: Rect, entry: Entry, on: bool) -> None:
        resting = theme.mix(theme.CARD, theme.WHITE, 0.08 * box.collidepoint(canvas.mouse))
        canvas.card(box, theme.YELLOW if on else resting, 7)
        inks = COLORS.get(entry.kind, theme.CYAN), theme.TEXT, theme.MUTED
        tint, ink, faint = (theme.BACKGROUND,) * 3 if on else inks
        row = box.inflate(-canvas.px(28), 0)
        canvas.text(entry.kind, canvas.cut(row, "left", 120).midleft, 14, tint)
        if entry.kind != FOLDER:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.modified))
            canvas.text(when, canvas.cut(row, "right", 140).midright, 14, faint, "midright")
        name = str(entry.path.relative_to(self.folder))
        canvas.text(name, row.midleft, 16, ink, bold=on, width=row.w)
