import json
import os
import signal
import sys

import numpy as np
import pytest
from support import E, N, S, W, board, make_run, python

import pacman
from pacman import InputError, parse_layout
from pacman.learning.table import TableFull, table_states

CORRIDOR = parse_layout("%%%%%%\n%P  .%\n%%%%%%")


@pytest.mark.parametrize(
    ("agent", "options", "floor"),
    [
        ("approxq", {}, 0.95),
        ("approxq", {"ghosts": "chase"}, 0.8),
        ("approxq", {"ghosts": "arcade"}, 0.8),
        ("approxq", {"features": "classic", "episodes": 50}, 0.8),
        ("approxq", {"features": "lecture"}, 0.85),
        ("policysearch", {"episodes": 6000}, 0.95),
        ("qlearn", {"episodes": 2000}, 0.98),
        ("sarsa", {"episodes": 2000}, 0.98),
    ],
)
def test_learners_win_and_do_not_dither(agent, options, floor):
    results = pacman.train(agent, seed=0, **options).evaluate(500)
    assert results.win_rate >= floor
    assert results.timeouts / results.games < 0.005


@pytest.mark.parametrize(
    "maze",
    [
        "%%%%%%%%%%%%\n%.        P%\n%%%%%%%%%%%%",
        "%%%%%%%%%\n%..   ..%\n%%%%.%% %\n%   P   %\n%.%% %%.%\n%.%    .%\n%%%%%%%%%",
    ],
)
def test_it_does_not_dither_where_food_is_sparse_and_no_ghost_hurries_it(maze):
    assert pacman.train("approxq", parse_layout(maze), seed=0).evaluate(50).win_rate == 1


def test_measuring_the_curve_changes_nothing_that_is_learned(cli):
    command = "--agent approxq --train 30 --games 0 --seed 0 --json"
    assert cli(f"{command} --plot a.svg").json["weights"] == cli(command).json["weights"]


def test_lookahead_beats_its_own_guide_in_a_hard_maze():
    options = {
        "layout": "small",
        "ghosts": "chase",
        "episodes": 300,
        "alpha": 0.05,
        "win_bonus": 5000,
        "seed": 0,
        "features": "classic",
    }
    guide, searcher = (pacman.train(agent, **options) for agent in ("policysearch", "lookahead"))
    assert searcher.weights == guide.weights
    assert searcher.evaluate(40).win_rate > guide.evaluate(400).win_rate + 0.25


def test_one_q_learning_update_by_hand():
    run = make_run("maze", "qlearn", 0, layout=CORRIDOR, alpha=0.5, gamma=0.9)
    loop = run.loop(learning=True)
    loop.begin()
    start = loop.state.row
    run.agent.Q[start + 1] = [99, 99, 4, 2]  # north and south are walls, so they mustn't count
    loop.advance()
    assert run.agent.Q[start, E] == 0.5 * (-1 + 0.9 * 4)


def test_one_sarsa_update_uses_the_move_that_follows():
    for seed in range(8):
        run = make_run("maze", "sarsa", seed, layout=CORRIDOR, alpha=1, gamma=1, epsilon=1)
        loop = run.loop(learning=True)
        loop.begin()
        run.agent.Q[2] = [0, 0, 4, 2]
        loop.advance()
        assert run.agent.Q[1, E] == {E: 3, W: 1}[loop.next_move()]


def test_one_approximate_update_by_hand():
    run = make_run("maze", "approxq", 0, layout=CORRIDOR, features="classic", alpha=0.5, gamma=0.8)
    run.agent.weights[:] = [10, 0, 0, -18]
    loop = run.loop(learning=True)
    loop.advance()
    q, future = 1 - 18 * 2 / 180, 1 - 18 * 1 / 180
    difference = -1 + 0.8 * future - q
    expected = [10 + 0.5 * difference * 0.1, 0, 0, -18 + 0.5 * difference * 2 / 180]
    assert run.agent.weights.tolist() == pytest.approx(expected)


def test_a_time_out_bootstraps_and_a_win_does_not():
    run = make_run("maze", "qlearn", 0, layout=CORRIDOR, alpha=1, gamma=1, max_moves=1)
    run.agent.Q[2] = 7
    assert run.train(1).timeouts == 1
    assert run.agent.Q[1, E] == -1 + 7
    run = pacman.train("qlearn", CORRIDOR, episodes=300, seed=0, alpha=1, gamma=1, epsilon=1)
    assert run.agent.Q[1:4, E].tolist() == [507, 508, 509]


def test_ties_break_uniformly_over_the_legal_moves():
    agent = make_run("maze", "approxq", 0, features="classic").agent
    state = board("%%%%%\n%% %%\n% P.%\n%%%%%", features="classic")
    counts = np.bincount([agent.act(state) for _ in range(6000)], minlength=4) / 6000
    assert counts[[N, S, E, W]] == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.025)


def test_evaluation_games_are_not_training_games():
    run = make_run("maze", "qlearn", 0, layout="medium", epsilon=0, alpha=0)
    trained, evaluated = run.train(50), run.evaluate(50)
    assert trained.total_score != evaluated.total_score


def test_divergence_stops_the_run_and_spoils_no_save(cli):
    cli("--agent approxq --train 5 --games 0 --save mine.agent --json")
    before = pacman.load("mine.agent").weights
    outcome = cli(
        "--agent approxq --alpha 1 --gamma 1 --train 500 --seed 0 --save mine.agent --json"
    )
    assert "Lower --alpha" in outcome.refusal
    assert pacman.load("mine.agent").weights == before


def test_the_table_is_capped_and_what_it_learned_is_kept(cli):
    with pytest.raises(TableFull, match="approxq"):
        pacman.train("qlearn", "medium", max_states=3000)
    outcome = cli("--agent qlearn -l medium --set max_states=3000 --json")
    assert "approxq" in outcome.err
    assert 3000 <= outcome.json["table_states"] <= 3001
    assert table_states(pacman.load(outcome.json["saved"]).agent) == outcome.json["table_states"]


def test_the_learning_curve_stays_small_however_long_the_run():
    run = pacman.train("qlearn", episodes=200_000, seed=0)
    assert len(run.curve) < 130
    assert {1, 10, 100, 1000, 200_000} <= {point.episodes for point in run.curve}


def test_seed_zero_gives_the_same_output_in_any_process():
    def output(hash_seed):
        command = ["-m", "pacman", "--agent", "qlearn", "--train", "300", "--seed", "0", "--json"]
        result = json.loads(python(*command, PYTHONHASHSEED=hash_seed).stdout)
        return result["seed"], result["train"]["moves"], result["eval"]["mean_score"]

    assert output("1") == output("2")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_keeps_what_was_learned(cli, monkeypatch):
    def press_ctrl_c(agent):
        if agent.episodes >= 20:
            os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(pacman.LinearAgent, "_tend_", press_ctrl_c)
    outcome = cli("--agent approxq --train 1000000 --save mine.agent --headless")
    assert outcome.status == 130
    assert "watch mine.agent" in outcome.out
    assert 20 <= pacman.load("mine.agent").episodes < 100


def test_the_wilson_interval():
    assert pacman.Results(games=100, wins=93).win_interval == pytest.approx(
        (0.8625, 0.9657), abs=1e-4
    )


@pytest.mark.parametrize(
    "options",
    [
        {"alpha": float("nan")},
        {"lives": 1.5},
        {"episodes": -1},
        {"seed": "1"},
        {"layout": 3},
        {"alhpa": 1},
    ],
)
def test_the_api_refuses_bad_options(options):
    with pytest.raises(InputError):
        pacman.train(**options)
