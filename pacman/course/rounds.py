"""Policy iteration, judged round by round.

Right answers differ in their numbers: they evaluate first or improve first, break ties in their
own ways, and evaluate exactly or by sweeps. So each round is judged from where it started.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np

from pacman.core.mdp import MDP
from pacman.course.cases import Case
from pacman.course.comparing import Comparison, Difference, Rule
from pacman.course.sweeps import ALL_AT_ONCE, Sweep, bellman_sum, is_solved, sweeps_of
from pacman.course.verdict import number
from pacman.jit import Floats, Indices

ROUGH = 0.02  # how far an evaluation by sweeps may be from the exact values
TIE = 1e-3


class Steps(Protocol):
    """The two halves of a round, as the reference and each slip have them."""

    mdp: MDP
    V: Floats
    pi: Indices

    def evaluate(self, policy: Indices) -> Floats: ...

    def expected(self, s: int, a: int) -> float: ...


@dataclass(kw_only=True)
class Rounds(Comparison[list[Sweep]]):
    writes: Sequence[str] = ("sweep", "improve", "expected")
    steps: int = 6

    def observe(self, answer: Rule, case: Case) -> list[Sweep]:
        return sweeps_of(case.start(answer), case.steps or self.steps)

    def compare(self, rule: Rule, case: Case, record: list[Sweep]) -> Difference | None:
        run = case.start(rule)
        for at, sweep in enumerate(record, 1):
            if lines := _fault(cast(Steps, run.agent), sweep, at == 1, run.world.move_names):
                is_done = at == 1 and is_solved(run, sweep.new_V)
                heading = f"Sweep {at} is the first that differs."
                return Difference(
                    at, [heading, *lines], ["--iterations", at], ALL_AT_ONCE if is_done else ""
                )
        return None


def _fault(rule: Steps, sweep: Sweep, is_first: bool, moves: Sequence[str]) -> list[str]:
    def values_of(policy: Indices) -> Floats:
        rule.V, rule.pi = sweep.V.copy(), sweep.pi.copy()
        return rule.evaluate(policy)

    old, new = values_of(sweep.pi), values_of(sweep.new_pi)
    errors = [np.abs(sweep.new_V - values) for values in (old, new)]
    # The values for which the new policy may be greedy, by the order of the round's halves.
    bases = [sweep.new_V] * bool(errors[0].max() < ROUGH)
    bases += [sweep.V, old] * bool(errors[1].max() < ROUGH)
    if not bases:
        is_old = errors[0].max() <= errors[1].max()
        V, pi = (old, sweep.pi) if is_old else (new, sweep.new_pi)
        s = int(np.abs(sweep.new_V - V).argmax())
        name, working = f"V({rule.mdp.label(s)})", bellman_sum(rule.mdp, V, s, int(pi[s]))
        return [
            f"  expected  {name} = the value of the policy, which goes {moves[pi[s]]} there: "
            f"{working or 'nothing follows it'} = {number(V[s])}",
            f"  got       {name} = {number(sweep.new_V[s])}",
        ]
    if is_first and np.array_equal(sweep.pi, sweep.new_pi):  # it may begin by only evaluating
        return []
    faults = [_not_greedy(rule, V, sweep.new_pi, moves) for V in bases]
    return faults[0] if all(faults) else []


def _not_greedy(rule: Steps, V: Floats, pi: Indices, moves: Sequence[str]) -> list[str]:
    mdp, rule.V = rule.mdp, V.copy()
    for s in np.flatnonzero(~mdp.ending).tolist():
        sums = {a: rule.expected(s, a) for a in mdp.actions(s)}
        best, chosen = max(sums, key=sums.__getitem__), int(pi[s])
        if sums[chosen] < sums[best] - TIE:
            return [
                f"  {whose:8}  π({mdp.label(s)}) = {moves[a]}, whose sum is "
                f"{bellman_sum(mdp, V, s, a)} = {number(sums[a])}"
                for whose, a in (("expected", best), ("got", chosen))
            ]
    return []
