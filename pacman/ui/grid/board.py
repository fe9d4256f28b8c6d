"""The middle of the grid window: the chosen view, the moving agent, and the update's numbers."""

import math
from itertools import pairwise

import pygame
from pygame import Rect, Vector2

from pacman.core.moves import EAST, LETTERS
from pacman.gridworld.grid import Cell
from pacman.ui import sprites, theme
from pacman.ui.canvas import Canvas, Layer, Point
from pacman.ui.grid.frame import AHEAD, Frame
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.legend import draw_legend
from pacman.ui.grid.moves import Move
from pacman.ui.grid.notes import Note, describe_backup, describe_special
from pacman.ui.grid.palette import DARK
from pacman.ui.grid.snapshot import Q_VALUES, VALUES
from pacman.ui.grid.terrain import jump_path
from pacman.ui.grid.view import draw_view, frames_in
from pacman.ui.pen import ScreenPen, outline
from pacman.ui.theme import number


class Board:
    def __init__(self, view: str = VALUES) -> None:
        self.view = view
        self.progress = 1.0  # of the agent's last move
        self.hovered: Cell | None = None
        self.frames: list[Frame] = []
        self._layer, self._legend = Layer(), Layer()
        self._backup: tuple[object, Note] | None = None

    def show(self, view: str) -> None:
        self.view = view

    def cell_at(self, point: Point) -> Cell | None:
        return next(filter(None, (frame.cell_at(point) for frame in self.frames)), None)

    def draw(self, canvas: Canvas, area: Rect, lab: Lab, picked: Cell | None = None) -> None:
        area, mdp, pen = area.copy(), lab.run.world.mdp, ScreenPen(canvas)
        note, legend = canvas.cut(area, "bottom", 62, 2), canvas.cut(area, "bottom", 24)
        key, drawing = (lab, lab.version, self.view), (lab.shown, self.view, DARK)
        self._layer.draw(canvas, area, key, lambda c: draw_view(ScreenPen(c), c.area, *drawing))
        self.frames = frames_in(area, mdp, self.view, canvas.unit)
        self.hovered = self.cell_at(canvas.mouse)
        s = int(mdp.state_at[mdp.grid.index(self.hovered)]) if self.hovered else -1
        if s >= mdp.exits:
            for frame in self.frames:
                outline(pen, frame.box(s), theme.WHITE, canvas.px(2))
            canvas.text(_facts(lab, s), legend.center, 13, anchor="center", width=legend.w)
        else:
            self._legend.draw(
                canvas, legend, key, lambda c: draw_legend(ScreenPen(c), c.area, *drawing)
            )
        if picked and (source := int(mdp.state_at[mdp.grid.index(picked)])) >= 0:
            outline(pen, self.frames[0].box(source), DARK.special, canvas.px(4))
        self._draw_agent(canvas, self.frames[0], lab)
        _draw_note(canvas, note, self.note(lab, s if s >= mdp.exits else mdp.start))

    def note(self, lab: Lab, s: int) -> Note:
        mdp = lab.run.world.mdp
        if lab.solver and (lab.solver.sweeps or lab.solver._is_solved_):
            if (special := mdp.specials.get(s)) and special.is_passed_through:
                what = describe_special(special, mdp.living_reward)
                return Note(f"The agent never stands in {mdp.label(s)}.", what)
            key = lab, lab.version, s
            if not self._backup or self._backup[0] != key:
                self._backup = key, describe_backup(lab.run, lab.solver, s)
            return self._backup[1]
        note = lab.note or Note(
            "Step, run, or drive with the arrow keys.", "Each update appears here."
        )
        if self.view == Q_VALUES and lab.estimates.q is None:
            return Note(f"{lab.run.agent_name} has no Q values.", note.formula)
        return note

    def _draw_agent(self, canvas: Canvas, frame: Frame, lab: Lab) -> None:
        """It faces the way it meant to go, so a slip shows as a move sideways."""
        move, state = lab.last_move, lab.loop.state
        if lab.solver and not state.moves:
            return
        is_moving = move is not None and self.progress < 1
        at = place_on_way(frame, move, self.progress) if move else frame.middle(state.cell)
        # In a cell with numbers it keeps to a corner that has none.
        size = max(9, round(frame.cell * (0.24 if frame.has_numbers else 0.8)))
        if frame.has_numbers and (self.view != Q_VALUES or state.terminal):
            at += Vector2(0.3, 0.3) * frame.cell
        elif frame.has_numbers:
            size = max(12, round(frame.cell * 0.17))
        rim = theme.BACKGROUND
        if move and is_moving:
            rim = theme.RED if move.slipped else DARK.special if move.jumped else rim
        pygame.draw.aacircle(canvas.surface, rim, at, size / 2 + canvas.px(2))
        image = sprites.pacman(size, move.action if move else EAST, 35)
        canvas.surface.blit(image, image.get_rect(center=at))


def place_on_way(frame: Frame, move: Move, progress: float) -> Vector2:
    """Each leg takes an equal time: the step, the push of the wind, and a jump along its arrow."""
    legs = [list(leg) for leg in pairwise(map(frame.middle, move.walk))]
    if move.jumped:
        ends = frame.middle(move.reached), frame.middle(move.to)
        legs.append([ends[0], *jump_path(frame, *ends), ends[1]])
    if not legs:  # a bump, or a step that the wind undid
        bump = 0.14 * frame.cell * math.sin(math.pi * progress)
        return frame.middle(move.to) + AHEAD[move.direction] * bump
    leg = min(int(progress * len(legs)), len(legs) - 1)
    share, points = progress * len(legs) - leg, legs[leg]
    along = share * share * (3 - 2 * share) * (len(points) - 1)
    index = min(int(along), len(points) - 2)
    return points[index].lerp(points[index + 1], min(along - index, 1.0))


def _facts(lab: Lab, s: int) -> str:
    run, mdp, q = lab.run, lab.run.world.mdp, lab.estimates.q
    facts, special = [mdp.label(s)], mdp.specials.get(s)
    facts += [describe_special(special, mdp.living_reward)] if special else []
    if special and special.is_passed_through:
        return "   ".join(facts)
    facts += [f"value {number(lab.estimates.values[s], 3)}"]
    facts += [f"exact {number(run.measures.exact_values[s], 3)}"]
    facts += [] if lab.solver else [f"visits {run.world.visits[s].sum():,}"]
    if q is not None:
        name = "Q for the next sweep" if lab.solver and not lab.solver._is_solved_ else "Q"
        moves = " ".join(f"{LETTERS[a]} {number(q[s, a])}" for a in mdp.actions(s))
        facts.append(f"{name}: {moves}")
    return "   ".join(facts)


def _draw_note(canvas: Canvas, area: Rect, note: Note) -> None:
    canvas.card(area)
    x, width = area.centerx, area.w - canvas.px(16)
    canvas.text(note.heading, (x, area.y + canvas.px(16)), 13, theme.MUTED, "center", width=width)
    canvas.text(note.formula, (x, area.y + canvas.px(41)), 20, anchor="center", width=width)
