"""Solvers, judged sweep by sweep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pacman.core.mdp import MDP
from pacman.course.cases import Case
from pacman.course.comparing import Comparison, Difference, Rule
from pacman.course.gauges import is_close
from pacman.course.verdict import number, term
from pacman.jit import Floats, Indices
from pacman.learning.run import AnyRun
from pacman.learning.solver import Solver, step

ALL_AT_ONCE = "Everything in one sweep: `sweep` makes one step, and is called again for the next."


@dataclass(frozen=True)
class Sweep:
    """What one sweep started from, and what it left."""

    V: Floats
    pi: Indices
    new_V: Floats
    new_pi: Indices


def solver_of(run: AnyRun) -> Solver:
    assert isinstance(run.agent, Solver), "this kind of exercise is for solvers"
    return run.agent


def sweeps_of(run: AnyRun, count: int) -> list[Sweep]:
    """The next few, as `--iterations` makes them."""
    solver, sweeps = solver_of(run), []
    with run.loop().in_charge():
        for _ in range(count):
            V, pi = solver.V.copy(), solver.pi.copy()
            step(solver)
            sweeps.append(Sweep(V, pi, solver.V.copy(), solver.pi.copy()))
    return sweeps


def is_solved(run: AnyRun, V: Floats) -> bool:
    return bool(np.allclose(V, run.measures.exact_values, atol=0.02))


def bellman_sum(mdp: MDP, V: Floats, s: int, a: int) -> str:
    """Σ P · (r + γ · V), in numbers."""
    return " + ".join(
        f"{number(p)} × ({number(r)} + {number(mdp.gamma)} × {term(V[s_next])})"
        for p, s_next, r in mdp.transitions(s, a)
    )


def look_ahead(mdp: MDP, V: Floats, s: int, a: int) -> float:
    return float(sum(p * (r + mdp.gamma * V[s_next]) for p, s_next, r in mdp.transitions(s, a)))


def best_sum(solver: Solver, V: Floats, s: int) -> str:
    """The working of a backup that takes the best move."""
    mdp = solver.mdp
    if mdp.is_terminal(s):
        return "nothing follows it"
    a = max(mdp.actions(s), key=lambda a: look_ahead(mdp, V, s, a))
    return f"the best move's sum ({solver._world_.move_names[a]}): {bellman_sum(mdp, V, s, a)}"


@dataclass(kw_only=True)
class Sweeps(Comparison[list[Sweep]]):
    writes: Sequence[str] = ("sweep",)
    steps: int = 25
    working: Callable[[Solver, Floats, int], str] | None = None  # from the old values, for a state

    def observe(self, answer: Rule, case: Case) -> list[Sweep]:
        return sweeps_of(case.start(answer), case.steps or self.steps)

    def compare(self, rule: Rule, case: Case, record: list[Sweep]) -> Difference | None:
        run = case.start(rule)
        solver = solver_of(run)
        for at, (got, expected) in enumerate(
            zip(record, sweeps_of(run, len(record)), strict=True), 1
        ):
            for s in solver.mdp.states:
                if not is_close(got.new_V[s], expected.new_V[s]):
                    name = f"V({solver.mdp.label(s)})"
                    working = f"{self.working(solver, expected.V, s)} = " if self.working else ""
                    lines = [
                        f"Sweep {at} is the first that differs.",
                        f"  expected  {name} = {working}{number(expected.new_V[s])}",
                        f"  got       {name} = {number(got.new_V[s])}",
                    ]
                    slip = ALL_AT_ONCE if at == 1 and is_solved(run, got.new_V) else ""
                    return Difference(at, lines, ["--iterations", at], slip)
        return None
