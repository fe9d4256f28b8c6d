"""Why the agent moves as it does: values on the maze, and their parts in a panel."""

import math

import pygame
from pygame import Rect

from pacman.core.moves import ARROWS, DX, DY, NAMES
from pacman.learning.agent import Explanation
from pacman.ui import theme
from pacman.ui.canvas import Canvas, lettering
from pacman.ui.charts import signed_bar
from pacman.ui.theme import Color, number

Term = tuple[str, float | None, list[float | None], list[float]]  # name, weight, features, products


def ranked(explanation: Explanation, chosen: int | None) -> list[int]:
    """The chosen move first, then the others from best to worst."""
    return sorted(explanation.values, key=lambda a: (a != chosen, -explanation.values[a]))


def _color(rank: int) -> Color:
    return (theme.YELLOW, theme.CYAN, theme.MUTED)[min(rank, 2)]


def draw_move_values(
    canvas: Canvas,
    area: Rect,
    centre: tuple[int, int],
    figure: int,
    explanation: Explanation,
    chosen: int | None,
) -> None:
    """Each legal move's value, on that side of Pacman."""
    placed: list[Rect] = []
    for rank, move in enumerate(ranked(explanation, chosen)):
        ink, paper = (theme.BACKGROUND, theme.YELLOW) if rank == 0 else (_color(rank), theme.RAISED)
        image = lettering(
            f"{ARROWS[move]}{number(explanation.values[move])}", canvas.px(13), ink, True
        )
        tag = image.get_rect().inflate(canvas.px(10), canvas.px(4))
        reach = max(figure * 0.62, tag.h * 0.6)
        tag.center = (
            round(centre[0] + DX[move] * (reach + tag.w / 2)),
            round(centre[1] - DY[move] * (reach + tag.h / 2)),
        )
        tag.clamp_ip(area)
        if tag.collidelist(placed) < 0:  # pushed in from an edge, it may have no room
            placed.append(tag)
            canvas.card(tag, paper, 8)
            canvas.surface.blit(image, image.get_rect(center=tag.center))


def draw_panel(
    canvas: Canvas, explanation: Explanation | None, chosen: int | None, otherwise: str
) -> None:
    canvas.card(canvas.area)
    area = canvas.inset(canvas.area, 14)
    head = canvas.cut(area, "top", 26, 8)
    if explanation is None or not explanation.values:
        canvas.paragraph(otherwise, head.union(area), 16)
        return
    moves = ranked(explanation, chosen)
    title = f"Why {NAMES[moves[0]]}?" if moves[0] == chosen else f"It would go {NAMES[moves[0]]}"
    canvas.text(title, head.midleft, 20, bold=True)
    canvas.text(
        f"{explanation.label} of each move",
        head.midright,
        13,
        theme.MUTED,
        "midright",
        width=head.w * 0.42,
    )
    for rank, (move, box) in enumerate(
        zip(moves, canvas.columns(canvas.cut(area, "top", 46, 10), 4), strict=False)
    ):
        canvas.card(box, theme.RAISED, 7)
        name, value = f"{ARROWS[move]} {NAMES[move]}", number(explanation.values[move])
        canvas.text(name, (box.centerx, box.y + box.h * 0.28), 13, _color(rank), "center")
        canvas.text(
            value, (box.centerx, box.y + box.h * 0.69), 16, _color(rank), "center", True, box.w
        )
    if explanation.note:
        canvas.paragraph(explanation.note, canvas.cut(area, "top", 34, 4), 13)
    if all(move in explanation.features for move in moves[:2]):
        _draw_terms(canvas, area, explanation, moves[:2])
    elif explanation.visits:
        _draw_table_row(canvas, area, explanation, moves)


def _terms(explanation: Explanation, moves: list[int], fitting: int) -> list[Term]:
    """One for each feature. If they don't all fit, those that matter least are added together."""
    terms: list[Term] = []
    for i, (name, weight) in enumerate(explanation.weights.items()):
        features = [explanation.features[move][i] for move in moves]
        terms.append((name.replace("_", " "), weight, [*features], [weight * f for f in features]))
    if len(terms) <= fitting:
        return terms
    by_importance = sorted(terms, key=lambda term: (abs(term[3][0] - term[3][-1]), abs(term[3][0])))
    rest = by_importance[: len(terms) - fitting + 1]
    sums = [sum(term[3][column] for term in rest) for column in range(len(moves))]
    kept = [term for term in terms if term not in rest]
    return [*kept, (f"{len(rest)} others", None, [None] * len(moves), sums)]


def _draw_terms(canvas: Canvas, area: Rect, explanation: Explanation, moves: list[int]) -> None:
    def cells(row: Rect) -> tuple[Rect, Rect, list[Rect]]:
        row = row.copy()
        return canvas.cut(row, "left", 136), canvas.cut(row, "left", 50, 8), canvas.columns(row, 2)

    name, weight, columns = cells(canvas.cut(area, "top", 20, 2))
    canvas.text("feature", name.midleft, 13, theme.MUTED)
    canvas.text("weight", weight.midright, 13, theme.MUTED, "midright")
    for rank, (move, column) in enumerate(zip(moves, columns, strict=False)):
        canvas.text(f"× {NAMES[move]} =", column.center, 13, _color(rank), "center", True)

    hint = canvas.cut(area, "bottom", 16, 2)
    canvas.text(
        "Bright rows differ between the moves, so they decide.",
        hint.midleft,
        12,
        theme.FAINT,
        width=hint.w,
    )
    terms = _terms(explanation, moves, max(2, area.h // canvas.px(17) - 1))
    height = min(28, (area.h - canvas.px(4)) // (len(terms) + 1) / canvas.unit)
    largest = max([1e-9, *(abs(product) for term in terms for product in term[3])])
    for label, w, features, products in terms:
        name, weight, columns = cells(canvas.cut(area, "top", height))
        decides = not math.isclose(products[0], products[-1], abs_tol=1e-9)
        ink = theme.TEXT if decides else theme.MUTED if products[0] else theme.FAINT
        canvas.text(label, name.midleft, 13, ink, width=name.w)
        canvas.text(
            "" if w is None else number(w), weight.midright, 13, ink, "midright", width=weight.w
        )
        for rank, (feature, product, column) in enumerate(
            zip(features, products, columns, strict=False)
        ):
            bar = column.inflate(0, -canvas.px(3))
            canvas.surface.fill(theme.mix(theme.CARD, theme.RAISED, 0.55), bar)
            tint = theme.mix(theme.CARD, _color(rank), 0.55 if decides else 0.2)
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
    canvas.text("sum", name.midleft, 13, bold=True)
    for rank, column in enumerate(columns[: len(moves)]):
        total = number(sum(term[3][rank] for term in terms))
        canvas.text(total, column.move(-3, 0).midright, 13, _color(rank), "midright", True)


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
        canvas.text(NAMES[move], canvas.cut(row, "left", 60).midleft, 15, _color(rank))
        tried = canvas.cut(row, "right", 130, 8)
        canvas.text(f"tried {count:,}×", tried.midright, 14, theme.MUTED, "midright", width=tried.w)
        canvas.surface.fill(theme.RAISED, row)
        signed_bar(canvas, row, explanation.values[move] / largest, _color(rank))
    canvas.cut(area, "top", 8)
    canvas.paragraph(
        "A table has no reasons: each value only sums up what followed before.", area, 13
    )
