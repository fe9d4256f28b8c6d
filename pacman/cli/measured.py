"""What the commands say and plot of a run whose states are listed, or that is solved exactly."""

import math
from collections.abc import Sequence

from pacman import limits
from pacman.cli import steps
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.experiments import curves, plots
from pacman.learning.measures import Estimates
from pacman.learning.run import AnyRun, Progress, Run
from pacman.learning.solver import Solver

DEFAULT_RUNS = 20
LARGE = 1000  # states
MANY_MOVES = 200_000  # in one run in plain Python; then the plot is of that one alone


def check_plot(run: AnyRun, task: Task) -> None:
    """Before any training."""
    task.refuse("record game", "only games in the maze are recorded")
    if not task.plot:
        task.refuse("runs cells curves", "it shapes the plot, so give --plot too")
    elif isinstance(run.agent, Solver):
        task.refuse("runs cells curves", "a solver's plot is of its convergence")
    elif task.load or not task.episodes:
        task.refuse("plot", "these curves are measured while a new agent trains")
    limits.whole("--runs", 1 if task.runs is None else task.runs, 1, limits.SWEEP_RUNS)
    curves.named(task.curves)


def train(
    run: AnyRun, task: Task, terminal: Terminal, states: Sequence[int], is_watched: bool
) -> curves.Curves | None:
    """Its curves, if anyone is going to look at them. None after Ctrl-C."""
    history = curves.Curves()

    def learn(bar: Progress | None) -> None:
        if is_watched or task.plot:
            curves.train_and_measure(run, history, task.training, states, bar)
        else:
            run.train(task.training, bar)

    return history if steps.train(run, task, terminal, learn) else None


def plot(
    run: AnyRun, task: Task, terminal: Terminal, states: Sequence[int], first: curves.Curves
) -> None:
    if isinstance(run.agent, Solver):
        return plot_convergence(run, task, terminal)
    is_slow = not run.world.is_measured and run.training.moves > MANY_MOVES
    count = task.runs or (1 if getattr(run.world, "trials", ()) or is_slow else DEFAULT_RUNS)
    runs = [first]
    with terminal.bar("More seeds", count) as update:
        for offset in range(1, count):
            other: AnyRun = Run(run.request.afresh((run.seed + offset) % limits.SEED))
            runs.append(curves.Curves())
            curves.train_and_measure(other, runs[-1], task.training, states)
            update(len(runs))
    exact = {curves.utility_name(run, s): float(run.measures.exact_values[s]) for s in states}
    title = f"{run.agent_name} on {run.world.name}, {count} run{'s' * (count > 1)}"
    plots.plot_seeds(runs, exact, title, str(task.plot), task.curves)
    terminal.say(f"\nThe learning curves are in {task.plot}")


def plot_convergence(run: AnyRun, task: Task, terminal: Terminal) -> None:
    plots.plot(run, str(task.plot))
    terminal.say(f"\nIts convergence is in {task.plot}")


def _wanders(run: AnyRun) -> bool:
    """Its first game takes more moves than there are states."""
    (loop := run.loop()).advance(run.world.size, last_episode=1)
    return loop.playing


def report(run: AnyRun, terminal: Terminal, estimates: Estimates | None = None) -> None:
    """Against the exact answer."""
    measures = run.measures
    estimates = estimates or measures.estimates(with_q=False)
    best, error = measures.optimal_value, measures.rms_error(estimates)
    loss, least_loss = measures.quick_loss(estimates)
    terminal.json |= {"optimal_value": best, "rms_error": error, "policy_loss": loss}
    terminal.say()
    if not math.isnan(best):
        terminal.say(
            f"Best value   {best:z.4f}  (of the start, exactly, at γ {measures.mdp.gamma:g})"
        )
    if not math.isnan(error):
        terminal.say(f"RMS error    {error:.4f}", style="bold")
    if not math.isnan(loss):
        amount = f"{loss:.4f}" if loss < math.inf else "unbounded: the policy may never get out"
        terminal.say(f"Policy loss  {amount}", style="bold")
    elif not math.isnan(least_loss):
        terminal.json["policy_loss_at_least"] = least_loss
        terminal.say(f"Policy loss  at least {least_loss:.4f}", style="bold")
    is_large = run.training.moves and run.world.size > LARGE and not math.isnan(least_loss)
    is_poor = least_loss > abs(best) / 2 + 1  # half of what is at stake, which may be about 0
    if is_large and run.agent._followed_:
        if error > abs(best) / 4 + 1:
            terminal.note(
                "Its values are still far off in so large a world. Give a larger --train."
            )
    elif is_large and (is_poor or (math.isnan(loss) and _wanders(run))):
        terminal.note(
            "It hasn't learned a good way in so large a world. Give a larger --train; or try "
            "--agent approxq, which generalises, or --agent value, which is given the model."
        )
