"""The maze editor: draw a maze, see what is wrong with it, save it, play it or train on it."""

import secrets
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from pacman.core import files
from pacman.errors import InputError
from pacman.maze import drafts
from pacman.maze.layout import Layout, generated_layout, load_layout
from pacman.ui import theme
from pacman.ui.busy import Busy
from pacman.ui.canvas import Canvas, Hotspot, Point
from pacman.ui.dialogs import Answers, Prompt, Question
from pacman.ui.editing import Option, draw_options
from pacman.ui.menus.document import SUFFIX, USUAL_PATH, Document
from pacman.ui.menus.menu import turned
from pacman.ui.menus.setup import Setup
from pacman.ui.menus.sheet import Sheet
from pacman.ui.menus.tools import TOOLS, MazeEditor
from pacman.ui.scene import ENTER, Key, Scene
from pacman.ui.undo import undo_key

Then = Callable[[], object]
GENERATED_NUMBERS = 10_000
MIRRORS = {"none": (False, False), "↔": (True, False), "↕": (False, True), "both": (True, True)}
RESIZING = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1)}
RESIZING |= {pygame.K_DOWN: (0, 1)}


class EditorScene(Scene):
    def __init__(self, document: Document, setup: Setup) -> None:
        self.setup = setup
        self._documents = [document]  # one for each start, so that undo brings a file's name back
        self.editor = MazeEditor(document.saved)
        self.sheet = Sheet(self.editor)
        self._template = document.saved  # the last that was started from
        self._set_aside: dict[Document, Layout] = {}  # unsaved work that a fresh start hid
        self._offer_on_title()

    @property
    def document(self) -> Document:
        return self._documents[self.editor.history.origin]

    @property
    def keys(self) -> list[Key]:
        editor, history = self.editor, self.editor.history
        tools = {pygame.K_1 + i: partial(editor.choose, tool) for i, tool in enumerate(TOOLS)}
        sizes = {code: partial(self.resize, *change) for code, change in RESIZING.items()}
        return [
            Key("P", "play", dict.fromkeys((pygame.K_p, *ENTER), self.play)),
            Key("T", "train", {pygame.K_t: self.train}),
            Key("S", "save", dict.fromkeys((pygame.K_s, pygame.K_F5), self.save)),
            undo_key(history.undo, history.redo),
            Key(f"1-{len(TOOLS)}", "tool", {**tools}),
            Key("X", "mirror", {pygame.K_x: editor.next_mirrors}),
            Key("Arrows", "size", {**sizes}, repeats=True),
            Key("F", "fill with dots", {pygame.K_f: editor.fill}),
            Key("G", "generate", {pygame.K_g: self.generate}),
            Key("B", "next bundled maze", {pygame.K_b: self.next_bundled}),
            Key("N", "blank maze", {pygame.K_n: self.clear}),
            Key("A", "save as", {pygame.K_a: self.save_as}),
        ]

    # Drawing the maze

    def _touch(self, point: Point) -> None:
        if cell := self.sheet.cell_at(point):
            self.attempt(partial(self.editor.touch, cell))

    def resize(self, columns: int, rows: int) -> None:
        self.attempt(partial(self.editor.resize, columns, rows))

    def _start_from(self, template: Layout, name: str) -> None:
        self._set_aside = self._unsaved
        self._template = template
        self._documents.append(Document(template))
        self.editor.history.start_afresh(template, len(self._documents) - 1)
        self.app.notify(f"This is {name}. Z brings back what was here.")

    def generate(self) -> None:
        layout = generated_layout(secrets.randbelow(GENERATED_NUMBERS))
        self._start_from(layout, layout.name)

    def next_bundled(self) -> None:
        name = turned(list(files.bundled("layouts", SUFFIX)), self._template.name, 1)
        self._start_from(load_layout(name), name)

    def clear(self) -> None:
        self._start_from(drafts.blank(), "a blank maze")

    # Trying it

    def play(self) -> None:
        self._try(self.setup.play)

    def train(self) -> None:
        self._try(self.setup.train)

    def _try(self, make: Callable[[Layout], Scene]) -> None:
        if problem := next(iter(self.editor.problems), None):
            self.app.notify(f"Not yet: {problem}.")
        else:
            self.app.push(Busy(partial(make, replace(self.editor.draft, name=self.document.name))))

    # Keeping it

    @property
    def _unsaved(self) -> dict[Document, Layout]:
        latest = self._set_aside | {self.document: self.editor.draft}
        return {document: draft for document, draft in latest.items() if draft != document.saved}

    @property
    def is_unsaved(self) -> bool:
        return bool(self._unsaved)

    def save(self, then: Then = lambda: None) -> None:
        if self.document.path is None:
            self.save_as(then)
        else:
            self._save_to(self.document.path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        def take(name: str) -> None:
            if not name:
                self.app.notify("The maze wasn't saved: it needs a name.")
            else:
                self._save_to(Path(name if name.lower().endswith(SUFFIX) else name + SUFFIX), then)

        detail = "The title screen offers the mazes of this folder and of runs/."
        self.app.push(Prompt("Save the maze as", detail, self.document.suggestion, take))

    def _save_to(self, path: Path, then: Then) -> None:
        def write() -> None:
            with self.reporting():
                self.document.write(self.editor.draft, path)
                self._set_aside.clear()
                for other in self._documents:
                    if other is not self.document:
                        other.give_up(path)
                self._offer_on_title()
                self.app.notify(f"Saved to {path}")
                then()

        with self.reporting():
            files.check_writable(path)
            if self.document.would_replace(path):
                answers: Answers = {"Another name": partial(self.save_as, then), "Replace": write}
                self.app.push(Question("Replace this file?", f"{path} is there already.", answers))
            else:
                write()

    def _offer_on_title(self) -> None:
        if (path := self.document.path) and path.exists() and not self.editor.problems:
            self.setup.own_mazes.append(path)
            self.setup.maze = str(path)

    def objects_to_leaving(self, leave: Then) -> bool:
        def discard() -> None:
            self.document.saved = self.editor.draft
            self._set_aside.clear()
            leave()

        if self.is_unsaved:
            answers: Answers = {"Save": partial(self.save, leave), "Discard": discard}
            self.app.push(Question("Save your maze?", "It has changes that aren't saved.", answers))
        return self.is_unsaved

    def leave(self) -> None:
        """After Ctrl-C or an error there is no asking, so the work goes to a new file."""
        for document, draft in self._unsaved.items():
            path = files.new_name(USUAL_PATH.stem, SUFFIX)
            try:
                document.write(draft, path)
                print(f"Your unsaved maze is in {path}", file=sys.stderr)
            except InputError as error:
                print(f"{error}. Your maze:\n{drafts.as_text(draft)}", file=sys.stderr)

    # Showing it

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area = area.copy()
        self._draw_panel(canvas, canvas.cut(area, "right", 330, 10))
        foot, draft = canvas.cut(area, "bottom", 22, 4), self.editor.draft
        canvas.text(draft.description, foot.center, 14, theme.MUTED, "center", width=foot.w)
        self.sheet.draw(canvas, area)
        canvas.hotspots.append(Hotspot(area, self._touch, drags=True, release=self.editor.release))

    def _sections(self) -> dict[str, list[list[Option]]]:
        editor, history = self.editor, self.editor.history
        tools: list[Option] = [(t, t == editor.tool, partial(editor.choose, t)) for t in TOOLS]
        mirrors: list[Option] = [
            (label, both == (editor.across, editor.along), partial(editor.set_mirrors, *both))
            for label, both in MIRRORS.items()
        ]

        def plain(actions: dict[str, Then]) -> list[Option]:
            return [(label, False, action) for label, action in actions.items()]

        changes = zip(("narrower", "wider", "shorter", "taller"), RESIZING.values(), strict=True)
        commands = {"undo": history.undo, "redo": history.redo, "fill with dots": editor.fill}
        starts = {"blank": self.clear, "bundled": self.next_bundled, "generated": self.generate}
        return {
            TOOLS[editor.tool][1]: [tools[:4], tools[4:], plain({**commands})],
            "Mirror": [mirrors],
            "Size": [plain({label: partial(editor.resize, *change) for label, change in changes})],
            "Start from": [plain({**starts})],
        }

    def _draw_panel(self, canvas: Canvas, area: Rect) -> None:
        canvas.card(area)
        area, problems = canvas.inset(area, 14), self.editor.problems
        head = canvas.cut(area, "top", 28, 4)
        if self.is_unsaved:
            mark = canvas.cut(head, "right", 66)
            canvas.text("not saved", mark.midright, 13, theme.ORANGE, "midright")
        canvas.text(self.document.name, head.midleft, 20, theme.YELLOW, bold=True, width=head.w)
        for title, rows in self._sections().items():
            line = canvas.cut(area, "top", 28).move(0, canvas.px(2))
            canvas.text(title, line.midleft, 13, theme.MUTED, width=line.w)
            for row in rows:
                draw_options(canvas, canvas.cut(area, "top", 30, 4), row, self.attempt)
        saving: list[Option] = [("save", False, self.save), ("save as", False, self.save_as)]
        trying: list[Option] = [("play it", not problems, self.play)]
        trying.append((f"train {self.setup.agent}", False, self.train))
        draw_options(canvas, canvas.cut(area, "bottom", 30, 4), saving, self.attempt)
        draw_options(canvas, canvas.cut(area, "bottom", 38, 8), trying, self.attempt)
        canvas.cut(area, "top", 14)
        lines = [
            f"✗ {cause[0].upper()}{cause[1:]}"
            + f" ({len(points)}\N{NO-BREAK SPACE}cells)" * (len(points) > 1)
            for cause, points in problems.items()
        ]
        color = theme.RED if problems else theme.GREEN
        canvas.paragraph("\n".join(lines) or "✓ Ready to play", area, 16, color)
