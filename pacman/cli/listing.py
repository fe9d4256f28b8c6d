"""`list`: what is bundled."""

import json

import click

from pacman.api import make_run
from pacman.core import files
from pacman.core.plugins import summary
from pacman.gridworld.options import FEATURE_SETS
from pacman.gridworld.reading import load_grid
from pacman.learning.loader import agent_name, bundled_agents, find_agent
from pacman.learning.request import applies
from pacman.learning.settings import settings_of
from pacman.maze.features import DEFAULT, SETS
from pacman.maze.ghosts import GHOSTS
from pacman.maze.layout import load_layout
from pacman.worlds import WORLDS

Sections = dict[str, dict[str, str]]


def run(agent: str | None, as_json: bool) -> int:
    sections = _settings(agent) if agent else _everything()
    if as_json:
        click.echo(json.dumps(sections))
        return 0
    width = max((len(name) for lines in sections.values() for name in lines), default=0)
    for heading, lines in sections.items():
        click.secho(heading, bold=True)
        for name, text in lines.items():
            click.echo(f"  {name:{width}}  {text}")
        click.echo()
    return 0


def _everything() -> Sections:
    agents = bundled_agents()
    sections = {
        f"{world.title} agents": {
            name: summary(kind) for name, kind in agents.items() if applies(kind, world)
        }
        for world in WORLDS.values()
    }
    for name, features in SETS.items():
        fans = ", ".join(agent for agent, kind in agents.items() if kind.default_features == name)
        heading = f"Features: {name}{' (default)' * (name == DEFAULT)}"
        heading += f" (default for {fans})" * bool(fans)
        sections[heading] = {feature.name: feature.description for feature in features}
    return sections | {
        "Grid-world features": FEATURE_SETS,
        "Ghosts": {name: summary(policy) for name, policy in GHOSTS.items()},
        "Mazes": {name: load_layout(name).description for name in files.bundled("layouts", ".lay")}
        | {"generated:N": "a different maze for each number, and always the same one"},
        "Grids": {name: load_grid(name).description for name in files.bundled("layouts", ".grid")},
    }


def _settings(agent: str) -> Sections:
    kind = find_agent(agent)
    sections: Sections = {}
    for world in (world for world in WORLDS.values() if applies(kind, world)):
        defaults = make_run(world, kind, 0).settings
        sections[f"{agent_name(kind)} in the {world.kind}, with its defaults there"] = {
            f"{name}={defaults[name]}": setting.meaning
            for name, setting in settings_of(kind).items()
        }
    return sections
