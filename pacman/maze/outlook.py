"""The safe region and the ghosts' reach, cell by cell, as the danger features work them out."""

from dataclasses import dataclass

import numpy as np

from pacman.jit import compiled
from pacman.maze.danger import find_threats, flood
from pacman.maze.state import State


@dataclass(frozen=True)
class Outlook:
    safe: list[int]  # the cells that Pacman reaches before any ghost can, after his move
    reach: dict[int, int]  # for each other cell that a ghost can soon be in, the turns until then


@compiled
def _flood_beyond(state: State, move: int) -> int:
    cell, prospect = state.next_cell(move), state.prospect(move)
    find_threats(state, state.maze.height)
    return flood(state, cell, prospect)


def outlook(state: State, move: int, turns: int) -> Outlook:
    """For a legal move. The ghosts are followed for that many turns."""
    state = state.copy()
    count, space = _flood_beyond(state, move), state.workspace
    safe, threat = space.queue[:count].tolist(), space.threat[: state.maze.cells]
    near = set(np.flatnonzero(threat <= turns).tolist()) - set(safe)
    return Outlook(safe, {cell: int(threat[cell]) for cell in near})
