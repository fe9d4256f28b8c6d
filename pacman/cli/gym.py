"""`python -m pacman gym ID`: solve or learn one of Gymnasium's environments."""

import ast
from collections.abc import Iterable
from contextlib import suppress

from pacman.api import GymRun
from pacman.cli import measured, steps
from pacman.cli.options import Given
from pacman.cli.status import INTERRUPTED
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.errors import InputError
from pacman.gym.source import Environment, from_gym
from pacman.gym.world import GymWorld
from pacman.learning.values import GreedyAgent

PRINTED_STATES = 64
_TRUTHS = {"true": True, "false": False, "none": None}


def environment(id_: str, assignments: Iterable[str]) -> Environment:
    """A value is read as a Python literal if it is one, and else as text."""
    keywords: dict[str, object] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (equals and key.isidentifier()) or key in (*keywords, "source"):
            raise InputError(f"--env takes KEY=VALUE, each key once, and not {assignment!r:.60}")
        keywords[key] = _TRUTHS.get(text.lower(), text)
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            keywords[key] = ast.literal_eval(text)
    return from_gym(id_, **keywords)


def run(given: Given) -> int:
    id_, assignments = given.pop("id"), given.pop("env")
    task = Task.of(given)
    with Terminal(task.as_json).open() as terminal:
        task.options["layout"] = environment(id_, assignments)
        return carry_out(steps.prepare(task, GymWorld, "value"), task, terminal)


def carry_out(run: GymRun, task: Task, terminal: Terminal) -> int:
    task.refuse("view theme", "an environment draws itself")
    if run.agent.is_human:
        raise InputError("the keyboard can't play an environment: try --agent qlearn")
    measured.check_plot(run, task)
    if task.picture or task.gif:
        from pacman.ui.environment import check_renderer

        check_renderer(run.world.options.layout)
    steps.announce(run, task, terminal)
    history = measured.train(run, task, terminal, (), is_watched=False)
    _report(run, terminal)
    if history is None:
        steps.report_watching(run, task, terminal)
        return INTERRUPTED
    steps.evaluate(run, run.default_games if task.games is None else task.games, terminal)
    if task.plot:
        measured.plot(run, task, terminal, (), history)
    _show(run, task, terminal)
    return 0


def _report(run: GymRun, terminal: Terminal) -> None:
    world, agent = run.world, run.agent
    if isinstance(world, GymWorld):
        values, policy = run.values, run.policy
        terminal.json |= {"values": values, "policy": policy}
        if isinstance(values, dict) and isinstance(policy, dict):
            values, policy = [*values.values()], [*policy.values()]
        assert isinstance(values, list)
        assert isinstance(policy, list)
        if world.size <= PRINTED_STATES:
            rows = [
                [
                    str(world.options.layout.observation(s)),
                    "?" if value is None else f"{value:z.4f}",
                    "" if a is None else str(a),
                ]
                for s, (value, a) in enumerate(zip(values, policy, strict=True))
            ]
            terminal.say()
            terminal.table(["state", "value", "action"], rows, left=0)
        measured.report(run, terminal)
    elif terminal.as_json and isinstance(agent, GreedyAgent):
        terminal.json |= {"values": run.values, "policy": run.policy}


def _show(run: GymRun, task: Task, terminal: Terminal) -> None:
    if task.picture or task.gif:
        from pacman.ui import environment as drawn

        if task.picture:
            drawn.save_picture(run, task.picture)
            terminal.say(f"\nThe picture is in {task.picture}")
        if task.gif:
            drawn.save_gif(run, task.gif)
            terminal.say(f"\nThe animation is in {task.gif}")
    steps.report_watching(run, task, terminal)
    if steps.window_opens(task, terminal):
        from pacman.ui import environment as drawn

        try:
            drawn.check_renderer(run.world.options.layout)
        except InputError as error:
            return terminal.note(f"No window opens: {error}.")
        drawn.show(run)
