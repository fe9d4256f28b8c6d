"""Learning curves as named series over the episodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from pacman.gridworld.grid import Cell
from pacman.learning.gridrun import GridRun
from pacman.learning.run import Progress, Run

WIN_RATE, SCORE = "win rate", "mean score"
RMS_ERROR, POLICY_LOSS = "RMS error", "policy loss"
PROBE_SHARE = 50  # a probe plays a fiftieth of the usual evaluation games: 20 on a small maze


@dataclass
class Curves:
    episodes: list[int] = field(default_factory=list)
    series: dict[str, list[float]] = field(default_factory=dict)

    def add(self, episodes: int, measures: dict[str, float]) -> None:
        self.episodes.append(episodes)
        for name, value in measures.items():
            self.series.setdefault(name, []).append(value)


def training_curves(run: Run) -> Curves:
    """The win rate and score of the training episodes, exploration and all."""
    curves = Curves()
    for point in run.curve:
        curves.add(point.episodes, {WIN_RATE: point.win_rate, SCORE: point.mean_score})
    return curves


def weight_curves(run: Run) -> Curves:
    curves, names = Curves(), list(run.weights)
    for point in run.curve:
        if names and len(point.weights) == len(names):
            curves.add(point.episodes, dict(zip(names, point.weights, strict=True)))
    return curves


def utility_name(cell: Cell) -> str:
    return f"U({cell[0]},{cell[1]})"


def measure(run: GridRun, cells: Sequence[Cell] = ()) -> dict[str, float]:
    """How far a grid agent is from the truth just now, and its utilities for those cells."""
    estimates, mdp = run.estimates(), run.world.mdp
    loss = math.nan if run.is_passive else run.policy_loss(estimates)
    utilities = {utility_name(cell): float(estimates.values[mdp.state(cell)]) for cell in cells}
    return {RMS_ERROR: run.rms_error(estimates), POLICY_LOSS: loss} | utilities


def probe(run: Run) -> dict[str, float]:
    """How well a maze agent plays just now, with exploration off."""
    games = run.agent.default_games(run.world) // PROBE_SHARE
    if not games:  # each game takes long, so the latest training episodes have to do
        return {WIN_RATE: run.curve[-1].win_rate, SCORE: run.curve[-1].mean_score}
    results = run.probe(games)
    return {WIN_RATE: results.win_rate, SCORE: results.mean_score}


def train_and_measure(
    run: Run,
    curves: Curves,
    episodes: int | None = None,
    cells: Sequence[Cell] = (),
    progress: Progress | None = None,
) -> None:
    """Train, and add to `curves` at each checkpoint. Measuring changes nothing that is learned."""
    checkpoints = len(run.curve)
    for batch in run.training_batches(episodes):
        if len(run.curve) > checkpoints:
            checkpoints = len(run.curve)
            curves.add(
                run.episodes, measure(run, cells) if isinstance(run, GridRun) else probe(run)
            )
        if progress:
            progress(run.training, batch)
