"""Why a network likes a move: each thing is hidden from it in turn, and the values are compared.

A network is not a sum of its inputs, so the amounts need not add up to the values.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pacman.learning.agent import Influence
from pacman.maze.geometry import EMPTY
from pacman.maze.state import State
from pacman.network.inputs import NOBODY, SIGHT

Output = Callable[[State, int, int], float]  # for a state, a move, and a ghost that is hidden


def influences(s: State, output: Output, feature_names: Sequence[str]) -> list[Influence]:
    """Each ghost, each capsule in sight, each nearby dot, and each feature."""
    whole = {a: output(s, a, NOBODY) for a in s.legal_moves}

    def lost(seen: State, hidden_ghost: int = NOBODY) -> dict[int, float]:
        return {a: value - output(seen, a, hidden_ghost) for a, value in whole.items()}

    def of_thing(name: str, cell: int, amounts: dict[int, float]) -> Influence:
        return Influence(f"{name} {_whereabouts(s, cell)}", s.position(cell), amounts)

    found = [
        of_thing("scared ghost" if ghost.scared else "ghost", ghost.cell, lost(s, index))
        for index, ghost in enumerate(s.ghosts)
    ]
    for cell in _items_in_sight(s):
        without = s.copy()
        without.items[cell] = EMPTY
        found.append(of_thing("capsule" if s.has_capsule(cell) else "dot", cell, lost(without)))
    for index, name in enumerate(feature_names):
        without = s.copy()
        without.features[:, index] = 0
        found.append(Influence(name, None, lost(without)))
    return found


def _offset(s: State, cell: int) -> tuple[int, int]:
    return s.maze.surroundings.offset(s.pacman, cell)


def _items_in_sight(s: State) -> Iterator[int]:
    """From any cell that a move leads to."""
    ends = [s.next_cell(a) for a in s.legal_moves]
    near = np.unique([*ends, *s.maze.surroundings.around[ends].flat]).tolist()
    yield from (cell for cell in near if s.has_dot(cell))
    yield from (cell for cell in s.capsules if max(map(abs, _offset(s, cell))) <= SIGHT + 1)


def _whereabouts(s: State, cell: int) -> str:
    """Such as "3 E, 1 N"."""
    dx, dy = _offset(s, cell)
    parts = [f"{abs(d)} {ways[d > 0]}" for d, ways in ((dx, "WE"), (dy, "SN")) if d]
    return ", ".join(parts) or "here"
