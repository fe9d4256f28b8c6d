"""The four features that CS188 users know, each divided by 10."""

from pacman.jit import compiled
from pacman.maze.state import State


@compiled
def bias(state: State, move: int) -> float:
    """Always 0.1."""
    return 1 / 10


@compiled
def ghosts_one_step_away(state: State, move: int) -> float:
    """The ghosts, scared or not, within one step of the next cell."""
    cell, count = state.next_cell(move), 0
    for ghost in state.ghosts:
        count += state.maze.is_beside(cell, ghost.cell) & (ghost.waiting == 0)
    return count / 10


@compiled
def eats_food(state: State, move: int) -> float:
    """The move eats a dot while no ghost is within one step."""
    return (state.has_dot(state.next_cell(move)) & (ghosts_one_step_away(state, move) == 0)) / 10


@compiled
def closest_food(state: State, move: int) -> float:
    """The distance to the closest dot, over the maze's area."""
    area = state.maze.width * state.maze.height
    return state.distance_to_dot(state.next_cell(move)) / (area * 10)
