"""The features of the lecture on approximate Q-learning, each scaled to lie from 0 to 1."""

from pacman.core.moves import EAST, NORTH, SOUTH, WEST
from pacman.jit import compiled
from pacman.maze.state import State

NEARBY = 3
GHOST_RANGE = 10
DOT_RANGE = 40


@compiled
def bias(state: State, move: int) -> float:
    """Always 1."""
    return 1.0


@compiled
def ghost_distance(state: State, move: int) -> float:
    """The distance to the closest dangerous ghost, up to 10."""
    return min(state.distance_to_ghost(state.next_cell(move)), GHOST_RANGE) / GHOST_RANGE


@compiled
def ghost_inverse_square(state: State, move: int) -> float:
    """1 / (the distance to the closest dangerous ghost)²."""
    return 1 / max(state.distance_to_ghost(state.next_cell(move)), 1) ** 2


@compiled
def ghosts_nearby(state: State, move: int) -> float:
    """The number of dangerous ghosts within 3 steps, as a share of all ghosts."""
    cell, count = state.next_cell(move), 0
    for ghost in state.ghosts:
        count += not (ghost.scared or ghost.waiting) and state.distance(cell, ghost.cell) <= NEARBY
    return count / max(len(state.ghosts), 1)


@compiled
def dangerous_ghosts(state: State, move: int) -> float:
    """The number of dangerous ghosts left after the move, as a share of all ghosts."""
    if state.has_capsule(state.next_cell(move)):
        return 0.0
    count = 0
    for ghost in state.ghosts:
        count += not (ghost.scared or ghost.waiting)
    return count / max(len(state.ghosts), 1)


@compiled
def dot_distance(state: State, move: int) -> float:
    """The distance to the closest dot, up to 40."""
    return min(state.distance_to_dot(state.next_cell(move)), DOT_RANGE) / DOT_RANGE


@compiled
def dot_inverse_square(state: State, move: int) -> float:
    """1 / (the moves to the closest dot, this one included)²."""
    return 1 / (1 + state.distance_to_dot(state.next_cell(move))) ** 2


@compiled
def closer_to_food(state: State, move: int) -> float:
    """The move gets closer to the closest dot."""
    return float(state.distance_to_dot(state.next_cell(move)) < state.distance_to_dot(state.pacman))


@compiled
def in_tunnel(state: State, move: int) -> float:
    """The next cell has walls on both sides."""
    sides = state.maze.open_moves[state.next_cell(move)]
    return float(not sides & (1 << NORTH | 1 << SOUTH) or not sides & (1 << EAST | 1 << WEST))


@compiled
def dead_end(state: State, move: int) -> float:
    """The next cell lies in a dead end."""
    return float(state.in_dead_end(state.next_cell(move)))
