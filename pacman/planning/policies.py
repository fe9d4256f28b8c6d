"""Policies as a user names them: `optimal`, `random`, one move, or a world's own form."""

import re
from pathlib import Path

import numpy as np

from pacman import limits
from pacman.core import files
from pacman.core.policy import Policy
from pacman.core.world import World
from pacman.errors import InputError, unknown
from pacman.planning.solvers import Planner

HELP = "the policy: optimal, random, one move such as N, rows such as EEE./N#N./NWWW, or a file"
_WORDS = "|optimal|random|north|south|east|west"
_LITERAL = re.compile(rf"{_WORDS}|[nsew↑↓→←^v><.#+\-0-9\s/]+", re.IGNORECASE)


def policy_text(choice: str) -> str:
    """The policy itself. A save must hold that, and not the name of a file."""
    is_word = re.fullmatch(_WORDS, choice, re.IGNORECASE)
    could_be = choice.isidentifier() or _LITERAL.fullmatch(choice)
    is_literal = could_be and (len(choice) > 200 or not Path(choice).is_file())
    if "\n" in choice or is_word or is_literal:
        return choice.replace("/", "\n")
    if not (text := files.read_text(choice, limits.GRID_FILE_BYTES)).strip():
        raise InputError(f"{choice}: the policy is empty")
    return text + "\n"


def read_policy(text: str, world: World, planner: Planner) -> Policy:
    """With no text, it heads for the exits."""
    mdp, word = planner.mdp, text.strip().lower()
    if word in ("", "optimal"):
        return Policy.of_moves(mdp, planner.optimal.plan if word else planner.way_out)
    if word == "random":
        return Policy.of_weights(mdp.allowed)
    # A table may name its actions -1, 0 and 1, so a name comes before a number.
    for names in (*world.spellings, [*map(str, range(mdp.moves))]):
        for a in (a for a in range(mdp.moves) if names[a].lower() == word):
            try:
                return Policy.of_moves(mdp, np.full(mdp.size, a))
            except ValueError as error:
                raise InputError(str(error)) from None
    if text.isidentifier() and not _LITERAL.fullmatch(text):
        raise unknown("policy", text, ["optimal", "random", *world.move_names[:8], "FILE"])
    return world.read_policy(text, mdp)
