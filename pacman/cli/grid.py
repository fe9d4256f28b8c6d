"""`python -m pacman gridworld`: solve or learn a grid, and print or show it."""

import math

from pacman.api import GridRun
from pacman.cli import measured, pictures, steps
from pacman.cli.options import Given
from pacman.cli.status import INTERRUPTED
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.core.finite import ONE_HOT
from pacman.core.moves import ARROWS, LETTERS
from pacman.gridworld.options import BOTH
from pacman.gridworld.typed import parse_cells
from pacman.gridworld.world import GridWorld
from pacman.learning.measures import Estimates
from pacman.learning.model import ModelAgent

PRINTED_SIDE = 40


def run(given: Given) -> int:
    task = Task.of(given)
    with Terminal(task.as_json).open() as terminal:
        if task.update is None:
            return carry_out(steps.prepare(task, GridWorld, "value"), task, terminal)
        pictures.check_for_update(task)
        pictures.show_update(steps.prepare(task, GridWorld, "qlearn"), task, terminal)
        return 0


def carry_out(run: GridRun, task: Task, terminal: Terminal) -> int:
    cells = _plotted_cells(run, task)
    pictures.check_for_grid(run, task)
    if run.agent.is_human:
        task.refuse("games", "you are the player")
        if not task.picture:
            steps.need_window(task, "driving with the keyboard")
    steps.announce(run, task, terminal)
    shown = steps.window_opens(task, terminal)
    history = measured.train(run, task, terminal, cells, shown)
    _report(run, terminal)
    if history is None:
        steps.report_watching(run, task, terminal)
        return INTERRUPTED
    if task.games:
        steps.evaluate(run, task.games, terminal)
    if task.plot:
        measured.plot(run, task, terminal, cells, history)
    pictures.write_grid(run, task, terminal)
    steps.report_watching(run, task, terminal)
    if shown:
        pictures.open_grid(run, history, task)
    return 0


def _plotted_cells(run: GridRun, task: Task) -> list[int]:
    measured.check_plot(run, task)
    if task.cells is None:
        return [run.world.mdp.start]
    return [*map(run.world.mdp.state, parse_cells(task.cells, run.world.mdp))]


def _report(run: GridRun, terminal: Terminal) -> None:
    grid, estimates = run.world.layout, run.measures.estimates(with_q=False)
    if terminal.as_json:
        terminal.json |= {"values": run.values, "policy": run.policy}
    elif max(grid.width, grid.height) <= PRINTED_SIDE:
        _print_grid(run, estimates, terminal)
    else:
        value = estimates.values[run.world.mdp.start]
        worth = "" if math.isnan(value) else f"The start is worth {value:.4f}. "
        terminal.say(f"\n{worth}The grid is too large to print: use --json.")
    if run.world.trials and isinstance(run.agent, ModelAgent):
        _print_model(run, run.agent, terminal)
    if run.world.feature_set not in (ONE_HOT, BOTH):
        steps.report_weights(run, terminal)
    measured.report(run, terminal, estimates)


def _print_grid(run: GridRun, estimates: Estimates, terminal: Terminal) -> None:
    mdp = run.world.mdp

    def entry(s: int) -> str:
        if s < 0:
            return "#####  "
        if s in mdp.specials and mdp.specials[s].is_passed_through:
            return f"({mdp.specials[s].pays(mdp.living_reward):+g})  "
        if s < mdp.exits:
            return f"[{mdp.payoffs[s]:+g}]  "
        if estimates.values[s] == -math.inf and run.measures.optimal[s] == -math.inf:
            return "none  "  # it is sealed off
        value = "?" if math.isnan(estimates.values[s]) else f"{estimates.values[s]:.4f}"
        moves = estimates.policy.moves(s) if estimates.policy else ()
        return f"{value} {''.join(ARROWS[a] for a in moves) or ' '}"

    rows = [[entry(s) for s in row] for row in mdp.state_at.tolist()]
    width = 2 + max(len(text) for row in rows for text in row)
    terminal.say()
    for index, row in enumerate(rows):
        terminal.say(f"{len(rows) - index:2}" + "".join(text.rjust(width) for text in row).rstrip())
    terminal.say(
        "".join(str(column + 1).rjust(width) for column in range(len(rows[0]))), style="dim"
    )


def _print_model(run: GridRun, agent: ModelAgent, terminal: Terminal) -> None:
    mdp, model, rows = run.world.mdp, agent.model, []
    for s in model.known[: model.known_count].tolist():
        for a in (a for a in mdp.actions(s) if model.N[s, a]):
            outcomes = model.outcomes(s, a)
            chances = ", ".join(f"{mdp.label(to)} {p:.3g}" for to, p in outcomes.items())
            # As in the lecture, an exit's reward is its value, and no part of R.
            late = sum(p * mdp.payoff[mdp.pattern[to]] for to, p in outcomes.items())
            reward = round(model.R[s, a] - mdp.gamma * late, 10)
            rows.append(
                [mdp.label(s), LETTERS[a], f"{model.N[s, a]:.0f}", f"{reward:z.4g}", chances]
            )
    terminal.say("\nThe learned model:")
    terminal.table(["s", "a", "N", "R", "P(s' | s, a)"], rows, left=5)
