"""The panel on why the agent moves as it does: a sentence, the moves' values and their parts."""

import math

import pygame
from pygame import Rect

from pacman.core.moves import ARROWS, NAMES
from pacman.learning.agent import Explanation
from pacman.ui import theme
from pacman.ui.canvas import Canvas
from pacman.ui.charts import signed_bar
from pacman.ui.maze.glossary import Glossary, spelled
from pacman.ui.maze.influences import draw_influences
from pacman.ui.maze.reasons import ranked, sentence
from pacman.ui.theme import Color, number

Term = tuple[str, float | None, list[float | None], list[float]]  # name, weight, features, products
Pointables = dict[str | int, Rect]  # the rows of features by name, and the boxes of moves


def move_color(rank: int) -> Color:
    return (theme.YELLOW, theme.CYAN, theme.MUTED)[min(rank, 2)]


def draw_panel(
    canvas: Canvas,
    area: Rect,
    explanation: Explanation | None,
    chosen: int | None,
    glossary: Glossary,
    otherwise: str,
) -> Pointables:
    canvas.card(area)
    area = canvas.inset(area, 14)
    canvas.cut(area, "bottom", 14, 2)  # for the legend of the maze's tints
    if explanation is None or not explanation.values:
        canvas.paragraph(otherwise, area, 16)
        return {}
    moves, head = ranked(explanation, chosen), canvas.cut(area, "top", 46, 4)
    canvas.paragraph(sentence(explanation, chosen, glossary), head, 19, theme.TEXT, True)
    boxes = canvas.columns(canvas.cut(area, "top", 42, 6), 4)
    pointables: Pointables = dict(zip(moves, boxes, strict=False))
    for rank, (move, box) in enumerate(zip(moves, boxes, strict=False)):
        canvas.card(box, theme.RAISED, 7)
        name, value = f"{ARROWS[move]} {NAMES[move]}", number(explanation.values[move])
        color = move_color(rank)
        canvas.text(name, (box.centerx, box.y + box.h * 0.28), 13, color, "center")
        canvas.text(value, (box.centerx, box.y + box.h * 0.7), 16, color, "center", True, box.w)
    if explanation.note:
        canvas.paragraph(explanation.note, canvas.cut(area, "top", 34, 4), 13)
    if explanation.influences and len(moves) > 1:
        draw_influences(canvas, area, explanation.influences, moves[0], moves[1])
    elif all(move in explanation.features for move in moves[:2]):
        pointables |= _draw_terms(canvas, area, explanation, moves[:2])
    elif explanation.visits:
        _draw_table_row(canvas, area, explanation, moves)
    return pointables


def _terms(explanation: Explanation, moves: list[int], fitting: int) -> list[Term]:
    """One for each feature. If they don't all fit, those that matter least are added together."""
    terms: list[Term] = []
    for i, (name, weight) in enumerate(explanation.weights.items()):
        features = [explanation.features[move][i] for move in moves]
        terms.append((name, weight, [*features], [weight * f for f in features]))
    if len(terms) <= fitting:
        return terms
    by_importance = sorted(terms, key=lambda term: (abs(term[3][0] - term[3][-1]), abs(term[3][0])))
    rest = by_importance[: len(terms) - fitting + 1]
    sums = [sum(term[3][column] for term in rest) for column in range(len(moves))]
    kept = [term for term in terms if term not in rest]
    return [*kept, (f"{len(rest)} others", None, [None] * len(moves), sums)]


def _draw_terms(
    canvas: Canvas, area: Rect, explanation: Explanation, moves: list[int]
) -> Pointables:
    def cells(row: Rect) -> tuple[Rect, Rect, list[Rect]]:
        row = row.copy()
        return canvas.cut(row, "left", 136), canvas.cut(row, "left", 50, 8), canvas.columns(row, 2)

    name, weight, columns = cells(canvas.cut(area, "top", 20, 2))
    canvas.text("feature", name.midleft, 13, theme.MUTED)
    canvas.text("weight", weight.midright, 13, theme.MUTED, "midright")
    for rank, (move, column) in enumerate(zip(moves, columns, strict=False)):
        canvas.text(f"× {NAMES[move]} =", column.center, 13, move_color(rank), "center", True)

    hint = canvas.cut(area, "bottom", 16, 2)
    canvas.text(
        "Bright rows differ, so they decide. Point at one for its meaning.",
        hint.midleft,
        12,
        theme.FAINT,
        width=hint.w,
    )
    terms = _terms(explanation, moves, max(2, area.h // canvas.px(17) - 1))
    height = min(28, (area.h - canvas.px(4)) // (len(terms) + 1) / canvas.unit)
    largest = max([1e-9, *(abs(product) for term in terms for product in term[3])])
    rows: Pointables = {}
    for label, w, features, products in terms:
        name, weight, columns = cells(row := canvas.cut(area, "top", height))
        if w is not None:
            rows[label] = row
        decides = not math.isclose(products[0], products[-1], abs_tol=1e-9)
        ink = theme.TEXT if decides else theme.MUTED if products[0] else theme.FAINT
        canvas.text(spelled(label), name.midleft, 13, ink, width=name.w)
        canvas.text(
            "" if w is None else number(w), weight.midright, 13, ink, "midright", width=weight.w
        )
        for rank, (feature, product, column) in enumerate(
            zip(features, products, columns, strict=False)
        ):
            bar = column.inflate(0, -canvas.px(3))
            canvas.surface.fill(theme.mix(theme.CARD, theme.RAISED, 0.55), bar)
            tint = theme.mix(theme.CARD, move_color(rank), 0.55 if decides else 0.2)
            signed_bar(canvas, bar, product / largest, tint)
            if feature is not None:
                canvas.text(
                    f"{round(feature, 3):.2g}", bar.move(3, 0).midleft, 12, ink, width=bar.w * 0.45
                )
            if product:
                canvas.text(
                    number(product),
                    bar.move(-3, 0).midright,
                    13,
                    ink,
                    "midright",
                    width=bar.w * 0.55,
                )

    canvas.cut(area, "top", 4)
    pygame.draw.line(canvas.surface, theme.FAINT, area.topleft, area.topright)
    name, _, columns = cells(canvas.cut(area, "top", height).move(0, 1))
    canvas.text(f"sum: {explanation.label}", name.midleft, 13, bold=True, width=name.w)
    for rank, column in enumerate(columns[: len(moves)]):
        total = number(sum(term[3][rank] for term in terms))
        canvas.text(total, column.move(-3, 0).midright, 13, move_color(rank), "midright", True)
    return rows


def _draw_table_row(canvas: Canvas, area: Rect, explanation: Explanation, moves: list[int]) -> None:
    visits = sum(explanation.visits.values())
    if not visits:
        canvas.text(
            "This state is new.", canvas.cut(area, "top", 34).midleft, 18, theme.ORANGE, bold=True
        )
        text = (
            "A table knows only the exact boards that it has met. "
            "However like them this one is, it has nothing to go on, and guesses."
        )
        canvas.paragraph(text, area)
        return
    seen = f"It has been in this exact state {visits:,} time{'s' * (visits != 1)}."
    canvas.text(seen, canvas.cut(area, "top", 30, 6).midleft, width=area.w)
    largest = max(1e-9, *map(abs, explanation.values.values()))
    for rank, move in enumerate(moves):
        row, count = canvas.cut(area, "top", 26, 6), explanation.visits.get(move, 0)
        canvas.text(NAMES[move], canvas.cut(row, "left", 60).midleft, 15, move_color(rank))
        tried = canvas.cut(row, "right", 130, 8)
        canvas.text(f"tried {count:,}×", tried.midright, 14, theme.MUTED, "midright", width=tried.w)
        canvas.surface.fill(theme.RAISED, row)
        signed_bar(canvas, row, explanation.values[move] / largest, move_color(rank))
    canvas.cut(area, "top", 8)
    canvas.paragraph(
        "A table has no reasons: each value only sums up what followed before.", area, 13
    )
