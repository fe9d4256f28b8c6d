"""Draws a stage: walls, dots, Pacman and ghosts, fitted into any area."""

import math

import numpy as np
import pygame
from pygame import Rect, Surface

from pacman.core.moves import NORTH, SOUTH, STOP
from pacman.maze.board import CLEARED, DIED
from pacman.maze.geometry import DOT, Maze
from pacman.ui import sprites, theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.fruit import fruit
from pacman.ui.maze.pixel_font import outlined
from pacman.ui.maze.plan import cell_box
from pacman.ui.maze.stage import BITE, POPUP_SECONDS, Place, Stage, is_eyes
from pacman.ui.maze.walls import draw_door, draw_walls
from pacman.ui.theme import Color

FIGURE = 1.2  # in cells: the walls are thin, so the corridors are wider than a cell
SMALLEST_FIGURE = 11  # pixels, so that everyone can be found in a huge maze
RECOVERY_TURNS = 10  # a ghost flashes for its last scared turns, and a fruit for its last
Mark = tuple[Surface, Rect]  # an image, and where it goes
Items = np.typing.NDArray[np.uint8]


class MazeView:
    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.cell = 0
        self.area, self.visible = Rect(), Rect()  # the whole maze, and the part on the screen
        self._walls: dict[Color, Surface] = {}
        self._floor: tuple[Color, Surface] | None = None  # the walls with the dots on them
        self._dots = np.zeros(maze.dot_count, bool)

    def fit(self, area: Rect, smallest_cell: int = 1, largest_cell: int = 1000) -> None:
        """With a `smallest_cell` at which the maze doesn't fit, the view follows Pacman."""
        fitting = min(area.w // self.maze.width, area.h // self.maze.height)
        cell = max(smallest_cell, min(fitting, largest_cell))
        if cell != self.cell:
            self.cell, self._walls, self._floor = cell, {}, None
        self.area = Rect(0, 0, cell * self.maze.width, cell * self.maze.height)
        self.area.center = area.center
        self.visible = self.area.clip(area)

    def _follow(self, place: Place) -> None:
        x, y = self.point(place)
        self.area.move_ip(self.visible.centerx - x, self.visible.centery - y)
        inside = self.visible.clamp(self.area)  # never past the maze's edges
        self.area.move_ip(self.visible.x - inside.x, self.visible.y - inside.y)

    def point(self, place: Place) -> tuple[int, int]:
        """The pixel at the centre of a place."""
        x, y = (
            self.area.x + (place[0] + 0.5) * self.cell,
            self.area.bottom - (place[1] + 0.5) * self.cell,
        )
        return round(x), round(y)

    def draw(self, canvas: Canvas, stage: Stage, marked_ghost: int | None = None) -> None:
        surface, after, state = canvas.surface, stage.after, stage.setting
        self._follow(stage.pacman if marked_ghost is None else stage.ghost_place(marked_ghost))
        margin = max(0, SMALLEST_FIGURE - self.cell)
        surface.set_clip(self.visible.inflate(margin, margin))
        ending = 0 < stage.finale < 1
        items = self._shown_items(stage)
        if ending and after.event == CLEARED and stage.finale * 3 % 1 < 0.5:
            surface.blit(self._wall_layer(theme.WHITE), self.area)
        else:
            surface.blit(self.floor(state.level, items)[0], self.area)
        surface.fblits(self.capsule_marks(items, stage.time))
        if not ending:
            surface.fblits(self.fruit_marks(stage))
        elif after.event == DIED:
            self._draw_sparks(surface, stage)
        surface.fblits(self.pacman_marks(stage))
        if not ending or stage.finale < 0.15:
            for index in range(len(state.ghosts)):
                surface.fblits(self.ghost_marks(stage, index))
        surface.set_clip(None)
        if marked_ghost is not None and not ending:
            self._draw_mark(canvas, stage.ghost_place(marked_ghost))
        for popup in stage.popups:
            age = (stage.time - popup.born) / POPUP_SECONDS
            image = outlined(popup.text, max(2, canvas.px(2), self.cell // 14), popup.color).copy()
            image.set_alpha(round(255 * min(1, 3 * (1 - age))))
            x, y = self.point((popup.place[0], popup.place[1] + 0.9 + 0.7 * age))
            surface.blit(image, image.get_rect(center=(x, y)).clamp(self.visible))

    def _shown_items(self, stage: Stage) -> Items:
        if stage.settled:
            return stage.after.items
        items = stage.before.items.copy()
        if stage.progress > BITE:
            items[stage.before.next_cell(stage.after.move)] = 0
        return items

    def _wall_layer(self, color: Color) -> Surface:
        if color not in self._walls:
            self._walls[color] = walls = draw_walls(self.maze.layout, self.cell, color)
            if self.maze.house:
                draw_door(walls, self.maze.house, self.cell)
        return self._walls[color]

    def floor(self, level: int, items: Items) -> tuple[Surface, list[Rect]]:
        """The walls and dots, and the parts that have changed: only those are drawn again."""
        maze, color, changed = self.maze, theme.WALLS[(level - 1) % len(theme.WALLS)], []
        if self._floor is None or self._floor[0] != color:
            walls = self._wall_layer(color)
            self._floor, self._dots = (color, walls.copy()), np.zeros(maze.dot_count, bool)
            changed.append(walls.get_rect())
        floor, dots = self._floor[1], items[: maze.dot_count] == DOT
        image = sprites.disc(max(1.0, self.cell * 0.2), self.cell, theme.DOT)
        for cell in (dots != self._dots).nonzero()[0].tolist():
            box = cell_box(maze.layout, self.cell, (maze.x.item(cell), maze.y.item(cell)))
            if dots[cell]:
                floor.blit(image, box)
            else:
                floor.fill(theme.BACKGROUND, box)
            changed.append(box)
        self._dots = dots
        return floor, changed

    def capsule_marks(self, items: Items, time: float) -> list[Mark]:
        maze, size = self.maze, max(round(self.cell * 1.3), SMALLEST_FIGURE)
        pulse = round(4 * math.sin(time * 5)) / 4
        image = sprites.disc(size * (0.42 + 0.06 * pulse), size, theme.DOT, 0.35 + 0.1 * pulse)
        cells = maze.dot_count + np.flatnonzero(items[maze.dot_count :])
        places = zip(maze.x[cells].tolist(), maze.y[cells].tolist(), strict=True)
        return [(image, image.get_rect(center=self.point(place))) for place in places]

    def fruit_marks(self, stage: Stage) -> list[Mark]:
        state = stage.shown
        if state.fruit <= RECOVERY_TURNS and state.fruit % 2 == 0:
            return []
        x, y = state.position(state.fruit_cell)
        image = fruit(self.figure, state.level)
        return self._marks(image, (x, y + 0.06 * math.sin(stage.time * 6)))

    def _draw_mark(self, canvas: Canvas, place: Place) -> None:
        x, y = self.point(place)
        ring = 0.72 * self.figure
        pygame.draw.aacircle(canvas.surface, theme.WHITE, (x, y), ring, max(1, canvas.px(2)))
        label = outlined("YOU", max(1, canvas.px(2)), theme.WHITE)
        canvas.surface.blit(label, label.get_rect(midbottom=(x, y - ring - 1)))

    @property
    def figure(self) -> int:
        return max(SMALLEST_FIGURE, round(self.cell * FIGURE))

    def pacman_marks(self, stage: Stage) -> list[Mark]:
        after = stage.after
        heading = after.heading if stage.settled else after.move
        heading = stage.before.heading if heading == STOP and not stage.settled else heading
        mouth = 35
        if after.event == DIED and 0 < stage.finale < 1:
            heading, mouth = NORTH, min(180, 5 * round(4 + 44 * stage.finale))
        elif after.terminal and after.died and stage.idle and stage.before is not after:
            return []
        elif stage.progress < 1 and after.move != STOP:
            mouth = 5 * round(5.5 + 3.5 * math.cos(2 * math.pi * (stage.progress - 0.1)))
        return self._marks(sprites.pacman(self.figure, heading, mouth), stage.pacman)

    def _draw_sparks(self, surface: Surface, stage: Stage) -> None:
        if (burst := (stage.finale - 0.7) / 0.3) > 0:
            centre = pygame.Vector2(self.point(stage.pacman_place(1.0)))
            for angle in range(0, 360, 45):
                spark = centre + pygame.Vector2(self.figure * (0.15 + 0.5 * burst), 0).rotate(angle)
                pygame.draw.aacircle(
                    surface, theme.YELLOW, spark, max(1, self.figure * 0.07 * (1 - burst))
                )

    def ghost_marks(self, stage: Stage, index: int) -> list[Mark]:
        ghost, (x, y) = stage.setting.ghosts[index], stage.ghost_place(index)
        is_turn = not stage.settled and stage.after.maze is self.maze
        new = stage.after.ghosts[index] if is_turn else ghost
        heading = new.move if is_turn and index < stage.after.ghosts_moved else ghost.heading
        phase = int(stage.time * 14) % sprites.SKIRT_PHASES
        if is_eyes(ghost) or (is_turn and new.eaten and stage.progress > 0.5):
            image = sprites.ghost(self.figure, None, heading, 0)
        elif ghost.waiting and self.maze.in_house[ghost.cell]:  # it bobs up and down
            swing = stage.time * 8 + index * math.pi
            y, heading = y + 0.1 * math.sin(swing), NORTH if math.cos(swing) > 0 else SOUTH
            image = sprites.ghost(self.figure, theme.GHOSTS[index % 4], heading, phase)
        elif ghost.waiting:  # in the open it is faint, and takes shape as its time comes
            image = sprites.ghost(self.figure, theme.GHOSTS[index % 4], STOP, phase).copy()
            image.set_alpha(max(70, 230 - 30 * ghost.waiting))
        elif not ghost.scared:
            image = sprites.ghost(self.figure, theme.GHOSTS[index % 4], heading, phase)
        elif ghost.scared <= RECOVERY_TURNS and ghost.scared % 4 in (1, 2):
            image = sprites.ghost(self.figure, theme.TEXT, STOP, phase, theme.RED)
        else:
            image = sprites.ghost(self.figure, theme.SCARED, STOP, phase, theme.DOT)
        return self._marks(image, (x, y))

    def _marks(self, image: Surface, place: Place) -> list[Mark]:
        """A figure in a wrap-around passage shows on both sides."""
        width, height = self.maze.width, self.maze.height
        x, y = place
        wrapped_x = x + width * ((x < 0) * 1 - (x > width - 1) * 1)
        wrapped_y = y + height * ((y < 0) * 1 - (y > height - 1) * 1)
        places = {place, (wrapped_x, wrapped_y)}
        return [(image, image.get_rect(center=self.point(at))) for at in places]
