"""Features, judged by how often an agent wins with them."""

import dis
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, pairwise
from pathlib import Path

import numpy as np

from pacman.course import borrowing
from pacman.course.cases import Case
from pacman.course.exercise import Answer, Exercise, explained
from pacman.course.verdict import Verdict
from pacman.errors import DivergenceError, PluginError
from pacman.learning.reading import function_of, own_functions
from pacman.learning.results import Results
from pacman.learning.run import AnyRun
from pacman.maze.features import Feature, FeatureChoice, choose_features
from pacman.maze.state import State

SAMPLED_MOVES = 1000
MOSTLY = 0.6
LARGE = 2
DIVERGED = "The weights diverge in training."
SHORT_OF_THE_GOAL = 0.8  # the most credit without reaching it


@dataclass(kw_only=True)
class Design(Exercise):
    """Training is a matter of luck, so the best of a few seeds counts. They are always the same:
    there is nothing to memorise, and a student must know that a pass will be one when graded.
    """

    reference: FeatureChoice
    world: Case
    win_rate: float
    agent: str = "approxq"
    episodes: int = 40
    games: int = 100
    seeds: Sequence[int] = (1, 2, 3)
    seconds: float = 20

    def rehearse(self, seed: int, in_full: bool = False) -> None:
        try:
            if (results := self._best(self.reference)[1]).win_rate < self.win_rate:
                raise ValueError(f"its reference wins only {results.win_rate:.0%}")
        except Exception as error:
            raise self.broken(error) from error

    def judge(self, answer: Answer, seed: int) -> Verdict:
        given = [answer] if isinstance(answer, Path) else own_functions(answer).values()
        features = list(choose_features(given).values())
        if loan := borrowing.in_features(feature.function for feature in features):
            return self.verdict(0, loan)
        try:
            case, results = self._best(features)
        except PluginError as error:
            return self.verdict(0, explained(error))
        outcome = f"It wins {results.wins} of {results.games} games on {case.layout}"
        if results.win_rate >= self.win_rate:
            return self.verdict(1, f"{outcome}.")
        verdict = self.verdict(
            SHORT_OF_THE_GOAL * results.win_rate / self.win_rate,
            f"{outcome}, and must win {self.win_rate:.0%}." if results.moves else DIVERGED,
        )
        if results.moves:
            deaths = results.games - results.wins - results.timeouts
            verdict.lines.append(f"A ghost ends {deaths} of them, and time {results.timeouts}.")
        slips = chain(_moves_for_cells(features), _slips(case.start(self.agent, features=features)))
        if slip := next(slips, None):
            verdict.name_slip(slip)
        if isinstance(answer, Path) and results.moves:
            training = "--agent", self.agent, "--features", answer, "--train", self.episodes
            verdict.window = case.words(*training, "--games", self.games, "--game", "lost")
        return verdict

    def _best(self, features: FeatureChoice) -> tuple[Case, Results]:
        attempts = []
        for case in (replace(self.world, seed=seed) for seed in self.seeds):
            try:
                (run := case.start(self.agent, features=features)).train(self.episodes)
                attempts.append((case, results := run.evaluate(self.games)))
            except DivergenceError:
                attempts.append((case, results := Results(self.games)))
            if results.win_rate >= self.win_rate:
                break
        return max(attempts, key=lambda attempt: attempt[1].wins)


def _moves_for_cells(features: list[Feature]) -> Iterator[str]:
    """Both are small numbers, so nothing complains of `state.has_dot(move)`."""
    for function in filter(None, (function_of(feature.function) for feature in features)):
        steps, moves = [*dis.get_instructions(function)], function.__code__.co_varnames[1:2]
        for (method, argument), following in zip(pairwise(steps), steps[2:], strict=False):
            is_alone = argument.argval in moves and following.opname in ("PRECALL", "CALL")
            if is_alone and _takes_cell(name := str(method.argval)):
                yield (
                    f"A move for a cell: {function.__name__} gives the move to {name}, which takes "
                    "a cell. Give it state.next_cell(move)."
                )


def _takes_cell(name: str) -> bool:
    method = function_of(getattr(State, name, None))
    return method is not None and list(inspect.signature(method).parameters) == ["self", "cell"]


def _slips(untrained: AnyRun) -> Iterator[str]:
    """The likeliest causes first, from the features in a few aimless games."""
    loop, states = untrained.loop(), list[State]()
    for _ in range(SAMPLED_MOVES):
        loop.advance()
        states += [] if loop.state.terminal else [loop.state.copy()]
    sizes = np.abs([s.features for s in states]).max(axis=(0, 1))
    for name, size in zip(untrained.world.feature_names, sizes, strict=True):
        if size > LARGE:
            yield f"An unscaled feature: {name} reaches {size:,.4g}. Keep it from -1 to 1."
    if not any(np.ptp(s.features[list(s.legal_moves)], axis=0).any() for s in states):
        yield "Ignoring the move: no feature differs between moves. Use state.next_cell(move)."
    if not _is_seen(states, lambda s, a: s.distance_to_ghost(s.next_cell(a)) <= 1):
        yield "Too little fear: no feature tells that a ghost can reach where the move leads."
    far = [s for s in states if s.distance_to_dot(s.pacman) > 2]
    if not _is_seen(far, lambda s, a: s.distance_to_dot(s.next_cell(a))):
        yield "No way to the food: no feature tells which move leads towards a far dot."


def _is_seen(states: list[State], fact: Callable[[State, int], float]) -> bool:
    """Some feature mostly ranks a state's moves as that fact does, or the other way round."""
    agreements = [
        np.sign((s.features[a] - s.features[b]) * (float(fact(s, a)) - fact(s, b)))
        for s in states
        for a, b in combinations(s.legal_moves, 2)
        if fact(s, a) != fact(s, b)
    ]
    return not agreements or bool(np.abs(np.mean(agreements, axis=0)).max() > MOSTLY)
