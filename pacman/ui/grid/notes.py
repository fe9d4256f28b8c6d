"""The update just made, written out with its real numbers."""

from dataclasses import dataclass

import numpy as np

from pacman.core.moves import LETTERS, NAMES
from pacman.gridworld import solvers
from pacman.jit import Floats
from pacman.learning.gridrun import GridRun
from pacman.learning.model import ModelAgent
from pacman.ui.theme import number


@dataclass(frozen=True)
class Move:
    origin: int
    action: int
    direction: int  # the way it really went
    to: int


@dataclass(frozen=True)
class Note:
    heading: str
    formula: str


def _term(value: float) -> str:
    """In brackets if negative, for use after an operator."""
    return f"({number(value, 2)})" if number(value, 2).startswith("−") else number(value, 2)


def _discounted(gamma: float, text: str) -> str:
    return text if gamma == 1 else f"{gamma:g} × {text}"


def describe_move(run: GridRun, move: Move, updated: bool) -> Note:
    mdp, agent, s, a = run.world.mdp, run.agent, move.origin, move.action
    here, there = mdp.label(s), mdp.label(move.to)
    slipped = move.direction != a and mdp.neighbor[s, move.direction] == move.to
    heading = f"{here}: went {NAMES[a]}{f', slipped {NAMES[move.direction]}' * bool(slipped)}, "
    heading += f"{'stayed in' if move.to == s else 'reached'} {there}"
    if updated:
        update = agent.last_update
        new = update.old + update.alpha * (update.reward + mdp.gamma * update.future - update.old)
        name = f"U{here}" if run.is_passive else f"Q({here}, {LETTERS[a]})"
        target = f"{number(update.reward, 2)} + {_discounted(mdp.gamma, _term(update.future))}"
        alpha = f"{update.alpha:.2f}" if update.alpha >= 0.1 else f"{update.alpha:.2g}"
        step = f"{alpha} × ({target} − {_term(update.old)})"
        return Note(heading, f"{name} ← {number(update.old, 2)} + {step} = {number(new, 2)}")
    if isinstance(agent, ModelAgent):
        if tries := agent.N[s, a]:
            chance = agent.probability(s, a, move.to)
            share = f"{chance * tries:.0f} / {tries:.0f} = {chance:.2f}"
            learned = f"P({there} | {here}, {LETTERS[a]}) ← {share}"
        else:
            learned = f"R{there} ← {number(mdp.reward[move.to], 2)}"
        return Note(heading, f"{learned};  replanned U{here} = {number(agent.U[s], 2)}")
    if run.is_passive and move.to < mdp.exits:
        mean = f"mean of {agent.N[mdp.start]:.0f} rewards-to-go = {number(agent.U[mdp.start], 2)}"
        return Note(heading, f"U{mdp.label(mdp.start)} ← {mean}")
    waits = ";  it learns when the episode ends" * agent.learns()
    return Note(heading, f"reward {number(mdp.reward[move.to], 2)}{waits}")


def describe_backup(run: GridRun, before: Floats | None, s: int) -> Note:
    """How a solver's value for `s` follows from its neighbours', as they were `before`."""
    mdp, agent = run.world.mdp, run.agent
    U, a, sign = agent.U, int(agent.plan[s]), "="
    if before is not None and run.agent_name != "policy":
        U, sign = before, "←"
        if run.agent_name != "evaluate":
            a = int(np.argmax(solvers.q_table(mdp, U)[s]))
    outcomes = mdp.transitions(s, a)
    reward = sum(chance * mdp.reward[to] for to, chance in outcomes.items())
    terms = " + ".join(f"{chance:.3g} × {_term(U[to])}" for to, chance in outcomes.items())
    total = reward + mdp.gamma * sum(chance * U[to] for to, chance in outcomes.items())
    future = _discounted(mdp.gamma, f"({terms})")
    return Note(
        f"{mdp.label(s)}, going {NAMES[a]}. Point at any cell to see its sum.",
        f"V{mdp.label(s)} {sign} {number(reward, 2)} + {future} = {number(total, 2)}",
    )
