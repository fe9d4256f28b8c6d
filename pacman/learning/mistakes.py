"""Slips in a user's agent that Python itself would let pass without a word."""

import difflib
import dis
import inspect
import re
import warnings
from types import FunctionType

import numpy as np

from pacman.core.state import Observation
from pacman.core.world import World
from pacman.errors import Notice, PluginError
from pacman.jit.cache import is_our_class
from pacman.jit.frozen import names_in
from pacman.jit.function import is_users_compiled
from pacman.jit.layout import layout_of, virtual_methods
from pacman.jit.struct import own_values
from pacman.learning.agent import Agent, learns, overrides
from pacman.learning.belongings import Baseline, own_places, shared_places
from pacman.learning.handing import handed_move, plays_by_q
from pacman.learning.indexing import is_read_by_compiled_code
from pacman.learning.learner import ExploringLearner, Learner
from pacman.learning.reading import is_bundled, mentions, own_functions, reached
from pacman.learning.solver import Solver
from pacman.learning.spelling import spelled
from pacman.learning.values import GreedyAgent

# What other courses and libraries call our hooks, in lower case and without underscores.
OTHER_NAMES = {
    "learn": "update train step observe observetransition updateq updateweights qupdate fit",
    "act": "getaction chooseaction selectaction action choose move choosemove getmove",
    "q": "getqvalue qvalue getq",
    "begin": "registerinitialstate startepisode beginepisode start",
    "finish": "final endepisode stopepisode finishepisode end",
    "setup": "init initialize initialise",
    "sweep": "iterate valueiteration runvalueiteration solve",
}
_OF_DICTS = ("get", "setdefault", "items", "keys", "values")
_REWARD = re.compile(r"^r$|^rew", re.IGNORECASE)


def review_class(kind: type[Agent], world: World) -> None:
    if is_our_class(kind):
        return
    functions = own_functions(kind)
    _check_names(kind, functions)
    if learn := functions.get("learn"):
        names = list(inspect.signature(learn).parameters)
        if len(names) == 5 and not _REWARD.search(names[3]) and any(map(_REWARD.search, names)):
            raise PluginError.at(learn, "learn takes (self, s, a, reward, s_next), in that order")
    _check_state_types(kind, world)
    needed = "sweep" if issubclass(kind, Solver) else "act"
    if not overrides(kind, needed, Solver if issubclass(kind, Solver) else Agent):
        arguments = "self" if needed == "sweep" else "self, state"
        raise PluginError(f"{_place(kind)}: {kind.__name__} needs a method `{needed}({arguments})`")
    if issubclass(kind, Learner) and not (
        learns(kind) or functions or "weights" in own_values(kind)
    ):
        hook = "`learn(self, s, a, reward, s_next)`"
        raise PluginError(
            f"{_place(kind)}: {kind.__name__} needs a method {hook}, indented in the class"
        )


def _place(kind: type) -> str:
    return getattr(inspect.getmodule(kind), "__file__", None) or "your agent"


def _check_names(kind: type[Agent], functions: dict[str, FunctionType]) -> None:
    """A method that nothing calls, with a name like that of a hook which the class lacks."""
    called = {name for function in functions.values() for name in names_in(function.__code__)}
    hooks = [hook for hook in OTHER_NAMES if hasattr(kind, hook)]
    for name, function in functions.items():
        if (
            name in called
            or name.startswith("__")
            or name in hooks
            or name in virtual_methods(kind)
        ):
            continue
        plain, arguments = name.lower().replace("_", ""), function.__code__.co_argcount
        for hook in hooks:
            wanted = len(
                inspect.signature(
                    getattr(Solver if hook == "sweep" else GreedyAgent, hook)
                ).parameters
            )
            is_typo = plain == hook or (
                len(hook) > 3 and difflib.get_close_matches(plain, [hook], cutoff=0.8)
            )
            is_meant = is_typo or (plain in OTHER_NAMES[hook].split() and arguments >= wanted)
            own = functions.get(hook)
            if is_meant and (own is None or is_bundled(own)) and not is_bundled(function):
                whose = "a learner's method" if hook == "learn" else "the method"
                raise PluginError.at(function, f"nothing calls {name}: {whose} is `{hook}`")


def _check_lookups(agent: Agent) -> None:
    """Our tables are arrays. On one, `s in self.V` searches the values, and raises no error."""
    kind, functions = type(agent), own_functions(type(agent))
    tables = {name for name, field in layout_of(kind).fields.items() if field.is_ours} & {"Q", "V"}
    later = spelled(reached(kind, "begin", "learn")).split()
    free = {name for name in agent._dictionaries_ if not is_read_by_compiled_code(kind, name)}
    tables -= {name for name in free if isinstance(vars(agent)[name], dict) or f"=.{name}" in later}
    for function in functions.values():
        steps, receiver = [*dis.get_instructions(function)], function.__code__.co_varnames[:1]
        for owner, step, following in zip(steps, steps[1:], steps[2:], strict=False):
            # One instruction may load two variables.
            loaded = owner.argval[-1:] if isinstance(owner.argval, tuple) else (owner.argval,)
            if not (loaded == receiver and step.opname == "LOAD_ATTR" and step.argval in tables):
                continue
            entry = "self.Q[s, a]" if step.argval == "Q" else "self.V[s]"
            if following.opname == "CONTAINS_OP":
                advice = "remove the test with `in`"
            elif following.opname in ("LOAD_ATTR", "LOAD_METHOD") and following.argval in _OF_DICTS:
                advice = f"read it as {entry}, without .{following.argval}"
            else:
                continue
            if step.argval in free:
                advice += f". Or make it a dictionary in setup: self.{step.argval} = {{}}"
            problem = f"self.{step.argval} is an array that has every state from the start"
            raise PluginError.at(function, f"{problem}: {advice}")


def _check_state_types(kind: type[Agent], world: World) -> None:
    """Compiled code trusts its annotations, and would misread another world's state."""
    state = world.new_state()
    for method in (getattr(kind, name) for name in virtual_methods(kind)):
        for hint in method.hints.values() if is_users_compiled(method) else ():
            is_state = isinstance(hint, type) and issubclass(hint, Observation)
            if is_state and not isinstance(state, hint):
                problem = f"{method.__name__} takes a {hint.__name__}, unlike the {world.kind}'s"
                raise PluginError.at(method, problem)


def review_agent(agent: Agent, world: World) -> None:
    kind = type(agent)
    if is_our_class(kind):
        return
    hidden = [name for name in ("q", "act", "learn") if not callable(vars(agent).get(name, print))]
    for name in hidden:
        if hasattr(kind, name) and (name != "q" or "act" not in own_functions(kind)):
            raise PluginError(f"{_place(kind)}: self.{name} hides the method {name}: rename it")
    _check_lookups(agent)
    _review_habits(kind)
    gamma = getattr(agent, "gamma", None)
    if world.gamma is not None and isinstance(gamma, int | float) and gamma != world.gamma:
        _notice(
            f"The agent's gamma is {gamma:g} and the world's {world.gamma:g}, so it is measured "
            f"against other values than it learns. Give --gamma {gamma:g}."
        )


def _review_habits(kind: type[Agent]) -> None:
    functions = own_functions(kind)
    if (act := functions.get("act")) and learns(kind) and not is_bundled(act):
        is_handed = handed_move(kind) is not None
        choosers = reached(kind, "act", "begin") if is_handed else reached(kind, "act")
        if not (is_handed and plays_by_q(kind)) and _tosses_own_coin(kind, choosers):
            _notice("act seems to explore in evaluation too. Explore only `if self.learning`.")
    for function in functions.values():
        if "hash" in (used := {*names_in(function.__code__, "LOAD_GLOBAL")}) and used & {
            "str",
            "repr",
        }:
            _notice(
                "The hash of a text differs in each run of Python, so a saved agent won't find "
                "what it keeps under one. Use the state itself as the key."
            )


def _tosses_own_coin(kind: type[Agent], choosers: list[FunctionType]) -> bool:
    """With a chance that doesn't become 0 in evaluation."""
    names = {name for function in choosers for name in names_in(function.__code__)}
    if "learning" in names or mentions(kind, "learning"):
        return False
    if "epsilon" in names and issubclass(kind, ExploringLearner):
        return False
    steps = [step for function in choosers for step in dis.get_instructions(function)]
    draws = (at for at, step in enumerate(steps) if step.argval in ("random", "uniform", "rand"))
    return any(step.argval in ("<", ">") for at in draws for step in steps[at : at + 8])


def review_training(agent: Agent, baseline: Baseline) -> None:
    """After some training in which there were rewards."""
    kind, fields = type(agent), layout_of(type(agent)).fields
    for name in fields.keys() & {"weights", "Q", "V"}:
        table = getattr(agent, name)
        if table if isinstance(table, dict) else table.any():
            continue
        places = own_places(agent) | shared_places(kind)
        others = (label for label in places if label not in fields or not fields[label].is_ours)
        if not any(baseline.has_changed(label, places[label].get()) for label in others):
            _notice(f"Training left self.{name} at 0. Does your rule store its result there?")
        elif name == "V":
            if "value" not in own_functions(kind):
                _notice(
                    "Training left self.V at 0, and that is what is shown. Keep the values there, "
                    "or else write value(self, s) to read them from where you do."
                )
        elif not own_functions(kind).keys() & {"q", "act", "best_move"}:
            _notice(
                f"Training left self.{name} at 0, and the agent plays by that. Keep the values "
                "there, or else write q(self, s, a) to read them from where you do."
            )


def review_solving(agent: Solver) -> None:
    if (
        agent.sweeps
        and agent.mdp.reward.any()
        and not (agent.V.any() or mentions(type(agent), "pi"))
    ):
        _notice("The sweeps left self.V at 0. Store the values there, or return them from sweep.")
    if isinstance(vars(agent).get("policy"), dict | list | np.ndarray) and not mentions(
        type(agent), "pi"
    ):
        _notice("self.policy isn't played: a solver plays self.pi, or else greedily for self.V.")


def _notice(message: str) -> None:
    warnings.warn(Notice(message), stacklevel=1)
