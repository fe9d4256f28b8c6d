"""The default features, each from 0 to 1. Most read the safe region: see `pacman.maze.danger`."""

import numpy as np

from pacman.jit import compiled
from pacman.maze.danger import HORIZON
from pacman.maze.geometry import FAR
from pacman.maze.state import State

TIGHT = 7  # an escape this short or shorter is no time to think of food
AMPLE_JUNCTIONS = 12
PATIENCE = 40
FADING = 0.9 ** np.arange(200)


@compiled
def bias(state: State, move: int) -> float:
    """Always 1."""
    return 1.0


# Danger


@compiled
def walks_into_ghost(state: State, move: int) -> float:
    """A dangerous ghost stands in the next cell."""
    return float(state.prospect(move).ghost_arrival == 0)


@compiled
def caught_next_turn(state: State, move: int) -> float:
    """A dangerous ghost can be in the next cell by the end of this turn."""
    return float(state.prospect(move).escape == 0)


@compiled
def short_escape(state: State, move: int) -> float:
    """How far the longest safe route falls short of 13 moves."""
    return 1 - state.prospect(move).escape / HORIZON


@compiled
def cornered(state: State, move: int) -> float:
    """How far the longest safe route falls short of 7 moves."""
    return max(0.0, 1 - state.prospect(move).escape / TIGHT)


@compiled
def ghost_close(state: State, move: int) -> float:
    """1 / (the turns until a dangerous ghost can be in the next cell)."""
    return 1 / max(1, state.prospect(move).ghost_arrival)


@compiled
def ways_out(state: State, move: int) -> float:
    """The junctions reached before any ghost, up to 12; they count less if the escape is short."""
    prospect = state.prospect(move)
    return min(prospect.junctions, AMPLE_JUNCTIONS) * prospect.escape / (AMPLE_JUNCTIONS * HORIZON)


@compiled
def safer_move_exists(state: State, move: int) -> float:
    """The share of the longest escape on offer that this move gives up."""
    longest = 0
    for other in state.legal_moves:
        longest = max(longest, state.prospect(other).escape)
    return (longest - state.prospect(move).escape) / max(longest, 1)


@compiled
def trapped(state: State, move: int) -> float:
    """If ghosts can close every route: 1 / (1 + the junctions reached before them)."""
    prospect = state.prospect(move)
    return (prospect.escape < HORIZON) / (1 + prospect.junctions)


@compiled
def risky_dead_end(state: State, move: int) -> float:
    """The move leads into a dead end whose mouth a ghost can close."""
    return float((state.prospect(move).escape < HORIZON) & state.in_dead_end(state.next_cell(move)))


@compiled
def ghosts_at_large(state: State, move: int) -> float:
    """The share of ghosts that are dangerous after the move, counting any that it eats."""
    cell, count = state.next_cell(move), 0
    for ghost in state.ghosts:
        count += (ghost.scared == 0) | state.maze.is_beside(cell, ghost.cell)
    return 0.0 if state.has_capsule(cell) else count / max(len(state.ghosts), 1)


# Food


@compiled
def toward_food(state: State, move: int) -> float:
    """Of the moves that aren't cornered, this one leads soonest to a dot, a safe one if any."""
    own = nearest = 2 * FAR
    for other in state.legal_moves:
        prospect = state.prospect(other)
        distance = prospect.safe_dot if prospect.safe_dot < FAR else HORIZON + prospect.dot
        nearest = min(nearest, distance if prospect.escape > TIGHT else nearest)
        own = distance if other == move else own
    return float((state.prospect(move).escape > TIGHT) & (own == nearest))


@compiled
def food_near(state: State, move: int) -> float:
    """0.9 to the power of the distance to the nearest dot, safe or not."""
    return float(FADING[min(state.prospect(move).dot, len(FADING) - 1)])


@compiled
def safe_dot_close(state: State, move: int) -> float:
    """1 / (the moves to the nearest dot that Pacman reaches before any ghost)."""
    return 1 / (1 + state.prospect(move).safe_dot)


@compiled
def dawdles(state: State, move: int) -> float:
    """It leads no nearer to a dot, though none was eaten for 40 turns; in full after 140."""
    if state.hunger <= PATIENCE or state.prospect(move).dot < state.distance_to_dot(state.pacman):
        return 0.0
    return min(state.hunger - PATIENCE, 100) / 100


@compiled
def keeps_heading(state: State, move: int) -> float:
    """The move goes straight on."""
    return float(move == state.heading)


# Capsules and scared ghosts


@compiled
def hunts_ghost(state: State, move: int) -> float:
    """It leads soonest to a scared ghost that can be reached in time, at no great risk."""
    prospect = state.prospect(move)
    if prospect.prey == FAR or prospect.escape <= TIGHT:
        return 0.0
    for other in state.legal_moves:
        if state.prospect(other).prey < prospect.prey:
            return 0.0
    return 1.0


@compiled
def eats_capsule(state: State, move: int) -> float:
    """The move eats a capsule."""
    return float(state.prospect(move).safe_capsule == 0)


@compiled
def capsules_left(state: State, move: int) -> float:
    """The share of capsules still uneaten after the move."""
    maze, left = state.maze, -eats_capsule(state, move)
    for cell in range(maze.dot_count, maze.dot_count + maze.capsule_count):
        left += state.items[cell] != 0
    return left / max(maze.capsule_count, 1)
