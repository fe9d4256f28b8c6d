"""Questions whose answer is a number: a setting that makes the best policy behave as asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path

from pacman.core.plugins import load_module
from pacman.course.cases import Case
from pacman.course.exercise import Answer, Exercise
from pacman.course.sweeps import look_ahead, solver_of
from pacman.course.verdict import Verdict, number
from pacman.errors import InputError
from pacman.gridworld.grid import Cell
from pacman.gridworld.mdp import GridMDP

TIE = 1e-9
MOST_ROUTES = 200
INDIFFERENCE = "indifference"


@dataclass(frozen=True)
class Route:
    """Where a best policy leads from the start, if no move slips."""

    cells: tuple[Cell, ...]
    exit: float | None = None  # its reward; None if the route goes round for ever

    def __str__(self) -> str:
        end = "and so on for ever" if self.exit is None else f"the exit worth {self.exit:+g}"
        return f"{' '.join(f'({x},{y})' for x, y in self.cells)}, {end}"


@dataclass(frozen=True)
class Question:
    name: str  # of the variable in the answer's file
    case: Case
    option: str  # that the variable sets
    goal: str  # completes "the best policy must"
    is_met: Callable[[Route], bool]
    reference: float


@dataclass(kw_only=True)
class Questions(Exercise):
    questions: Sequence[Question]

    def rehearse(self, seed: int, in_full: bool = False) -> None:
        for question in self.questions:
            if lines := _fault(question, question.reference)[0]:
                raise self.broken(ValueError(" ".join(lines)))

    def judge(self, answer: Answer, seed: int) -> Verdict:
        given = load_module(answer) if isinstance(answer, Path) else answer
        faults = [_fault(q, getattr(given, q.name, None)) for q in self.questions]
        right = sum(not lines for lines, _, _ in faults)
        if right == len(faults):
            return self.verdict(1)
        verdict = self.verdict(right / len(faults), f"{right} of {len(faults)} answers are right.")
        for lines, case, slip in faults:
            verdict.lines += lines
            verdict.slip = verdict.slip or slip
            if case and not verdict.window:
                verdict.window, verdict.unsaved = case.words(), case.files
                verdict.lines += case.picture
        return verdict


def _fault(question: Question, value: object) -> tuple[list[str], Case | None, str | None]:
    """What is wrong, if anything; the world that shows it; and the slip's name."""
    if value is None:
        return [f"{question.name} has no value yet."], None, None
    if not isinstance(value, Real) or isinstance(value, bool):
        return [f"{question.name} must be one number, such as 0.5, not {value!r:.40}."], None, None
    try:
        chosen = float(value)
        case = replace(question.case, options={**question.case.options, question.option: chosen})
        routes = _best_routes(case)
    except (InputError, OverflowError) as error:
        return [f"{question.name}: {error}."], None, None
    if not (wrong := [route for route in routes if not question.is_met(route)]):
        return [], None, None
    lines = [
        f"{question.name} = {number(chosen)}: the best policy must {question.goal}.",
        f"  It goes {wrong[0]}.",
    ]
    if len(wrong) == len(routes):
        return lines, case, None
    lines.append(f"  That is a well-known slip, {INDIFFERENCE}: it is only one of the best routes.")
    return lines, case, INDIFFERENCE


def _best_routes(case: Case) -> list[Route]:
    """All of them, where moves tie."""
    (run := case.start("value")).train()
    mdp, V = solver_of(run).mdp, solver_of(run).V
    assert isinstance(mdp, GridMDP)
    routes, paths = list[Route](), [[mdp.start]]
    while paths and len(routes) < MOST_ROUTES:
        *earlier, s = path = paths.pop()
        if s < mdp.exits or s in earlier:
            cells = tuple((int(mdp.column[t]), int(mdp.row[t])) for t in path)
            routes.append(Route(cells, float(mdp.payoffs[s]) if s < mdp.exits else None))
            continue
        sums = {a: look_ahead(mdp, V, s, a) for a in mdp.actions(s)}
        highest = max(sums.values())
        best = [a for a in sums if sums[a] >= highest - TIE * abs(highest)]
        paths += [[*path, int(mdp.neighbor[s, a])] for a in best]
    return routes
