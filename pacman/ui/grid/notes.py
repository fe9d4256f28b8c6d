"""The update just made, written out with its real numbers."""

import math
from dataclasses import dataclass

import numpy as np

from pacman.api import GridRun
from pacman.core.moves import LETTERS, NAMES
from pacman.gridworld.grid import Special
from pacman.jit import Floats
from pacman.learning.linear import LinearAgent
from pacman.learning.model import ModelAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.solver import Solver
from pacman.learning.updates import Update
from pacman.planning.bellman import q_table
from pacman.ui.grid.moves import Move
from pacman.ui.theme import number, term


@dataclass(frozen=True)
class Note:
    heading: str
    formula: str


@dataclass(frozen=True)
class Lesson:
    """What a move was seen to teach."""

    update: Update | None  # of the move's own value
    others: int  # how many more values changed
    is_last: bool  # of its episode
    waits: bool  # the rule is known to learn only when an episode ends

    @property
    def alpha(self) -> float | None:
        """The step size, if the update was the usual one. No change fits any rule."""
        update = self.update
        return update.alpha if update and (update.old != update.new or not self.waits) else None


def _discounted(gamma: float, text: str) -> str:
    return text if gamma == 1 else f"{gamma:g} × {text}"


def step_size_text(alpha: float) -> str:
    return f"{alpha:.2f}" if alpha >= 0.1 else f"{alpha:.2g}"


def describe_move(run: GridRun, move: Move, lesson: Lesson) -> Note:
    mdp, agent, update = run.world.mdp, run.agent, lesson.update
    heading, here = move.in_words(mdp), mdp.label(move.origin)
    # The lecture counts an exit's reward as its value, though a learner is paid it on arrival.
    payoff = float(mdp.payoff[mdp.pattern[move.to]])
    reward = number(move.reward - mdp.gamma * payoff, 2)
    if isinstance(agent, ModelAgent):
        return Note(heading, _model_learned(run, agent, move, reward))
    if lesson.waits and not lesson.is_last:
        return Note(heading, f"reward {reward};  it learns when the episode ends")
    if lesson.waits and lesson.others:
        heading += ". The episode is over, so it learns from all its moves"
    if lesson.waits and isinstance(agent, PassiveAgent) and mdp.ending[move.to]:
        s = mdp.start if len(mdp.starts) == 1 else move.origin  # which the trial surely passed
        run.world.place(state := run.world.new_state(), s)
        mean = f"{vars(agent)['N'][s]:.0f} rewards-to-go: {number(agent.value(state), 2)}"
        return Note(heading, f"U{mdp.label(s)} ← from {mean}")
    if update is None or (update.old == update.new and lesson.alpha is None):
        # Others may have changed unnoticed, in a cell that has only just come into view.
        return Note(heading, f"reward {reward}" + ";  this value is unchanged" * bool(update))
    if isinstance(agent, LinearAgent) and lesson.alpha and lesson.others:
        heading += ". The weights move, and so this value by α × Σ f² of the difference"
    name = f"U{here}" if isinstance(agent, PassiveAgent) else f"Q({here}, {LETTERS[move.action]})"
    return Note(heading, _formula(name, update, payoff))


def _model_learned(run: GridRun, agent: ModelAgent, move: Move, reward: str) -> str:
    s, a = move.origin, move.action
    here, there = run.world.mdp.label(s), run.world.mdp.label(move.to)
    if tries := agent.model.N[s, a]:
        chance = agent.model.outcomes(s, a).get(move.to, 0.0)
        share = f"{chance * tries:.0f} / {tries:.0f} = {chance:.2f}"
        learned = f"P({there} | {here}, {LETTERS[a]}) ← {share}"
    else:
        learned = f"R{there} ← {reward}"
    return f"{learned};  replanned U{here} = {number(agent.V[s], 2)}"


def _formula(name: str, update: Update, payoff: float) -> str:
    old, new = number(update.old, 2), number(update.new, 2)
    reward = number(update.reward - update.gamma * payoff, 2)
    if update.alpha is None or update.future is None:
        ending = f" and an exit worth {number(payoff, 2)}" if payoff else ""
        return f"{name}: {old} → {new}, after a reward of {reward}{ending}"
    target = f"{reward} + {_discounted(update.gamma, term(update.future + payoff))}"
    alpha = step_size_text(update.alpha)
    return f"{name} ← {old} + {alpha} × ({target} − {term(update.old)}) = {new}"


def describe_special(special: Special, living_reward: float) -> str:
    pays = f"pays {number(special.pays(living_reward))}"
    sends = f" and sends the agent to ({special.to[0]},{special.to[1]})" if special.to else ""
    return f"{'leaving' if special.on_leaving else 'entering'} it {pays}{sends}"


def describe_backup(run: GridRun, solver: Solver, s: int) -> Note:
    """The sum that gives a solver's value for `s`: of the values before the sweep, or after it."""
    mdp, moves, value = run.world.mdp, solver._played_.moves(s), float(solver.V[s])
    if value == -math.inf:
        advice = "" if solver.follows_policy or solver._is_solved_ else " Step on to improve it."
        reason = f"From {mdp.label(s)} this policy may never get out, and γ is 1.{advice}"
        return Note(reason, f"V{mdp.label(s)} = −∞: the costs never end")
    before = None if solver._is_solved_ else solver.previous
    candidates = [(solver.V, "=", moves)]
    if before is not None:
        best = moves if solver.follows_policy else (int(np.nanargmax(q_table(mdp, before)[s])),)
        candidates = [(before, "←", best), *candidates]
    for V, sign, chosen in candidates:
        terms, total = _bellman_sum(run, V, s, chosen)
        if math.isclose(total, value, abs_tol=1e-5):
            going = " or ".join(NAMES[a] for a in chosen)
            source = f", with the values before sweep {solver.sweeps:,}" if V is before else ""
            return Note(
                f"{mdp.label(s)}, going {going}{source}. Point at any cell to see its sum.",
                f"V{mdp.label(s)} {sign} {terms} = {number(value, _decimals(value))}",
            )
    was = f"{number(before[s], 3)} → " if before is not None else ""
    return Note("Point at any cell to see its value.", f"V{mdp.label(s)}: {was}{number(value, 3)}")


def _decimals(value: float) -> int:
    return 3 if abs(value) < 10 else 2


def _bellman_sum(run: GridRun, V: Floats, s: int, moves: tuple[int, ...]) -> tuple[str, float]:
    """Written out, and worked out. Several moves are equally likely."""
    mdp, reward = run.world.mdp, 0.0
    outcomes: dict[int, float] = {}
    for p, to, r in (outcome for a in moves for outcome in mdp.transitions(s, a)):
        outcomes[to] = outcomes.get(to, 0.0) + p / len(moves)
        reward += p * r / len(moves)
    values = {to: term(V[to], _decimals(V[to])) for to in outcomes}
    terms = " + ".join(f"{chance:.3g} × {values[to]}" for to, chance in outcomes.items())
    future = f"({terms})" if len(outcomes) > 1 else next(iter(values.values()))
    total = reward + mdp.gamma * sum(chance * V[to] for to, chance in outcomes.items())
    paid = number(reward, 2 if math.isclose(reward, round(reward, 2), abs_tol=1e-9) else 3)
    return f"{paid} + {_discounted(mdp.gamma, future)}", float(total)
