"""One of `strong`'s features for each idea. Where two overlap, either can take the wrong sign."""

from pacman.jit import compiled
from pacman.maze.features import strong
from pacman.maze.geometry import FAR
from pacman.maze.state import State


@compiled
def toward_food(state: State, move: int) -> float:
    """Of the moves that aren't cornered, this one leads soonest to a dot, a safe one if any."""
    if len(state.ghosts) == 0:  # a small maze's walls cut escapes short, but corner no one
        nearest = FAR
        for other in state.legal_moves:
            nearest = min(nearest, state.prospect(other).dot)
        return float(state.prospect(move).dot == nearest)
    return strong.toward_food(state, move)


FEATURES = (
    strong.bias,
    strong.caught_next_turn,
    strong.cornered,
    strong.trapped,
    strong.ghost_close,
    strong.ways_out,
    toward_food,
    strong.food_near,
    strong.hunts_ghost,
    strong.eats_capsule,
    strong.capsules_left,
)
