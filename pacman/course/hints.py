"""What the commonest errors in an answer mean, where Python's own words don't say."""

import re

from pacman.learning.agent import Agent
from pacman.learning.linear import LinearAgent
from pacman.learning.passive import PassiveAgent
from pacman.learning.solver import Solver
from pacman.learning.table import TableAgent

# CS188's names, and ours.
NAMES = {
    "getStates": "self.mdp.states",
    "getPossibleActions": "self.mdp.actions(s)",
    "getTransitionStatesAndProbs": "self.mdp.transitions(s, a), as (probability, state, reward)",
    "getReward": "the last part of each of self.mdp.transitions(s, a)",
    "isTerminal": "self.mdp.is_terminal(s)",
    "discount": "self.gamma",
    "getLegalActions": "s.legal_moves",
    "getQValue": "self.q(s, a)",
    "getValue": "self.value(s)",
    "computeValueFromQValues": "self.value(s)",
    "getPolicy": "self.best_move(s)",
    "computeActionFromQValues": "self.best_move(s)",
    "getWeights": "self.weights",
    "featExtractor": "s.features[a]",
    "getFeatures": "s.features[a]",
}
_BAD_INDEX = "only integers|indices must be|arrays used as indices"
_AS_DICTIONARY = "ndarray' object has no attribute '(get|items|keys|values|setdefault)'"
_BY_COORDINATES = "too many indices|truth value of an array"
_HINTS: list[tuple[type[Agent], str, str]] = [
    (
        Solver,
        f"{_BAD_INDEX}|values to unpack",
        "Each of self.mdp.transitions(s, a) is (probability, next state, reward), in that order.",
    ),
    (
        LinearAgent,
        f"{_BAD_INDEX}|{_AS_DICTIONARY}",
        "s.features[a] is an array, and so is self.weights unless you assign a dictionary. Write "
        "`for i, f in enumerate(s.features[a])`.",
    ),
    (
        TableAgent,
        _BY_COORDINATES,
        "self.Q is an array. Its indices are the state itself and the move, as in self.Q[s, a]. "
        "For coordinates as keys, assign a dictionary to it in setup.",
    ),
    (
        TableAgent,
        "'State' object has no attribute '[xy]'",
        "Only a grid's states have x and y. In the maze too, the state itself can be a key.",
    ),
    (
        PassiveAgent,
        _BY_COORDINATES,
        "self.V is an array. Its index is the state itself, as in self.V[s]. For coordinates as "
        "keys, assign a dictionary to it in setup.",
    ),
    (
        Agent,
        _AS_DICTIONARY,
        "The base class's tables are arrays that have every state from the start, so read them "
        "with [ ], as in self.V[s] or self.Q[s, a]. Or assign a dictionary in setup.",
    ),
]


def hints(problem: str, kind: type[Agent]) -> list[str]:
    """At most one."""
    missing = re.search(r"has no attribute '(\w+)'", problem)
    if missing and missing[1] in NAMES:
        return [f"Here, CS188's {missing[1]} is {NAMES[missing[1]]}."]
    fitting = (
        hint for base, sign, hint in _HINTS if issubclass(kind, base) and re.search(sign, problem)
    )
    return list(fitting)[:1]
