"""Runs from names and options, as the Python API gives them."""

from typing import TypeVar

from pacman.core.world import World
from pacman.gridworld.world import GridWorld
from pacman.gym.world import GymWorld, SteppedWorld
from pacman.jit.ahead import compiling_elsewhere
from pacman.learning.agent import Agent
from pacman.learning.loader import AgentChoice
from pacman.learning.request import Request
from pacman.learning.run import Run
from pacman.maze.world import MazeWorld
from pacman.storage.learned import warning_of_losses
from pacman.storage.moving import new_run

W = TypeVar("W", bound=World)
MazeRun = Run[MazeWorld, Agent]
GridRun = Run[GridWorld, Agent]
GymRun = Run[GymWorld | SteppedWorld, Agent]


def make_run(
    world: type[W], agent: AgentChoice, /, seed: int | None = None, **options: object
) -> Run[W, Agent]:
    """An untrained agent in that kind of world. An option that is None isn't given."""
    request = Request.of(world, agent, seed, options)
    slow = world.slow_to_compile(request.options) if request.threads != 1 else ()
    with compiling_elsewhere(slow) as is_first_run:
        run = new_run(request)
        if is_first_run:
            run.loop().compile_for_agent()
    return run


def _trained(run: Run[W, Agent], episodes: int | None) -> Run[W, Agent]:
    run.train(episodes, warning_of_losses(run) if run.learns and episodes != 0 else None)
    return run


def train(
    agent: AgentChoice = "approxq",
    layout: object = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **options: object,
) -> MazeRun:
    """Train an agent in a maze. Options are those of the command line, with `_` for `-`."""
    return _trained(make_run(MazeWorld, agent, seed, layout=layout, **options), episodes)


def train_grid(
    agent: AgentChoice = "value",
    layout: object = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **options: object,
) -> GridRun:
    """Solve or learn a grid world."""
    return _trained(make_run(GridWorld, agent, seed, layout=layout, **options), episodes)


def train_gym(
    agent: AgentChoice = "value",
    layout: object = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **options: object,
) -> GymRun:
    """Solve or learn a Gymnasium ID, an environment, a bare table `P`, or what `from_gym` gives."""
    return _trained(make_run(GymWorld, agent, seed, layout=layout, **options), episodes)
