"""The commands, and the one place where an error becomes a message and an exit status."""

import io
import os
import sys
from collections.abc import Sequence

import click

from pacman.cli import course, options
from pacman.cli.status import BAD_INPUT, INTERRUPTED
from pacman.errors import InputError, unknown

_STYLE = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


@click.command(context_settings=_STYLE)
@options.agent("keyboard")
@options.world()
@options.maze()
@options.solving()
@options.exact
@options.learning()
@options.fresh_maze()
@options.unseen
@options.seed
@options.threads
@options.saving
@options.recording
@options.plot
@click.option("--show-learning", is_flag=True, help="Watch the curves grow and the policy improve.")
@options.update
@options.as_ghost
@options.display
def play(**given: object) -> int:
    """Play Pacman, or train an agent and watch it play.

    \b
    python -m pacman                    Play with the keyboard
    python -m pacman --agent approxq    Train, evaluate, save, then watch
    python -m pacman gridworld          Solve or learn a grid world
    python -m pacman gym ID             Solve or learn a Gymnasium environment
    python -m pacman watch FILE         Show a saved agent
    python -m pacman replay FILE        Show a recorded game
    python -m pacman edit [FILE]        Draw a maze
    python -m pacman compare            Agents and settings over many seeds
    python -m pacman transfer           What agents take along to mazes they never saw
    python -m pacman list               Agents, features, ghosts and layouts
    python -m pacman exercises DIR      Write the course's starter files
    python -m pacman check PATH         Check answers, and name the mistake
    python -m pacman grade DIR          Grade a class

    Each command has its own --help.
    """
    from pacman.cli import maze

    return maze.run(options.with_extra(given))


@click.command(context_settings=_STYLE)
@options.agent("value")
@options.world()
@options.grid()
@options.solving()
@click.option("--trials", metavar="FILE", help="Typed trials for a passive learner.")
@options.learning()
@options.seed
@options.threads
@options.saving
@options.plot
@options.runs
@options.curves
@click.option("--cells", metavar='"(1,1) (3,3)"', help="The cells whose utilities are plotted.")
@options.picture
@options.gif
@options.style
@options.update
@options.display
def gridworld(**given: object) -> int:
    """Solve or learn a grid world, and show it."""
    from pacman.cli import grid

    return grid.run(options.with_extra(given))


@click.command(context_settings=_STYLE)
@click.argument("id", metavar="ID")
@options.agent("value")
@options.env
@options.episodes()
@options.solving()
@options.learning()
@options.seed
@options.threads
@options.saving
@options.plot
@options.runs
@options.curves
@options.picture
@options.gif
@options.display
def gym(**given: object) -> int:
    """Solve or learn a Gymnasium environment, such as FrozenLake-v1, and show it.

    γ is 0.99 unless given.
    """
    from pacman.cli import gym as front

    return front.run(options.with_extra(given))


@click.command(context_settings=_STYLE)
@click.argument("load", metavar="FILE")
@options.agent("the saved one")
@options.world()
@options.maze()
@options.exact
@click.option("--games", type=int, metavar="N", help="Evaluation games.")
@options.unseen
@options.seed
@options.threads
@options.recording
@options.style
@options.plot
@options.as_ghost
@options.display
def watch(**given: object) -> int:
    """Show a saved agent playing: on its own maze and ghosts, or those given."""
    from pacman.cli import saved

    return saved.watch(options.with_extra(given))


@click.command(context_settings=_STYLE)
@click.argument("path", metavar="FILE")
@options.gif
@options.display
def replay(**given: object) -> int:
    """Show a recorded game."""
    from pacman.cli import saved

    return saved.replay(given)


@click.command(context_settings=_STYLE)
@click.argument("world", type=click.Choice(["maze", "gridworld", "gym"]), default="maze")
@options.agent("approxq", many=True)
@options.world(many=True)
@options.maze(many=True)
@options.grid(many=True)
@options.solving(many=True)
@options.env
@options.learning(many=True)
@options.fresh_maze(many=True)
@click.option("--seeds", type=int, metavar="N", help="Runs of each combination.  [default: 10]")
@click.option("--seed", type=int, metavar="N", help="The first seed.  [default: 0]")
@click.option("--out", metavar="FOLDER", help="Where results are kept.  [default: runs/compare]")
@click.option("--csv", metavar="FILE", help="The table of runs.  [default: in that folder]")
@options.plot
@options.curves
@click.option(
    "--workers",
    "--threads",
    type=int,
    metavar="N",
    help="Processes, of one thread each.  [default: every core]",
)
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@options.display
def compare(**given: object) -> int:
    """Agents and settings against each other over many seeds: a table, a CSV and a plot.

    Give several values with commas, as in --alpha 0.01,0.1; repeat --features for each set.
    The same command resumes a sweep that was interrupted.
    """
    from pacman.cli import sweep

    return sweep.run(options.with_extra(given, many=True))


@click.command(context_settings=_STYLE)
@click.argument("name", metavar="[FILE]", required=False)
def edit(name: str | None) -> int:
    """Draw a maze, then play it or train on it.

    FILE is a maze file, new or old; or a bundled maze or generated:N to start from.
    """
    from pacman.cli import maze

    return maze.edit(name)


@click.command(context_settings=_STYLE)
@options.agent("qlearn,approxq", many=True)
@options.layout(many=True)
@options.maze()
@click.option("--train", "episodes", type=int, metavar="N", help="Training episodes.")
@options.fresh_maze()
@click.option("--unseen", type=int, metavar="N", help="Generated mazes to test in.  [default: 20]")
@click.option("--games", type=int, metavar="N", help="Evaluation games in each maze.")
@click.option("--seed", type=int, metavar="N", help="Same seed, same result.  [default: 0]")
@options.threads
@options.as_json
def transfer(**given: object) -> int:
    """Train each agent, then set its wins there beside those in mazes that it never saw.

    Give several agents or mazes with commas. By default each trains in its usual maze.
    """
    from pacman.cli import transfer

    return transfer.run(options.with_extra(given))


@click.command("list", context_settings=_STYLE)
@click.argument("agent", required=False)
@options.as_json
def list_(agent: str | None, as_json: bool) -> int:
    """Agents, features, ghosts and layouts, a line each; or one AGENT's settings."""
    from pacman.cli import listing

    return listing.run(agent, as_json)


COMMANDS = {
    str(command.name): command
    for command in (gridworld, gym, watch, replay, edit, compare, transfer, list_)
}
COMMANDS |= {str(command.name): command for command in course.COMMANDS}


def main(arguments: Sequence[str] | None = None) -> int:
    words, command, name = list(sys.argv[1:] if arguments is None else arguments), play, ""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal may lack γ, but a file needn't
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=stream.encoding if is_chosen else "utf-8", errors="replace")
    try:
        if words and not words[0].startswith("-"):
            if (name := words.pop(0)) not in COMMANDS:
                raise unknown("command", name, COMMANDS)
            command = COMMANDS[name]
        return int(command.main(words, f"python -m pacman {name}".strip(), standalone_mode=False))
    except (InputError, click.ClickException, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"error: {message}", err=True)
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    except (Exception, SystemExit) as error:
        from pacman.core.plugins import blame_users_files

        if (blamed := blame_users_files(error)) is error:
            raise
        click.echo(f"error: {blamed}", err=True)
        return BAD_INPUT
