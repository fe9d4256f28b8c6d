"""Maze distances to the things on a board."""

import numpy as np

from pacman.jit import internal, unchecked
from pacman.maze.board import Board
from pacman.maze.geometry import CAPSULE, DOT, FAR, FEW_CELLS, LANES


@unchecked
def to_dot(board: Board, cell: int) -> int:
    """The distance from `cell` to the nearest dot, or FAR.

    Where a level outlasts its dots, the capsules are what is left to eat, and count as dots.
    """
    if board.dots_left == 0 or board.maze.cells > FEW_CELLS:
        is_capsule = board.dots_left == 0 and not board.terminal
        found = to_capsule(board, cell) if is_capsule else _to_close_dot(board, cell)
        if found < FAR:
            return found
    distance, items = board.maze.distances_from(cell), board.items
    nearest = np.int16(FAR)
    # Fixed-size blocks of unsigned indices and no branches: this becomes a few vector operations.
    for block in range(0, board.maze.dot_count, LANES):
        for lane in range(LANES):
            i = np.uint64(block + lane)
            nearest = min(nearest, max(distance[i], np.int16(FAR * (items[i] != DOT))))
    return int(nearest)


@internal
def _to_close_dot(board: Board, origin: int) -> int:
    """A breadth-first search, which gives FAR once it has cost about as much as a row would."""
    maze, items = board.maze, board.items
    queue, is_met, beside = maze.queue, maze.is_met, maze.beside
    most = maze.cells // (8 if maze.cells > len(maze.distance_memo.keys) else 64)
    queue[0], is_met[origin] = origin, True
    head, tail, depth, found = 0, 1, 0, FAR
    while head < tail < most and found == FAR:
        wave_end = tail
        for index in range(head, wave_end):
            cell = np.uint64(queue[np.uint64(index)])
            found = depth if items[cell] == DOT else found
            for move in range(4):
                queue[np.uint64(tail)] = to = beside[cell, move]  # kept only if it is new
                tail += not is_met[to]
                is_met[to] = True
        head, depth = wave_end, depth + 1
    for index in range(tail):
        is_met[queue[index]] = False
    return found


@unchecked
def to_capsule(board: Board, cell: int) -> int:
    """The distance from `cell` to the nearest capsule, or FAR."""
    maze, nearest = board.maze, FAR
    distance = maze.distances_from(cell)
    for capsule in range(maze.dot_count, maze.dot_count + maze.capsule_count):
        nearest = min(nearest, distance[capsule] if board.items[capsule] == CAPSULE else FAR)
    return nearest


@unchecked
def to_ghost(board: Board, cell: int, scared: bool) -> int:
    """The distance from `cell` to the nearest scared, or dangerous, ghost; or FAR."""
    distance, nearest = board.maze.distances_from(cell), FAR
    for ghost in board.ghosts:
        counts = (ghost.scared > 0) == scared and not ghost.waiting
        nearest = min(nearest, distance[ghost.cell] if counts else FAR)
    return nearest
