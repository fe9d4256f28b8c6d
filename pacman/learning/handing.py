"""In the textbook's SARSA, the update chooses the next move, and `act` only hands it over.

Evaluation doesn't call `learn`, so there such an agent is asked for its move in another way.
"""

import re
from collections.abc import Callable
from functools import wraps

from pacman.core.state import Observation
from pacman.jit.function import is_users_compiled
from pacman.learning.agent import Agent, adopted, overrides
from pacman.learning.reading import is_bundled, own_functions, reached
from pacman.learning.spelling import spelled
from pacman.learning.stand_in import StandIn
from pacman.learning.values import GreedyAgent

# An attribute or a global; or an item of one that no variable picks, as n-step SARSA's A[t] is.
_KEPT = r"(?:\$self\s(\.\w+)|(\$\w+))\s(?:((?:(?:\$self\s\.\w+|#\S+|[-+%])\s)+)\[\]\s)?"
_RESULT = r"(?=(?:#\S+\s)?=(\$\w+)\s|return\s)"


def handed_move(kind: type[Agent]) -> str | None:
    """Where `learn` leaves the move that `act` returns: `.name`, or `$name` for a global."""
    functions = own_functions(kind)
    if not {"act", "learn"} <= functions.keys() or is_bundled(act := functions["act"]):
        return None
    receiver = "".join(act.__code__.co_varnames[:1])
    acting = re.sub(rf"\${receiver}(?=\s)", "$self", spelled([act]))
    acting = re.sub(r"\$int\s(\$self\s\.\w+\s)\(\)\s", r"\1", acting)
    words, learning = acting.split(), spelled(reached(kind, "learn")).split()
    if ".learning" in words:  # it sees to evaluation itself
        return None
    for attribute, variable, index, local in re.findall(f"(?<!=){_KEPT}{_RESULT}", acting):
        name, is_local = attribute or variable, variable[1:] in act.__code__.co_varnames
        if is_local or (local and not re.search(rf"(?<!=){re.escape(local)}\sreturn\s", acting)):
            continue
        is_own_count = any(f"={word}" in words for word in index.split())
        if (name in learning and not is_own_count) if index else f"={name}" in learning:
            return str(name)
    return None


class _OutsideTraining(StandIn):
    @property
    def __func__(self) -> Callable[..., int]:
        """A compiled `act` keeps its speed in training."""
        own, is_training = type(self.__self__).act, self.__self__._space_.training
        return own if is_training and is_users_compiled(own) else super().__func__


def hand_over_in_training_only(agent: Agent) -> None:
    if handed_move(type(agent)):
        vars(agent)["act"] = _OutsideTraining(agent, _acting)


def _acting(kind: type[Agent]) -> Callable[..., int]:
    name = handed_move(kind) or ""
    hooks = spelled(reached(kind, "begin", "act", "learn", "finish"))
    is_cleared = re.search(rf"#None\s.*={re.escape(name)}\s", hooks) is not None
    attribute, is_greedy, own = name.removeprefix("."), plays_by_q(kind), kind.act

    @wraps(own)
    def act(self: Agent, s: Observation) -> int:
        if self._space_.training:
            return own(self, s if s.space is self._space_ else adopted(self, s))
        ours: Callable[..., int] = vars(self).pop("act")  # the agent's own code may call its `act`
        try:
            if is_greedy and isinstance(self, GreedyAgent):
                return self.best_move(s)
            if is_cleared and hasattr(self, attribute):
                setattr(self, attribute, None)
            return _first_move(self, adopted(self, s))
        finally:
            vars(self)["act"] = ours

    return act


def plays_by_q(kind: type[Agent]) -> bool:
    """`best_move` knows what it has learned."""
    if not (issubclass(kind, GreedyAgent) and overrides(kind, "q", GreedyAgent)):
        return False
    words = spelled(reached(kind)).split()
    tables = {".weights"} if kind.uses_features else {".Q"}
    return bool(own_functions(kind).keys() & {"q", "best_move"} or tables.intersection(words))


def _first_move(agent: Agent, s: Observation) -> int:
    """The one that it would choose if an episode began there."""
    start = s.copy()
    start.moves = 0
    agent.begin(start)
    return agent.act(start)
