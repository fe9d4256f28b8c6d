"""Pacman as an MDP. `benchmarks/answers.py` has the figures for Berkeley's mazes."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support import E, N, W, agent_file, board, mazes

import pacman
from pacman import limits, parse_layout
from pacman.maze.exact import TooManyStates

TRAP = "%%%%%%%\n%.P  G%\n%%% %%%\n%%%.%%%\n%%%%%%%"


@pytest.mark.parametrize("agent", ["value", "policy"])
@pytest.mark.parametrize(("ghosts", "best"), [("random", 506.6667), ("chase", 506.7867)])
def test_tiny_has_the_known_answers(cli, agent, ghosts, best):
    report = cli(f"--agent {agent} -l tiny --ghosts {ghosts} --games 3000 --seed 0 --json").json
    assert (report["states"], report["best_win_chance"]) == (1043, approx(1))
    assert report["optimal_value"] == approx(best, abs=5e-5)
    assert report["eval"]["mean_score"] == approx(best, abs=0.15)


def test_the_panel_has_the_true_q_values():
    run = pacman.train("value", parse_layout("%%%%%%\n%. P.%\n%%%%%%"), gamma=0.5)
    values = run.agent.explain(run.world.new_start()).values
    assert values == approx(
        {E: 9 - 0.5 - 0.25 + 0.125 * 509, W: -1 + 4.5 - 0.25 - 0.125 + 509 / 16}
    )


@pytest.mark.parametrize(
    "options", [{"lives": 2}, {"levels": 2}, {"ghosts": "arcade", "lives": 2}, {"ghosts": "chase"}]
)
def test_games_score_what_the_model_promises(options):
    run = pacman.train("value", parse_layout(TRAP), seed=0, **options)
    assert run.evaluate(20_000).mean_score == approx(run.optimal_value, abs=12)


def test_a_chasers_outcomes_by_hand():
    s = board("%%%%%%%\n%.P G %\n%%%% %%\n%%%%%%%", ghosts="chase")
    outcomes = {(t.position(t.ghosts[0].cell), r): p for p, t, r in s.outcomes(E)}
    assert outcomes == approx(
        {((3, 2), -501): 0.8 + 0.2 / 3, ((5, 2), -1): 0.2 / 3, ((4, 1), -1): 0.2 / 3}
    )


@settings(max_examples=25)
@given(mazes(), st.sampled_from(["random", "chase", "arcade"]), st.integers(0, 12))
def test_outcomes_are_what_the_game_draws(layout, ghosts, turns):
    s = pacman.MazeWorld.make(layout, ghosts=ghosts, num_ghosts=2).new_start()
    for _ in range(turns):
        if not (following := s.successor(s.legal_moves[-1])).terminal:
            s = following
    expected, a = Counter(), s.legal_moves[0]
    for p, s_next, reward in s.outcomes(a):
        expected[s_next.key, reward] += p
    drawn = Counter((t.key, t.score - s.score) for t in (s.successor(a) for _ in range(300)))
    assert sum(expected.values()) == approx(1)
    assert drawn.keys() <= expected.keys()
    assert {key: drawn[key] / 300 for key in expected} == approx(dict(expected), abs=0.13)


def test_an_expectimax_of_ones_own_agrees_with_the_solver():
    def value(s, depth):
        if s.terminal or not depth:
            return 0
        sums = (
            sum(p * (r + value(t, depth - 1)) for p, t, r in s.outcomes(a)) for a in s.legal_moves
        )
        return max(sums)

    run = pacman.train("value", parse_layout(TRAP), ghosts="chase", iterations=6)
    start = run.world.new_start()
    assert value(start, 6) == approx(run.agent.value(start))


def test_a_table_is_measured_against_the_exact_answer(cli):
    def report(episodes):
        options = "--alpha 0.5 --alpha-halflife 50 --epsilon 1 --seed 0 --games 0 --exact --json"
        return cli(f"--agent qlearn -l tiny --train {episodes} {options}").json

    early, late = report(20), report(150_000)
    assert early["policy_loss"] > 100 > 5 > late["policy_loss"]
    assert early["rms_error"] > late["rms_error"]


def test_past_the_limit_it_says_how_fast_the_states_grow(cli, monkeypatch):
    monkeypatch.setattr(limits, "EXACT_STATES", 20_000)
    for command in ("--agent value -l medium", "--agent qlearn -l medium --exact"):
        assert (
            "over 20,000 lie within 8 moves of the start, and their number doubles every 0."
            in cli(command).refusal
        )


def test_a_crowd_of_ghosts_is_refused_too(monkeypatch):
    monkeypatch.setattr(limits, "TURN_OUTCOMES", 500)
    monkeypatch.setattr(limits, "EXACT_STATES", 5000)
    picture = "%" * 35 + f"\n%{'':33}%\n%P.{'G' * 31}%\n%{'':33}%\n" + "%" * 35
    with pytest.raises(TooManyStates):
        pacman.train("value", parse_layout(picture))
    with pytest.raises(pacman.InputError, match="over 500 ways"):
        board(picture).outcomes(N)


def test_a_solver_of_ones_own_solves_a_maze():
    body = """
    def sweep(self):
        for s in reversed(self.mdp.states):
            self.V[s] = max(
                sum(p * (r + self.gamma * self.V[t]) for p, t, r in self.mdp.transitions(s, a))
                for a in self.mdp.actions(s)
            )
    """
    run = pacman.train(agent_file(body, "Solver"), gamma=0.9)
    assert (run.rms_error(), run.policy_loss()) == approx((0, 0), abs=1e-5)
