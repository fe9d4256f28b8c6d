import itertools

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pacman import GridWorld, InputError, Planner, parse_grid, train_grid
from pacman.core.policy import Policy

X = None
TABLES = [
    ({}, [[0.8116, 0.8678, 0.9178, 1], [0.7616, X, 0.6603, -1], [0.7053, 0.6553, 0.6114, 0.3879]]),
    (
        {"reward_on": "entry"},
        [[0.8516, 0.9078, 0.9578, 0], [0.8016, X, 0.7003, 0], [0.7453, 0.6953, 0.6514, 0.4279]],
    ),
    (
        {"gamma": 0.9, "living_reward": 0},
        [[0.6450, 0.7444, 0.8478, 1], [0.5663, X, 0.5719, -1], [0.4907, 0.4308, 0.4755, 0.2773]],
    ),
]


@pytest.mark.parametrize("agent", ["value", "policy", "evaluate"])
@pytest.mark.parametrize(("options", "table"), TABLES)
def test_the_textbook_values(agent, options, table):
    assert train_grid(agent, **options).values == [pytest.approx(row, abs=5e-5) for row in table]


def test_the_policy_changes_at_the_eight_breakpoints_and_nowhere_between():
    breakpoints = [-1.6497, -1.5643, -0.7311, -0.4526, -0.0850, -0.0448, -0.0274, -0.0221]

    def policy(reward):
        return str(train_grid(living_reward=reward).policy)

    stretches = [
        {policy(reward) for reward in np.linspace(low + 1e-4, high - 1e-4, 8)}
        for low, high in itertools.pairwise([-3, *breakpoints, 0])
    ]
    assert [len(policies) for policies in stretches] == [1] * 9
    assert len(set.union(*stretches)) == 9


def test_iterations_give_the_textbooks_v_k():
    def top_row(k):
        return train_grid(gamma=0.9, living_reward=0, iterations=k).values[0]

    assert top_row(0) == [0, 0, 0, 0]
    assert top_row(1) == [0, 0, 0, 1]
    assert top_row(2) == pytest.approx([0, 0, 0.72, 1])
    assert top_row(3) == pytest.approx([0, 0.5184, 0.7848, 1])


def test_a_given_policy_is_evaluated_and_one_that_never_exits_is_unbounded():
    line = parse_grid("S . 1")
    assert train_grid("evaluate", line, policy="E", noise=0).values == [
        pytest.approx([0.92, 0.96, 1])
    ]
    stuck = train_grid("evaluate", line, policy="WE.", noise=0)
    assert stuck.values == [[None, pytest.approx(0.96), 1]]
    assert stuck.policy_loss() == np.inf


@pytest.mark.parametrize("first", ["W", "S", ""])
@pytest.mark.parametrize("reward", [-0.04, 0])
def test_policy_iteration_finishes_among_ties_and_from_a_policy_that_never_exits(first, reward):
    grid = parse_grid(". " * 11 + "1\n" + (". " * 12 + "\n") * 10 + "S" + " ." * 11)
    for noise in (0, 0.2):
        run = train_grid("policy", grid, policy=first, noise=noise, living_reward=reward)
        assert run.rms_error() < 1e-6
        assert run.policy_loss() == 0


def test_when_living_is_free_it_stays_out_of_a_bad_exit_for_ever():
    for agent in ("value", "policy"):
        assert train_grid(agent, parse_grid("S . -1"), living_reward=0).values == [[0, 0, -1]]


def test_unbounded_worlds_are_refused_and_bounded_once_discounted():
    with pytest.raises(InputError, match="positive living reward"):
        train_grid(living_reward=0.01)
    with pytest.raises(InputError, match=r"no exit can be reached from \(1,1\)"):
        train_grid("qlearn", parse_grid("S # 1"))
    assert train_grid("value", parse_grid("S # 1"), gamma=0.5).values[0][0] == pytest.approx(-0.08)
    assert train_grid(gamma=0.999999, living_reward=1).values[2][0] == pytest.approx(1e6)


def test_the_discount_decides_between_the_near_and_the_far_exit():
    assert train_grid("value", "discount", gamma=0.8).policy[2][0] == "E"
    assert train_grid("value", "discount", gamma=0.99).policy[2][0] == "N"


@given(
    st.lists(st.sampled_from([".", ".", ".", "#", "1", "-1", "5"]), min_size=11, max_size=11),
    st.sampled_from([0, 0.5, 0.9, 0.999, 1]),
    st.sampled_from([0, 0.2, 0.7, 1]),
    st.sampled_from([-1, -0.04, -1e-4, 0, 0.1]),
    st.sampled_from(["exit", "entry"]),
)
def test_both_solvers_agree_with_a_linear_program(cells, gamma, noise, reward, reward_on):
    from scipy.optimize import linprog

    text = "\n".join(" ".join(["S", *cells][row : row + 4]) for row in (0, 4, 8))
    options = {"gamma": gamma, "noise": noise, "living_reward": reward, "reward_on": reward_on}
    mdp = GridWorld.make(parse_grid(text), **options).mdp
    assume(gamma < 1 or (reward <= 0 and mdp.always_ends))
    # The optimal V is the least one with V(s) ≥ Q(s,a) for every move.
    rows, bounds = [], []
    for s, a in itertools.product(range(mdp.cells), range(4)):
        rows.append(-np.eye(mdp.size)[s])
        bounds.append(0.0)
        for chance, to, paid in mdp.transitions(s, a):
            rows[-1][to] += gamma * chance
            bounds[-1] -= chance * paid
    exact = linprog(np.ones(mdp.size), rows, bounds, bounds=[(None, None)] * mdp.cells + [(0, 0)]).x
    planner = Planner(mdp)
    (U, plan, _), V = planner.optimal, planner.policy_iteration(planner.way_out).V
    assert pytest.approx(V, abs=1e-6) == U
    assert planner.evaluate(Policy.of_moves(mdp, plan)) == pytest.approx(U, abs=1e-5)
    if gamma == 1 and reward == 0:  # the program knows only policies that get out
        assert (exact - 1e-6 < U).all()
    else:
        assert pytest.approx(exact, abs=1e-6) == U
