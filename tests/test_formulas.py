"""The updates that the grid's window writes out, worked by hand."""

import pytest
from support import E, N, S, W, agent_file
from worked import A, B, flat, row, solved

from pacman.ui.grid.lab import Lab
from pacman.ui.grid.notes import describe_backup


def written(run, *moves):
    lab = Lab(run)
    return [lab.step(move) or lab.note.formula for move in moves]


@pytest.mark.parametrize("agent", ["qlearn", "sarsa", "approxq"])
def test_the_window_writes_the_q_update_and_an_exit_as_the_lecture_does(agent):
    run, _ = flat(agent, alpha_halflife=4)
    assert written(run, E, E, E) == [
        "Q((1,1), E) ← 2.00 + 0.25 × (−0.50 + 0.8 × 2.00 − 2.00) = 1.77",
        "Q((2,1), E) ← 2.00 + 0.25 × (−0.50 + 0.8 × 3.00 − 2.00) = 1.98",
        "Q((1,1), E) ← 1.77 + 0.20 × (−0.50 + 0.8 × 2.00 − 1.77) = 1.64",
    ]


def test_the_window_writes_sarsas_own_next_move():
    formulas = {
        N: "Q((1,1), E) ← 0.00 + 0.25 × (−0.50 + 0.8 × 0.02 − 0.00) = −0.12",
        S: "Q((1,1), E) ← 0.00 + 0.25 × (−0.50 + 0.8 × 4.02 − 0.00) = 0.68",
        E: "Q((1,1), E) ← 0.00 + 0.25 × (−0.50 + 0.8 × (−0.98) − 0.00) = −0.32",
        W: "Q((1,1), E) ← 0.00 + 0.25 × (−0.50 + 0.8 × 3.02 − 0.00) = 0.48",
    }
    followers = set()
    for seed in range(8):
        lab = Lab(row("sarsa", seed=seed, alpha=0.25, epsilon=1))
        lab.run.agent.Q[B] = [0.02, 4.02, -0.98, 3.02]
        lab.step(E)
        followers.add(follower := lab.loop.next_move())
        assert lab.note.formula == formulas[follower]
    assert len(followers) > 1


def test_the_window_writes_td_with_negative_terms_in_brackets():
    assert written(row("td", alpha=0.25), E, E) == [
        "U(1,1) ← −0.50 + 0.25 × (−0.50 + 0.8 × (−0.50) − (−0.50)) = −0.60",
        "U(2,1) ← −0.50 + 0.25 × (−0.50 + 0.8 × 3.00 − (−0.50)) = 0.10",
    ]


def test_the_window_writes_the_step_that_shared_features_make_together():
    run = row("approxq", features="coordinates", alpha=0.18)  # 0.18 × (1 + 1/9 + 1) = 0.38
    run.agent.weights[3 * N] = 4
    assert written(run, E) == ["Q((1,1), E) ← 0.00 + 0.38 × (−0.50 + 0.8 × 4.00 − 0.00) = 1.03"]


def test_the_window_writes_the_reward_that_the_rule_got():
    run = row("qlearn", alpha=0.25, move_bonus=0.1)
    assert written(run, E) == ["Q((1,1), E) ← 0.00 + 0.25 × (−0.40 + 0.8 × 0.00 − 0.00) = −0.10"]


@pytest.mark.parametrize(
    ("target", "formula"),
    [
        (
            "reward + self.gamma * self.value(s_next)",
            "Q((1,1), E) ← 1.10 + 0.25 × (−0.50 + 0.8 × 4.00 − 1.10) = 1.50",
        ),
        ("reward + self.value(s_next)", "Q((1,1), E): 1.10 → 1.70, after a reward of −0.50"),
    ],
    ids=["right", "wrong"],
)
def test_the_window_writes_your_rule_as_a_formula_only_if_that_is_true(target, formula):
    source = f"""
        def learn(self, s, a, reward, s_next):
            self.Q[s, a] += self.alpha * ({target} - self.Q[s, a])
    """
    run = row(agent_file(source), alpha=0.25)
    run.agent.Q[A, E], run.agent.Q[B] = 1.1, [2, 4, -1, 3]
    assert written(run, E) == [formula]


def bellman_sum(lab, s):
    return describe_backup(lab.run, lab.solver, s).formula


def test_the_window_writes_a_sweep_from_the_values_before_it():
    stepped = Lab(row("value", noise=0.3))
    stepped.sweep()
    stepped.sweep()
    for lab in stepped, Lab(solved("value", noise=0.3, iterations=2)):
        assert (
            bellman_sum(lab, B) == "V(2,1) ← −0.50 + 0.8 × (0.3 × (−0.500) + 0.7 × 3.000) = 1.060"
        )


def test_the_window_writes_a_solution_as_an_equation():
    lab = Lab(solved("value", noise=0.3))
    assert bellman_sum(lab, B) == "V(2,1) = −0.50 + 0.8 × (0.3 × 1.553 + 0.7 × 3.000) = 1.553"
    lab = Lab(solved("evaluate", policy="random"))
    assert (
        bellman_sum(lab, A) == "V(1,1) = −0.50 + 0.8 × (0.75 × (−1.400) + 0.25 × (−0.300)) = −1.400"
    )


def test_the_window_writes_a_learned_chance_as_its_counts():
    assert written(row("greedy"), N, E, E, E)[-1] == (
        "P((2,1) | (1,1), E) ← 2 / 2 = 1.00;  replanned U(1,1) = 1.02"
    )


def test_the_window_writes_direct_estimation_when_the_trial_ends():
    assert written(row("direct"), N, E, E) == [
        *["reward −0.50;  it learns when the episode ends"] * 2,
        "U(1,1) ← from 2 rewards-to-go: 0.67",  # the mean of 1.02 and 0.316
    ]
