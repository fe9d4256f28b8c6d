"""How ghosts choose among their legal moves."""

from pacman.core.moves import DX, DY, EAST, MOVES_IN, NORTH, SOUTH, WEST
from pacman.core.random import Random
from pacman.jit import Struct, compiled, internal, unchecked, virtual
from pacman.maze.board import Board
from pacman.maze.forks import Forks
from pacman.maze.geometry import FAR


class GhostPolicy(Struct):
    """Any legal move, each as likely as the others."""

    random: Random
    forks: Forks  # while it is active, it goes through every choice in place of drawing one
    recalls: bool = False  # its choices depend on the clock and on Pacman's heading

    def __init__(self, random: Random) -> None:
        self.random, self.forks = random, Forks()

    @virtual
    @internal
    def choose(self, board: Board, index: int, legal: int) -> int:
        """Ghost `index`'s move, out of the mask `legal`. It is asked only if it has a choice."""
        if self.forks.is_active:
            return self.forks.either(legal, 1.0, legal)
        return self.random.pick(legal)

    @unchecked
    def either(self, first: int, chance: float, second: int) -> int:
        """With that chance any move of the mask `first`, and else any of `second`."""
        if self.forks.is_active:
            return self.forks.either(first, chance, second)
        return self.random.pick(first if self.random.uniform() < chance else second)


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
        return self.either(best if best else legal, CHASE_PROBABILITY, legal)


PURSUER, AMBUSHER, FLANKER, SHY = range(4)
SHY_DISTANCE = 8
CYCLE_TURNS = 150


@compiled
def scatter_turns(level: int) -> int:
    """Arcade ghosts open each cycle in their corners, for less time at each level."""
    return max(20, 60 - 10 * level)


@compiled
def scattering(board: Board) -> bool:
    return board.clock % CYCLE_TURNS < scatter_turns(board.level)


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

    recalls = True

    @internal
    def choose(self, board: Board, index: int, legal: int) -> int:
        ghost, slip = board.ghosts[index], max(0.05, 0.3 - 0.05 * board.level)
        if ghost.scared:
            return self.either(legal, slip, legal)
        distance = board.maze.distances_from(arcade_target(board, index))
        best, shortest = 0, FAR + 1
        for move in range(4):
            length = distance[board.maze.neighbor[ghost.cell, move]]
            if legal >> move & 1 and length <= shortest:
                best = (best if length == shortest else 0) | 1 << move
                shortest = length
        return self.either(legal, slip, best)


class Steered(GhostPolicy):
    """One ghost goes where a person wishes, if the rules allow it. The others do as usual."""

    usual: GhostPolicy
    ghost: int
    wish: int  # a mask of moves, as is the next
    second_wish: int

    def __init__(self, usual: GhostPolicy) -> None:
        super().__init__(usual.random)
        self.usual = usual

    @internal
    def choose(self, board: Board, index: int, legal: int) -> int:
        if index == self.ghost:
            for wanted in (self.wish, self.second_wish, 1 << board.ghosts[index].heading):
                if wanted & legal:
                    return int(MOVES_IN[wanted & legal, 0])
        return self.usual.choose(board, index, legal)


GHOSTS: dict[str, type[GhostPolicy]] = {"random": GhostPolicy, "chase": Chase, "arcade": Arcade}
