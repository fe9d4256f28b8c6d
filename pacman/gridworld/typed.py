"""Policies and trials as a student types them."""

import re
import unicodedata
from itertools import pairwise, takewhile

from pacman.core import files
from pacman.core.moves import ARROWS, LETTERS, NAMES
from pacman.core.policy import Policy
from pacman.errors import InputError
from pacman.gridworld.grid import Cell
from pacman.gridworld.mdp import GridMDP
from pacman.gridworld.reading import CELL, Line, separate_cells

_ALPHABETS = LETTERS[:4].lower(), "udrl", ARROWS[:4], "^v><"
_WORDS = {
    word: move
    for words in (NAMES[:4], ("up", "down", "right", "left"))
    for move, word in enumerate(words)
}
_COMMENT = re.compile(r"""[\s"]*(```|#+\s*[^\W\d_]{3})""")
_TRIAL_LABEL = re.compile(
    r"""^["\s]*((trial|episode)\s*#?\s*[0-9]+\s*[:.)]?|#\s*[0-9]+\s*[:.)]?|[0-9]+\s*[:.),;\t])""",
    re.IGNORECASE,
)
_REWARD_OR_MOVE = re.compile(
    rf"[)\]][\s,;_→>+−-]*(\.?[0-9]|({'|'.join(_WORDS)}|[nsew])\b)", re.IGNORECASE
)
_BETWEEN_CELLS = re.compile(r"""[^\s,;."→⇝>-]""")


def parse_policy(text: str, mdp: GridMDP) -> Policy:
    """A move for each cell, laid out like the grid. Several, as in NE, are equally likely.

    Walls and exits may hold anything.
    """
    lines = _policy_rows(text.lower(), mdp.grid.height)
    weights = mdp.allowed.copy()
    for (number, line), states in zip(lines, mdp.state_at.tolist(), strict=True):
        tokens = _policy_cells(line, len(states))
        if len(tokens) != len(states):
            raise InputError(
                f"the policy's line {number} has {len(tokens)} cells, not the grid's {len(states)}"
            )
        meanings = {token: _moves(token) for token in set(tokens)}
        for token, s in zip(tokens, states, strict=True):
            if s >= mdp.exits and not (s in mdp.specials and mdp.specials[s].is_passed_through):
                if not (moves := meanings[token]) or not set(moves) <= set(mdp.actions(s)):
                    where = f"the policy's line {number}: {mdp.label(s)}"
                    raise InputError(
                        f"{where} needs {' or '.join(mdp.grid.moves)}, not {token[:20]!r}"
                    )
                weights[s] = False
                weights[s, moves] = True
    return Policy.of_weights(weights)


def _policy_rows(text: str, height: int) -> list[Line]:
    """A row of walls and exits may look like a remark, so only surplus lines are taken for one."""
    rows = [row for row in files.numbered_rows(text) if row[1].strip(" \xa0")]
    remarks = [row for row in rows if _COMMENT.match(row[1])]
    remarks += takewhile(lambda row: _is_title(row[1]) or _COMMENT.match(row[1]), rows)
    remarks += (row for row in reversed(rows) if not separate_cells(row[1]).strip())
    surplus = {*list(dict.fromkeys(remarks))[: max(0, len(rows) - height)]}
    if len(rows := [row for row in rows if row not in surplus]) != height:
        raise InputError(f"the policy has {len(rows)} rows, but the grid has {height}")
    return rows


def _is_title(line: str) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", line)
    return not all(map(_moves, words)) or not separate_cells(line).strip()


def _policy_cells(line: str, width: int) -> list[str]:
    for separator in ";\t,":
        fields = [field.strip().strip('"') for field in line.split(separator)]
        is_padded = len(fields) >= width and not any(fields[width:])
        if separator in line and is_padded and len(fields[0].split()) < max(width, 2):
            return fields[:width]
    tokens = separate_cells(line).split()
    return list(tokens[0]) if len(tokens) == 1 and width > 1 else tokens


def _moves(cell: str) -> list[int]:
    """Empty, unless all of it names moves."""
    parts = cell.replace("/", " ").split()
    if set(parts) <= _WORDS.keys():
        return [_WORDS[part] for part in parts]
    letters = "".join(parts)
    return next(([*map(one.index, letters)] for one in _ALPHABETS if {*letters} <= {*one}), [])


def parse_trials(text: str, mdp: GridMDP, source: str = "trials") -> list[list[int]]:
    """One trial a line: the cells in the order visited, ending at an exit."""
    trials: list[list[int]] = []
    for number, line in files.numbered_rows(unicodedata.normalize("NFKC", text)):
        is_title = not trials and not re.search(r"[(\[]\s*[0-9]+\s*[,; ]|[0-9]\s*,\s*[0-9]", line)
        is_comment = line.lstrip().startswith(("#", "```")) and not re.match(
            r"\s*#\s*[0-9]+[\s:.),;]*[(\[]", line
        )
        cells = _TRIAL_LABEL.sub("", line)
        if is_title or is_comment or not _BETWEEN_CELLS.search(cells):
            continue
        try:
            trials.append(_parse_trial(cells, mdp))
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
    if _REWARD_OR_MOVE.search(line):
        raise InputError(
            "write only the cells: a trial's rewards come from the grid and its options, "
            "and its moves from the policy"
        )
    trial = [mdp.state(cell) for cell in parse_cells(line, mdp)]
    for s, s_next in pairwise(trial):
        if s < mdp.exits:
            raise InputError(f"the trial goes on after the exit {mdp.label(s)}")
        if s_next != s and s_next not in mdp.neighbor[s]:
            raise InputError(f"{mdp.label(s_next)} is not one move from {mdp.label(s)}")
    if len(trial) < 2 or trial[-1] >= mdp.exits:
        raise InputError("a trial must start in an empty cell and end at an exit")
    return trial
