"""What every maze scene shows: a heading, the maze, and perhaps the explanation."""

from pygame import Rect

from pacman.core.moves import EAST
from pacman.learning.agent import Explanation
from pacman.maze.arcade import fruit_points
from pacman.maze.state import State
from pacman.ui import sprites, theme
from pacman.ui.canvas import Canvas, lettering
from pacman.ui.maze.commentary import Commentary
from pacman.ui.maze.stage import Stage
from pacman.ui.maze.view import MazeView
from pacman.ui.theme import Color

PANEL_WIDTH, FACT_WIDTH = 440, 120
LEGIBLE_CELL, CLOSE_UP_CELL, LARGEST_CELL = 9, 20, 84


class MazeScreen:
    def __init__(self, state: State) -> None:
        self.stage, self.view = Stage(state), MazeView(state.maze)
        if state.rules.is_arcade:
            fruit_points(state.level)  # compiled now, and not when the first fruit appears
        self.marked_ghost: int | None = None  # the one that a person steers
        self.explanation: Explanation | None = None
        self.chosen: int | None = None
        self.explaining = False
        self.is_vast, self.close_up = False, True  # a maze too large to read is seen in part
        self.commentary = Commentary()

    def draw(self, canvas: Canvas, area: Rect, facts: dict[str, str], caption: str = "") -> None:
        area = area.copy()
        thoughts = self.explanation, self.chosen
        if self.explaining:
            panel = canvas.cut(area, "right", PANEL_WIDTH, 10)
            self.commentary.draw_panel(canvas, panel, self.stage.after, *thoughts)
        head = canvas.cut(area, "top", 44, 4)
        foot = canvas.cut(area, "bottom", 20, 2) if caption else None
        self.draw_maze(canvas, area)
        # The heading and the caption hug the maze, wherever its shape has left it.
        head.bottom = self.view.visible.top - canvas.px(4)
        least = canvas.px(FACT_WIDTH * max(len(facts) + 2, 4))  # with the score and the lives
        head.inflate_ip(min(0, max(self.view.visible.w - self.view.cell // 2, least) - head.w), 0)
        self._draw_heading(canvas, head, facts)
        if foot:
            foot.top = self.view.visible.bottom + canvas.px(2)
            canvas.text(caption, foot.center, 14, theme.MUTED, "center", width=foot.w)
        if self.explaining and self.stage.finale == 1:
            self.commentary.draw_on_maze(canvas, area, self.view, self.stage, *thoughts)

    def _draw_heading(self, canvas: Canvas, area: Rect, facts: dict[str, str]) -> None:
        state = self.stage.shown
        lives = state.lives if self.stage.settled else self.stage.before.lives
        facts = {"SCORE": theme.number(state.score, 0)} | facts
        *boxes, last = canvas.columns(area, len(facts) + 1)
        for (label, value), box in zip(facts.items(), boxes, strict=True):
            canvas.text(label, box.topleft, 12, theme.MUTED, "topleft", True, box.w)
            canvas.text(
                value, box.bottomleft, 22, theme.TEXT, "bottomleft", True, box.w - canvas.px(14)
            )
        canvas.text("LIVES", last.topright, 12, theme.MUTED, "topright", True)
        icon = sprites.pacman(canvas.px(20), EAST, 35)
        if lives > 3:
            canvas.text(str(lives), last.bottomright, 22, theme.YELLOW, "bottomright", True)
        for index in range(lives if lives <= 3 else 0):
            corner = last.right - index * canvas.px(24), last.bottom - canvas.px(3)
            canvas.surface.blit(icon, icon.get_rect(bottomright=corner))

    def draw_maze(self, canvas: Canvas, area: Rect) -> None:
        if (maze := self.stage.setting.maze) is not self.view.maze:  # the game has moved on
            self.view = MazeView(maze)
        self.is_vast = min(area.w // maze.width, area.h // maze.height) < canvas.px(LEGIBLE_CELL)
        closeness = canvas.px(CLOSE_UP_CELL) if self.is_vast and self.close_up else 1
        self.view.fit(area, closeness, canvas.px(LARGEST_CELL))
        self.view.draw(canvas, self.stage, self.marked_ghost)
        canvas.covered.append(self.view.visible.copy())

    def banner(self, canvas: Canvas, title: str, detail: str, color: Color = theme.YELLOW) -> None:
        """A message over the half of the maze that Pacman isn't in."""
        big = lettering(title, canvas.px(28), color, True)
        small = lettering(detail, canvas.px(14), theme.MUTED)
        box = Rect(0, 0, max(big.get_width(), small.get_width()) + canvas.px(44), canvas.px(80))
        maze, state = self.view.visible, self.stage.after
        is_low = self.view.point(state.position(state.pacman))[1] >= maze.centery
        box.center = maze.centerx, round(maze.y + maze.h * (0.3 if is_low else 0.7))
        canvas.card(box.inflate(2, 2), theme.RAISED, 13)
        canvas.card(box, theme.CARD, 12)
        canvas.surface.blit(big, big.get_rect(center=(box.centerx, box.y + canvas.px(30))))
        canvas.surface.blit(small, small.get_rect(center=(box.centerx, box.y + canvas.px(60))))
