"""Takes an agent to another maze, with just what saving it and loading it there would bring."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from pacman.core import files
from pacman.core.random import Random
from pacman.core.world import World
from pacman.errors import InputError
from pacman.learning.agent import Agent, learns
from pacman.learning.belongings import shared_places
from pacman.learning.request import Request
from pacman.learning.results import Results
from pacman.learning.run import Run
from pacman.learning.solver import Solver
from pacman.maze.layout import Layout, generated_layout, load_layout
from pacman.maze.options import MazeOptions
from pacman.storage import learned

W = TypeVar("W", bound=World)
A = TypeVar("A", bound=Agent)

FIRST_FRESH = 10**6  # training draws its mazes from here on, and so leaves the lower ones unseen
MAZES = 4  # the stream of random numbers that it draws them from


def move(run: Run[W, A], layout: files.PathLike | Layout) -> Run[W, A]:
    """A run of its own in that maze. A table has no row for any state there, so it starts empty."""
    if not isinstance(run.world.options, MazeOptions):
        raise InputError(f"what it learned belongs to its own {run.world.kind}, and fits no other")
    if isinstance(run.agent, Solver):
        raise InputError(f"{run.agent_name} solves one maze, and has nothing to take to another")
    options = run.world.options.changed(layout=load_layout(layout))
    there: Run[W, A] = type(run)(replace(run.request, options=options, saved=run.settings))
    is_same_maze = options.identity == run.world.options.identity
    if is_same_maze or not run.world.space.is_indexed:
        snapshot = learned.take(run)
        learned.warn(snapshot)
        snapshot.arrays = {name: array.copy() for name, array in snapshot.arrays.items()}
        values = learned.decoded(there, snapshot, is_same_maze)
        learned.restore(there, values)
        # Both runs see the same class and file, so the new one took what they hold for constants.
        for label in values.keys() & shared_places(type(run.agent)).keys():
            there.baseline.forget(label)
    there.agent._episodes_, there.curve = run.episodes, run.curve.copy()
    return there


class Tour(Run[W, A]):
    """A run that moves on to a fresh generated maze whenever it has trained for its stay.

    Its `world` and its `agent` are made anew each time.
    """

    def _stays(self, end: int) -> Iterator[int]:
        stay, self._end = _stay_of(self.request), end
        while self.episodes < end:
            if self.episodes and self.episodes % stay == 0:
                self._move_on()
            yield min(end, (self.episodes // stay + 1) * stay)

    def _move_on(self) -> None:
        luck = Random()
        luck.restart(self.seed, MAZES, self.episodes)
        there = move(self, generated_layout(FIRST_FRESH + luck.below(2**31)))
        vars(self).update(vars(there) | {"training": self.training})

    def _note_training(self, batch: Results, end: int) -> None:
        super()._note_training(batch, self._end)  # the curve needs no point for each maze


def _stay_of(request: Request[World]) -> int:
    return request.options.fresh_maze if isinstance(request.options, MazeOptions) else 0


def new_run(request: Request[W]) -> Run[W, Agent]:
    """An untrained run of the kind that the request's options call for."""
    if not _stay_of(request):
        return Run(request)
    if not learns(request.kind):
        raise InputError(f"fresh_maze doesn't apply to {request.name}, which isn't trained")
    return Tour(request)
