"""How ghosts choose among their legal moves."""

from pacman.core.moves import DX, DY, EAST, NORTH, SOUTH, WEST
from pacman.core.random import Random
from pacman.jit import Struct, compiled, internal, virtual
from pacman.maze.board import Board
from pacman.maze.geometry import FAR


class GhostPolicy(Struct):
    """Any legal move, each as likely as the others."""

    random: Random

    def __init__(self, random: Random) -> None:
        self.random = random

    @virtual
    @internal
    def choose(self, board: Board, index: int, legal: int) -> int:
        """Ghost `index`'s move, out of the mask `legal`. It is asked only if it has a choice."""
        return self.random.pick(legal)


CHASE_PROBABILITY = 0.8


class Chase(GhostPolicy):
    """Four times in five, towards Pacman as the crow flies, or away from him when scared."""

    @internal
    def choose(self, board: Board, index: int, legal: int) -> int:
        maze, ghost = board.maze, board.ghosts[index]
        dx = maze.x[board.pacman] - maze.x[ghost.cell]
        dy = maze.y[board.pacman] - maze.y[ghost.cell]
        # Each move changes the Manhattan distance by the same amount, up or down.
        closer = (dy > 0) << NORTH | (dy < 0) << SOUTH | (dx > 0) << EAST | (dx < 0) << WEST
        best = legal & (~closer if ghost.scared else closer)
        chases = self.random.uniform() < CHASE_PROBABILITY
        return self.random.pick(best if best and chases else legal)


PURSUER, AMBUSHER, FLANKER, SHY = range(4)
SHY_DISTANCE = 8
CYCLE_TURNS = 150


@compiled
def scattering(board: Board) -> bool:
    """Arcade ghosts open each cycle in their corners, for less time at each level."""
    return board.clock % CYCLE_TURNS < max(20, 60 - 10 * board.level)


@compiled
def arcade_target(board: Board, index: int) -> int:
    """The cell that an arcade ghost heads for."""
    maze, role = board.maze, index % 4
    x, y = maze.x[board.pacman], maze.y[board.pacman]
    dx, dy = DX[board.heading], DY[board.heading]
    near = maze.distances_from(board.pacman)[board.ghosts[index].cell] < SHY_DISTANCE
    if scattering(board) or (role == SHY and near):
        x = maze.width if role in (PURSUER, FLANKER) else 0
        y = maze.height if role in (PURSUER, AMBUSHER) else 0
    elif role == AMBUSHER:
        x, y = x + 4 * dx, y + 4 * dy
    elif role == FLANKER:  # opposite the pursuer, as seen from two cells ahead of Pacman
        pursuer = board.ghosts[index - FLANKER].cell
        x, y = 2 * (x + 2 * dx) - maze.x[pursuer], 2 * (y + 2 * dy) - maze.y[pursuer]
    x, y = min(max(x, 0), maze.width - 1), min(max(y, 0), maze.height - 1)
    return int(maze.nearest_cell[x, y])


class Arcade(GhostPolicy):
    """A pursuer, an ambusher, a flanker and a shy one, who scatter and chase by turns."""

    @internal
    def choose(self, board: Board, index: int, legal: int) -> int:
        ghost = board.ghosts[index]
        slips = self.random.uniform() < max(0.05, 0.3 - 0.05 * board.level)
        if ghost.scared or slips:
            return self.random.pick(legal)
        distance = board.maze.distances_from(arcade_target(board, index))
        best, shortest = 0, FAR + 1
        for move in range(4):
            length = distance[board.maze.neighbor[ghost.cell, move]]
            if legal >> move & 1 and length <= shortest:
                best = (best if length == shortest else 0) | 1 << move
                shortest = length
        return self.random.pick(best)


GHOSTS: dict[str, type[GhostPolicy]] = {"random": GhostPolicy, "chase": Chase, "arcade": Arcade}
