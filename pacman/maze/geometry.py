"""A layout as tables that compiled code can index: cells, neighbours and distances."""

import numpy as np

from pacman.core.moves import MOVE_COUNT, MOVES_IN, REVERSE, STOP
from pacman.jit import (
    Bools,
    Bytes,
    ByteTable,
    CellTable,
    Frozen,
    IndexTable,
    Indices,
    Shorts,
    ShortTable,
    compiled,
    inlined,
    unchecked,
)
from pacman.maze.house import House, fruit_place, passage_cells
from pacman.maze.layout import Layout
from pacman.maze.surroundings import Surroundings

EMPTY, DOT, CAPSULE = 0, 1, 2
FAR = 30_000  # the distance to what can't be reached
FORESIGHT = 30  # the turns for which a ghost's possible routes are followed
MEMO_BYTES = 2**28
FEW_CELLS = 1000  # up to here, all the rows fit into the processor's cache
LANES = 32  # rows are padded to a multiple of this, so that loops over them vectorise whole


class RowMemo(Frozen):
    """Rows computed on first use. Where all wouldn't fit, a row replaces an earlier one."""

    rows: ShortTable
    keys: Indices

    def __init__(self, keys: int, width: int) -> None:
        count = min(MEMO_BYTES // (2 * width), keys)
        self.rows = np.zeros((count, width), np.int16)  # untouched pages cost no memory
        self.keys = np.full(count, np.iinfo(np.int32).min, np.int32)

    @unchecked
    def slot(self, key: int) -> np.uint64:
        place, count = np.uint64(key), np.uint64(len(self.keys))
        return place if place < count else place % count


class Maze(Frozen):
    """Cells are numbered from 0: those with dots first, then those with capsules."""

    width: int
    height: int
    cells: int
    dot_count: int
    capsule_count: int
    start: int
    x: Indices
    y: Indices
    items: Bytes  # EMPTY, DOT or CAPSULE, at the start
    neighbor: CellTable  # [cell, move]; the cell itself where the move is blocked
    beside: CellTable  # the same with the house's door open, as it is to eyes and to distances
    open_moves: Bytes  # a mask for each cell
    ghost_moves: ByteTable  # a mask for each [cell, heading]
    dead_end: Bools  # the cell lies in a branch with only one way out
    in_house: Bools  # the door included
    in_passage: Bools  # a wrap-around one
    fruit_cell: int
    nearest_cell: IndexTable  # [x, y]: a cell in Pacman's reach at or near that point
    surroundings: Surroundings
    distance_memo: RowMemo
    arrival_memo: RowMemo
    queue: Indices  # working space for the searches
    entered: Bytes
    is_met: Bools  # all false between searches

    def __init__(self, layout: Layout, house: House | None = None) -> None:
        """No move leads into the `house`."""
        self.layout, self.house = layout, house
        self.width, self.height = layout.width, layout.height
        dots, capsules = layout.find("."), layout.find("o")
        points = dots + capsules + layout.find("PG1234= ")
        self.cell_at = {point: cell for cell, point in enumerate(points)}
        self.cells, self.dot_count, self.capsule_count = len(points), len(dots), len(capsules)
        self.start = self.cell_at[layout.find("P")[0]]
        self.x, self.y = np.array(points).T
        padded = -(-self.cells // LANES) * LANES
        counts = [len(dots), len(capsules), padded - len(dots) - len(capsules)]
        self.items = np.repeat([DOT, CAPSULE, EMPTY], counts)
        self.beside = np.array(
            [[self.cell_at[to] for to in (*layout.neighbors(*point), point)] for point in points]
        )
        indoors, passages = self.house.cells if self.house else set(), passage_cells(layout)
        self.in_house = np.array([point in indoors for point in points])
        self.in_passage = np.array([point in passages for point in points])
        self.fruit_cell = self.cell_at[fruit_place(layout, self.house)]
        itself = np.arange(self.cells)[:, None]
        goes_in = self.in_house[self.beside] & ~self.in_house[itself]
        self.neighbor = np.where(goes_in, itself, self.beside)
        is_open = self.neighbor[:, :4] != itself
        self.open_moves = is_open @ (1 << np.arange(4))
        onward = self.open_moves[:, None] & ~(1 << REVERSE)
        usual = np.where(onward, onward, self.open_moves[:, None])
        self.ghost_moves = np.where(self.in_house[itself], self._find_ways_out()[itself], usual)
        self.dead_end = self._find_dead_ends()
        self.nearest_cell = self._find_nearest_cells()
        self.surroundings = Surroundings(layout, self.x, self.y)
        self.distance_memo = RowMemo(self.cells, padded)
        self.arrival_memo = RowMemo(self.cells * (STOP + 1), padded)
        self.queue = np.zeros(self.cells * (STOP + 1) + 1, np.int32)
        self.entered, self.is_met = np.zeros(padded, np.uint8), np.zeros(padded, bool)

    def __reduce__(self) -> tuple[type, tuple[Layout, House | None]]:
        return Maze, (self.layout, self.house)

    @property
    def keeps_all_distances(self) -> bool:
        return len(self.distance_memo.keys) == self.cells

    def _find_ways_out(self) -> Bytes:
        """For each cell of the house, as a mask, the move that leads soonest out of it."""
        ways, is_done = np.zeros(self.cells, np.uint8), ~self.in_house
        while not is_done.all():
            leads_out = is_done[self.beside[:, :4]] & ~is_done[:, None]
            is_next = leads_out.any(axis=1)
            ways[is_next] = 1 << leads_out[is_next].argmax(axis=1)
            is_done = is_done | is_next
        return ways

    def _find_dead_ends(self) -> Bools:
        """Peel off cells with one open side until only loops are left."""
        sides = MOVE_COUNT[self.open_moves]
        dead_end: Bools = (sides <= 1) | self.in_house
        tips = np.flatnonzero(dead_end & ~self.in_house).tolist()
        while tips:
            for cell in self.neighbor[tips.pop(), :4]:
                sides[cell] -= 1
                if sides[cell] == 1 and not dead_end[cell]:
                    dead_end[cell] = True
                    tips.append(cell)
        return dead_end

    def _find_nearest_cells(self) -> IndexTable:
        nearest = np.full((self.width, self.height), -1, np.int32)
        for point in self.layout.reachable():
            nearest[point] = -1 if self.in_house[self.cell_at[point]] else self.cell_at[point]
        while (nearest < 0).any():
            around = np.pad(nearest, 1, constant_values=-1)
            sides = [around[2:, 1:-1], around[:-2, 1:-1], around[1:-1, 2:], around[1:-1, :-2]]
            nearest = np.where(nearest < 0, np.max(sides, axis=0), nearest)
        return nearest

    @inlined
    def distances_from(self, cell: int) -> Shorts:
        """The maze distance to every cell. The row is valid until the next call."""
        memo = self.distance_memo
        slot = memo.slot(cell)
        if memo.keys[slot] != cell:
            self._measure(cell, int(np.int64(slot)))
        row: Shorts = memo.rows[slot]
        return row

    @unchecked
    def is_beside(self, cell: int, other: int) -> bool:
        """They are one step apart, or none."""
        to = self.beside[np.uint64(cell)]
        return bool(
            (to[0] == other)
            | (to[1] == other)
            | (to[2] == other)
            | (to[3] == other)
            | (cell == other)
        )

    @unchecked
    def crow_flies(self, cell: int, other: int) -> int:
        """The distance if there were no walls."""
        around = self.surroundings
        dx, dy = abs(self.x[cell] - self.x[other]), abs(self.y[cell] - self.y[other])
        return int(min(dx, around.lap_x - dx) + min(dy, around.lap_y - dy))

    @unchecked
    def distance_up_to(self, cell: int, other: int, most: int) -> int:
        """FAR if it is more. In a large maze, that is seldom worth a row."""
        if self.cells > FEW_CELLS and self.crow_flies(cell, other) > most:
            return FAR
        distance = self.distances_from(cell)[other]
        return int(distance) if distance <= most else FAR

    @compiled
    def _measure(self, origin: int, slot: int) -> None:
        if not 0 <= origin < self.cells:
            raise IndexError("there is no such cell")
        distance, queue, neighbor = self.distance_memo.rows[slot], self.queue, self.beside
        for cell in range(len(distance)):
            distance[cell] = FAR
        distance[origin], queue[0] = 0, origin
        head, tail = 0, 1
        while head < tail:
            cell = queue[head]
            head += 1
            for move in range(4):
                if distance[neighbor[cell, move]] == FAR:
                    distance[neighbor[cell, move]] = distance[cell] + 1
                    queue[tail] = neighbor[cell, move]
                    tail += 1
        self.distance_memo.keys[slot] = origin

    @unchecked
    def move_towards(self, cell: int, goal: int) -> int:
        """The first move of a shortest way, through the door if need be; STOP at the goal."""
        distance = self.distances_from(goal)
        for move in range(4):
            if distance[self.beside[cell, move]] < distance[cell]:
                return move
        return STOP

    @unchecked
    def arrivals_from(self, cell: int, heading: int) -> Shorts:
        """The fewest moves in which a ghost, which can't turn round, gets to each cell."""
        memo, key = self.arrival_memo, heading * self.cells + cell
        slot = memo.slot(key)
        if memo.keys[slot] != key:
            self._follow_ghost(cell, heading, int(np.int64(slot)))
            memo.keys[slot] = key
        row: Shorts = memo.rows[slot]
        return row

    @compiled
    def _follow_ghost(self, origin: int, heading: int, slot: int) -> None:
        """A breadth-first search over (cell, heading) pairs, packed as 8 * cell + heading."""
        arrival, queue, entered = self.arrival_memo.rows[slot], self.queue, self.entered
        for cell in range(len(arrival)):
            arrival[cell], entered[cell] = FORESIGHT, 0
        arrival[origin], queue[0] = 0, 8 * origin + heading
        head, tail = 0, 1
        for turn in range(1, FORESIGHT):
            wave_end = tail
            for index in range(head, wave_end):
                cell = queue[index] >> 3
                moves = self.ghost_moves[cell, queue[index] & 7]
                for choice in range(MOVE_COUNT[moves]):
                    move = MOVES_IN[moves, choice]
                    to = self.neighbor[cell, move]
                    if not entered[to] >> move & 1:
                        entered[to] |= 1 << move
                        arrival[to] = min(arrival[to], turn)
                        queue[tail] = 8 * np.int64(to) + move
                        tail += 1
            head = wave_end
