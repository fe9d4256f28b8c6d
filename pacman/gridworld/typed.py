"""Policies and trials as a student types them."""

import re
from itertools import pairwise

from pacman.core import files
from pacman.core.moves import ARROWS, LETTERS, NAMES
from pacman.core.policy import Policy
from pacman.errors import InputError
from pacman.gridworld.grid import Cell
from pacman.gridworld.mdp import GridMDP
from pacman.gridworld.reading import CELL, separate_cells

_MOVES = {
    spelling: move
    for spellings in (LETTERS[:4].lower(), NAMES[:4], ARROWS[:4], "^v><")
    for move, spelling in enumerate(spellings)
}
_TRIAL_LABEL = re.compile(
    r"""^["\s]*((trial\s*)?#\s*[0-9]+\s*[:.)]?|(trial\s*)?[0-9]+\s*[:.),;\t])""", re.IGNORECASE
)
_BETWEEN_CELLS = re.compile(r"""[^\s,;"→⇝>-]""")


def parse_policy(text: str, mdp: GridMDP) -> Policy:
    """A move for each cell, laid out like the grid. Several, as in NE, are equally likely.

    Walls and exits may hold anything.
    """
    lines = files.numbered_rows(separate_cells(text).lower())
    if len(lines) != mdp.grid.height:
        raise InputError(f"the policy has {len(lines)} rows, but the grid has {mdp.grid.height}")
    weights = mdp.allowed.copy()
    for (number, line), states in zip(lines, mdp.state_at.tolist(), strict=True):
        tokens = line.split()
        if len(tokens) == 1 and len(states) > 1:
            tokens = list(tokens[0])
        if len(tokens) != len(states):
            raise InputError(
                f"the policy's line {number} has {len(tokens)} cells, not the grid's {len(states)}"
            )
        for token, s in zip(tokens, states, strict=True):
            if s >= mdp.exits and not (s in mdp.specials and mdp.specials[s].is_passed_through):
                moves = [_MOVES.get(part, -1) for part in ([token] if token in _MOVES else token)]
                if not set(moves) <= set(mdp.actions(s)):
                    where = f"the policy's line {number}: {mdp.label(s)}"
                    raise InputError(
                        f"{where} needs {' or '.join(mdp.grid.moves)}, not {token[:20]!r}"
                    )
                weights[s] = False
                weights[s, moves] = True
    return Policy.of_weights(weights)


def parse_trials(text: str, mdp: GridMDP, source: str = "trials") -> list[list[int]]:
    """One trial a line: the cells in the order visited, ending at an exit."""
    trials: list[list[int]] = []
    for number, line in files.numbered_rows(text):
        is_title = not trials and not re.search(r"[(\[]\s*[0-9]+\s*[,; ]|[0-9]\s*,\s*[0-9]", line)
        is_comment = line.lstrip().startswith("#") and not re.match(
            r"\s*#\s*[0-9]+[\s:.),;]*[(\[]", line
        )
        if is_title or is_comment or not _BETWEEN_CELLS.search(line):
            continue
        try:
            trials.append(_parse_trial(_TRIAL_LABEL.sub("", line), mdp))
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    if not trials:
        raise InputError(f"{source} has no trials: write one a line, as (1,1) (1,2) (1,3) ...")
    return trials


def parse_cells(line: str, mdp: GridMDP) -> list[Cell]:
    """Cells written as (column,row), each of which must be on the grid."""
    rest = CELL.sub(" ", line)
    if stray := _BETWEEN_CELLS.search(rest):
        word = rest[stray.start() :].split()[0]
        raise InputError(f"{word[:20]!r} is not a cell; write cells as (column,row)")
    cells = [(int(column), int(row)) for column, row in CELL.findall(line)]
    for cell in cells:
        mdp.state(cell)
    return cells


def _parse_trial(line: str, mdp: GridMDP) -> list[int]:
    trial = [mdp.state(cell) for cell in parse_cells(line, mdp)]
    for s, s_next in pairwise(trial):
        if s < mdp.exits:
            raise InputError(f"the trial goes on after the exit {mdp.label(s)}")
        if s_next != s and s_next not in mdp.neighbor[s]:
            raise InputError(f"{mdp.label(s_next)} is not one move from {mdp.label(s)}")
    if len(trial) < 2 or trial[-1] >= mdp.exits:
        raise InputError("a trial must start in an empty cell and end at an exit")
    return trial
