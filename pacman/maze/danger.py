"""Where Pacman can get to before any ghost can.

First find, for each cell, the earliest turn at which a dangerous ghost can be there. Then flood
outwards from Pacman's next cell through the cells that he reaches sooner: his safe region.
"""

from __future__ import annotations

import ctypes
from typing import Annotated

import numpy as np

from pacman.core.moves import MOVE_COUNT, STOP
from pacman.jit import (
    Array,
    Bools,
    Cells,
    Frozen,
    Functions,
    IndexTable,
    Indices,
    ReadOnly,
    Record,
    Shorts,
    compiled,
    inlined,
    internal,
    primitives,
    unchecked,
)
from pacman.maze import measure
from pacman.maze.board import QUICK_EVERY, Board
from pacman.maze.geometry import CAPSULE, DOT, FAR, FORESIGHT, LANES, Maze
from pacman.maze.rules import SCARED_TURNS

# The flood stops after so many moves or cells. Much further, and every move would look unsafe,
# since it assumes that each ghost takes all its routes at once.
HORIZON = 13
AMPLE_ROOM = 60
BITING_DISTANCE = 3
SOON = 6


class Prospect(Record):
    """What lies beyond one move. Distances count from the cell it leads to; FAR means none."""

    ghost_arrival: int  # the turns until a dangerous ghost can be in that cell; at most 30
    escape: int  # the moves that Pacman is sure to survive; HORIZON if he can reach a capsule
    junctions: int  # in the safe region
    safe_capsule: int
    safe_dot: int
    dot: int  # safe or not
    prey: int  # the nearest scared ghost that can be reached in time

    _fields_ = (
        ("ghost_arrival", ctypes.c_int32),
        ("escape", ctypes.c_int32),
        ("junctions", ctypes.c_int32),
        ("safe_capsule", ctypes.c_int32),
        ("safe_dot", ctypes.c_int32),
        ("dot", ctypes.c_int32),
        ("prey", ctypes.c_int32),
    )


class Workspace(Frozen):
    threat: Shorts  # the earliest turn at which a dangerous ghost can be in each cell
    deadline: Shorts  # a copy that one flood uses up
    queue: Cells
    # The cells that a flood can touch, as (first, end) pairs. In a large maze, these are few.
    spans: IndexTable
    first_span: Indices  # for each band: one round each y, and then the whole maze
    band: int = 0  # the one for which the threats hold
    survey: Functions  # called by its address, which spares each feature compiling its own copy

    def __init__(self, maze: Maze) -> None:
        self.threat = np.zeros(len(maze.items), np.int16)
        self.deadline = np.zeros(len(maze.items), np.int16)
        self.queue = np.zeros(5 * AMPLE_ROOM, np.uint16)  # the last wave adds up to four for each
        self.survey = Functions([survey], survey)
        rise = np.abs(maze.y - np.arange(maze.height)[:, None])
        is_near = np.minimum(rise, maze.surroundings.lap_y - rise) <= HORIZON + 1
        spans = [_spans(cells) for cells in (*is_near, np.ones(maze.cells, bool))]
        self.spans, self.first_span = np.concatenate(spans), np.cumsum([0, *map(len, spans)])


def _spans(is_wanted: Bools) -> IndexTable:
    """They begin and end with a block of LANES cells."""
    blocks = np.logical_or.reduceat(is_wanted, range(0, len(is_wanted), LANES))
    edges = np.flatnonzero(np.diff(blocks, prepend=False, append=False))
    return (edges.reshape(-1, 2) * LANES).astype(np.int32)


class SurveyedBoard(Board):
    _derived_ = (*Board._derived_, "prospects", "surveyed_at", "describing", "legal", "number")

    workspace: Workspace
    prospects: Annotated[list[Prospect], Array(Prospect, owned=True)]
    surveyed_at: ReadOnly = -1  # the value of `moves` for which the prospects hold

    @inlined
    def prospect(self, move: int) -> Prospect:
        """For a legal move. All are worked out together, when the first is asked for."""
        if not (0 <= move < 4 and self.legal >> move & 1):
            raise IndexError("only a legal move has a prospect")
        if self.surveyed_at != self.moves:
            primitives.call(self.workspace.survey, 0, self, move)
        return self.prospects[move]


@compiled
def survey(board: SurveyedBoard, _: int) -> float:
    board.surveyed_at = board.moves
    find_threats(board, board.maze.y[board.pacman])
    for move in board.legal_moves:
        prospect, cell = board.prospects[move], board.maze.neighbor[board.pacman, move]
        prospect.ghost_arrival = board.workspace.threat[cell]
        flood(board, cell, prospect)
        has_safe_dot = prospect.safe_dot <= 1  # then none is nearer
        prospect.dot = prospect.safe_dot if has_safe_dot else measure.to_dot(board, cell)
        prospect.prey = FAR
        for ghost in board.ghosts:
            if ghost.scared:
                distance = board.maze.distance_up_to(ghost.cell, cell, ghost.scared - 1)
                prospect.prey = min(prospect.prey, distance)
    return 0.0


@unchecked
def find_threats(board: SurveyedBoard, band: int) -> None:
    """In the cells round that y; or in all, for the maze's height."""
    space, maze = board.workspace, board.maze
    threat, space.band = space.threat, band
    for span in range(space.first_span[band], space.first_span[band + 1]):
        for cell in range(np.uint64(space.spans[span, 0]), np.uint64(space.spans[span, 1])):
            threat[cell] = FORESIGHT
    for index in range(len(board.ghosts)):
        ghost = board.ghosts[index]
        if ghost.waiting:  # harmless until it sets out from its start
            add_threat(board, ghost.start, STOP, min(ghost.waiting, FORESIGHT), 0)
        if (
            ghost.waiting or maze.crow_flies(board.pacman, ghost.cell) > FORESIGHT
        ):  # too far away to meet the flood
            continue
        # A scared ghost is harmless until it recovers, and meanwhile moves at half speed.
        delay = max(ghost.scared - ghost.halfway, 0) // 2
        add_threat(board, ghost.cell, ghost.heading, delay, ghost.scared)
        if board.is_quick(index) and not ghost.scared:  # from its next gain on, a turn sooner
            add_threat(
                board, ghost.cell, ghost.heading, -1, QUICK_EVERY - board.clock % QUICK_EVERY
            )
        if 0 < board.turnabout <= SOON:  # it goes on until then, and comes back as far
            add_threat(board, ghost.cell, STOP, delay + board.turnabout - 1, ghost.scared)
        gap = (
            maze.distance_up_to(ghost.cell, board.pacman, BITING_DISTANCE) if ghost.scared else FAR
        )
        if gap < FAR:  # once eaten, it is dangerous from its start
            add_threat(board, ghost.start, STOP, max(gap - ghost.halfway, 0) // 2, 0)


@internal
def add_threat(board: SurveyedBoard, origin: int, heading: int, delay: int, earliest: int) -> None:
    space = board.workspace
    threat, arrival = space.threat, board.maze.arrivals_from(origin, heading)
    for span in range(space.first_span[space.band], space.first_span[space.band + 1]):
        for cell in range(np.uint64(space.spans[span, 0]), np.uint64(space.spans[span, 1])):
            soonest = max(np.int16(arrival[cell] + delay), np.int16(earliest))
            threat[cell] = min(threat[cell], soonest)


@unchecked
def flood(board: SurveyedBoard, origin: int, prospect: Prospect) -> int:
    """A breadth-first search from the cell that Pacman enters in turn 1.

    Returns the size of the safe region, whose cells are at the front of the queue.
    """
    space, items = board.workspace, board.items
    threat, deadline, queue = space.threat, space.deadline, space.queue
    neighbor, open_moves = board.maze.neighbor, board.maze.open_moves
    eats_capsule = items[origin] == CAPSULE
    for span in range(space.first_span[space.band], space.first_span[space.band + 1]):
        for cell in range(np.uint64(space.spans[span, 0]), np.uint64(space.spans[span, 1])):
            deadline[cell] = SCARED_TURNS if eats_capsule else threat[cell]

    head, tail, depth = 0, 1 if deadline[origin] > 1 else 0, 0
    queue[0], deadline[origin] = origin, 0
    junctions, dot, capsule = 0, FAR, FAR
    while head < tail and depth < HORIZON and tail < AMPLE_ROOM:
        wave_end = tail
        for index in range(head, wave_end):
            here = queue[np.uint64(index)]
            junctions += MOVE_COUNT[open_moves[here]] > 2
            dot = min(dot, depth if items[here] == DOT else FAR)
            capsule = min(capsule, depth if items[here] == CAPSULE else FAR)
            # This is half of all training time. So: every read before any write, and no branches.
            to = neighbor[here, 0], neighbor[here, 1], neighbor[here, 2], neighbor[here, 3]
            deadlines = deadline[to[0]], deadline[to[1]], deadline[to[2]], deadline[to[3]]
            for side in range(4):
                queue[np.uint64(tail)] = to[side]  # written in any case, but kept only if safe
                tail += deadlines[side] > depth + 2
                deadline[to[side]] = 0
        head, depth = wave_end, depth + 1
    prospect.escape = HORIZON if head < tail or capsule < FAR else depth
    prospect.junctions, prospect.safe_dot, prospect.safe_capsule = junctions, dot, capsule
    return tail
