"""The middle of the grid window: the chosen view, the moving agent, and the update's numbers."""

import math

import pygame
from pygame import Rect, Vector2

from pacman.core.moves import DX, DY, EAST, LETTERS
from pacman.gridworld.grid import Cell
from pacman.ui import theme
from pacman.ui.canvas import Canvas, Layer, Point
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.notes import Note, describe_backup
from pacman.ui.grid.view import NUMBERS_FROM, GridView, draw_legend
from pacman.ui.maze import sprites
from pacman.ui.theme import number

VIEWS = VALUES, Q_VALUES, VISITS, BESIDE = "values", "Q values", "visits", "beside exact"


class Board:
    def __init__(self) -> None:
        self.view = VALUES
        self.progress = 1.0  # of the agent's last move
        self.hovered: Cell | None = None
        self._grids: list[GridView] = []
        self._layer = Layer()

    def show(self, view: str) -> None:
        self.view = view

    def cell_at(self, point: Point) -> Cell | None:
        return next(filter(None, (grid.cell_at(point) for grid in self._grids)), None)

    def draw(self, canvas: Canvas, area: Rect, lab: Lab) -> None:
        area, mdp = area.copy(), lab.run.world.mdp
        note = canvas.cut(area, "bottom", 62, 2)
        legend = canvas.cut(area, "bottom", 24)
        self._layer.draw(canvas, area, (lab, lab.version, self.view), lambda c: self._paint(c, lab))
        self._grids = [GridView(canvas, part, mdp) for part in self._parts(canvas, area, lab)]
        self.hovered = self.cell_at(canvas.mouse)
        s = int(mdp.state_at[mdp.grid.index(self.hovered)]) if self.hovered else -1
        if s >= mdp.exits:
            for grid in self._grids:
                pygame.draw.rect(canvas.surface, theme.WHITE, grid.box(s), canvas.px(2))
            canvas.text(self._facts(lab, s), legend.center, 13, anchor="center", width=legend.w)
        else:
            draw_legend(canvas, legend, lab.limit, self.view == VISITS)
        self._draw_agent(canvas, self._grids[0], lab)
        self._draw_note(canvas, note, lab, s)

    def _parts(self, canvas: Canvas, area: Rect, lab: Lab) -> list[Rect]:
        """One area, or two side by side or stacked, whichever gives the larger cells."""
        if self.view != BESIDE:
            return [area]
        top = Rect(area.topleft, (area.w, area.h // 2))
        choices = [canvas.columns(area, 2), [top, top.move(0, top.h)]]
        for part in choices[0] + choices[1]:
            canvas.cut(part, "top", 22)
        return max(choices, key=lambda parts: GridView(canvas, parts[0], lab.run.world.mdp).cell)

    def _paint(self, canvas: Canvas, lab: Lab) -> None:
        world = lab.run.world
        first, *others = (
            GridView(canvas, part, world.mdp) for part in self._parts(canvas, canvas.area, lab)
        )
        if self.view == Q_VALUES:
            first.draw_q(canvas, lab.estimates, lab.limit)
        elif self.view == VISITS:
            first.draw_visits(canvas, world.visits.sum(axis=1), lab.limit)
        else:
            first.draw_values(canvas, lab.estimates, lab.limit)
        for second in others:
            second.draw_values(canvas, lab.run.measures.exact, lab.limit)
            for grid, title in ((first, lab.run.agent_name), (second, "exact")):
                canvas.text(title, grid.area.move(0, -3).midtop, 15, anchor="midbottom", bold=True)

    def _facts(self, lab: Lab, s: int) -> str:
        run, q = lab.run, lab.estimates.q
        facts = [run.world.mdp.label(s), f"value {number(lab.estimates.values[s], 3)}"]
        facts += [
            f"exact {number(run.measures.exact_values[s], 3)}",
            f"visits {run.world.visits[s].sum():,}",
        ]
        if q is not None:
            facts.append("Q: " + " ".join(f"{LETTERS[a]} {number(q[s, a])}" for a in range(4)))
        return "   ".join(facts)

    def _draw_agent(self, canvas: Canvas, grid: GridView, lab: Lab) -> None:
        """It faces the way it meant to go, so a slip shows as a move sideways."""
        mdp, move, state = lab.run.world.mdp, lab.last_move, lab.loop.state
        if lab.solver and not state.moves:
            return
        at = grid.centre(state.x, state.y)
        if move and self.progress < 1:
            origin = grid.centre(mdp.column[move.origin], mdp.row[move.origin])
            at = origin.lerp(at, self.progress * self.progress * (3 - 2 * self.progress))
            if move.to == move.origin:  # a bump against the wall
                bump = 0.14 * grid.cell * math.sin(math.pi * self.progress)
                at += Vector2(DX[move.direction], -DY[move.direction]) * bump
        # In a cell with numbers it keeps to a corner that has none.
        has_numbers = grid.cell >= NUMBERS_FROM
        size = max(9, round(grid.cell * (0.24 if has_numbers else 0.8)))
        at += (
            Vector2(0.3, 0.3) * grid.cell * has_numbers * (self.view != Q_VALUES or state.terminal)
        )
        slipping = move and move.direction != move.action and self.progress < 1
        pygame.draw.aacircle(
            canvas.surface, theme.RED if slipping else theme.BACKGROUND, at, size / 2 + canvas.px(2)
        )
        image = sprites.pacman(size, move.action if move else EAST, 35)
        canvas.surface.blit(image, image.get_rect(center=at))

    def _draw_note(self, canvas: Canvas, area: Rect, lab: Lab, hovered: int) -> None:
        mdp = lab.run.world.mdp
        note = lab.note or Note(
            "Step, run, or drive with the arrow keys.", "Each update appears here."
        )
        if lab.solver and lab.progress != "sweep 0":
            note = describe_backup(
                lab.run,
                lab.solver,
                lab.before_sweep,
                hovered if hovered >= mdp.exits else mdp.start,
            )
        elif self.view == Q_VALUES and lab.estimates.q is None:
            note = Note(f"{lab.run.agent_name} has no Q values.", note.formula)
        canvas.card(area)
        width = area.w - canvas.px(16)
        canvas.text(
            note.heading,
            (area.centerx, area.y + canvas.px(16)),
            13,
            theme.MUTED,
            "center",
            width=width,
        )
        canvas.text(
            note.formula, (area.centerx, area.y + canvas.px(41)), 20, anchor="center", width=width
        )
