from pathlib import Path

import numpy as np
import pytest
from support import N, write

from pacman import GridWorld, InputError, train_grid
from pacman.core.files import bundled
from pacman.learning.agent import learns
from pacman.learning.loader import bundled_agents
from pacman.learning.request import applies

TRIALS = [
    "1: (1,1) (1,2) (1,2) (1,3) (2,3) (3,3) (4,3)",
    "2: (1,1) (1,2) (1,3) (2,3) (3,3) (4,3)",
    "3: (1,1) (1,2) (1,3) (2,3) (2,3) (3,3) (4,3)",
    "4: (1,1) (1,1) (1,2) (1,3) (2,3) (3,3) (4,3)",
]
LEARNERS = [
    name for name, kind in bundled_agents().items() if applies(kind, GridWorld) and learns(kind)
]


def after(agent, trials, **options):
    return train_grid(agent, trials=write("trials.txt", "\n".join(trials)), **options)


@pytest.mark.parametrize(("count", "chance", "utility"), [(1, 0.5, 0.82), (4, 0.8, 0.824)])
def test_the_worked_examples(count, chance, utility):
    run = after("passive-adp", TRIALS[:count])
    state = run.world.mdp.state
    assert run.agent.model.outcomes(state((1, 2)), N)[state((1, 3))] == pytest.approx(chance)
    assert run.agent.model.R[state((1, 2)), N] == pytest.approx(-0.04)
    assert after("direct", TRIALS[:count]).values[1][0] == pytest.approx(utility)


def test_the_worked_temporal_difference_example():
    options = {"living_reward": 0, "alpha": 0.5, "alpha_halflife": 2}  # α = 1/(N+1)
    assert after("td", TRIALS[1:2], **options).values[0][2] == pytest.approx(1 / 2)
    assert after("td", TRIALS[1:2] * 2, **options).values[0][1:3] == pytest.approx([1 / 6, 2 / 3])


def test_trials_as_people_type_them():
    text = "\ufeffMy trials\r\n\r\n# homework\r\n"
    text += "Trial 1: (1, 1) -> (1,2) → (1;2), (1,3) (2,3) (3,3) (4,3)\r\n"
    Path("typed.txt").write_bytes(text.encode())
    assert train_grid("direct", trials="typed.txt").values[1][0] == pytest.approx(0.82)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("(1,1) (3,3) (4,3)", r"\(3,3\) is not one move from \(1,1\)"),
        ("(1,2) (2,2)", r"\(2,2\) is a wall"),
        ("(9,9)", "off the grid"),
        ("(1,1) (1,2)", "end at an exit"),
        ("(3,3) (4,3) (3,3)", "goes on after the exit"),
        ("(3,3) (4,3) oops", "'oops' is not a cell"),
    ],
)
def test_bad_trials_are_refused_by_line(line, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        after("td", [TRIALS[0], line])


def over_seeds(agent, episodes, measure, seeds=100, **options):
    runs = (train_grid(agent, episodes=episodes, seed=seed, **options) for seed in range(seeds))
    return np.array([measure(run) for run in runs])


def test_passive_td_settles_with_the_default_step_size_but_not_with_one_over_n():
    def error(episodes, **options):
        errors = over_seeds("td", episodes, lambda run: run.values[2][0] - 0.7053, **options)
        return np.sqrt(np.mean(errors**2))

    assert error(60) == pytest.approx(0.058, abs=0.015)
    assert error(500) == pytest.approx(0.013, abs=0.008)
    assert error(500, alpha=0.5, alpha_halflife=2) == pytest.approx(0.46, abs=0.03)


def loss(run):
    return run.policy_loss()


@pytest.mark.parametrize("episodes", [20, 500])
def test_the_greedy_agent_gets_stuck(episodes):
    assert np.median(over_seeds("greedy", episodes, loss)) == pytest.approx(0.235, abs=0.005)


def test_the_explorer_finds_the_way_in_about_twenty_trials():
    assert np.median(over_seeds("explorer", 20, loss)) == pytest.approx(0.014, abs=0.005)
    assert np.mean(over_seeds("explorer", 100, loss) <= 0.05) >= 0.99


def test_q_learning_converges_to_the_exact_q():
    def measure(run):
        learned, exact = run.measures.estimates(), run.measures.exact
        errors = np.abs(learned.values - exact.values), np.abs(learned.q - exact.q)
        return run.policy_loss(), *map(np.nanmax, errors)

    losses, value_errors, q_errors = over_seeds("qlearn", 200_000, measure, seeds=7).T
    assert not losses.any()
    assert np.median(value_errors) < 0.015
    assert np.median(q_errors) < 0.04


@pytest.mark.parametrize(
    "options", [{"reward_on": "entry"}, {"gamma": 0.9, "living_reward": 0}, {"ne": 500}]
)
def test_q_learning_under_other_conventions_and_by_optimism(options):
    assert np.median(over_seeds("qlearn", 20_000, loss, seeds=9, **options)) < 0.02


def test_approxq_with_one_hot_features_is_qlearn():
    table, linear = (train_grid(agent, episodes=500, seed=3) for agent in ("qlearn", "approxq"))
    assert linear.values == table.values
    assert linear.training.moves == table.training.moves


@pytest.mark.parametrize("agent", sorted(set(LEARNERS) - {"greedy"}))
def test_each_learner_does_well_with_no_options(agent):
    losses, errors = over_seeds(agent, None, lambda run: (loss(run), run.rms_error()), seeds=3).T
    assert np.median(losses) < 0.03
    is_on_policy = agent.startswith(("sarsa", "montecarlo"))  # it stops visiting the poor cells
    assert agent == "policysearch" or np.median(errors) < (0.2 if is_on_policy else 0.12)


@pytest.mark.parametrize("agent", LEARNERS)
def test_each_learner_gets_through_each_bundled_grid(agent):
    refused = {"teleports", "cliffwalk"} if agent == "utility" else set()  # they pay by the move
    for grid in sorted(bundled("layouts", ".grid").keys() - refused):
        assert train_grid(agent, grid, episodes=10, seed=0).training.games == 10


def test_a_passive_learner_is_measured_against_its_own_policy():
    run = train_grid("passive-adp", policy="EEE./S#N./EENW", episodes=3000, seed=0)
    assert run.rms_error() < 0.03
    assert run.values[2][0] < 0.6  # the optimal policy is worth 0.705
    assert run.values[0][0] is None  # never seen


@pytest.mark.parametrize("agent", ["explorer", "utility"])
def test_optimism_ends_where_moves_are_free_and_nothing_is_discounted(agent):
    run = train_grid(agent, "walk", seed=0)
    assert run.policy_loss() == 0 and run.rms_error() < 0.01
