"""The measures, worked by hand. Without noise, A is worth 1.02 and B 1.9."""

import math
from itertools import pairwise

import pytest
from pytest import approx
from support import E, N, W, totals
from worked import A, B, drive, row

import pacman
from pacman import Results


def test_rms_error_covers_the_cells_seen_and_no_exit():
    run = row("qlearn", alpha=0.25)
    assert math.isnan(run.rms_error())
    drive(run, N)
    run.agent.Q[A], run.agent.Q[B] = [0, 0, 1.32, 0], [1.5, 0, 0, 0]
    assert run.rms_error() == approx(0.3)
    drive(run, E, E)
    run.agent.Q[A], run.agent.Q[B] = [0, 0, 1.32, 0], [1.5, 0, 0, 0]
    assert run.rms_error() == approx(math.sqrt((0.3**2 + 0.4**2) / 2))


def test_a_passive_learners_error_is_against_its_own_policy():
    run = row("td", policy="random")
    drive(run, E, E)
    run.agent.V[[A, B]] = [-1.1, -0.7]  # the truth is −1.4 and −0.3
    assert run.rms_error() == approx(math.sqrt((0.3**2 + 0.4**2) / 2))
    assert run.policy_loss() == approx(1.02 + 1.4, abs=1e-6)


def test_policy_loss_follows_the_policy_as_it_changes():
    run = row("qlearn")
    drive(run, E, E)
    run.agent.Q[B] = [0, 0, 2, 0]
    for q, value in [
        ([0, 0, 2, 0], 1.02),
        ([0, 0, 0, 2], -0.5 / (1 - 0.8)),
        ([2, 0, 2, 0], (-0.5 + 0.8 * 1.9 / 2) / (1 - 0.8 / 2)),  # a tie is tossed for
    ]:
        run.agent.Q[A] = q
        assert run.policy_loss() == approx(1.02 - value, abs=1e-6)


def test_totals_count_wins_losses_and_time_outs_alike():
    results = drive(row("qlearn", "-2 S +3", max_moves=2), E, N, W, N, N).take_results()
    assert (results.games, results.wins, results.timeouts, results.moves) == (3, 1, 1, 5)
    assert results.total_score == approx((-0.5 + 3) + (-1 - 2) + -1)


def test_a_point_of_the_curve_covers_the_episodes_since_the_last():
    run, twin = (row("td", "-2 S +3", policy="random") for _ in range(2))
    run.train(60)
    games = [twin.train(1) for _ in range(60)]
    ends = [point.episodes for point in run.curve]
    spans = [sum(games[start:end], Results()) for start, end in pairwise([0, *ends])]
    assert ends[-1] == 60 > len(ends)
    assert [point.win_rate for point in run.curve] == [span.win_rate for span in spans]
    assert [point.mean_score for point in run.curve] == [span.mean_score for span in spans]


def test_results_add_up_and_average_over_games():
    results = Results(3, 1, 1, 20, -4.0, 0.5) + Results(5, 2, 0, 16, 14.0, 0.25)
    assert results == Results(8, 3, 1, 36, 10.0, 0.75)
    assert (results.win_rate, results.mean_score, results.mean_moves) == (3 / 8, 10 / 8, 36 / 8)


@pytest.mark.parametrize(
    "options", [{"policy": "E", "noise": 0.8}, {"policy": "random"}], ids=["world", "agent"]
)
def test_evaluation_has_other_luck_than_training(options):
    # A passive learner plays alike in both, so only luck can tell them apart.
    def lengths(learning):
        loop = row("td", **options).loop(learning)
        return [loop.advance(10_000, game + 1) or loop.state.moves for game in range(20)]

    assert lengths(True) == lengths(True)
    assert len(set(lengths(True))) > 5
    assert sum(a == b for a, b in zip(lengths(True), lengths(False), strict=True)) < 8
    run = row("td", **options)
    assert totals(run.evaluate(20))[2] == sum(lengths(False))


def test_a_loss_that_would_take_long_is_bounded_from_below(monkeypatch):
    run = pacman.train_grid("qlearn", "maze", episodes=1, seed=0)
    estimates, exact = run.measures.estimates(), run.policy_loss()
    monkeypatch.setattr("pacman.learning.measures.HUGE", 0)
    monkeypatch.setattr("pacman.planning.solvers.QUICK_BACKUPS", 5 * run.measures.mdp.size)
    loss = run.measures.quick_loss(estimates)
    assert math.isnan(loss.exact) and 0 < loss.at_least < exact
