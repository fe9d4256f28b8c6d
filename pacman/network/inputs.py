"""What the network sees of a move: where things are, from the cell that the move leads to.

Each input is one fact, such as "a ghost is 2 ahead and 1 to the right, and comes this way", and
is on or off. None is a maze distance, and none says what is dangerous.

The portable inputs are turned to face the move, and mean the same in any maze. The local ones
name this maze's own cells.
"""

import numpy as np

from pacman import limits
from pacman.core.moves import DX, DY, STOP
from pacman.jit import Frozen, Indices, internal, unchecked
from pacman.maze.board import Board, Ghost
from pacman.maze.geometry import CAPSULE, DOT, FAR
from pacman.maze.surroundings import OFFSETS
from pacman.network.active import Active

SIGHT = 8  # a ghost that is further off along an axis is seen as if it were this far
PAIR_SIGHT = 12  # a ghost this near is also seen together with the very cell
MOST_PAIRS = 2**20  # a maze that has more gets none, which bounds the network's size
MOST_CAPSULES = 16  # any others are seen only from nearby
NOBODY = -1


@unchecked
def turned(move: int, dx: int, dy: int) -> tuple[int, int]:
    """How far ahead that offset lies for someone who faces `move`, and how far to the right."""
    return dx * DX[move] + dy * DY[move], dx * DY[move] - dy * DX[move]


_turn = turned.function  # type: ignore[attr-defined]
_STEPS = list(zip(DX, DY, strict=True))
# [move, a heading or an offset]: what that becomes when it is turned
FACING = np.array([[_STEPS.index(_turn(move, *step)) for step in _STEPS] for move in range(STOP)])
PLACE = np.array([[OFFSETS.index(_turn(move, *at)) for at in OFFSETS] for move in range(STOP)])
HEADINGS, NEARBY, TOUCHING, VIEW = len(_STEPS), len(OFFSETS), 8, 2 * SIGHT + 1

# A number is seen as the band that it falls in.
WIDEST = 13
FRIGHT_BAND = np.digitize(np.arange(13), [1, 4, 12])
WANING = 1  # the band of a fright that ends within 3 turns
EXTENT_BAND = np.digitize(
    np.arange(-WIDEST, WIDEST + 1), [-12, -7, -4, -2, -1, 0, 1, 2, 3, 5, 8, 13]
)
AMOUNT_BAND = np.digitize(np.arange(129), [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128])
FRIGHTS, EXTENTS, AMOUNTS = (int(band[-1]) + 1 for band in (FRIGHT_BAND, EXTENT_BAND, AMOUNT_BAND))

# The number of the first input of each portable kind
LAST_HEADING = 0
WALLS = LAST_HEADING + HEADINGS  # the pattern of the 8 cells round it
ITEMS = WALLS + 2**TOUCHING  # a dot or a capsule, in the cell or up to 2 steps from it
DOTS_LEFT = ITEMS + 2 * (NEARBY + 1)
DOT_EXTENTS = DOTS_LEFT + AMOUNTS  # how far the dots reach ahead, behind, right and left
DOT_SIDES = DOT_EXTENTS + 4 * EXTENTS  # the pattern of the sides on which there are any
CAPSULES = DOT_SIDES + 2**4  # a capsule's offset
GHOSTS = CAPSULES + VIEW**2  # a ghost's fright, heading and offset
PORTABLE = GHOSTS + FRIGHTS * HEADINGS * VIEW**2

# Then come the local kinds:
# - the cell that the move leads to, with the move. The basic inputs end here: the gain sees those
# - a ghost's cell and heading, and whether it is scared
# - the pair of a ghost's cell and heading, and the cell that the move leads to; not in a fright
#   that will last

MOST_ON = 16 + NEARBY + MOST_CAPSULES + 3 * limits.GHOSTS


@unchecked
def clipped(number: int, most: int) -> int:
    return min(max(number, -most), most)


@unchecked
def in_view(move: int, dx: int, dy: int) -> int:
    """The number of that offset in a square of VIEW by VIEW, turned to face the move."""
    ahead, right = turned(move, clipped(dx, SIGHT), clipped(dy, SIGHT))
    return (ahead + SIGHT) * VIEW + right + SIGHT


@unchecked
def fright_after(s: Board, cell: int, ghost: Ghost) -> int:
    """Once Pacman has entered that cell. A ghost that is out of play looks like a scared one."""
    fright = FRIGHT_BAND[clipped(max(ghost.scared, ghost.waiting), len(FRIGHT_BAND) - 1)]
    return FRIGHTS - 1 if s.items[cell] == CAPSULE else int(fright)


class Inputs(Frozen):
    size: int  # how many there are
    basic_size: int
    first_pair: int
    home: int  # the fingerprint of the maze that the local ones are for
    dot_bounds: Indices  # how far the dots reach in each of the four directions

    def __init__(self, start: Board, is_portable: bool) -> None:
        cells = 0 if is_portable else start.maze.cells
        pairs = cells * HEADINGS * cells
        self.basic_size = PORTABLE + cells * STOP
        self.first_pair = self.basic_size + cells * HEADINGS * 2
        self.size = self.first_pair + (pairs if pairs <= MOST_PAIRS else 0)
        self.home = NOBODY if is_portable else start.maze.surroundings.fingerprint
        self.dot_bounds = np.zeros(STOP, np.int32)

    @unchecked
    def survey(self, s: Board) -> None:
        """Work out what is the same for all the moves of this state."""
        x, y, items = s.maze.x, s.maze.y, s.items
        north = south = east = west = np.int32(-FAR)
        for dot in range(s.maze.dot_count):  # without a branch, this becomes vector operations
            i = np.uint64(dot)
            gone = np.int32(FAR * (items[i] != DOT))
            north, south = max(north, np.int32(y[i] - gone)), max(south, np.int32(-y[i] - gone))
            east, west = max(east, np.int32(x[i] - gone)), max(west, np.int32(-x[i] - gone))
        bounds = self.dot_bounds
        bounds[0], bounds[1], bounds[2], bounds[3] = north, south, east, west

    @internal
    def see(self, s: Board, move: int, hidden_ghost: int, on: Active) -> None:
        """List the inputs that are on. The state must have been surveyed."""
        cell = s.maze.neighbor[s.pacman, move]
        is_home = s.maze.surroundings.fingerprint == self.home
        on.count = 0
        on.add(LAST_HEADING + FACING[move, s.heading])
        if is_home:
            on.add(PORTABLE + cell * STOP + move)
        self.see_nearby(s, cell, move, on)
        self.see_far_dots(s, cell, move, on)
        self.see_capsules(s, cell, move, on)
        for index in range(len(s.ghosts)):
            if index != hidden_ghost:
                self.see_ghost(s, cell, move, s.ghosts[index], on)
        on.basic_count = on.count
        for index in range(len(s.ghosts)):
            if is_home and index != hidden_ghost:
                self.see_ghosts_cell(s, cell, s.ghosts[index], on)

    @unchecked
    def see_nearby(self, s: Board, cell: int, move: int, on: Active) -> None:
        around, places, items = s.maze.surroundings.around[cell], PLACE[move], s.items
        walls = 0
        for k in range(TOUCHING):
            walls |= (around[k] == cell) << places[k]
        on.add(WALLS + walls)
        for k in range(NEARBY):
            item = items[around[k]]
            on.add_if((item > 0) & (around[k] != cell), ITEMS + 2 * places[k] + item - DOT)
        on.add_if(items[cell] > 0, ITEMS + 2 * NEARBY + items[cell] - DOT)

    @unchecked
    def see_far_dots(self, s: Board, cell: int, move: int, on: Active) -> None:
        sides = 0
        for way in range(STOP):
            extent = self.dot_bounds[way] - s.maze.x[cell] * DX[way] - s.maze.y[cell] * DY[way]
            side = FACING[move, way]
            on.add(DOT_EXTENTS + side * EXTENTS + EXTENT_BAND[clipped(extent, WIDEST) + WIDEST])
            sides |= (extent > 0) << side
        on.add(DOT_SIDES + sides)
        on.add(DOTS_LEFT + AMOUNT_BAND[clipped(s.dots_left, len(AMOUNT_BAND) - 1)])

    @unchecked
    def see_capsules(self, s: Board, cell: int, move: int, on: Active) -> None:
        maze = s.maze
        for capsule in range(
            maze.dot_count, maze.dot_count + min(maze.capsule_count, MOST_CAPSULES)
        ):
            dx, dy = maze.surroundings.offset(cell, capsule)
            is_seen = (s.items[capsule] == CAPSULE) & (max(abs(dx), abs(dy)) <= SIGHT)
            on.add_if(is_seen, CAPSULES + in_view(move, dx, dy))

    @unchecked
    def see_ghost(self, s: Board, cell: int, move: int, ghost: Ghost, on: Active) -> None:
        dx, dy = s.maze.surroundings.offset(cell, ghost.cell)
        kind = fright_after(s, cell, ghost) * HEADINGS + FACING[move, ghost.heading]
        on.add(GHOSTS + kind * VIEW**2 + in_view(move, dx, dy))

    @unchecked
    def see_ghosts_cell(self, s: Board, cell: int, ghost: Ghost, on: Active) -> None:
        cells, fright = s.maze.cells, fright_after(s, cell, ghost)
        place = ghost.cell * HEADINGS + ghost.heading
        on.add(self.basic_size + 2 * place + (fright > 0))
        dx, dy = s.maze.surroundings.offset(cell, ghost.cell)
        is_paired = (fright <= WANING) & (max(abs(dx), abs(dy)) <= PAIR_SIGHT)
        on.add_if(is_paired & (self.size > self.first_pair), self.first_pair + place * cells + cell)
