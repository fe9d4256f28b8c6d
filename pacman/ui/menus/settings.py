"""Every option of the game and every setting of the chosen agent, as the registries have them."""

import math
from concurrent.futures import Future
from copy import deepcopy
from functools import partial

import pygame
from pygame import Rect

from pacman import limits
from pacman.errors import InputError
from pacman.learning.learner import NO_CAP
from pacman.learning.settings import Setting, settings_of
from pacman.maze.features import SETS
from pacman.ui import theme
from pacman.ui.background import in_background
from pacman.ui.busy import Busy
from pacman.ui.canvas import Canvas
from pacman.ui.dialogs import Prompt
from pacman.ui.maze.play import FOR_A_PERSON
from pacman.ui.menus import choices
from pacman.ui.menus.menu import Menu, Row, turned
from pacman.ui.menus.setup import EPISODES, FEATURES, GAME_OPTIONS, NAMED_OPTIONS, SEED, Setup
from pacman.ui.scene import Key

GAME_NUMBERS = {name: Setting(0, f"as --{name.replace('_', '-')}") for name in GAME_OPTIONS} | {
    "max_moves": Setting(1, "a game is cut short after this many moves", 1),
    "num_ghosts": Setting(0, "use at most this many of the maze's ghosts", 0, limits.GHOSTS),
    "lives": Setting(1, "the lives that a game begins with", 1, limits.LIVES),
    "levels": Setting(1, "mazes to clear for a win", 1, limits.LEVELS),
}
TRAINING_NUMBERS = {
    EPISODES: Setting(0, "the games that it trains for"),
    SEED: Setting(0, "the same seed gives the same result", 0, limits.SEED),
}
UNSET = {"num_ghosts": "all", SEED: "any"}
ENDLESS = "max_moves", "levels"  # in a person's game
NO_LIMIT = {"reward_cap": NO_CAP}  # the numbers that stand for "none"
LABELS = {"alpha": "step size α", "gamma": "discount γ", "epsilon": "exploration ε"}
LABELS |= {"num_ghosts": "number of ghosts"}
SHARES = [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, *(n / 10 for n in range(1, 10)), 0.95, 0.99, 1]
COUNTS = [0, 1, 2, 3, 4, 5, *(digit * 10**power for power in range(1, 10) for digit in (1, 2, 5))]


def stepped(setting: Setting, present: float, steps: int) -> float:
    """The next round number in its range."""
    fractions = SHARES if isinstance(setting.default, float) else []
    ladder = [n for n in {*fractions, *COUNTS} if setting.low <= n <= setting.high]
    beyond = (n for n in ladder if (n - present) * steps > 0)
    return min(beyond, key=lambda n: abs(n - present), default=present)


class SettingsScene(Menu):
    def __init__(self, setup: Setup) -> None:
        self.setup, self.problem = setup, ""
        self.in_effect: dict[str, object] = {}
        self._asked: Setup | None = None
        self.answer: Future[dict[str, object]] | None = None

    @property
    def keys(self) -> list[Key]:
        codes = pygame.K_DELETE, pygame.K_BACKSPACE
        return [
            *super().keys[:2],
            Key("Enter", "type a number, or go", super().keys[2].actions),
            Key("Delete", "default", dict.fromkeys(codes, self._restore_selected)),
            Key("T", "train", {pygame.K_t: self.train}),
        ]

    @property
    def animating(self) -> bool:
        return self.answer is not None or self._asked != self.setup

    def update(self, seconds: float) -> None:
        """The defaults depend on the maze and the features, and finding them may compile."""
        if self.answer and self.answer.done():
            answer, self.answer = self.answer, None
            try:
                self.in_effect, self.problem = answer.result(), ""
            except InputError as error:
                self.problem = str(error)
        if self.answer is None and self._asked != self.setup:
            self._asked = deepcopy(self.setup)
            self.answer = in_background(self._asked.in_effect)

    def train(self) -> None:
        self.app.push(Busy(self.setup.train))

    @property
    def _names(self) -> list[str]:
        """Of the rows after the maze and the agent."""
        return [*dict.fromkeys([*NAMED_OPTIONS, *GAME_OPTIONS]), *self.setup.training_names]

    @property
    def rows(self) -> list[Row]:
        return [
            choices.maze_row(self.setup),
            choices.agent_row(self.setup),
            *map(self._row, self._names),
            Row("Back to the defaults", self.setup.reset, help="The maze and the agent stay."),
            Row("Train", self.train, help="Watch it learn. It is then saved in runs/."),
        ]

    def _given(self, name: str) -> dict[str, object]:
        return self.setup.game if name in GAME_OPTIONS else self.setup.training

    def _restore_selected(self) -> None:
        for name in self._names[self.selected - 2 : self.selected - 1] * (self.selected >= 2):
            self._given(name).pop(name, None)

    def _row(self, name: str) -> Row:
        given = self._given(name)
        value = given.get(name, self.in_effect.get(name))
        label = LABELS.get(name, name.replace("_", " ").strip()).capitalize()
        shown = f"{value:,.10g}" if isinstance(value, float) else value
        shown = f"{value:,}" if type(value) is int else shown
        text = UNSET.get(name, "…") if shown is None else str(shown)
        if name in NO_LIMIT and value == NO_LIMIT[name]:
            text = "none"
        yours = value if name in given or value is None else FOR_A_PERSON.get(name, value)
        both = text if yours == value else f"{text} (you: {'no end' if name in ENDLESS else yours})"
        row = partial(Row, label, value=both, is_default=name not in given)

        def choose(options: list[object], steps: int) -> None:
            given[name] = turned(options, value, steps)

        if name == FEATURES:
            sizes = ", ".join(f"{group} has {len(features)}" for group, features in SETS.items())
            return row(turn=partial(choose, [*SETS]), help=f"What it sees of a move: {sizes}.")
        if name in NAMED_OPTIONS:
            about = f"One of: {', '.join(NAMED_OPTIONS[name])}."
            return row(turn=partial(choose, [*NAMED_OPTIONS[name]]), help=about)
        setting = (settings_of(self.setup.kind) | GAME_NUMBERS | TRAINING_NUMBERS)[name]
        about = f"{setting.meaning[:1].upper()}{setting.meaning[1:]}."
        if isinstance(setting.default, bool):
            return row(turn=partial(choose, [False, True]), help=about)

        def take(typed: str) -> None:
            with self.reporting():
                is_none = name in NO_LIMIT and typed.lower() == "none"
                given[name] = setting.check(
                    name, NO_LIMIT[name] if is_none else _read(typed, setting)
                )

        def step(steps: int) -> None:
            if not isinstance(setting.default, str):
                present = value if isinstance(value, int | float) else -math.ulp(1)
                given[name] = setting.check(
                    name, max(stepped(setting, present, steps), setting.low)
                )

        return row(lambda: self.app.push(Prompt(label, about, text, take)), step, help=about)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        page, rows = canvas.page(area, 1040, 650), self.rows
        head = canvas.cut(page, "top", 40, 12)
        canvas.text("Settings", head.midleft, 28, theme.YELLOW, bold=True)
        hint = "Grey values are the defaults for this agent, maze and features"
        canvas.text(hint, head.midright, 14, theme.MUTED, "midright")
        self.selected = min(self.selected, len(rows) - 1)
        buttons = canvas.columns(canvas.cut(page, "bottom", 46, 6), 2, 20)
        note = canvas.cut(page, "bottom", 40, 6)
        text, color = self.problem or rows[self.selected].help, theme.RED if self.problem else None
        canvas.text(text, note.center, 16, color or theme.TEXT, "center", width=note.w)
        depth = (len(rows) - 1) // 2
        height = min(46, page.h / canvas.unit / depth) - 6
        columns = canvas.columns(page, 2, 20)
        boxes = [canvas.cut(column, "top", height, 6) for column in columns for _ in range(depth)]
        for index, box in enumerate([*boxes[: len(rows) - 2], *buttons]):
            self.draw_row(canvas, box, index, rows[index])


def _read(typed: str, setting: Setting) -> object:
    """What isn't a number goes on as text, for the setting to refuse in its own words."""
    is_grouped = all(len(part) == 3 for part in typed.split(",")[1:]) and typed[:2] != "0,"
    digits = typed.replace(",", "") if is_grouped else typed
    if isinstance(setting.default, str):
        return typed
    try:
        return int(digits) if digits.isdecimal() else limits.read_number(digits)
    except ValueError:
        return typed
