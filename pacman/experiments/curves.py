"""Learning curves as named series over the episodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from pacman.errors import unknown
from pacman.learning import solver
from pacman.learning.curve import next_checkpoint
from pacman.learning.results import Results
from pacman.learning.run import AnyRun, Progress, Run
from pacman.planning.solvers import TOLERANCE

WIN_RATE, SCORE = "win rate", "mean score"
RMS_ERROR, POLICY_LOSS = "RMS error", "policy loss"
RETURN, MOVES, CHANGE = "return per episode", "moves per episode", "largest change"
EPISODES, VALUES = "episodes finished", "utilities"  # these two panels are made from other series
PANELS = {
    "return": RETURN,
    "moves": MOVES,
    "episodes": EPISODES,
    "error": RMS_ERROR,
    "loss": POLICY_LOSS,
    "values": VALUES,
    "wins": WIN_RATE,
    "score": SCORE,
}
MOST_SWEEPS = 2000  # in a plot
PROBE_SHARE = 50  # a probe plays a fiftieth of the usual evaluation games: 20 on a small maze


@dataclass
class Curves:
    episodes: list[int] = field(default_factory=list)
    series: dict[str, list[float]] = field(default_factory=dict)

    def add(self, episodes: int, measures: dict[str, float]) -> None:
        self.episodes.append(episodes)
        for name, value in measures.items():
            self.series.setdefault(name, []).append(value)


def named(panels: str | None) -> list[str]:
    """The series that `--curves` asks for."""
    words = [word.strip().lower() for word in panels.split(",")] if panels is not None else []
    for word in (word for word in words if word not in PANELS):
        raise unknown("curve", word, PANELS)
    return [PANELS[word] for word in dict.fromkeys(words)]


def training_curves(run: AnyRun) -> Curves:
    """The win rate and score of the training episodes, exploration and all."""
    curves = Curves()
    for point in run.curve:
        curves.add(point.episodes, {WIN_RATE: point.win_rate, SCORE: point.mean_score})
    return curves


def weight_curves(run: AnyRun) -> Curves:
    curves, names = Curves(), list(run.weights)
    for point in run.curve:
        if names and len(point.weights) == len(names):
            curves.add(point.episodes, dict(zip(names, point.weights, strict=True)))
    return curves


def utility_name(run: AnyRun, state: int) -> str:
    return f"U{run.measures.mdp.label(state)}"


def measure(run: AnyRun, states: Sequence[int] = ()) -> dict[str, float]:
    """How far an agent is from the truth just now, and its values for those states."""
    measures = run.measures
    estimates, is_passive = measures.estimates(with_q=False), run.learns and run.agent._followed_
    loss = math.nan if is_passive else measures.policy_loss(estimates)
    utilities = {utility_name(run, s): float(estimates.values[s]) for s in states}
    return {RMS_ERROR: measures.rms_error(estimates), POLICY_LOSS: loss} | utilities


def convergence(run: AnyRun) -> Curves:
    """A solver's own sweeps from the beginning, never its shortcut."""
    fresh: AnyRun = Run(run.request.afresh())
    agent, curves, is_moving = fresh.agent, Curves(), True
    assert isinstance(agent, solver.Solver)
    while is_moving and agent.sweeps < (agent.iterations if agent.iterations >= 0 else MOST_SWEEPS):
        with fresh.evaluating():
            is_moving = solver.step(agent) and not 0 < agent._changes_[-1] < TOLERANCE
            solver.choose_moves(agent)
        if not is_moving or agent.sweeps == next_checkpoint(agent.sweeps - 1) or agent.sweeps < 30:
            curves.add(agent.sweeps, {CHANGE: agent._changes_[-1]} | measure(fresh))
    return curves


def _checkpoint(run: AnyRun, states: Sequence[int]) -> dict[str, float]:
    latest = {RETURN: run.curve[-1].mean_score, MOVES: run.curve[-1].mean_moves}
    return latest | (measure(run, states) if run.world.is_measured else probe(run))


def probe_games(run: AnyRun) -> int:
    return run.default_games // PROBE_SHARE


def probe(run: AnyRun) -> dict[str, float]:
    """How well an agent plays just now, with exploration off."""
    games = probe_games(run)
    if not games:  # each game takes long, so the latest training episodes have to do
        return {WIN_RATE: run.curve[-1].win_rate, SCORE: run.curve[-1].mean_score}
    results = run.evaluate(games)
    return {WIN_RATE: results.win_rate, SCORE: results.mean_score}


def train_and_measure(
    run: AnyRun,
    curves: Curves,
    episodes: int | None = None,
    states: Sequence[int] = (),
    progress: Progress | None = None,
) -> None:
    """Train, and add to `curves` at each checkpoint. Measuring changes nothing that is learned."""
    checkpoints = len(run.curve)

    def look(so_far: Results, latest: Results) -> None:
        nonlocal checkpoints
        if len(run.curve) > checkpoints:
            checkpoints = len(run.curve)
            curves.add(run.episodes, _checkpoint(run, states))
        if progress:
            progress(so_far, latest)

    run.train(episodes, look)
