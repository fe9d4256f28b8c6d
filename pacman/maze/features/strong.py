"""The default features, each from 0 to 1. Most read the safe region: see `pacman.maze.danger`."""

from pacman.jit import compiled, inlined
from pacman.maze.danger import HORIZON
from pacman.maze.geometry import FAR
from pacman.maze.state import State

TIGHT = 7  # an escape this short or shorter is no time to think of food
DOT_RANGE = 40
BAIT_RANGE = 15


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
def trapped(state: State, move: int) -> float:
    """The ghosts can close every route within 13 moves, and no capsule is in reach."""
    return float(state.prospect(move).escape < HORIZON)


@compiled
def short_escape(state: State, move: int) -> float:
    """How far the longest safe route falls short of 13 moves."""
    return 1 - state.prospect(move).escape / HORIZON


@compiled
def cornered(state: State, move: int) -> float:
    """How far the longest safe route falls short of 7 moves."""
    return max(0.0, 1 - state.prospect(move).escape / TIGHT)


@compiled
def one_way_out(state: State, move: int) -> float:
    """At most one junction, and no capsule, can be reached before the ghosts."""
    prospect = state.prospect(move)
    return float((prospect.junctions <= 1) & (prospect.safe_capsule == FAR))


@compiled
def few_turnings(state: State, move: int) -> float:
    """When trapped: 1 / (1 + the junctions that can be reached before the ghosts)."""
    return trapped(state, move) / (1 + state.prospect(move).junctions)


@compiled
def risky_dead_end(state: State, move: int) -> float:
    """The move leads into a dead end whose mouth a ghost can close."""
    return trapped(state, move) * state.in_dead_end(state.next_cell(move))


@compiled
def respawn_risk(state: State, move: int) -> float:
    """It may eat a ghost beside that ghost's home, where it comes back dangerous at once."""
    if state.prospect(move).prey > 1:
        return 0.0
    distance = state.maze.distances_from(state.next_cell(move))
    for ghost in state.ghosts:
        if ghost.scared and distance[ghost.cell] <= 1 and distance[ghost.start] <= 1:
            return 1.0
    return 0.0


@compiled
def ghosts_at_large(state: State, move: int) -> float:
    """The share of ghosts that are dangerous after the move, counting any that it eats."""
    cell, count = state.next_cell(move), 0
    distance = state.maze.distances_from(cell)
    for ghost in state.ghosts:
        count += (ghost.scared == 0) | (distance[ghost.cell] <= 1)
    return 0.0 if state.has_capsule(cell) else count / max(len(state.ghosts), 1)


# Food


@inlined
def _leads_to_food(state: State, move: int, escape: int) -> float:
    """1 if, of the moves with at least that long an escape, this one is nearest to food."""
    own = nearest = 3 * FAR
    for other in state.legal_moves:
        prospect = state.prospects[other]
        # Any safe dot comes before the nearest unsafe one.
        distance = prospect.safe_dot if prospect.safe_dot < FAR else HORIZON + prospect.dot
        nearest = min(nearest, distance if prospect.escape >= escape else nearest)
        own = distance if other == move else own
    return float((state.prospect(move).escape >= escape) & (own == nearest))


@compiled
def toward_food(state: State, move: int) -> float:
    """Of the moves that aren't cornered, this one leads soonest to a dot."""
    return _leads_to_food(state, move, TIGHT + 1) if state.prospect(move).escape > TIGHT else 0.0


@compiled
def safest_way_to_food(state: State, move: int) -> float:
    """Of the moves with the longest escape, this one leads soonest to a dot."""
    longest = 0
    for other in state.legal_moves:
        longest = max(longest, state.prospect(other).escape)
    return _leads_to_food(state, move, longest)


@compiled
def safe_dot_close(state: State, move: int) -> float:
    """1 / (the moves to the nearest dot that Pacman reaches before any ghost)."""
    return 1 / (1 + state.prospect(move).safe_dot)


@compiled
def safe_dot_ahead(state: State, move: int) -> float:
    """That same dot's nearness, falling evenly from 1 to 0 over 13 moves."""
    return max(0.0, 1 - state.prospect(move).safe_dot / HORIZON)


@compiled
def food_far(state: State, move: int) -> float:
    """The distance to the nearest dot, safe or not, up to 40."""
    return min(state.prospect(move).dot, DOT_RANGE) / DOT_RANGE


@compiled
def keeps_heading(state: State, move: int) -> float:
    """The move goes straight on."""
    return float(move == state.heading)


# Capsules and scared ghosts


@compiled
def hunts_ghost(state: State, move: int) -> float:
    """It leads soonest to a scared ghost that can be reached in time, at no great risk."""
    prospect = state.prospect(move)
    if prospect.prey == FAR or prospect.escape <= TIGHT or respawn_risk(state, move):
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
def capsule_ambush(state: State, move: int) -> float:
    """When it eats a capsule: how near the dangerous ghosts are."""
    if not eats_capsule(state, move):
        return 0.0
    nearness = 0.0
    for ghost in state.ghosts:
        if not ghost.scared:
            nearness += max(0.0, 1 - state.distance(state.pacman, ghost.cell) / BAIT_RANGE)
    return nearness / max(len(state.ghosts), 1)


@compiled
def capsules_left(state: State, move: int) -> float:
    """The share of capsules still uneaten after the move."""
    maze, left = state.maze, -eats_capsule(state, move)
    for cell in range(maze.dot_count, maze.dot_count + maze.capsule_count):
        left += state.items[cell] != 0
    return left / max(maze.capsule_count, 1)
