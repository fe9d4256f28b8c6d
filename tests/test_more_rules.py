"""Monte Carlo, traces, planning and curiosity, on numbers worked by hand."""

import pytest
from pytest import approx
from support import E, N, S, make_run
from worked import A, B, at, drive, row

from pacman.learning.updates import highlights


def test_monte_carlo_moves_every_visit_towards_its_return():
    run = row("montecarlo", alpha=0.25)
    drive(run, N, N, E, E)
    from_a = -0.5 + 0.8 * 1.9
    second, first = -0.5 + 0.8 * from_a, -0.5 + 0.8 * (-0.5 + 0.8 * from_a)
    assert run.agent.Q[B, E] == approx(0.25 * 1.9)
    assert run.agent.Q[A, E] == approx(0.25 * from_a)
    assert run.agent.Q[A, N] == approx(0.25 * second + 0.25 * (first - 0.25 * second))
    assert run.agent.N[A].tolist() == [2, 0, 1, 0]


def test_monte_carlo_finishes_a_time_out_with_the_last_states_value():
    run = row("montecarlo", alpha=0.25, max_moves=1)
    run.agent.Q[B] = [2, 4, -1, 3]
    drive(run, E)
    assert run.agent.Q[A, E] == approx(0.25 * (-0.5 + 0.8 * 4))


def test_a_trace_fades_by_gamma_lambda_is_replaced_and_ends_with_its_episode():
    run = row("sarsa-lambda", alpha=0.25, epsilon=0, lambda_=0.5, living_reward=0)
    drive(run, N, N, E, E)
    step = 0.25 * 0.8 * 3
    assert run.agent.Q[B, E] == approx(step)
    assert run.agent.Q[A].tolist() == approx([step * 0.4**2, 0, step * 0.4, 0])
    assert highlights(run.agent).strengths == approx({(A, N): 0.16, (A, E): 0.4, (B, E): 1})
    drive(run, S)
    assert highlights(run.agent).strengths == {(A, S): 1}


def test_dyna_plans_with_the_counted_chances():
    run = row("dyna", alpha=0.25, planning=1)
    agent, s = run.agent, at(run, A)
    agent.Q[B], agent.Q[A] = [2, 4, -1, 3], [0, 0, 1, 6]
    agent.model.record(s, E, -2.0, s)
    agent.model.record(s, E, -0.5, at(run, B))
    drive(run, E)
    real = 1 + 0.25 * (-0.5 + 0.8 * 4 - 1)
    assert agent.Q[A, E] == approx(real + 0.25 * (-1 + 0.8 * (6 / 3 + 4 * 2 / 3) - real))
    assert highlights(agent).strengths == {(A, E): 1}


@pytest.mark.parametrize("world", ["maze", "grid"])
@pytest.mark.parametrize(
    ("agent", "off", "plain"),
    [("dyna", "planning", "qlearn"), ("sarsa-lambda", "lambda_", "sarsa")],
)
def test_without_its_extra_it_is_the_plain_method(world, agent, off, plain):
    rates = {"alpha": 0.3, "epsilon": 0.2, "gamma": 0.8}
    runs = make_run(world, agent, 0, **rates, **{off: 0}), make_run(world, plain, 0, **rates)
    for run in runs:
        run.train(50)
    assert approx(runs[1].agent.Q) == runs[0].agent.Q


def test_curiosity_steers_the_choice_and_never_the_values():
    run = row("qlearn", alpha=0.25, epsilon=0, curiosity=10, boredom=0.5)
    run.agent.Q[A] = [0.3, 0, 0, -1]
    loop = drive(run, N)  # its novelty is now 1 + 0.5 × (0.9 − 1)
    assert run.agent.Q[A, N] == approx(0.3 + 0.25 * (-0.5 + 0.8 * 0.3 - 0.3))
    assert loop.next_move() in (S, E)
    assert run.loop().next_move() == N


@pytest.mark.parametrize("given", [{"epsilon": 0}, {"epsilon": 0.1}, {"ne": 3}])
def test_a_given_way_of_exploring_is_the_only_one(given):
    assert row("qlearn").settings["curiosity"] > 0
    assert row("qlearn", **given).settings["curiosity"] == 0
