"""The options that several commands share."""

import keyword
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from pacman import limits
from pacman.errors import InputError

Command = Callable[..., object]
Decorator = Callable[[Command], Command]
Given = dict[str, Any]  # a command's options, in the types that Click has given them


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _maker(many: bool) -> Callable[..., Decorator]:
    """In a sweep, each option takes a list, by commas or by being repeated."""

    def option(
        *names: str, kind: Callable[[str], object] = str, commas: bool = True, **details: Any
    ) -> Decorator:
        def split(context: click.Context, parameter: click.Parameter, given: tuple[str]) -> object:
            parts = [part for text in given for part in (text.split(",") if commas else [text])]
            convert = click.types.convert_type(kind)
            return [convert(part.strip(), parameter, context) for part in parts] or None

        if many:
            return click.option(*names, multiple=True, callback=split, **details)
        return click.option(*names, type=kind, **details)

    return option


def agent(default: str, many: bool = False) -> Decorator:
    help_ = f"A bundled agent or your own file.  [default: {default}]"
    return _maker(many)("--agent", metavar="NAME|FILE.py", help=help_)


def layout(many: bool = False) -> Decorator:
    help_ = "A bundled layout, generated:N or a file."
    return _maker(many)("-l", "--layout", metavar="NAME|PATH", help=help_)


def world(many: bool = False) -> Decorator:
    return together(
        layout(many),
        episodes(many),
    )


def episodes(many: bool = False) -> Decorator:
    option = _maker(many)
    return together(
        option(
            "--features", metavar="SET|a,b|FILE.py", commas=False, help="What a linear agent sees."
        ),
        option("--max-moves", kind=int, metavar="N", help="Cut an episode short after N moves."),
    )


def maze(many: bool = False) -> Decorator:
    option = _maker(many)
    return together(
        option("--rules", metavar="cs188|arcade", help="cs188 for agents, arcade for you."),
        option("--ghosts", metavar="random|chase|arcade", help="How the ghosts behave."),
        option(
            "-k", "--num-ghosts", kind=int, metavar="N", help="Use at most N of the maze's ghosts."
        ),
        option("--lives", kind=int, metavar="N", help="Three; one for agents under cs188."),
        option("--levels", kind=int, metavar="N", help="Mazes to clear for a win; one for agents."),
    )


def fresh_maze(many: bool = False) -> Decorator:
    help_ = "In training, move on to a fresh generated maze every N episodes."
    return _maker(many)("--fresh-maze", kind=int, metavar="N", help=help_)


def grid(many: bool = False) -> Decorator:
    option = _maker(many)
    return together(
        option(
            "--noise",
            kind=limits.read_number,
            metavar="P",
            help="The chance of a slip.  [default: 0.2]",
        ),
        option(
            "--living-reward",
            kind=limits.read_number,
            metavar="R",
            help="Paid for each move.  [default: -0.04]",
        ),
        option(
            "--bump-reward",
            kind=limits.read_number,
            metavar="R",
            help="Paid instead for a blocked move.",
        ),
        option("--reward-on", metavar="exit|entry", help="When an exit pays.  [default: exit]"),
    )


def solving(many: bool = False) -> Decorator:
    option = _maker(many)
    return together(
        option("--iterations", kind=int, metavar="K", help="Stop a solver after K sweeps."),
        option(
            "--policy",
            metavar="FILE|ROWS|MOVE|random",
            commas=False,
            help="The policy to follow or evaluate.",
        ),
    )


def learning(many: bool = False) -> Decorator:
    option = _maker(many)
    return together(
        click.option("--train", "episodes", type=int, metavar="N", help="Training episodes."),
        click.option("--games", type=int, metavar="N", help="Evaluation games, after training."),
        option("--alpha", kind=limits.read_number, metavar="α", help="The step size."),
        option("--gamma", "--discount", kind=limits.read_number, metavar="γ", help="The discount."),
        option(
            "--epsilon",
            kind=limits.read_number,
            metavar="ε",
            help="The chance of a random move in training.",
        ),
        option(
            "--alpha-halflife",
            kind=limits.read_number,
            metavar="N",
            help="α is halved after N updates.",
        ),
        option(
            "--epsilon-halflife",
            kind=limits.read_number,
            metavar="N",
            help="ε is halved after N episodes.",
        ),
        option("--ne", kind=int, metavar="N", help="Explore by optimism: try each move N times."),
        option(
            "--r-plus",
            kind=limits.read_number,
            metavar="R",
            help="What an untried move looks worth.",
        ),
        click.option(
            "--set",
            "extra",
            multiple=True,
            metavar="NAME=VALUE",
            help="Any other setting of the agent; `list AGENT` shows them.",
        ),
    )


seed = click.option("--seed", type=int, metavar="N", help="Same seed, same result.")
threads = click.option(
    "--threads", type=int, metavar="N", help="It never changes a result.  [default: every core]"
)
plot = click.option("--plot", metavar="FILE", help="Save the learning curves (.png, .svg, .pdf).")
curves = click.option(
    "--curves", metavar="return,moves,episodes,error,loss,values", help="The plot's panels."
)
runs = click.option(
    "--runs", type=int, metavar="N", help="Average the plot over N seeds.  [default: 20]"
)
env = click.option("--env", multiple=True, metavar="KEY=VALUE", help="Goes to gymnasium.make.")
exact = click.option("--exact", is_flag=True, help="Solve a small maze, and measure against that.")
unseen = click.option(
    "--unseen", type=int, metavar="N", help="Also evaluate in N generated mazes that it never saw."
)
gif = click.option("--gif", metavar="FILE", help="Save a game, or a grid's learning, as a GIF.")
picture = click.option("--picture", metavar="FILE", help="Save the view (.png, .svg, .pdf).")
update = click.option("--update", type=int, metavar="N", help="Show a new learner's N-th update.")
style = together(
    click.option("--view", metavar="values|q|visits|beside", help="What a grid shows."),
    click.option("--theme", metavar="dark|light", help="Of a grid's picture or GIF."),
)
as_ghost = click.option("--as-ghost", is_flag=True, help="Steer a ghost while the agent plays.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object; no window.")
display = together(click.option("--headless", is_flag=True, help="Open no window."), as_json)
saving = together(
    click.option("--save", metavar="FILE", help="Where to save the agent.  [default: in runs/]"),
    click.option("--load", metavar="FILE", help="Go on from a saved agent."),
)
recording = together(
    click.option("--record", metavar="FILE", help="Save a game as a replay."),
    gif,
    picture,
    click.option(
        "--game",
        metavar="N|lost",
        help="The evaluation game to show and record, from 1; or the first one lost.",
    ),
)


def with_extra(options: Given, many: bool = False) -> Given:
    """The options that were given, with those of `--set` among them."""
    given = {
        name: value for name, value in options.items() if value is not None and name != "extra"
    }
    for assignment in options.get("extra", ()):
        name, equals, text = assignment.partition("=")
        name = name.strip().replace("-", "_")
        name += "_" * keyword.iskeyword(name)  # lambda
        if not equals or not name:
            raise InputError(f"--set takes NAME=VALUE, not {assignment!r}")
        if name in given or name in (
            "world",
            "agent",
            "seed",
            "seeds",
            "episodes",
            "games",
            "threads",
        ):
            raise InputError(
                f"--set can't give {name}: it has an option of its own, or is given twice"
            )
        given[name] = [_value(part) for part in text.split(",")] if many else _value(text)
    return given


def _value(text: str) -> int | float | str:
    for kind in (int, limits.read_number):
        with suppress(ValueError):
            return kind(text)
    return text
