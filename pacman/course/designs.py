"""Features, judged by how often an agent wins with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pacman.course import borrowing
from pacman.course.cases import Case
from pacman.course.exercise import Answer, Exercise
from pacman.course.verdict import Verdict
from pacman.errors import DivergenceError
from pacman.learning.reading import own_functions
from pacman.learning.results import Results
from pacman.learning.run import AnyRun
from pacman.maze.features import FeatureChoice, choose_features
from pacman.maze.state import State

SAMPLED_MOVES = 300
DAWDLING = 20  # moves since the last dot
LARGE = 2
SHORT_OF_THE_GOAL = 0.8  # the most credit without reaching it


class Attempt(NamedTuple):
    case: Case
    run: AnyRun
    results: Results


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
            if (results := self._best(self.reference).results).win_rate < self.win_rate:
                raise ValueError(f"its reference wins only {results.win_rate:.0%}")
        except Exception as error:
            raise self.broken(error) from error

    def judge(self, answer: Answer, seed: int) -> Verdict:
        given = [answer] if isinstance(answer, Path) else own_functions(answer).values()
        features = list(choose_features(given).values())
        if loan := borrowing.in_features(feature.function for feature in features):
            return self.verdict(0, loan)
        case, run, results = self._best(features)
        outcome = f"It wins {results.wins} of {results.games} games on {case.layout}"
        outcome = outcome if results.moves else "Its weights diverge, so it wins no game"
        if results.win_rate >= self.win_rate:
            return self.verdict(1, f"{outcome}.")
        verdict = self.verdict(
            SHORT_OF_THE_GOAL * results.win_rate / self.win_rate,
            f"{outcome}, and must win {self.win_rate:.0%}.",
        )
        if slip := next(_slips(run, results), None):
            verdict.name_slip(slip)
        if isinstance(answer, Path):
            training = "--agent", self.agent, "--features", answer, "--train", self.episodes
            verdict.window = case.words(*training, "--games", self.games, "--game", "lost")
        return verdict

    def _best(self, features: FeatureChoice) -> Attempt:
        attempts = []
        for seed in self.seeds:
            attempts.append(self._attempt(replace(self.world, seed=seed), features))
            if attempts[-1].results.win_rate >= self.win_rate:
                break
        return max(attempts, key=lambda attempt: attempt.results.wins)

    def _attempt(self, case: Case, features: FeatureChoice) -> Attempt:
        try:
            (run := case.start(self.agent, features=features)).train(self.episodes)
            return Attempt(case, run, run.evaluate(self.games))
        except DivergenceError:
            return Attempt(case, case.start(self.agent, features=features), Results(self.games))


def _slips(run: AnyRun, results: Results) -> Iterator[str]:
    """The likeliest causes first, from the features in a few of its games."""
    loop, states = run.loop(), list[State]()
    while len(states) < SAMPLED_MOVES:
        loop.advance()
        states += [] if loop.state.terminal else [loop.state.copy()]
    samples = [s.features[list(s.legal_moves)] for s in states]  # [move, feature]
    every, names = np.vstack(samples), run.world.feature_names
    for name, size in zip(names, np.abs(every).max(axis=0), strict=True):
        if size > LARGE:
            yield f"An unscaled feature: {name} reaches {size:,.4g}. Keep it from -1 to 1."
    tell_moves_apart = np.ravel(np.max([np.ptp(sample, axis=0) for sample in samples], axis=0))
    if not tell_moves_apart.any():
        yield "Ignoring the move: no feature differs between moves. Use state.next_cell(move)."
    deaths = results.games - results.wins - results.timeouts
    hunger = np.mean([s.hunger for s in states])
    if results.timeouts > deaths or (hunger > DAWDLING and results.mean_moves > 4 * DAWDLING):
        yield "No way to the food: it goes long without a dot. Does a feature lead to far ones?"
    if deaths and results.moves:
        advice = "Does a feature say that a ghost can reach the cell that the move leads to?"
        yield f"Too little fear: a ghost catches it in {deaths} games. {advice}"
