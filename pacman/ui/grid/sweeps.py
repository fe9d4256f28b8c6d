"""A solver, a sweep at a time. Going back is sweeping afresh, which works whatever it keeps."""

from collections.abc import Iterator

from pacman.api import GridRun
from pacman.jit.cache import is_our_class
from pacman.learning import solver
from pacman.learning.run import Run
from pacman.learning.solver import Solver

SETTLED = 1e-7
MOST_BACKUPS = 200_000_000  # a few seconds' work


def solver_of(run: GridRun) -> Solver:
    assert isinstance(run.agent, Solver)
    return run.agent


def sweep(run: GridRun, times: int = 1) -> bool:
    """Returns False once the values have settled."""
    agent, is_moving = solver_of(run), True
    with run.loop(learning=True).in_charge():  # training's luck, so that a repeat is the same
        for _ in range(times):
            is_moving = solver.step(agent) and not 0 < agent._changes_[-1] < SETTLED
        if times:
            solver.choose_moves(agent)
    return is_moving


def sweeping(run: GridRun) -> Iterator[int]:
    """Yields the count after each sweep, until the values settle or that takes too long."""
    for count in range(1, min(solver.PATIENCE, MOST_BACKUPS // run.world.mdp.size) + 1):
        is_moving = sweep(run)
        yield count
        if not is_moving:
            return


def one_sweep_earlier(run: GridRun) -> GridRun:
    agent = solver_of(run)
    earlier: GridRun = Run(run.request)
    done = agent.sweeps
    if agent._is_solved_ and is_our_class(type(agent)):  # its shortcut took fewer than its equation
        done = max(sweeping(Run(run.request)))
    sweep(earlier, max(0, done - 1))
    return earlier
