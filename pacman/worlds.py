"""Every kind of world. A new one is a package, and a line here."""

from pacman.core.world import World
from pacman.gridworld.world import GridWorld
from pacman.gym.world import GymWorld
from pacman.maze.world import MazeWorld

WORLDS: dict[str, type[World]] = {world.kind: world for world in (MazeWorld, GridWorld, GymWorld)}
