"""The update just made, written out with its real numbers."""

from dataclasses import dataclass

import numpy as np

from pacman.api import GridRun
from pacman.core.moves import LETTERS, NAMES
from pacman.jit import Floats
from pacman.learning.agent import overrides
from pacman.learning.model import ModelAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.solver import Solver
from pacman.learning.updates import Update
from pacman.planning.bellman import q_table
from pacman.ui.theme import number


@dataclass(frozen=True)
class Move:
    origin: int
    action: int
    direction: int  # the way it really went
    to: int
    reward: float


@dataclass(frozen=True)
class Note:
    heading: str
    formula: str


def _term(value: float) -> str:
    """In brackets if negative, for use after an operator."""
    return f"({number(value, 2)})" if number(value, 2).startswith("−") else number(value, 2)


def _discounted(gamma: float, text: str) -> str:
    return text if gamma == 1 else f"{gamma:g} × {text}"


def describe_move(run: GridRun, move: Move, update: Update | None) -> Note:
    mdp, agent, s, a = run.world.mdp, run.agent, move.origin, move.action
    here, there = mdp.label(s), mdp.label(move.to)
    slipped = move.direction != a and mdp.neighbor[s, move.direction] == move.to
    heading = f"{here}: went {NAMES[a]}{f', slipped {NAMES[move.direction]}' * bool(slipped)}, "
    heading += f"{'stayed in' if move.to == s else 'reached'} {there}"
    # The lecture counts an exit's reward as its value, though a learner is paid it on arrival.
    payoff = float(mdp.payoff[mdp.pattern[move.to]])
    reward = move.reward - mdp.gamma * payoff
    if isinstance(agent, ModelAgent):
        if tries := agent.model.N[s, a]:
            chance = agent.model.outcomes(s, a).get(move.to, 0.0)
            share = f"{chance * tries:.0f} / {tries:.0f} = {chance:.2f}"
            learned = f"P({there} | {here}, {LETTERS[a]}) ← {share}"
        else:
            learned = f"R{there} ← {number(reward, 2)}"
        return Note(heading, f"{learned};  replanned U{here} = {number(agent.V[s], 2)}")
    is_patient = overrides(type(agent), "finish")
    if isinstance(agent, PassiveAgent) and is_patient and mdp.ending[move.to]:
        start = int(mdp.starts[0])
        mean = f"{agent.N[start]:.0f} rewards-to-go: {number(agent.V[start], 2)}"
        return Note(heading, f"U{mdp.label(start)} ← from {mean}")
    if update and (update.old != update.new or (update.alpha is not None and not is_patient)):
        name = f"U{here}" if isinstance(agent, PassiveAgent) else f"Q({here}, {LETTERS[a]})"
        return Note(heading, _formula(name, update, payoff))
    waits = (
        ";  it learns when the episode ends" if is_patient else ";  nothing changed" * bool(update)
    )
    return Note(heading, f"reward {number(reward, 2)}{waits}")


def _formula(name: str, update: Update, payoff: float) -> str:
    old, new = number(update.old, 2), number(update.new, 2)
    if update.alpha is None or update.future is None:
        return f"{name}: {old} → {new}, after a reward of {number(update.reward, 2)}"
    reward, future = update.reward - update.gamma * payoff, update.future + payoff
    target = f"{number(reward, 2)} + {_discounted(update.gamma, _term(future))}"
    alpha = f"{update.alpha:.2f}" if update.alpha >= 0.1 else f"{update.alpha:.2g}"
    return f"{name} ← {old} + {alpha} × ({target} − {_term(update.old)}) = {new}"


def describe_backup(run: GridRun, solver: Solver, before: Floats | None, s: int) -> Note:
    """The sum that gives a solver's value for `s`: of the values before the sweep, or after it."""
    mdp, moves = run.world.mdp, solver._played_.moves(s)
    candidates = [(solver.V, "=", moves)]
    if before is not None:
        best = (int(np.nanargmax(q_table(mdp, before)[s])),)
        candidates = [(before, "←", moves if solver.follows_policy else best), *candidates]
    for V, sign, chosen in candidates:
        outcomes: dict[int, float] = {}
        reward = 0.0
        for p, to, r in (outcome for a in chosen for outcome in mdp.transitions(s, a)):
            outcomes[to], reward = (
                outcomes.get(to, 0.0) + p / len(chosen),
                reward + p * r / len(chosen),
            )
        total = reward + mdp.gamma * sum(chance * V[to] for to, chance in outcomes.items())
        if np.isclose(total, solver.V[s], rtol=0, atol=1e-5):
            terms = " + ".join(f"{chance:.3g} × {_term(V[to])}" for to, chance in outcomes.items())
            future, going = (
                _discounted(mdp.gamma, f"({terms})"),
                " or ".join(NAMES[a] for a in chosen),
            )
            return Note(
                f"{mdp.label(s)}, going {going}. Point at any cell to see its sum.",
                f"V{mdp.label(s)} {sign} {number(reward, 2)} + {future} = {number(total, 2)}",
            )
    was = f"{number(before[s], 2)} → " if before is not None else ""
    return Note(
        "Point at any cell to see its value.", f"V{mdp.label(s)}: {was}{number(solver.V[s], 2)}"
    )
