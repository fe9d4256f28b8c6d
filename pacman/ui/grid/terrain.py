"""Draws what belongs to the grid itself: exits, special cells, starts, wind and coordinates."""

import numpy as np
from pygame import Vector2

from pacman.gridworld.grid import Cell, Special
from pacman.ui import theme
from pacman.ui.grid.frame import AHEAD, Frame
from pacman.ui.grid.palette import Palette, ink_on
from pacman.ui.pen import Colors, Pen, arrow, disc, outline, square, text_width
from pacman.ui.theme import Color, signed

MOST_LANDMARKS = 100  # jumps, or exits and starts on a heat map; more would hide the values
BADGES_FROM = 44  # pixels a cell
LABEL_SIZE = 13


def draw_terrain(pen: Pen, frame: Frame, palette: Palette, grounds: Colors) -> None:
    """`grounds` are the colours that the states already have."""
    _draw_exits(pen, frame, palette, grounds)
    _draw_wind(pen, frame, palette, grounds)
    _draw_jumps(pen, frame, palette)
    for cell, special in frame.mdp.grid.specials.items() if frame.has_shapes else ():
        _draw_special(pen, frame, palette, cell, special)
    _draw_starts(pen, frame, palette)
    _draw_coordinates(pen, frame, palette)


def _draw_exits(pen: Pen, frame: Frame, palette: Palette, grounds: Colors) -> None:
    payoffs = frame.mdp.payoffs
    if not frame.has_shapes and len(payoffs) > MOST_LANDMARKS:
        return
    for s, ground in enumerate(grounds[: len(payoffs)].tolist()):
        ink = ink_on(ground) if frame.has_shapes else palette.text
        outline(pen, frame.box(s, 0.8), ink, frame.seam)
        if frame.has_numbers:
            size, width = frame.font(0.26), 0.7 * frame.cell
            pen.text(signed(payoffs[s]), frame.middle(s), size, ink, bold=True, width=width)


def _draw_special(pen: Pen, frame: Frame, palette: Palette, cell: Cell, special: Special) -> None:
    """Neighbours of one kind share a border. It is dashed if they act on leaving."""
    centre, side, specials = frame.centre(*cell), frame.cell, frame.mdp.grid.specials
    width = max(1.5, side / 28)
    reach = side / 2 - width / 2
    for ahead in AHEAD:
        if specials.get((cell[0] + round(ahead.x), cell[1] - round(ahead.y))) != special:
            middle, along = centre + ahead * reach, ahead.rotate(90) * reach
            dashes = ((-1, -0.6), (-0.2, 0.2), (0.6, 1)) if special.on_leaving else ((-1, 1),)
            for start, end in dashes:
                pen.line([middle + along * start, middle + along * end], palette.special, width)
    if special.reward is None or not frame.has_numbers:
        return
    text = signed(special.reward)
    if special.is_passed_through:
        pen.text(text, centre, frame.font(0.23), palette.special, bold=True, width=0.8 * side)
        return
    size = frame.font(0.14)
    wide, high = min(text_width(text, size, True) + 0.4 * size, 0.6 * side), 1.35 * size
    x, y = square(centre, reach)[0]
    pen.polygon([(x, y), (x + wide, y), (x + wide, y + high), (x, y + high)], palette.special)
    pen.text(text, (x + wide / 2, y + high / 2), size, palette.paper, bold=True, width=wide)


def jump_path(frame: Frame, origin: Vector2, target: Vector2) -> list[Vector2]:
    """A curve that keeps to one side, clear of the cells' numbers."""
    ahead = (target - origin).normalize() * frame.cell
    side = ahead.rotate(-90)
    side *= -1 if side.y > 0 or (side.y == 0 and side.x < 0) else 1
    start, end = origin + side * 0.22 + ahead * 0.25, target + side * 0.22 - ahead * 0.22
    bend = start.lerp(end, 0.5) + side * min(0.42, 0.2 * start.distance_to(end) / frame.cell)
    return [start.lerp(bend, t).lerp(bend.lerp(end, t), t) for t in np.linspace(0, 1, 21).tolist()]


def _draw_jumps(pen: Pen, frame: Frame, palette: Palette) -> None:
    """One arrow for each patch of cells that lead to the same place."""
    specials = frame.mdp.grid.specials
    jumps = [
        (frame.centre(x, y), frame.centre(*special.to))
        for (x, y), special in specials.items()
        if special.to and special.to != (x, y)
        if special not in (specials.get((x - 1, y)), specials.get((x, y - 1)))
    ]
    width = max(1.5, frame.cell / 26)
    for origin, target in jumps[:MOST_LANDMARKS]:
        arrow(pen, jump_path(frame, origin, target), palette.special, width, palette.paper)


def _draw_starts(pen: Pen, frame: Frame, palette: Palette) -> None:
    for s in frame.mdp.starts[: None if frame.has_shapes else MOST_LANDMARKS].tolist():
        if frame.cell < BADGES_FROM:
            outline(pen, frame.box(s), theme.YELLOW, 2)
            continue
        radius = max(6.5, 0.085 * frame.cell)
        at = frame.box(s)[3] + Vector2(1, -1) * (radius + 0.04 * frame.cell)
        pen.polygon(disc(at, radius + 1), theme.BACKGROUND)
        pen.polygon(disc(at, radius), theme.YELLOW)
        pen.text("S", at, 1.45 * radius, theme.BACKGROUND, bold=True)


def _draw_wind(pen: Pen, frame: Frame, palette: Palette, grounds: Colors) -> None:
    """Its strength above each column, and as many chevrons in the cells."""
    grid, y, size = frame.mdp.grid, frame.area.top - 11 * pen.unit, LABEL_SIZE * pen.unit
    if not grid.wind:
        return
    pen.text("wind", (frame.area.left - 5 * pen.unit, y), size, palette.muted, "midright")
    for column, strength in enumerate(grid.wind, 1):
        x, way = frame.centre(column, 0).x, 1 if strength > 0 else -1
        if strength and frame.has_numbers:
            label = f"{'↑' if strength > 0 else '↓'} {abs(strength)}"
            pen.text(label, (x, y), size * 1.15, palette.text, bold=True, width=frame.cell)
        elif strength:
            reach = Vector2(0, way * min(2 + 2 * abs(strength), 9) * pen.unit)
            middle = Vector2(x, y)
            pen.line([middle + reach, middle - reach], palette.text, 1)
            pen.line([middle - reach + (dx, way * abs(dx)) for dx in (-3, 0, 3)], palette.text, 1)
        for row in range(1, grid.height + 1) if strength and frame.has_numbers else ():
            if (s := frame.mdp.state_at[grid.index((column, row))]) >= frame.mdp.exits:
                ground = grounds[s].tolist()
                _draw_gust(pen, frame, theme.mix(ground, ink_on(ground), 0.7), s, strength)


def _draw_gust(pen: Pen, frame: Frame, ink: Color, s: int, strength: int) -> None:
    side, count, way = frame.cell, min(abs(strength), 3), 1 if strength > 0 else -1
    for index in range(count):
        tip = frame.middle(s) + Vector2(-0.35, -0.39 + 0.08 * index + 0.06 * (way < 0)) * side
        chevron = [tip + Vector2(dx, way * abs(dx)) * 0.06 * side for dx in (-1, 0, 1)]
        pen.line(chevron, ink, max(1, side / 50))


def _draw_coordinates(pen: Pen, frame: Frame, palette: Palette) -> None:
    pitches = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
    roomy = (n for n in pitches if n * frame.cell >= pen.unit * (24 if n < 50 else 40))
    pitch, size, area = next(roomy, pitches[-1]), LABEL_SIZE * pen.unit, frame.area
    for column in range(pitch, frame.width + 1, pitch):
        at = frame.centre(column, 0).x, area.bottom + 10 * pen.unit
        pen.text(str(column), at, size, palette.muted)
    for row in range(pitch, frame.height + 1, pitch):
        at = area.left - 5 * pen.unit, frame.centre(0, row).y
        pen.text(str(row), at, size, palette.muted, "midright")
