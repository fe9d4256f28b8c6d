"""How the answers are written down."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent, indent

from support import ROOT

NAMES = "LinearAgent, ModelAgent, PassiveAgent, Solver, TableAgent, find_agent, setting"
HEAD = f"import collections, math, random\nimport numpy as np\nfrom pacman import {NAMES}\n"


@dataclass(frozen=True)
class Answer:
    exercise: str
    label: str
    text: str
    is_right: bool = True
    slip: str | None = None

    def but(self, label, old, new, is_right=True, slip=None):
        assert old in self.text, (self.exercise, label)
        text = self.text.replace(old, new)
        return replace(self, label=label, text=text, is_right=is_right, slip=slip)

    def wrong(self, slip, old, new, label=None):
        """`slip` is None for a mistake that has no name."""
        return self.but(label or slip, old, new, False, slip)

    def write(self, folder="."):
        path = Path(folder, f"{self.exercise}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text, encoding="utf-8")
        return path


def agent(exercise, label, base, body, before=""):
    body = indent(dedent(body).strip(), "    ")
    return Answer(exercise, label, f"{HEAD}{dedent(before)}\nclass Mine({base}):\n{body}\n")


def copied(exercise, is_compiled=False):
    text = (ROOT / f"agents/{exercise}.py").read_text(encoding="utf-8")
    return Answer(exercise, "a copy", text if is_compiled else re.sub(r" *@compiled\n", "", text))
