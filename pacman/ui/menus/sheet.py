"""The maze as the editor shows it: with its cells, mirrors, faults and cursor."""

import pygame
from pygame import Rect

from pacman.maze.layout import Point as Cell
from pacman.ui import theme
from pacman.ui.canvas import Canvas, Layer, Point
from pacman.ui.maze.plan import cell_box, draw_plan, fitting_cell
from pacman.ui.menus.tools import MazeEditor

LARGEST_CELL, RULED_FROM = 56, 8


class Sheet:
    def __init__(self, editor: MazeEditor) -> None:
        self.editor, self.area, self.cell = editor, Rect(), 1
        self._layer = Layer()

    def cell_at(self, point: Point) -> Cell | None:
        if not self.area.collidepoint(point):
            return None
        x, y = point[0] - self.area.x, self.area.bottom - 1 - point[1]
        return int(x // self.cell), max(0, int(y // self.cell))

    def box(self, cell: Cell) -> Rect:
        return cell_box(self.editor.draft, self.cell, cell).move(self.area.topleft)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        editor, draft = self.editor, self.editor.draft
        self.cell = min(fitting_cell(draft, area), canvas.px(LARGEST_CELL))
        self.area = Rect(0, 0, self.cell * draft.width, self.cell * draft.height)
        self.area.center = area.center
        self._layer.draw(canvas, self.area, (draft, editor.across, editor.along), self._paint)
        if pointed := self.cell_at(canvas.mouse):
            for cell in editor.reached_from(pointed):
                color = theme.WHITE if cell == pointed else theme.MUTED
                pygame.draw.rect(
                    canvas.surface, color, self.box(cell), canvas.px(2), self.cell // 6
                )

    def _paint(self, canvas: Canvas) -> None:
        editor, draft, cell = self.editor, self.editor.draft, self.cell
        surface, area = canvas.surface, canvas.area
        surface.blit(draw_plan(draft, cell))

        def rule(line: tuple[int, int, int, int], color: theme.Color) -> None:
            surface.fill(color, line, pygame.BLEND_RGB_MAX)  # under whatever is lighter

        for step in range(0, max(area.size), cell) if cell >= RULED_FROM else ():
            rule((step, 0, 1, area.h), theme.CARD)
            rule((0, step, area.w, 1), theme.CARD)
        for step in range(0, max(area.size), canvas.px(14)):
            rule((area.centerx - 1, step, 2 * editor.across, canvas.px(7)), theme.FAINT)
            rule((step, area.centery - 1, canvas.px(7), 2 * editor.along), theme.FAINT)
        for point in (point for points in editor.problems.values() for point in points):
            box = cell_box(draft, cell, point)
            surface.fill(theme.mix(theme.BACKGROUND, theme.RED, 0.4), box, pygame.BLEND_RGB_MAX)
            pygame.draw.rect(surface, theme.RED, box, max(1, cell // 20))
