"""The rules of the maze game. Play, training, look-ahead, replays and Gymnasium all call `step`.

`Turn` is the course of a turn. `Rules` fills it in as CS188 does, and `arcade.py` in another way.
"""

from typing import ClassVar

from pacman.core.moves import EAST, MOVE_COUNT, MOVES_IN, NORTH, STOP
from pacman.jit import Frozen, compiled, internal, unchecked, virtual
from pacman.maze.board import CLEARED, DIED, NOTHING, Board, Ghost
from pacman.maze.geometry import CAPSULE, DOT, EMPTY
from pacman.maze.ghosts import GhostPolicy

MOVE_COST = 1
DOT_POINTS = 10
GHOST_POINTS = 200
WIN_POINTS = 500
DEATH_COST = 500
SCARED_TURNS = 40


class Turn(Frozen):
    ghost_gap: int = 0  # the turns from one ghost's setting out to the next one's

    @virtual
    @unchecked
    def step(self, board: Board, move: int, policy: GhostPolicy) -> float:
        """Play one turn in place and return its reward. A move into a wall is a stop."""
        score_before = board.score
        board.moves += 1
        board.clock += 1
        board.event = NOTHING
        self.eat(board, move_pacman(board, move))
        ghosts = board.ghosts
        for index in range(len(ghosts)):
            ghosts[index].eaten = False
            if touches(board, ghosts[index]):
                self.meet(board, index)
        moved = 0
        while moved < len(ghosts) and board.event == NOTHING:
            self.move_ghost(board, moved, policy)
            if touches(board, ghosts[moved]):
                self.meet(board, moved)
            moved += 1
        board.ghosts_moved = moved
        board.died = board.event == DIED
        if board.event != NOTHING:
            settle(board, self.ghost_gap)
        board.legal = board.maze.open_moves[board.pacman]
        return board.score - score_before

    @virtual
    @internal
    def eat(self, board: Board, item: int) -> None:
        """Pacman has moved, and taken what lay in the cell."""

    @virtual
    @internal
    def move_ghost(self, board: Board, index: int, policy: GhostPolicy) -> None:
        """It is that ghost's turn."""

    @virtual
    @internal
    def meet(self, board: Board, index: int) -> None:
        """That ghost is within half a cell of Pacman."""


class Rules(Turn):
    """Berkeley's, whose scoring is made for learners: moves and deaths cost points."""

    name: ClassVar[str] = "cs188"
    lives: ClassVar[int] = 1  # unless a number is given
    is_arcade: ClassVar[bool] = False

    def prepare(self, board: Board) -> None:
        """Finish a game's first position."""

    @unchecked
    def eat(self, board: Board, item: int) -> None:
        board.score += DOT_POINTS * (item == DOT) - MOVE_COST
        if board.dots_left == 0:
            board.score += WIN_POINTS
            board.event = CLEARED
        if item == CAPSULE:
            for ghost in board.ghosts:
                ghost.scared = SCARED_TURNS

    @unchecked
    def move_ghost(self, board: Board, index: int, policy: GhostPolicy) -> None:
        ghost = board.ghosts[index]
        if not ghost.halfway:
            ghost.heading = chosen_move(board, index, policy)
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
            ghost.cell = board.maze.neighbor[ghost.cell, ghost.heading]

    @unchecked
    def meet(self, board: Board, index: int) -> None:
        ghost = board.ghosts[index]
        if ghost.scared:
            board.score += GHOST_POINTS
            ghost.eaten = True
            send_home(ghost)
        elif board.event != CLEARED:
            board.score -= DEATH_COST
            board.event = DIED


@unchecked
def move_pacman(board: Board, move: int) -> int:
    """Returns what lay in the cell that he ends in."""
    cell = board.maze.neighbor[board.pacman, move]
    board.move = move if cell != board.pacman else STOP
    board.heading = move if cell != board.pacman else board.heading
    board.pacman = cell
    item = board.items[cell]
    board.items[cell] = EMPTY
    board.dots_left -= item == DOT
    board.hunger = (board.hunger + 1) * (item != DOT)
    return int(item)


@unchecked
def chosen_move(board: Board, index: int, policy: GhostPolicy) -> int:
    ghost = board.ghosts[index]
    legal = board.maze.ghost_moves[ghost.cell, ghost.heading]
    return policy.choose(board, index, legal) if MOVE_COUNT[legal] > 1 else int(MOVES_IN[legal, 0])


@unchecked
def touches(board: Board, ghost: Ghost) -> bool:
    """The ghost is within half a cell of Pacman."""
    ahead = board.maze.neighbor[ghost.cell, ghost.heading] if ghost.halfway else ghost.cell
    return bool(board.pacman == ghost.cell or board.pacman == ahead)


@unchecked
def send_home(ghost: Ghost) -> None:
    ghost.cell, ghost.heading, ghost.scared, ghost.halfway = ghost.start, STOP, 0, False


@compiled
def settle(board: Board, ghost_gap: int) -> None:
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
        take_places(board, ghost_gap)


@compiled
def refill(board: Board) -> None:
    for cell in range(len(board.items)):
        board.items[cell] = board.maze.items[cell]
    board.dots_left = board.maze.dot_count


@compiled
def take_places(board: Board, ghost_gap: int) -> None:
    board.pacman, board.heading, board.clock = board.maze.start, STOP, 0
    board.legal = board.maze.open_moves[board.pacman]
    board.fruit = board.meals = board.turnabout = 0
    for index in range(len(board.ghosts)):
        send_home(board.ghosts[index])
        board.ghosts[index].waiting = index * ghost_gap
