"""A person's game as an arcade cabinet shows it: the maze, with the scores on either side."""

from pygame import Rect, Surface

from pacman.core.moves import STOP, WEST
from pacman.maze import arcade, rules
from pacman.storage import scores
from pacman.ui import sprites, theme
from pacman.ui.canvas import Canvas, Layer
from pacman.ui.maze.fruit import fruit
from pacman.ui.maze.pixel_font import dotted, write
from pacman.ui.maze.screen import MazeScreen
from pacman.ui.theme import Color

STATUS_WIDTH, TABLE_WIDTH, GAP = 190, 250, 28
STATUS_HEIGHT, TABLE_HEIGHT, LEGEND_HEIGHT = 310, 300, 200
WIDE = 1.5  # a window of this shape or wider has a panel on each side
MOST_ICONS = 5


class Cabinet:
    def __init__(self, screen: MazeScreen) -> None:
        self.screen = screen
        self._status, self._table, self._legend = Layer(), Layer(), Layer()

    def draw(
        self, canvas: Canvas, area: Rect, high_score: int, table: scores.Table, own: int | None
    ) -> None:
        """`own` is this game's place in the table."""
        if area.w < area.h and own is None:  # a panel would leave the maze half of the width
            facts = {"HIGH SCORE": theme.number(high_score, 0)}
            self.screen.draw(canvas, area, facts | {"LEVEL": str(self.screen.stage.shown.level)})
            return
        middle, is_wide = area.copy(), area.w >= WIDE * area.h
        left = canvas.cut(middle, "left", STATUS_WIDTH if is_wide else TABLE_WIDTH, GAP)
        right = canvas.cut(middle, "right", TABLE_WIDTH, GAP) if is_wide else left
        self.screen.draw_maze(canvas, middle)
        maze = self.screen.view.visible
        # The panels hug the maze, wherever its shape has left it.
        left.right = maze.left - canvas.px(GAP)
        if is_wide:
            right.left = maze.right + canvas.px(GAP)
            left.y = right.y = min(maze.top + canvas.px(8), area.centery - canvas.px(250))

        stage = self.screen.stage
        state = stage.shown if stage.finale == 1 else stage.before
        is_arcade, level = state.rules.is_arcade, state.level
        status = int(stage.shown.score), high_score, level, state.lives, is_arcade
        box = canvas.cut(left, "top", STATUS_HEIGHT)
        self._status.draw(canvas, box, status, lambda layer: _draw_status(layer, *status))
        box = canvas.cut(right, "top", TABLE_HEIGHT, 20)
        self._table.draw(canvas, box, (table, own), lambda layer: _draw_table(layer, table, own))
        if is_wide and is_arcade:
            box = canvas.cut(right, "top", LEGEND_HEIGHT)
            self._legend.draw(canvas, box, level, lambda layer: _draw_legend(layer, level))

    def announce(
        self, canvas: Canvas, title: str, detail: str = "", color: Color = theme.YELLOW
    ) -> None:
        """Behind the house, as in the arcade; without one, clear of Pacman."""
        view, state = self.screen.view, self.screen.stage.after
        x, y = view.visible.centerx, view.point(state.position(state.fruit_cell))[1]
        pacman = view.point(state.position(state.pacman))[1]
        if abs(y - pacman) < canvas.px(40) + view.cell or not view.visible.collidepoint(x, y):
            y = view.visible.y + view.visible.h * (3 if pacman >= view.visible.centery else 7) // 10
        lines = (title, 3, color, y), (detail, 2, theme.TEXT, y + canvas.px(32))
        for text, size, ink, middle in lines:
            if text:
                image = dotted(text, canvas.px(size), ink)
                box = image.get_rect(center=(x, middle))
                canvas.card(box.inflate(canvas.px(12), canvas.px(6)), theme.BACKGROUND, 5)
                canvas.surface.blit(image, box)

    def ask_for_initials(self, canvas: Canvas, title: str, letters: str, cursor: int) -> None:
        card = Rect(0, 0, canvas.px(400), canvas.px(250))
        card.center = self.screen.view.visible.center
        canvas.card(card.inflate(canvas.px(6), canvas.px(6)), theme.WALLS[0], 17)
        canvas.card(card, theme.BACKGROUND, 14)
        inner = canvas.inset(card, 20)
        write(canvas, title, canvas.cut(inner, "top", 34).center, 3, theme.YELLOW, "center")
        score = theme.number(self.screen.stage.after.score, 0)
        write(canvas, score, canvas.cut(inner, "top", 44, 10).center, 3, theme.TEXT, "center")
        slots = canvas.cut(inner, "top", 72, 16).inflate(-canvas.px(150), 0)
        for index, slot in enumerate(canvas.columns(slots, len(letters), 10)):
            canvas.card(slot, theme.RAISED if index == cursor else theme.CARD, 8)
            color = theme.YELLOW if index == cursor else theme.TEXT
            write(canvas, letters[index].replace(" ", "_"), slot.center, 6, color, "center")
        write(canvas, "YOUR INITIALS", inner.center, 2, theme.MUTED, "center")


def _draw_status(
    canvas: Canvas, score: int, high_score: int, level: int, lives: int, is_arcade: bool
) -> None:
    area = canvas.area.copy()
    facts = (
        ("SCORE", score, theme.RED),
        ("HIGH SCORE", high_score, theme.GHOSTS[1]),
        ("LEVEL", level, theme.CYAN),
    )
    for label, value, color in facts:
        write(canvas, label, canvas.cut(area, "top", 22).topright, 2, color, "topright")
        size = 4 if len(str(value)) <= 6 else 3
        write(
            canvas, str(value), canvas.cut(area, "top", 52).topright, size, theme.TEXT, "topright"
        )
    row, life = canvas.cut(area, "top", 32, 12), sprites.pacman(canvas.px(30), WEST, 35)
    _draw_icons(canvas, row, [life] * (lives if lives <= MOST_ICONS else 1))
    if lives > MOST_ICONS:
        write(canvas, str(lives), row.move(-canvas.px(40), 0).midright, 3, theme.YELLOW, "midright")
    if is_arcade:
        levels = range(level, max(0, level - MOST_ICONS), -1)
        _draw_icons(canvas, canvas.cut(area, "top", 32), [fruit(canvas.px(32), n) for n in levels])


def _draw_icons(canvas: Canvas, row: Rect, icons: list[Surface]) -> None:
    for icon in icons:
        canvas.surface.blit(icon, icon.get_rect(center=canvas.cut(row, "right", 32, 5).center))


def _draw_table(canvas: Canvas, table: scores.Table, own: int | None) -> None:
    area = canvas.area.copy()
    write(canvas, "BEST GAMES", canvas.cut(area, "top", 30).topleft, 2, theme.ORANGE, "topleft")
    for place in range(scores.PLACES):
        row = canvas.cut(area, "top", 26)
        entry = table[place] if place < len(table) else None
        color = theme.YELLOW if place == own else theme.MUTED if entry else theme.RAISED
        name = (entry.name[: scores.INITIALS].strip() if entry else "") or "---"
        write(canvas, f"{place + 1:2} {name}", row.topleft, 2, color, "topleft")
        level = canvas.cut(row, "right", 52, 6)
        write(canvas, f"{entry.score if entry else 0:}"[:9], row.topright, 2, color, "topright")
        if entry and entry.level:
            tint = theme.mix(color, theme.BACKGROUND, 0.4)
            write(canvas, f"L{entry.level}"[:4], level.topright, 2, tint, "topright")


def _draw_legend(canvas: Canvas, level: int) -> None:
    area, size = canvas.area.copy(), canvas.px(26)
    write(canvas, "POINTS", canvas.cut(area, "top", 24).topleft, 2, theme.GREEN, "topleft")
    most = rules.GHOST_POINTS << arcade.MOST_DOUBLINGS
    rows = (
        (sprites.disc(size * 0.2, size, theme.DOT), f"{rules.DOT_POINTS}"),
        (sprites.disc(size * 0.5, size, theme.DOT, 0.35), f"{arcade.CAPSULE_POINTS}"),
        (sprites.ghost(size, theme.SCARED, STOP, 0, theme.DOT), f"{rules.GHOST_POINTS} TO {most}"),
        (fruit(size, level), f"{arcade.fruit_points(level)}"),
        (sprites.pacman(size, WEST, 35), f"+1 AT {arcade.EXTRA_LIFE_AT}"),
    )
    for icon, text in rows:
        row = canvas.cut(area, "top", 34)
        canvas.surface.blit(icon, icon.get_rect(center=canvas.cut(row, "left", 28, 14).center))
        write(canvas, text, row.midleft, 2, theme.MUTED, "midleft")
