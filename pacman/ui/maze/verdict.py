"""The card that says where a life was lost, with each move's chances."""

from pygame import Rect

from pacman.core.moves import NAMES
from pacman.maze.hindsight import GAMES, Verdict
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.maze.overlays import Tag

HEIGHT = 206


def chance_tags(verdict: Verdict) -> list[Tag]:
    """The safest other move, the one made, and the rest."""
    colors = {verdict.other: theme.GREEN if verdict.had_way_out else theme.MUTED}
    colors |= {verdict.made: theme.RED if verdict.is_mistake else theme.YELLOW}
    moves = dict.fromkeys(move for move in (*colors, *verdict.chances) if move is not None)
    return [(move, f"{verdict.chances[move]:.0%}", colors.get(move, theme.MUTED)) for move in moves]


def in_words(verdict: Verdict) -> tuple[str, str]:
    """A heading and a sentence."""
    span = f"the last {verdict.searched} turns" if verdict.searched > 1 else "the last turn"
    if verdict.other is None or not (verdict.had_way_out or verdict.advantage):
        return "No escape found", f"In {span}, no other move did better in the imagined games."
    other, made = NAMES[verdict.other].title(), NAMES[verdict.made]
    chance, own = verdict.chances[verdict.other], verdict.chances[verdict.made]
    odds = f"{other} had {chance:.0%} and {made} {own:.0%}"
    if verdict.is_mistake:
        return "Where it went wrong", f"{odds}, so {other.lower()} would probably have survived."
    if not verdict.advantage:
        return "Bad luck", f"{odds}. In {span}, no other move did better than the one made."
    heading = "A slightly safer move" if verdict.had_way_out else "Long odds"
    return heading, f"{odds}: the most that another move gained in {span}."


def draw_verdict(canvas: Canvas, area: Rect, verdict: Verdict) -> None:
    canvas.card(area)
    area, (heading, sentence) = canvas.inset(area, 14), in_words(verdict)
    head, turns = canvas.cut(area, "top", 24, 4), verdict.death - verdict.position
    canvas.text(heading, head.midleft, 19, theme.ORANGE, bold=True)
    when = f"{turns} turn{'s' * (turns > 1)} earlier" if turns else "the fatal turn"
    canvas.text(when, head.midright, 13, theme.MUTED, "midright", width=head.w * 0.44)
    canvas.paragraph(sentence, canvas.cut(area, "top", 38, 2), 15, theme.TEXT)
    method = (
        f"The chance of living {verdict.turns} more turns by then taking the longest escape, "
        f"in {GAMES} imagined games against {verdict.ghosts} ghosts."
    )
    canvas.paragraph(method, canvas.cut(area, "bottom", 30, 4), 12)
    tags = chance_tags(verdict)
    height = area.h / canvas.unit / max(len(tags), 3)
    for move, percent, color in tags:
        row = canvas.cut(area, "top", height)
        name = NAMES[move] + " (made)" * (move == verdict.made)
        canvas.text(name, canvas.cut(row, "left", 112).midleft, 14, color)
        canvas.text(percent, canvas.cut(row, "right", 50, 4).midright, 15, color, "midright", True)
        bar = row.inflate(0, -row.h // 3)
        canvas.surface.fill(theme.RAISED, bar)
        canvas.surface.fill(color, (*bar.topleft, round(bar.w * verdict.chances[move]), bar.h))
