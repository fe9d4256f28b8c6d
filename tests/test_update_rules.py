"""Each bundled agent's rule, on numbers worked by hand."""

import math

import pytest
from pytest import approx
from support import E, N, S, W, make_run, write
from worked import A, B, at, drive, flat, row, solved

import pacman
from pacman import find_agent, parse_layout

CORRIDOR = parse_layout("%%%%%%\n%P  .%\n%%%%%%")


# Tables


def test_q_learning_looks_at_the_best_next_move_even_when_it_explores():
    run = row("qlearn", alpha=0.25, epsilon=1)
    run.agent.Q[A, E], run.agent.Q[B] = 1, [2, 4, -1, 3]
    drive(run, E)
    assert run.agent.Q[A].tolist() == approx([0, 0, 1 + 0.25 * (-0.5 + 0.8 * 4 - 1), 0])
    assert run.agent.N[A].tolist() == [0, 0, 1, 0]


def test_sarsa_looks_at_the_move_that_it_then_makes():
    followers = set()
    for seed in range(16):
        run = row("sarsa", seed=seed, alpha=0.25, epsilon=1)
        run.agent.Q[A, E], run.agent.Q[B] = 1, [2, 4, -1, 3]
        followers.add(follower := drive(run, E).next_move())
        future = {N: 2, S: 4, E: -1, W: 3}[follower]
        assert run.agent.Q[A, E] == approx(1 + 0.25 * (-0.5 + 0.8 * future - 1))
    assert len(followers) > 2


@pytest.mark.parametrize("agent", ["qlearn", "sarsa"])
def test_a_wall_is_no_next_move(agent):
    run = make_run("maze", agent, 0, layout=CORRIDOR, alpha=0.25, gamma=0.8, epsilon=0)
    run.agent.Q[2] = [0, 0, -4, -6]  # the walls' zeros are higher
    drive(run, E)
    assert run.agent.Q[1, E] == approx(0.25 * (-1 + 0.8 * -4))


BOOTSTRAPPERS = ["qlearn", "sarsa", "approxq", "td"]


@pytest.mark.parametrize("agent", BOOTSTRAPPERS)
def test_an_exit_pays_its_discounted_payoff_and_nothing_follows_it(agent):
    run, estimate = flat(agent)
    loop = drive(run, E, E)
    assert loop.reward == approx(-0.5 + 0.8 * 3)
    assert estimate(B) == approx(2 + 0.25 * (1.9 - 2))
    assert loop.state.score == approx(-0.5 - 0.5 + 3)  # a score isn't discounted


@pytest.mark.parametrize("agent", BOOTSTRAPPERS)
def test_paid_on_entry_an_exit_replaces_the_living_reward(agent):
    run, estimate = flat(agent, reward_on="entry")
    drive(run, E, E)
    assert estimate(B) == approx(2 + 0.25 * (3 - 2))


@pytest.mark.parametrize("agent", BOOTSTRAPPERS)
def test_a_time_out_still_looks_ahead(agent):
    run, estimate = flat(agent, max_moves=1)
    results = drive(run, E).take_results()
    assert (results.games, results.timeouts, results.wins) == (1, 1, 0)
    assert estimate(A) == approx(2 + 0.25 * (-0.5 + 0.8 * 2 - 2))


@pytest.mark.parametrize("agent", BOOTSTRAPPERS)
def test_shaping_caps_first_and_then_adds_its_bonuses(agent):
    run, estimate = flat(agent, reward_cap=1.5, move_bonus=0.2, win_bonus=7)
    loop = drive(run, E, E)
    assert estimate(A) == approx(2 + 0.25 * (-0.5 + 0.2 + 0.8 * 2 - 2))
    assert estimate(B) == approx(2 + 0.25 * (1.5 + 0.2 + 7 - 2))
    assert loop.state.score == approx(2)


def test_a_bad_exit_gets_no_win_bonus():
    run = row("qlearn", "-2 S +3", alpha=0.25, win_bonus=7)
    drive(run, W)
    assert run.agent.Q[run.world.mdp.start, W] == approx(0.25 * (-0.5 + 0.8 * -2))


# Fading


@pytest.mark.parametrize("agent", BOOTSTRAPPERS)
def test_alpha_fades_with_the_updates_of_that_very_value(agent):
    run, estimate = flat(agent, alpha_halflife=2)
    seen = []
    for _ in range(3):
        drive(run, N, E, E)
        seen.append(estimate(B))
    # Each update closes α of the gap of 0.1, with α = 0.25 × 2/2, 2/3 and 2/4.
    gaps = [0.1 * 3 / 4, 0.1 * 3 / 4 * 5 / 6, 0.1 * 3 / 4 * 5 / 6 * 7 / 8]
    assert seen == approx([1.9 + gap for gap in gaps])
    assert run.agent.alpha == 0.25


def test_epsilon_fades_by_episode_and_is_0_in_evaluation():
    seen = []

    class Spy(find_agent("qlearn")):
        def begin(self, s):
            seen.append(self.epsilon)

    run = row(Spy, epsilon=0.6, epsilon_halflife=2)
    run.train(3)
    run.evaluate(1)
    run.train(1)
    assert seen == approx([0.6, 0.6 * 2 / 3, 0.6 * 2 / 4, 0, 0.6 * 2 / 5])


@pytest.mark.parametrize("agent", ["qlearn", "sarsa", "approxq"])
def test_epsilon_is_the_chance_of_any_move_the_best_included(agent):
    run = row(agent, alpha=0, epsilon=0.4, max_moves=1)
    (run.agent.weights.reshape(-1, 4) if agent == "approxq" else run.agent.Q)[A, S] = 2
    run.train(8000)
    assert (run.world.visits[A] / 8000).tolist() == approx([0.1, 0.7, 0.1, 0.1], abs=0.02)


# Features


def test_approxq_moves_each_weight_by_its_feature():
    run = row("approxq", features="coordinates", alpha=0.25)
    w = run.agent.weights.reshape(4, 3)  # for each move: 1, x / 3 and y / 1
    w[E], w[N] = [1, 3, -0.5], [2, 3, 0]
    drive(run, E)
    difference = -0.5 + 0.8 * (2 + 3 * 2 / 3) - (1 + 3 / 3 - 0.5)
    step = 0.25 * difference
    assert w[E].tolist() == approx([1 + step, 3 + step / 3, -0.5 + step])
    assert w[[N, S, W]].tolist() == [[2, 3, 0], [0, 0, 0], [0, 0, 0]]


def test_a_weights_alpha_fades_only_when_its_feature_is_on():
    source = """
        def always(state, move): return 0.5
        def last(state, move): return -0.25 * (state.moves == 2)
    """
    options = {"alpha": 0.25, "alpha_halflife": 2, "gamma": 0.8, "move_bonus": 0, "reward_cap": 9}
    run = make_run("maze", "approxq", 0, layout=CORRIDOR, features=write("f.py", source), **options)
    loop = drive(run, E, E)
    run.agent.weights[:] = [2, 4]
    loop.choice = E
    loop.advance()
    difference = 9 - (2 * 0.5 + 4 * -0.25)
    assert run.weights == approx(
        {"always": 2 + 0.25 * 2 / 4 * difference * 0.5, "last": 4 + 0.25 * difference * -0.25}
    )


def test_policy_search_steps_along_the_nudge_by_how_unusual_the_return_was():
    run = row("policysearch", features="coordinates", alpha=0.25, alpha_halflife=3, decay=0.1)
    agent = run.agent
    agent.weights[:] = 2
    drive(run, E, E)
    assert (agent.returned, agent.usual) == approx((-0.5 + 0.8 * 1.9, 1.02))
    assert agent.weights.tolist() == approx([2 - 0.25 * 0.1 * 2] * 12)  # nothing to compare with

    loop = drive(run, N, E)
    agent.nudge[:] = [0.5, -2] * 6
    loop.choice = E
    loop.advance()
    assert agent.returned == approx(-0.5 + 0.8 * -0.5 + 0.64 * 1.9)
    assert agent.usual == approx((1.02 + 0.316) / 2)
    advantage = (0.316 - 1.02) / math.sqrt((1.02**2 + 0.704**2) / 2)
    expected = [1.95 + 0.25 * 3 / 4 * (advantage * nudge - 0.1 * 1.95) for nudge in (0.5, -2)]
    assert agent.weights.tolist() == approx(expected * 6)


def test_policy_search_sums_the_shaped_rewards():
    run = row("policysearch", reward_cap=1.5, move_bonus=0.2, win_bonus=7)
    drive(run, E, E)
    assert run.agent.returned == approx(-0.3 + 0.8 * (1.5 + 0.2 + 7))


def facing_a_ghost(picture, east, **options):
    """The guide goes east if that weight is positive, else west. The ghost can only come west."""
    features = write("f.py", f"def east(state, move): return move == {E}")
    run = make_run("maze", "rollout", 0, layout=parse_layout(picture), features=features, **options)
    run.agent.weights[:] = east
    s = run.world.new_state()
    s.ghosts[0].heading = W
    s.describe()
    return run.agent, s


@pytest.mark.parametrize(
    ("east", "depth", "risk"), [(2, 9, 0.99), (-2, 9, 0.99**2), (-2, 3, 0.99**2), (-2, 2, 0)]
)
def test_rollout_counts_a_later_death_for_less_and_none_past_its_depth(east, depth, risk):
    agent, s = facing_a_ghost("%%%%%%%\n%P  G.%\n%%%%%%%", east, depth=depth, rollouts=3)
    assert agent.risk_of(s, E, 0) == approx(risk)


@pytest.mark.parametrize(("margin", "move"), [(0.005, W), (0.02, E)])
def test_rollout_overrules_its_guide_only_by_the_margin(margin, move):
    # East dies at once, and west a turn later: risks of 1 and 0.99.
    agent, s = facing_a_ghost("%%%%%%%\n% P G.%\n%%%%%%%", 2, margin=margin)
    assert agent.act(s) == move
    assert agent.risk[[E, W]].tolist() == approx([1, 0.99])


# Passive learners


def typed(agent, *trials, picture="S . +3", **options):
    return solved(agent, picture, trials=write("trials.txt", "\n".join(trials)), **options)


def test_td_starts_at_the_living_reward():
    run = row("td", alpha=0.25)
    drive(run, E, E, E)
    a, b = -0.5 + 0.25 * (-0.5 + 0.8 * -0.5 + 0.5), -0.5 + 0.25 * (1.9 + 0.5)
    assert run.values == [approx([a + 0.25 * (-0.5 + 0.8 * b - a), b, 3])]


def test_direct_estimation_averages_every_visits_reward_to_go():
    trial = "(1,1) (1,1) (2,1) (3,1)"
    late, early = -0.5 + 0.8 * 1.9, -0.5 + 0.8 * 1.02
    assert typed("direct", trial).values == [approx([(early + late) / 2, 1.9, 3])]
    assert typed("direct", trial, alpha=0.25).values == [
        approx([0.25 * late + 0.25 * (early - 0.25 * late), 0.25 * 1.9, 3])
    ]


def test_direct_estimation_drops_a_trial_that_timed_out():
    run = row("direct", max_moves=2)
    drive(run, E, N, E, E)
    assert run.values == [approx([-0.5 + 0.8 * 1.9, 1.9, 3])]


def test_passive_adp_solves_its_counted_model():
    run = typed("passive-adp", "(1,1) (1,1) (1,1) (2,1) (3,1)", policy="E")
    # A = −0.5 + 0.8 × (2/3 × A + 1/3 × 1.9)
    a = (-0.5 + 0.8 * 1.9 / 3) / (1 - 0.8 * 2 / 3)
    assert run.values == [approx([a, 1.9, 3], abs=1e-6)]


def test_passive_adp_averages_the_rewards_of_a_move():
    trials = "(2,1) (3,1)", "(2,1) (3,1)", "(2,1) (1,1)"
    run = typed("passive-adp", *trials, picture="-2 S +3", policy="E")
    assert run.values[0][1] == approx((1.9 + 1.9 + (-0.5 + 0.8 * -2)) / 3)


def test_passive_adp_weighs_moves_by_a_random_policy():
    run = row("passive-adp", policy="random")
    drive(run, E, E)  # an untried move counts as 0
    assert run.values == [approx([(-0.5 + 0.8 * 1.9 / 4) / 4, 1.9 / 4, 3])]


# Planners that learn their model


def test_the_greedy_agent_replans_on_what_it_has_seen():
    run = row("greedy")
    drive(run, N, E, E)
    assert run.values == [approx([-0.5 + 0.8 * 1.9, 1.9, 3])]
    q = [run.agent.q(at(run, A), move) for move in (N, S, E)]
    assert q == approx([-0.5 + 0.8 * 1.02, 0, 1.02])


def test_the_explorer_is_optimistic_until_it_has_tried_ne_times():
    run = row("explorer", r_plus=5, ne=2)
    drive(run, E, E)
    assert [run.agent.q(at(run, s), E) for s in (A, B)] == [5, 5]
    drive(run, E, E)  # B's other moves are untried, so it is still worth R+
    assert [run.agent.q(at(run, s), E) for s in (A, B)] == approx([-0.5 + 0.8 * 5, 1.9])


def test_the_utility_agent_hopes_for_r_plus_until_it_gets_there():
    run = row("utility", r_plus=5)
    drive(run, E)
    assert run.agent.V[[A, B]].tolist() == approx([-0.5 + 0.8 * 0.8 * 5, 0.8 * 5])
    drive(run, E, E)
    assert run.values == [approx([-0.5 + 0.8 * 1.9, 1.9, 3], abs=1e-6)]


def test_the_utility_agent_refuses_rewards_that_belong_to_moves():
    for reward_on in ("exit", "entry"):
        run = pacman.train_grid("utility", reward_on=reward_on, episodes=200, seed=0)
        assert run.policy_loss() < 0.01
    with pytest.raises(pacman.InputError, match=r"^utility learns.*depends on the move"):
        pacman.train_grid("utility", "teleports")


def test_the_utility_agent_weighs_slips_by_the_true_chances():
    run = row("utility", noise=0.3)
    run.agent.R[[A, B]], run.agent.V[[A, B]] = [-0.25, -0.5], [2, 4]
    assert run.agent.q(at(run, A), E) == approx(0.7 * (-0.5 + 0.8 * 4) + 0.3 * (-0.25 + 0.8 * 2))


# Solvers. With noise 0.3, going east stays in place 3 times in 10.

EXACT_B = (-0.5 + 0.8 * 0.7 * 3) / (1 - 0.8 * 0.3)
EXACT_A = (-0.5 + 0.8 * 0.7 * EXACT_B) / (1 - 0.8 * 0.3)


@pytest.mark.parametrize(("agent", "options"), [("value", {}), ("evaluate", {"policy": "E"})])
@pytest.mark.parametrize(
    ("iterations", "a", "b"),
    [
        (1, -0.5, -0.5),
        (2, -0.5 + 0.8 * -0.5, -0.5 + 0.8 * (0.7 * 3 + 0.3 * -0.5)),
        (3, -0.5 + 0.8 * (0.7 * 1.06 + 0.3 * -0.9), -0.5 + 0.8 * (0.7 * 3 + 0.3 * 1.06)),
        (200, EXACT_A, EXACT_B),
        (-1, EXACT_A, EXACT_B),
    ],
)
def test_a_sweep_reads_only_the_values_before_it(agent, options, iterations, a, b):
    run = solved(agent, noise=0.3, iterations=iterations, **options)
    assert run.values == [approx([a, b, 3], abs=1e-6)]


@pytest.mark.parametrize(
    ("iterations", "a", "b"),
    [
        (2, -0.5 + 0.8 * -0.5, -0.5 + 0.8 * (0.75 * -0.5 + 0.25 * 3)),
        # A = −0.5 + 0.8 × (3A + B) / 4, and B = −0.5 + 0.8 × (A + 2B + 3) / 4
        (200, -1.4, -0.3),
        (-1, -1.4, -0.3),
    ],
)
def test_evaluating_the_random_policy(iterations, a, b):
    run = solved("evaluate", policy="random", iterations=iterations)
    assert run.values == [approx([a, b, 3], abs=1e-6)]


@pytest.mark.parametrize(
    ("iterations", "moves", "a", "b"),
    [
        (1, "WW", -0.5 / (1 - 0.8), -0.5 / (1 - 0.8)),
        (2, "WE", -0.5 / (1 - 0.8), EXACT_B),
        (3, "EE", EXACT_A, EXACT_B),
        (-1, "EE", EXACT_A, EXACT_B),
    ],
)
def test_policy_iteration_improves_one_cell_a_round(iterations, moves, a, b):
    run = solved("policy", policy="W", noise=0.3, iterations=iterations)
    assert run.values == [approx([a, b, 3], abs=1e-6)]
    assert run.policy == [[*moves, None]]


def test_policy_improvement_discounts():
    # East is worth −0.5 + 0.8 × 3 = 1.9, and would beat 2.2 without the discount.
    run = solved("policy", "+2.2 S . +3", policy="E", reward_on="entry", iterations=2)
    assert run.policy == [[None, "W", "E", None]]
    assert run.values[0][1:3] == approx([2.2, 3])
