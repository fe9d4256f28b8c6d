"""Questions that are asked over another scene."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from pacman.ui import theme
from pacman.ui.canvas import Canvas, Layer
from pacman.ui.scene import ENTER, Key, Scene

Answers = dict[str, Callable[[], object]]
LONGEST_ANSWER = 400


class Question(Scene):
    """Each answer has its first letter as a key, and Enter gives the first. Esc cancels."""

    def __init__(self, title: str, detail: str, answers: Answers) -> None:
        self.title, self.detail, self.answers = title, detail, answers
        self._backdrop = Layer()

    @property
    def keys(self) -> list[Key]:
        keys = []
        for index, label in enumerate(self.answers):
            codes = [ord(label[0].lower()), *(() if index else ENTER)]
            keys.append(
                Key(label[0], label.lower(), dict.fromkeys(codes, partial(self.give, label)))
            )
        return keys

    def give(self, label: str) -> None:
        self.app.pop()
        self.answers[label]()

    def _draw_backdrop(self, canvas: Canvas) -> None:
        self.app.scenes[self.app.scenes.index(self) - 1].draw(canvas, canvas.area)
        canvas.dim(canvas.area)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        self._backdrop.draw(canvas, area, None, self._draw_backdrop)
        card = Rect(0, 0, canvas.px(560), canvas.px(190)).move_to(center=area.center)
        canvas.card(card.inflate(2, 2), theme.FAINT, 11)
        canvas.card(card)
        inner = canvas.inset(card, 22)
        head = canvas.cut(inner, "top", 28, 12)
        canvas.text(self.title, head.midleft, 21, theme.YELLOW, bold=True, width=head.w)
        actions: Answers = {label: partial(self.give, label) for label in self.answers}
        boxes = canvas.columns(canvas.cut(inner, "bottom", 36, 12), len(actions) + 1, 10)
        for box, (label, action) in zip(
            boxes, (actions | {"Cancel": self.app.pop}).items(), strict=True
        ):
            canvas.button(box, label, action, box is boxes[0])
        self.draw_body(canvas, inner)

    def draw_body(self, canvas: Canvas, area: Rect) -> None:
        canvas.paragraph(self.detail, area, 16, theme.TEXT)


class Prompt(Question):
    """Asks for a line of text. The first letter typed replaces the suggestion."""

    def __init__(self, title: str, detail: str, text: str, take: Callable[[str], object]) -> None:
        super().__init__(title, detail, {"OK": lambda: take(self.text.strip())})
        self.text, self._is_suggestion = text, True
        pygame.key.start_text_input()

    def leave(self) -> None:
        pygame.key.stop_text_input()

    @property
    def keys(self) -> list[Key]:
        letters = dict.fromkeys(range(pygame.K_a, pygame.K_z + 1), lambda: None)  # no shortcuts
        return [
            Key("Enter", "OK", dict.fromkeys(ENTER, partial(self.give, "OK"))),
            Key("Backspace", "rub out", {**letters, pygame.K_BACKSPACE: self._rub_out}, True),
        ]

    def _rub_out(self) -> None:
        self.text, self._is_suggestion = self.text[:-1], False

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self.text = (("" if self._is_suggestion else self.text) + event.text)[:LONGEST_ANSWER]
            self._is_suggestion = False

    def draw_body(self, canvas: Canvas, area: Rect) -> None:
        field = canvas.cut(area, "top", 34, 6)
        canvas.card(field, theme.BACKGROUND, 6)
        at = field.move(canvas.px(10), 0).midleft
        shown = self.text if len(self.text) <= 56 else f"…{self.text[-55:]}"
        color = theme.CYAN if self._is_suggestion else theme.TEXT
        end = canvas.text(shown, at, 17, color, width=field.w - canvas.px(24)).right
        cursor = Rect(end + 1 if shown else at[0], 0, canvas.px(2), canvas.px(20))
        canvas.surface.fill(theme.YELLOW, cursor.move_to(centery=field.centery))
        canvas.text(self.detail, area.midleft, 13, theme.MUTED, width=area.w)
