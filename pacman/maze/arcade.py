"""The `arcade` rules: the 1980 game's scoring and rhythm, on the same cells and turns."""

import numpy as np

from pacman.core.moves import REVERSE, STOP
from pacman.jit import compiled, internal, unchecked
from pacman.maze import measure
from pacman.maze.board import CLEARED, DIED, NOTHING, QUICK_EVERY, Board, Ghost
from pacman.maze.geometry import CAPSULE, DOT, FAR
from pacman.maze.ghosts import CYCLE_TURNS, GhostPolicy, scatter_turns
from pacman.maze.rules import DOT_POINTS, GHOST_POINTS, SCARED_TURNS, Rules, chosen_move

CAPSULE_POINTS = 50
MOST_DOUBLINGS = 3  # 200, 400, 800, 1,600
EXTRA_LIFE_AT = 10_000
FRUIT_POINTS = np.array([100, 300, 500, 500, 700, 700, 1000, 1000, 2000, 2000, 3000, 3000, 5000])
FRUIT_SECONDS = 9
FIRST_TURN_SECONDS, FASTEST_TURN_SECONDS, SPEED_UP = 0.18, 0.09, 0.9
SHORTEST_FRIGHT = 16
REST_TURNS = 8  # at home, after being eaten
EYES_SPEED = 2  # cells a turn

# Counts of dots are for the original maze, and are scaled to the one in play.
ORIGINAL_DOTS = 244
FRUIT_AFTER = (70, 170)
QUICK_AT = 20


class ArcadeRules(Rules):
    """Nothing is ever taken away from the score."""

    name, lives, is_arcade = "arcade", 3, True
    ghost_gap = 10

    def prepare(self, board: Board) -> None:
        board.quick_at = scaled(board, QUICK_AT)

    @internal
    def eat(self, board: Board, item: int) -> None:
        if board.fruit and board.pacman == board.maze.fruit_cell:
            award(board, fruit_points(board.level))
            board.fruit = 0
        board.fruit = max(board.fruit - 1, 0)
        if board.meals and measure.to_ghost(board, board.pacman, True) == FAR:
            board.meals = 0
        if item == DOT:
            award(board, DOT_POINTS)
            eaten = board.maze.dot_count - board.dots_left
            if eaten in (scaled(board, FRUIT_AFTER[0]), scaled(board, FRUIT_AFTER[1])):
                board.fruit = fruit_turns(board.level)
        elif item == CAPSULE:
            award(board, CAPSULE_POINTS)
            board.meals = board.hunger = 0
            for ghost in board.ghosts:
                ghost.scared = 0 if ghost.waiting else fright_turns(board.level)
        if board.dots_left == 0 and measure.to_capsule(board, board.pacman) == FAR:
            board.event = CLEARED
        board.turnabout = turns_to_change(board.clock + 1, board.level) + 1

    @internal
    def move_ghost(self, board: Board, index: int, policy: GhostPolicy) -> None:
        ghost, maze = board.ghosts[index], board.maze
        if ghost.waiting:
            wait_or_go_home(board, ghost)
            return
        has_turned = must_turn_round(board, ghost) and turn_round(board, ghost)
        if not (has_turned or ghost.halfway):
            ghost.heading = chosen_move(board, index, policy)
        ghost.move = ghost.heading
        is_slow = ghost.scared > 0 or maze.in_passage[ghost.cell]
        ghost.halfway = is_slow and not ghost.halfway and ghost.heading != STOP
        if not ghost.halfway:
            ghost.cell = maze.neighbor[ghost.cell, ghost.heading]
        if not is_slow and board.is_quick(index) and board.clock % QUICK_EVERY == 0:
            gain_a_cell(board, ghost)
        ghost.scared = max(ghost.scared - 1, 0)

    @internal
    def meet(self, board: Board, index: int) -> None:
        ghost = board.ghosts[index]
        if ghost.scared:
            award(board, ghost_points(board.meals))
            board.meals = min(board.meals + 1, MOST_DOUBLINGS + 1)
            ghost.cell, ghost.halfway, ghost.scared, ghost.eaten = board.pacman, False, 0, True
            ghost.waiting = turns_to_return(board, ghost)
        elif not ghost.waiting and board.event == NOTHING:
            board.event = DIED


# Points


@unchecked
def award(board: Board, points: int) -> None:
    board.lives += board.score < EXTRA_LIFE_AT <= board.score + points
    board.score += points


@compiled
def ghost_points(earlier_meals: int) -> int:
    return GHOST_POINTS << min(max(earlier_meals, 0), MOST_DOUBLINGS)


@compiled
def fruit_points(level: int) -> int:
    return int(FRUIT_POINTS[min(max(level, 1), len(FRUIT_POINTS)) - 1])


@compiled
def scaled(board: Board, dots: int) -> int:
    return max(1, (dots * board.maze.dot_count + ORIGINAL_DOTS // 2) // ORIGINAL_DOTS)


# The rhythm


@compiled
def turn_seconds(level: int) -> float:
    """How long a turn takes when a person plays."""
    return max(FASTEST_TURN_SECONDS, FIRST_TURN_SECONDS * SPEED_UP ** (level - 1.0))


@compiled
def fruit_turns(level: int) -> int:
    return int(FRUIT_SECONDS / turn_seconds(level) + 0.5)


@compiled
def fright_turns(level: int) -> int:
    return max(SHORTEST_FRIGHT, SCARED_TURNS - 3 * (level - 1))


@compiled
def turns_to_change(clock: int, level: int) -> int:
    """From scatter to chase or back; 0 in the very turn of a change."""
    return min(-clock % CYCLE_TURNS, (scatter_turns(level) - clock) % CYCLE_TURNS)


# Ghosts


@unchecked
def must_turn_round(board: Board, ghost: Ghost) -> bool:
    if ghost.scared:  # the timer is full only in the turn of a capsule
        return ghost.scared == fright_turns(board.level)
    return turns_to_change(board.clock, board.level) == 0


@unchecked
def turn_round(board: Board, ghost: Ghost) -> bool:
    """Returns False if it can't: a ghost never goes back into the house, or deeper into it."""
    maze, back = board.maze, REVERSE[ghost.heading]
    if maze.in_house[ghost.cell] or not (ghost.halfway or maze.open_moves[ghost.cell] >> back & 1):
        return False
    if ghost.halfway:  # the same spot, seen from the other cell
        ghost.cell = maze.neighbor[ghost.cell, ghost.heading]
    ghost.heading = back
    return True


@unchecked
def gain_a_cell(board: Board, ghost: Ghost) -> None:
    """Only where the way leads straight on, so a ghost still makes one choice in a turn."""
    maze = board.maze
    is_straight = maze.ghost_moves[ghost.cell, ghost.heading] == 1 << ghost.heading
    if is_straight and ghost.cell != board.pacman and not maze.in_passage[ghost.cell]:
        ghost.cell = maze.neighbor[ghost.cell, ghost.heading]


@unchecked
def wait_or_go_home(board: Board, ghost: Ghost) -> None:
    ghost.move = STOP
    if ghost.cell == ghost.start:
        ghost.heading = STOP
        ghost.waiting -= 1
        return
    for stride in range(EYES_SPEED):
        move = board.maze.move_towards(ghost.cell, ghost.start)
        if move != STOP:
            ghost.cell, ghost.heading = board.maze.beside[ghost.cell, move], move
            if stride == 0:
                ghost.move = move
    ghost.waiting = turns_to_return(board, ghost)


@unchecked
def turns_to_return(board: Board, ghost: Ghost) -> int:
    way_home = board.maze.distances_from(ghost.start)[ghost.cell]
    return int(REST_TURNS + (way_home + EYES_SPEED - 1) // EYES_SPEED)
