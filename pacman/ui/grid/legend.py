"""The colour scale under a grid, and the meaning of each mark that is on it."""

import numpy as np
from pygame import Rect

from pacman.gridworld.grid import ALL_MOVES
from pacman.ui.grid.palette import Palette
from pacman.ui.grid.snapshot import BESIDE, VALUES, VISITS, Snapshot
from pacman.ui.pen import Pen, text_width
from pacman.ui.theme import Color, signed

SIZE, GAP, BAR, SHADES = 13, 20, 170, 85

Entry = tuple[str, Color]


def draw_legend(pen: Pen, area: Rect, shown: Snapshot, view: str, palette: Palette) -> None:
    if view == VISITS:
        ramp, low, high = palette.visits, "1 visit", f"{shown.most_visits:,} (log scale)"
    else:
        ramp, low, high = palette.values, signed(-shown.limit), signed(shown.limit)
    entries = [(low, palette.muted), (high, palette.muted), *_entries(shown, view, palette)]
    natural = BAR + sum(text_width(text, SIZE) + GAP for text, _ in entries)
    unit = min(pen.unit, area.w / natural)
    x, size = area.centerx - natural * unit / 2, int(SIZE * unit)
    for index, (text, color) in enumerate(entries):
        pen.text(text, (x, area.centery), size, color, "midleft")
        x += text_width(text, size) + GAP * unit
        if index == 0:
            bar = Rect(x - GAP * unit * 0.6, area.centery - 5 * unit, BAR * unit, 10 * unit)
            pen.mosaic(bar, palette.ramp(ramp, np.linspace(0, 1, SHADES))[None])
            x = bar.right + GAP * unit * 0.4


def _entries(shown: Snapshot, view: str, palette: Palette) -> list[Entry]:
    grid, marks, bump = shown.mdp.grid, shown.marks, shown.mdp.physics.bump_reward
    timings = {special.on_leaving for special in grid.specials.values()}
    candidates = [
        (marks.strengths, f"➜ {marks.label}", palette.highlight),
        (marks.others, f"□ {marks.others_in_words}", palette.changed),
        (view != VISITS and shown.guessed.any(), "◥ never visited", palette.muted),
        (view in (VALUES, BESIDE) and shown.ties, "△ as good", palette.muted),
        (False in timings, "━━ on entry", palette.special),
        (True in timings, "╍╍ on leaving", palette.special),
        (bump is not None, f"a bump pays {signed(bump or 0)}", palette.muted),
        (grid.moves != ALL_MOVES, f"moves: {' '.join(grid.moves)}", palette.muted),
    ]
    return [(text, color) for applies, text, color in candidates if applies]
