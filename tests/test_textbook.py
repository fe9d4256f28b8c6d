"""Sutton and Barto's experiments, and what the learners reach with their default settings."""

import numpy as np
import pytest
from pytest import approx

from pacman import parse_grid, train_grid


def runs(agent, grid, count, episodes=0, **options):
    return (train_grid(agent, grid, episodes=episodes, seed=s, **options) for s in range(count))


def test_td_is_nearer_the_truth_than_monte_carlo_on_the_random_walk():
    def error(agent, alpha):
        learned = runs(agent, "walk", 40, 40, policy="random", alpha=alpha)
        return np.mean([run.rms_error() for run in learned])

    assert error("td", 0.1) < 0.07 < min(error("direct", alpha) for alpha in (0.01, 0.04, 0.1))


def test_sarsa_crosses_the_windy_grid_170_times_in_8200_moves():
    moves = [r.training.moves for r in runs("sarsa", "windy", 30, 170, alpha=0.5, epsilon=0.1)]
    assert np.mean(moves) == approx(8200, abs=130)


@pytest.mark.parametrize(("agent", "mean"), [("qlearn", -50), ("sarsa", -28)])
def test_on_the_cliff_sarsa_earns_more_while_it_explores(agent, mean):
    started = runs(agent, "cliffwalk", 30, 100, alpha=0.5, epsilon=0.1)
    assert np.mean([run.train(400).mean_score for run in started]) == approx(mean, abs=2)


@pytest.mark.parametrize(("planning", "episodes"), [(0, range(24, 29)), (5, [4, 5, 6]), (50, [3])])
def test_planning_shortens_the_way_through_the_dyna_maze(planning, episodes):
    new = runs("dyna", "dyna", 30, alpha=0.1, epsilon=0.1, planning=planning)
    moves = np.mean([[run.train(1).moves for _ in range(episodes[-1])] for run in new], axis=0)
    assert 1 + np.argmax(moves <= 25) in episodes


@pytest.mark.parametrize("grid", ["book", "bridge", "cliff", "maze", "discount"])
@pytest.mark.parametrize("agent", ["qlearn", "sarsa", "explorer", "dyna"])
def test_the_defaults_end_near_the_best_policy(agent, grid):
    run = train_grid(agent, grid, seed=0)
    assert run.policy_loss() <= 0.05 * run.world.mdp.payoffs.max()


@pytest.mark.parametrize("grid", ["bridge", "cliff", "maze", "discount"])
def test_so_does_policy_search(grid):
    run = train_grid("policysearch", grid, seed=0, episodes=30_000)
    assert run.policy_loss() <= 0.05 * run.world.mdp.payoffs.max()


def test_q_learning_crosses_the_bridge_without_noise():
    assert train_grid("qlearn", "bridge", noise=0, seed=0).policy_loss() == 0


def open_grid(side):
    rows = [["."] * side for _ in range(side)]
    rows[0][-1], rows[-1][0] = "+1", "S"
    return parse_grid("\n".join(map(" ".join, rows)))


@pytest.mark.parametrize(("agent", "side"), [("approxq", 15), ("approxq", 200), ("qlearn", 100)])
def test_they_learn_the_way_across_a_large_grid(agent, side):
    run = train_grid(agent, open_grid(side), seed=0)
    assert run.policy_loss() < 0.1 * max(1, -run.optimal_value)


def test_features_give_values_for_cells_that_were_never_seen():
    run = train_grid("approxq", open_grid(30), seed=0, episodes=1000)
    unseen = ~run.measures.seen & ~run.world.mdp.ending
    guesses = run.measures.estimates().values[unseen]
    assert unseen.sum() > 10
    assert np.corrcoef(guesses, run.measures.optimal[unseen])[0, 1] > 0.9


def test_the_landmarks_by_hand():
    run = train_grid("approxq", parse_grid("-2 . .\nS . +1"), features="landmarks", episodes=0)
    north, _, east, _ = run.world.new_start().features.tolist()
    assert list(run.weights) == [
        "bias",
        "distance to +1",
        "towards +1",
        "into -2",
        "past -2",
    ]
    assert (north, east) == (approx([1, 1, -1, 1, 0]), approx([1, 1 / 3, 1, 0, 0.5]))


def test_returns_and_sweeps_are_reported_and_plotted(cli, tmp_path):
    learned = cli("gridworld -l cliffwalk --agent sarsa --train 30 --seed 0 --json").json
    assert learned["train"]["mean_return"] <= -learned["train"]["moves"] / 30
    assert learned["optimal_value"] == approx(-13)
    assert cli("gridworld --iterations 3 --plot v.svg --json").json["train"]["sweeps"] == 3
    assert "largest change" in (tmp_path / "v.svg").read_text(encoding="utf-8")
    assert "unknown curve" in cli("gridworld --agent td --plot a.png --curves retrun").refusal
