"""One plain sentence on why an agent moves as it does, made from its own numbers."""

import math

from pacman.core.moves import NAMES
from pacman.learning.agent import Explanation
from pacman.ui.maze.glossary import Glossary, spelled
from pacman.ui.theme import number

WORTH_SAYING = 0.5  # a second reason, as a share of the first


def ranked(explanation: Explanation, chosen: int | None) -> list[int]:
    """The chosen move first, then the others from best to worst."""
    return sorted(explanation.values, key=lambda a: (a != chosen, -explanation.values[a]))


def sentence(explanation: Explanation, chosen: int | None, glossary: Glossary) -> str:
    values, (move, *others) = explanation.values, ranked(explanation, chosen)
    if chosen is not None and values.get(chosen, -math.inf) < max(values.values()):
        best = ranked(explanation, None)[0]
        return f"{NAMES[chosen].title()}, though it rates {NAMES[best]} higher."
    start = NAMES[move].title() if move == chosen else f"It would go {NAMES[move]}"
    reason = _reason(explanation, move, others[0], glossary) if others else "there is no other way"
    return f"{start}: {reason}."


def _reason(explanation: Explanation, move: int, rival: int, glossary: Glossary) -> str:
    lead, visits = explanation.values[move] - explanation.values[rival], explanation.visits
    if visits and not any(visits.values()) and not lead:
        return "a guess, since it has never been in this state"
    if not lead:
        return f"a toss-up, since it rates {NAMES[rival]} the same"
    if reason := _deciding_terms(explanation, move, rival, glossary):
        return reason
    weightiest = max(explanation.influences, key=lambda i: i.favours(move, rival), default=None)
    if weightiest and weightiest.favours(move, rival) >= WORTH_SAYING * lead:
        thing = "the " if weightiest.position else ""
        return f"{thing}{spelled(weightiest.label)} counts most against {NAMES[rival]}"
    if visits and not visits.get(move):
        return "it is untried here, and what was tried looks worse"
    if visits and not visits.get(rival):
        return f"it has paid off here, and {NAMES[rival]} is untried"
    margin = number(lead) if lead >= 0.005 else "a hair"
    if visits:
        return f"it has paid better here than {NAMES[rival]}, by {margin}"
    return f"it is rated {margin} above {NAMES[rival]}"


def _deciding_terms(explanation: Explanation, move: int, rival: int, glossary: Glossary) -> str:
    """The one or two that favour `move` most. Empty unless the terms add up to its lead."""
    if not explanation.features.keys() >= {move, rival}:
        return ""
    names, features = list(explanation.weights), explanation.features
    pairs = dict(zip(names, zip(features[move], features[rival], strict=True), strict=True))
    gains = {name: explanation.weights[name] * (a - b) for name, (a, b) in pairs.items()}
    lead = explanation.values[move] - explanation.values[rival]
    if not math.isclose(sum(gains.values()), lead, rel_tol=1e-4, abs_tol=1e-9):
        return ""
    strongest: dict[str, str] = {}  # on each topic
    for name in sorted((name for name in gains if gains[name] > 0), key=lambda n: -gains[n]):
        strongest.setdefault(glossary.topic(name), name)
    deciding = list(strongest.values())[:2]
    phrases: dict[str, dict[str, None]] = {}  # by the move that they describe
    for name in (n for n in deciding if gains[n] >= WORTH_SAYING * gains[deciding[0]]):
        subject = "it" if pairs[name][0] > pairs[name][1] else NAMES[rival]
        phrases.setdefault(subject, {})[glossary.phrase(name, min(pairs[name]))] = None
    return ", and ".join(f"{subject} {' and '.join(said)}" for subject, said in phrases.items())
