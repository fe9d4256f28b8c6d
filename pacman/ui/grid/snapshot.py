"""All that a view of the grid shows at one moment, and the views' names."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from pacman.api import GridRun
from pacman.errors import unknown
from pacman.gridworld.mdp import GridMDP
from pacman.jit import Bools, BoolTable, Ints
from pacman.learning.measures import Estimates
from pacman.learning.solver import Solver

VALUES, Q_VALUES, VISITS, BESIDE = "values", "q", "visits", "beside"
VIEWS = {VALUES: "values", Q_VALUES: "Q values", VISITS: "visits", BESIDE: "beside exact"}
TIES_UP_TO = 200  # states; more are too small for a second kind of arrow


def view_named(name: str) -> str:
    """By its short name, or as its button has it."""
    for view, label in VIEWS.items():
        if str(name).lower().replace("-", " ") in (view, label.lower()):
            return view
    raise unknown("view", name, VIEWS)


@dataclass(frozen=True)
class Marks:
    """What the last move did to the agent."""

    updated: tuple[int, int] | None = None  # the state that it left, and its move
    changed: BoolTable | None = None  # the others, by [state, move]; with no Q values, [state, 0]
    label: str = ""  # what the strengths are, such as eligibility traces
    strengths: dict[tuple[int, int], float] = field(default_factory=dict)

    @property
    def others(self) -> int:
        return 0 if self.changed is None else int(np.count_nonzero(self.changed))

    @property
    def others_in_words(self) -> str:
        noun = "Q value" if self.changed is not None and self.changed.shape[1] > 1 else "value"
        return f"{self.others:,} other {noun}{'s' * (self.others != 1)} changed"


@dataclass(frozen=True)
class Snapshot:
    run: GridRun
    estimates: Estimates
    limit: float  # of the colour scale
    marks: Marks = field(default_factory=Marks)
    most_visits: int = 100_000  # the top of their own scale

    @staticmethod
    def of(run: GridRun, limit: float | None = None) -> Snapshot:
        """An agent that estimates nothing, such as you, is shown the exact values."""
        has_own = run.learns or isinstance(run.agent, Solver)
        estimates = run.measures.estimates() if has_own else run.measures.exact
        return Snapshot(run, estimates, limit or _color_limit(run, estimates))

    @property
    def mdp(self) -> GridMDP:
        return self.run.world.mdp

    @property
    def visits(self) -> Ints:
        visits: Ints = self.run.world.visits.sum(axis=1)
        return visits

    @property
    def guessed(self) -> Bools:
        """The cells that it has a value for without ever having been there."""
        if not (self.run.learns and self.run.agent.uses_features):
            return np.zeros(self.mdp.size, bool)
        return ~(self.run.measures.seen | self.mdp.ending | np.isnan(self.estimates.values))

    @property
    def ties(self) -> list[tuple[int, int]]:
        """A solver plays one best move in each state. These are the others that are as good."""
        q, policy = self.estimates.q, self.estimates.policy
        if self.run.learns or q is None or policy is None or len(q) > TIES_UP_TO:
            return []
        best = np.fmax.reduce(q, axis=1)[:, None]
        is_best = np.isclose(q, best, rtol=0, atol=1e-6) & np.isfinite(q)
        is_played = policy.chances[policy.choice] > 0
        is_tied = is_best & ~is_played & (is_best | ~is_played).all(axis=1, keepdims=True)
        return [(s, move) for s, move in np.argwhere(is_tied).tolist()]


def _color_limit(run: GridRun, estimates: Estimates) -> float:
    """The exact values' range, unless most of the agent's lie outside it, as SARSA's may."""
    exact, own = (np.abs(V[np.isfinite(V)]) for V in (run.measures.exact_values, estimates.values))
    limit = max(exact.max(initial=0.1), np.abs(run.world.mdp.payoffs).max(initial=0.1))
    if own.size and (np.median(own) > limit or not exact.size):
        limit = max(limit, own.max())
    return float(f"{limit:.2g}")
