"""The rows that the title screen and the settings both have."""

from functools import partial

from pacman.core import files
from pacman.core.plugins import summary
from pacman.maze.layout import GENERATED
from pacman.ui.menus.library import MAZE, nearby
from pacman.ui.menus.menu import Row, turned
from pacman.ui.menus.setup import Setup, maze_agents

GENERATED_ON_OFFER = 3


def turn_maze(setup: Setup, steps: int) -> None:
    own = [*setup.own_mazes, *(entry.path for entry in nearby() if entry.kind == MAZE)]
    generated = (f"{GENERATED}:{number + 1}" for number in range(GENERATED_ON_OFFER))
    names = [*files.bundled("layouts", ".lay"), *generated, *map(str, own)]
    setup.maze = turned(list(dict.fromkeys(names)), setup.maze, steps)


def turn_agent(setup: Setup, steps: int) -> None:
    setup.agent = turned(list(maze_agents()), setup.agent, steps)


def maze_row(setup: Setup) -> Row:
    about = "The bundled mazes, some generated ones, and your own from this folder and runs/."
    name = setup.maze.replace("\\", "/").rpartition("/")[2]
    return Row("Maze", None, partial(turn_maze, setup), name, about)


def agent_row(setup: Setup) -> Row:
    return Row("Agent", None, partial(turn_agent, setup), setup.agent, summary(setup.kind))
