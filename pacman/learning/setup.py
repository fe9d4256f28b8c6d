"""Makes a run from names and options, as the command line and the Python API give them."""

from typing import Any

from pacman.errors import InputError
from pacman.gridworld.world import GridWorld
from pacman.learning.gridrun import GridRun
from pacman.learning.loader import AgentChoice, agent_name, find_agent
from pacman.learning.run import Run, check_applies
from pacman.maze import features
from pacman.maze.world import MazeWorld

WORLD_OPTIONS = {
    "maze": ("layout", "features", "max_moves", "ghosts", "num_ghosts", "lives", "levels"),
    "grid": (
        "layout",
        "features",
        "max_moves",
        "gamma",
        "noise",
        "living_reward",
        "reward_on",
        "trials",
    ),
}


def make_run(world: str, agent: AgentChoice, /, seed: int | None = None, **options: Any) -> Run:
    """An untrained agent in the "maze" or the "grid". An option that is None isn't given."""
    kind = find_agent(agent)
    name = agent_name(kind)
    settings = {key: value for key, value in options.items() if value is not None}
    given = {key: settings.pop(key) for key in WORLD_OPTIONS[world] if key in settings}
    check_applies(kind, name, world, settings)
    kind.check_settings(settings)  # before anything is compiled
    if kind.uses_features:
        given.setdefault("features", features.DEFAULT if world == "maze" else "default")
    elif "features" in given:
        raise InputError(f"features don't apply to {name}, which uses none")
    if world == "grid":
        return GridRun(kind, GridWorld(**given), seed, **settings)
    given.setdefault("layout", kind.default_layout)
    return Run(kind, MazeWorld(**given), seed, **settings)


def train(
    agent: AgentChoice = "approxq",
    layout: Any = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> Run:
    """Train an agent in a maze. Options are those of the command line, with `_` for `-`."""
    run = make_run("maze", agent, seed, layout=layout, **options)
    run.train(episodes)
    return run


def train_grid(
    agent: AgentChoice = "value",
    layout: Any = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> GridRun:
    """Solve or learn a grid world."""
    run = make_run("grid", agent, seed, layout=layout, **options)
    assert isinstance(run, GridRun)
    run.train(episodes)
    return run
