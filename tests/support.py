"""Helpers for drawing the board that a test means."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

from hypothesis import strategies as st

from pacman import api, parse_layout
from pacman.core.moves import LETTERS
from pacman.maze.playback import Playback
from pacman.maze.world import MazeWorld
from pacman.storage import learned as storage
from pacman.worlds import WORLDS

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests/cases"
IS_WINE = os.name == "nt" and hasattr(ctypes.cdll.ntdll, "wine_get_version")
N, S, E, W = range(4)


def world(picture, **options):
    return MazeWorld.make(parse_layout(picture), **options)


def board(picture, headings="", scared=0, **options):
    """A state, with the ghosts' headings in their order."""
    state = world(picture, **options).new_state()
    for index, ghost in enumerate(state.ghosts):
        ghost.heading = LETTERS.index(headings[index]) if headings else ghost.heading
        ghost.scared = scared
    state.describe()
    return state


def play(picture, turns, **options):
    return Playback(world(picture, **options), turns.split())


def write(name, text):
    Path(name).write_text(dedent(text), encoding="utf-8")
    return name


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        env=os.environ | environment,
    )


@st.composite
def mazes(draw):
    """Any valid maze: gaps, sealed rooms, passages and all."""
    width, height = draw(st.integers(4, 9)), draw(st.integers(3, 7))
    cells = st.sampled_from("%%%    ooG")
    rows = [[draw(cells) for _ in range(width)] for _ in range(height)]
    rows[0][0] = rows[0][-1] = "%"
    for row in rows[1:]:
        row[0] = row[-1] = draw(st.sampled_from("%%%="))
    rows[1][1:3] = "P."
    layout = parse_layout("\n".join(map("".join, rows)))
    for x, y in sorted(layout.reachable()):
        if layout.at(x, y) == " " and draw(st.booleans()):
            rows[-1 - y][x] = "."
    return parse_layout("\n".join(map("".join, rows)))


def make_run(kind, agent, seed=None, **options):
    return api.make_run(WORLDS[kind], agent, seed, **options)


def learned(run):
    """All that a save would keep, in a form that can be compared."""
    snapshot = storage.take(run)
    return snapshot.document, {name: array.tobytes() for name, array in snapshot.arrays.items()}


def case(name):
    return str(CASES / name)


def totals(results):
    return results.games, results.wins, results.moves, results.total_score


def agent_file(body, base="TableAgent", before="", name="my.py"):
    """A file with one class, whose body starts at line 5 if nothing comes before."""
    head = "import collections, dataclasses, random\nimport numpy as np\nfrom pacman import *\n"
    return write(
        name, f"{head}{dedent(before)}class Mine({base}):\n{indent(dedent(body).strip(), '    ')}\n"
    )
