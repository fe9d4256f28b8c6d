"""The worlds on which an answer is tried. A command line can reproduce each of them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from types import FunctionType

from pacman.api import make_run
from pacman.core import files
from pacman.core.world import World
from pacman.gridworld.reading import parse_grid
from pacman.gridworld.world import GridWorld
from pacman.learning.loader import AgentChoice
from pacman.learning.run import AnyRun
from pacman.maze.world import MazeWorld

Option = float | str
# Any other setting of an agent is given with --set.
_FLAGS = {
    *("gamma", "noise", "living_reward", "bump_reward", "reward_on", "iterations", "policy"),
    *("alpha", "alpha_halflife", "epsilon", "epsilon_halflife", "ne", "r_plus"),
    *("features", "max_moves", "ghosts", "num_ghosts", "lives", "levels"),
}


@dataclass(frozen=True)
class Case:
    world: type[World]
    layout: str  # a bundled one's name, or a grid's drawing
    steps: int | None  # the moves or sweeps to compare, if not the exercise's usual number
    options: Mapping[str, Option] = field(default_factory=dict)
    seed: int = 0

    @property
    def drawing(self) -> str:
        return self.layout if "\n" in self.layout else ""

    @property
    def script(self) -> str:
        """Its features, if they are given as a file's text."""
        features = str(self.options.get("features", ""))
        return features if "\n" in features else ""

    @property
    def layout_name(self) -> str:
        return _file_name(self.drawing, ".grid") if self.drawing else self.layout

    @property
    def files(self) -> dict[str, str]:
        """Those that its command needs."""
        texts = {".grid": self.drawing, ".py": self.script}
        return {_file_name(text, suffix): text for suffix, text in texts.items() if text}

    @property
    def picture(self) -> list[str]:
        return [f"    {row}".rstrip() for row in (self.drawing + self.script).splitlines()]

    def __str__(self) -> str:
        shown = {**self.options, "features": "as below"} if self.script else self.options
        options = (f"{name.replace('_', ' ')} {value}" for name, value in shown.items())
        return ", ".join(["this grid" if self.drawing else self.layout, *options])

    def start(self, agent: AgentChoice, **more: object) -> AnyRun:
        layout = parse_grid(self.drawing) if self.drawing else self.layout
        if self.script:
            more = {"features": _functions_in(self.script), **more}
        return make_run(self.world, agent, self.seed, layout=layout, **{**self.options, **more})

    def words(self, *more: object) -> list[str]:
        """What follows `python -m pacman` to run it."""
        words: list[object] = [self.world.command] if self.world.command else []
        words += ["-l", self.layout_name]
        for name, value in self.options.items():
            value = _file_name(self.script, ".py") if value == self.script != "" else value
            flag = f"--{name.replace('_', '-')}"
            words += [flag, value] if name in _FLAGS else ["--set", f"{name}={value}"]
        return [str(word) for word in (*words, "--seed", self.seed, *more)]


def _file_name(text: str, suffix: str) -> str:
    """One that no other text has."""
    return f"check-{hashlib.sha256(text.encode()).hexdigest()[:6]}{suffix}"


def _functions_in(script: str) -> list[FunctionType]:
    names: dict[str, object] = {"__name__": "features"}
    exec(compile(script, "<features>", "exec"), names)
    functions = (f for name, f in names.items() if isinstance(f, FunctionType) and name[0] != "_")
    return [function for function in functions if function.__globals__ is names]


def grid(layout: str, *, steps: int | None = None, **options: Option) -> Case:
    """A bundled grid, or a drawing as in a grid's file. Options are those of `train_grid`."""
    is_named = layout in files.bundled("layouts", ".grid")
    return Case(GridWorld, layout if is_named else str(parse_grid(layout)), steps, options)


def maze(layout: str, *, steps: int | None = None, **options: Option) -> Case:
    """A bundled maze. Options are those of `train`; `features` may also be a file's text."""
    return Case(MazeWorld, layout, steps, options)


def random_grid(
    random: Random, width: int = 4, height: int = 3, mud: int = 2, moves: str = "NSEW"
) -> str:
    """A drawing with a wall, a good and a bad exit, and `mud` cells that each have their own cost.

    Without mud every move pays the same, which hides mistakes in the use of the reward.
    """
    rows = [["."] * width for _ in range(height)]
    rows[-1][0] = "S"
    rows[random.randrange(1, height - 1)][random.randrange(1, width - 2)] = "#"
    rows[0][-1] = f"+{random.randint(10, 40) / 10}"
    rows[random.randrange(1, height)][-1] = f"-{random.randint(10, 40) / 10}"
    free = [(y, x) for y in range(height) for x in range(width - 1) if rows[y][x] == "."]
    head = [f"moves: {moves}"]
    for letter, (y, x) in zip("ABCDEIJKLM", random.sample(free, mud), strict=False):
        rows[y][x] = letter
        head.append(f"{letter}: reward -{random.randint(20, 90) / 100}")
    return "\n".join([*head, *map(" ".join, rows)]) + "\n"
