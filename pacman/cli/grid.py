"""`python -m pacman gridworld`: solve or learn a grid, and print or show it."""

import math
from typing import Any

from pacman import limits
from pacman.cli import steps
from pacman.cli.main import INTERRUPTED
from pacman.cli.steps import Request
from pacman.cli.terminal import Terminal
from pacman.core.moves import LETTERS
from pacman.experiments import curves, plots
from pacman.gridworld.grid import Cell
from pacman.gridworld.typed import ARROWS, parse_cells
from pacman.learning.gridrun import GridRun
from pacman.learning.model import ModelAgent
from pacman.learning.run import Progress
from pacman.learning.setup import make_run

PRINTED_SIDE = 40
DEFAULT_RUNS = 20


def run(given: dict[str, Any]) -> int:
    request = Request.of(given)
    with Terminal(request.as_json).open() as terminal:
        prepared = steps.prepare(request, "grid", "value")
        assert isinstance(prepared, GridRun)
        return carry_out(prepared, request, terminal)


def carry_out(run: GridRun, request: Request, terminal: Terminal) -> int:
    cells = _plotted_cells(run, request)
    if run.agent_name == "keyboard":
        request.refuse("games", "you are the player")
        steps.need_window(request, "driving with the keyboard")
    mdp = run.world.mdp
    terminal.say(
        f"{run.agent_name} on {run.world.name}: γ {mdp.gamma:g}, noise {mdp.noise:g}, "
        f"living reward {mdp.living_reward:g}, seed {run.seed}",
        style="bold",
    )
    shown = steps.window_opens(request, terminal)
    history = curves.Curves()

    def learn(bar: Progress) -> None:
        if shown or request.plot:
            curves.train_and_measure(run, history, request.episodes, cells, bar)
        else:
            run.train(request.episodes, bar)

    finished = steps.train(run, request, terminal, learn)
    _report(run, terminal)
    if request.games and finished:
        steps.evaluate(run, request.games, terminal)
    if request.plot and finished:
        _plot(run, request, cells, history, terminal)
    steps.report_watching(run, request, terminal)
    if shown and finished:
        from pacman.ui import windows

        windows.grid_lab(run, history)
    return 0 if finished else INTERRUPTED


def _plotted_cells(run: GridRun, request: Request) -> list[Cell]:
    request.refuse("record gif game", "only games in the maze are recorded")
    if not request.plot:
        request.refuse("runs cells", "it shapes the plot, so give --plot too")
    elif request.load or not request.episodes:
        request.refuse("plot", "grid curves are measured while a new agent trains")
    limits.whole("--runs", 1 if request.runs is None else request.runs, 1, limits.SWEEP_RUNS)
    if request.cells is None:
        return [run.world.layout.start]
    return parse_cells(request.cells, run.world.mdp)


def _plot(
    run: GridRun, request: Request, cells: list[Cell], first: curves.Curves, terminal: Terminal
) -> None:
    count = request.runs or (1 if run.world.trials else DEFAULT_RUNS)
    runs = [first]
    with terminal.bar("More seeds", count) as update:
        for offset in range(1, count):
            seed = (run.seed + offset) % limits.SEED
            other = make_run("grid", type(run.agent), seed, **request.options)
            runs.append(curves.Curves())
            curves.train_and_measure(other, runs[-1], request.episodes, cells)
            update(len(runs))
    mdp = run.world.mdp
    exact = {curves.utility_name(cell): float(run.exact.values[mdp.state(cell)]) for cell in cells}
    title = f"{run.agent_name} on {run.world.name}, {count} run{'s' * (count > 1)}"
    plots.plot_grid(runs, exact, title, str(request.plot))
    terminal.say(f"\nThe learning curves are in {request.plot}")


def _report(run: GridRun, terminal: Terminal) -> None:
    estimates, grid = run.estimates(), run.world.layout
    # An exact solver's answer is the yardstick, so there is no need to compute it twice.
    is_exact = run.agent_name in ("value", "policy") and run.agent.iterations < 0
    error = 0.0 if is_exact else run.rms_error(estimates)
    loss = 0.0 if is_exact else run.policy_loss(estimates)
    if terminal.as_json:
        terminal.json |= {"values": run.values, "policy": run.policy}
        terminal.json |= {"rms_error": error, "policy_loss": loss}
        return
    if max(grid.width, grid.height) <= PRINTED_SIDE:
        _print_grid(run, terminal)
    else:
        value = estimates.values[run.world.mdp.start]
        terminal.say(
            f"\nThe start is worth {value:.4f}. The grid is too large to print: use --json."
        )
    if run.world.trials and isinstance(run.agent, ModelAgent):
        _print_model(run, terminal)
    if not is_exact and not math.isnan(error):
        terminal.say(f"\nRMS error    {error:.4f}", style="bold")
    if not is_exact and not math.isnan(loss):
        amount = f"{loss:.4f}" if loss < math.inf else "unbounded: the policy may never get out"
        terminal.say(f"Policy loss  {amount}", style="bold")


def _print_grid(run: GridRun, terminal: Terminal) -> None:
    mdp, estimates = run.world.mdp, run.estimates()

    def entry(s: int) -> str:
        if s < 0:
            return "#####  "
        if s < mdp.exits:
            return f"[{mdp.payoffs[s]:+g}]  "
        value = "?" if math.isnan(estimates.values[s]) else f"{estimates.values[s]:.4f}"
        return f"{value} {' ' if estimates.policy is None else ARROWS[estimates.policy[s]]}"

    rows = [[entry(s) for s in row] for row in mdp.state_at.tolist()]
    width = 2 + max(len(text) for row in rows for text in row)
    terminal.say()
    for index, row in enumerate(rows):
        terminal.say(f"{len(rows) - index:2}" + "".join(text.rjust(width) for text in row).rstrip())
    terminal.say(
        "".join(str(column + 1).rjust(width) for column in range(len(rows[0]))), style="dim"
    )


def _print_model(run: GridRun, terminal: Terminal) -> None:
    mdp, agent, rows = run.world.mdp, run.agent, []
    for s in agent.known[: agent.known_count].tolist():
        a = int(agent.plan[s])
        successors = agent.successor[s, a][agent.count[s, a] > 0].tolist()
        chances = ", ".join(
            f"{mdp.label(to)} {agent.probability(s, a, to):.3g}" for to in successors
        )
        rows.append(
            [mdp.label(s), LETTERS[a], f"{agent.N[s, a]:.0f}", f"{agent.R[s, a]:.4g}", chances]
        )
    terminal.say("\nThe learned model:")
    terminal.table(["s", "a", "N", "R", "P(s' | s, a)"], rows, left=5)
