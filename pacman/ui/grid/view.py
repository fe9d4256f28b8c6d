"""A whole view of a grid, drawn once for the window, pictures and animations."""

from pygame import Rect

from pacman.gridworld.mdp import GridMDP
from pacman.ui.grid.cells import Cells
from pacman.ui.grid.frame import Frame, margins
from pacman.ui.grid.marks import draw_marks
from pacman.ui.grid.palette import Palette
from pacman.ui.grid.snapshot import BESIDE, Q_VALUES, VISITS, Snapshot
from pacman.ui.grid.terrain import draw_terrain
from pacman.ui.pen import Pen

HEADING, GUTTER = 24, 12  # above each of two grids, and between them


def frames_in(area: Rect, mdp: GridMDP, view: str, unit: float) -> list[Frame]:
    """One, or two side by side or stacked, whichever gives the larger cells."""
    if view != BESIDE:
        return [Frame(area, mdp, unit)]
    heading, gutter = round(HEADING * unit), round(GUTTER * unit)
    left = Rect(area.x, area.y + heading, (area.w - gutter) // 2, area.h - heading)
    top = Rect(area.x, area.y + heading, area.w, area.h // 2 - heading)
    choices = (left, left.move(left.w + gutter, 0)), (top, top.move(0, top.h + heading))
    pairs = ([Frame(part, mdp, unit) for part in parts] for parts in choices)
    return max(pairs, key=lambda pair: pair[0].cell)


def draw_view(pen: Pen, area: Rect, shown: Snapshot, view: str, palette: Palette) -> None:
    first, *others = frames_in(area, shown.mdp, view, pen.unit)
    cells = Cells(pen, first, palette, shown.limit)
    if view == Q_VALUES:
        cells.q(shown.estimates, shown.guessed)
    elif view == VISITS:
        cells.visits(shown.visits, shown.most_visits)
    else:
        cells.values(shown.estimates, shown.guessed, shown.ties)
    draw_terrain(pen, first, palette, cells.grounds)
    for second in others:
        cells = Cells(pen, second, palette, shown.limit)
        cells.values(shown.run.measures.exact)
        draw_terrain(pen, second, palette, cells.grounds)
        rise = (margins(shown.mdp.grid)[1] + HEADING / 2) * pen.unit
        for frame, title in ((first, shown.run.agent_name), (second, "exact")):
            at, room = (frame.area.centerx, frame.area.top - rise), max(frame.area.w, 100)
            pen.text(title, at, 15 * pen.unit, palette.text, bold=True, width=room)
    by_move = view == Q_VALUES and shown.estimates.q is not None
    draw_marks(pen, first, palette, shown.marks, by_move)
