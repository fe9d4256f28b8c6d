"""The rules of the maze game. Play, training, look-ahead, replays and Gymnasium all call `step`."""

from pacman.core.moves import EAST, MOVE_COUNT, MOVES_IN, NORTH, STOP
from pacman.jit import compiled, inlined, unchecked
from pacman.maze.board import CLEARED, DIED, NOTHING, Board, Ghost
from pacman.maze.geometry import CAPSULE, DOT, EMPTY
from pacman.maze.ghosts import GhostPolicy

MOVE_COST = 1
DOT_POINTS = 10
GHOST_POINTS = 200
WIN_POINTS = 500
DEATH_COST = 500
SCARED_TURNS = 40


@inlined
def step(board: Board, move: int, policy: GhostPolicy) -> float:
    """Play one turn in place and return its reward. A move into a wall is a stop."""
    score_before = board.score
    board.moves += 1
    board.clock += 1
    board.event = NOTHING
    move_pacman(board, move)
    ghosts = board.ghosts
    for index in range(len(ghosts)):
        ghosts[index].eaten = False
        collide(board, ghosts[index])
    moved = 0
    while moved < len(ghosts) and board.event == NOTHING:
        move_ghost(board, moved, policy)
        collide(board, ghosts[moved])
        moved += 1
    board.ghosts_moved = moved
    board.died = board.event == DIED
    if board.event != NOTHING:
        settle(board)
    board.legal = board.maze.open_moves[board.pacman]
    return board.score - score_before


@unchecked
def move_pacman(board: Board, move: int) -> None:
    cell = board.maze.neighbor[board.pacman, move]
    board.move = move if cell != board.pacman else STOP
    board.heading = move if cell != board.pacman else board.heading
    board.pacman = cell
    item = board.items[cell]
    board.items[cell] = EMPTY
    board.score += DOT_POINTS * (item == DOT) - MOVE_COST
    board.dots_left -= item == DOT
    board.hunger = (board.hunger + 1) * (item != DOT)
    if board.dots_left == 0:
        board.score += WIN_POINTS
        board.event = CLEARED
    if item == CAPSULE:
        for ghost in board.ghosts:
            ghost.scared = SCARED_TURNS


@unchecked
def move_ghost(board: Board, index: int, policy: GhostPolicy) -> None:
    ghost, maze = board.ghosts[index], board.maze
    if not ghost.halfway:
        legal = maze.ghost_moves[ghost.cell, ghost.heading]
        has_choice = MOVE_COUNT[legal] > 1
        ghost.heading = policy.choose(board, index, legal) if has_choice else MOVES_IN[legal, 0]
    ghost.move = ghost.heading
    arrives = True
    if ghost.scared:  # half a cell a turn
        arrives = ghost.halfway
        ghost.halfway = not ghost.halfway and ghost.heading != STOP
        if ghost.scared == 1 and ghost.halfway:  # snap to the east or north cell of the two
            arrives = ghost.heading == NORTH or ghost.heading == EAST
            ghost.halfway = False
        ghost.scared -= 1
    if arrives:
        ghost.cell = maze.neighbor[ghost.cell, ghost.heading]


@unchecked
def collide(board: Board, ghost: Ghost) -> None:
    """Settle a meeting, if the ghost is within half a cell of Pacman."""
    ahead = board.maze.neighbor[ghost.cell, ghost.heading] if ghost.halfway else ghost.cell
    if board.pacman != ghost.cell and board.pacman != ahead:
        return
    if ghost.scared:
        board.score += GHOST_POINTS
        ghost.eaten = True
        send_home(ghost)
    elif board.event != CLEARED:
        board.score -= DEATH_COST
        board.event = DIED


@unchecked
def send_home(ghost: Ghost) -> None:
    ghost.cell, ghost.heading, ghost.scared, ghost.halfway = ghost.start, STOP, 0, False


@compiled
def settle(board: Board) -> None:
    """After a death or a cleared maze, end the game or go on to the next life or level."""
    if board.event == DIED:
        board.lives -= 1
        board.terminal = board.lives == 0
    elif board.level == board.last_level:
        board.terminal = board.won = True
    else:
        board.level += 1
        refill(board)
    if not board.terminal:
        take_places(board)


@compiled
def refill(board: Board) -> None:
    for cell in range(len(board.items)):
        board.items[cell] = board.maze.items[cell]
    board.dots_left = board.maze.dot_count


@compiled
def take_places(board: Board) -> None:
    board.pacman, board.heading, board.clock = board.maze.start, STOP, 0
    board.legal = board.maze.open_moves[board.pacman]
    for ghost in board.ghosts:
        send_home(ghost)
