"""What a grid file can say, and the worlds of Sutton and Barto that it is needed for."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import case, write

import pacman
from pacman import InputError, load_grid, parse_grid, train_grid
from pacman.core.files import bundled
from pacman.gridworld.options import Trials
from pacman.gridworld.typed import parse_policy, parse_trials
from pacman.gridworld.world import GridWorld


def start(run):
    return run.measures.optimal_value


@pytest.mark.parametrize("agent", ["value", "policy"])
def test_the_books_optimal_values(agent):
    starts = [start(train_grid(agent, name)) for name in ("windy", "cliffwalk", "dyna")]
    assert starts == pytest.approx([-15, -13, 0.5133], abs=5e-5)
    assert train_grid(agent, "teleports").values[0] == pytest.approx(
        [21.98, 24.42, 21.98, 19.42, 17.48], abs=5e-3
    )
    assert train_grid(agent, "windy").rms_error() < 1e-6


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("corners", [0, -14, -20, -22]),
        ("teleports", [3.31, 8.79, 4.43, 5.32, 1.49]),
        ("walk", [0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 1]),
    ],
)
def test_the_books_values_of_the_random_policy(name, top):
    assert train_grid("evaluate", name, policy="random").values[0] == pytest.approx(top, abs=5e-3)


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize(("name", "value"), [("open", 0.7261), ("book", 0.7053)])
def test_a_spreadsheets_empty_field_is_an_empty_cell(name, value, separator):
    text = Path(case(f"{name}-from-spreadsheet.csv")).read_text().replace(",", separator)
    assert start(train_grid(layout=parse_grid(text))) == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "options", "row"),
    [
        ("underscore", "", [1.88, 1.92, 1.96]),
        ("lake-letters", "--living-reward 0 --reward-on entry --gamma 9/10", [0.81, 0.9, 0]),
        ("sealed-pocket", "", [None, None, 0.96, 1]),
        ("finite-horizon", "--living-reward 1 --iterations 5", [5, 5, 1]),
        (
            "random-policy",
            "--agent evaluate --policy random --living-reward -1",
            [-24, -20, -12, 0],
        ),
    ],
)
def test_the_cases(cli, name, options, row):
    words = ["gridworld", "-l", case(f"{name}.grid"), "--noise", "0", "--json", *options.split()]
    assert cli(words).json["values"][0] == pytest.approx(row, abs=1e-5)


def test_a_tied_policy_is_measured_as_it_is_played():
    options = {"noise": 0, "living_reward": 0, "seed": 1, "epsilon": 0.5}
    run = train_grid("qlearn", case("tie-loss.grid"), **options)
    assert (run.policy_loss(), run.evaluate(100).win_rate) == (0, 1)
    assert run.policy[1][:3] == ["E", "E", "E"]
    assert "E" in run.measures.policy(with_ties=True)[1][0]


def test_the_best_exit_is_a_win():
    assert (
        train_grid("value", case("zero-goal.grid"), noise=0, living_reward=-1).evaluate(20).wins
        == 20
    )
    assert train_grid("evaluate", parse_grid("0 S -1"), noise=0, policy="E").evaluate(3).wins == 0


def test_direct_estimation_knows_nothing_where_no_trial_has_ended():
    assert train_grid("direct", policy="W", gamma=0.9, episodes=3).values[2][0] is None


def test_labelled_trials():
    assert train_grid("direct", trials=case("labelled-trials.txt")).episodes == 2


def test_options_override_the_files_settings_and_a_save_keeps_both():
    run = train_grid("qlearn", "teleports", episodes=2, noise=0.5)
    options = pacman.load(pacman.save(run)).world.options
    assert (options.gamma, options.noise, options.bump_reward) == (0.9, 0.5, -1)
    assert parse_grid(str(options.grid_with_settings)).settings["noise"] == 0.5


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("M: reward -3\nS M 8", [-3 + 0.5 * (-1 + 4), -1 + 4, 8]),  # the way through costs 3
        ("M: -3, on leaving\nS M 8", [-1 + 0.5 * (-3 + 4), -3 + 4, 8]),
        ("J: 2, to (4,1)\nS J # 8", [2 + 4, None, None, 8]),
        ("reward on: entry\nJ: 2, to (4,1)\nS J # 8", [2 + 8, None, None, 0]),
        ("bump: 1\nS . -8", [2, 2, -8]),
        ("wind: 1 0\n. 8\nS #", [-1 + 4, 8]),
    ],
)
def test_each_kind_of_cell_by_hand(text, values):
    run = train_grid(layout=parse_grid(text), gamma=0.5, noise=0, living_reward=-1)
    assert run.values[0] == pytest.approx(values, abs=1e-6)


def test_several_starts_are_equally_likely():
    run = train_grid(layout=parse_grid("S . . 1 S"), noise=0, living_reward=-1, seed=0)
    assert start(run) == pytest.approx((-2 + 0) / 2)
    assert run.evaluate(2000).mean_moves == pytest.approx(2, abs=0.08)


@pytest.mark.parametrize("text", ["S .", "P: 1\nS P -9", "J: to start\nS J 1", "moves: W\nS 1"])
def test_a_world_without_end_needs_a_discount(text):
    with pytest.raises(InputError, match="unbounded"):
        train_grid(layout=parse_grid(text), noise=0)
    assert train_grid("policy", parse_grid(text), noise=0, gamma=0.9).rms_error() < 1e-6


def test_a_typed_policy_may_be_random_in_some_cells():
    write("policy.txt", "E EW .")
    run = train_grid(
        "evaluate", parse_grid("S . 0"), policy="policy.txt", noise=0, living_reward=-1
    )
    assert run.values == [pytest.approx([-4, -3, 0])]


@pytest.mark.parametrize("name", bundled("layouts", ".grid"))
def test_a_grid_is_the_same_however_it_was_saved(name):
    grid = load_grid(name)
    text = str(grid)
    head, _, rows = text.rpartition("\n\n")
    as_csv = "".join(f'"{line}",,\n' for line in head.splitlines())
    as_csv += "".join(",".join(row.split()) + ",\n" for row in rows.splitlines())
    for variant in (
        text,
        text.swapcase(),
        f"Week 3: a grid\n\n{text}# the end\n",
        as_csv,
        f"```text\n{text}```\n",
        f"{rows}\n{head}",
    ):
        assert (parse_grid(variant), parse_grid(variant).settings) == (grid, grid.settings)


@pytest.mark.parametrize(
    ("line", "clean"),
    [
        ("gamma 0.9", "gamma: 0.9"),
        ("Living reward  -1", "living reward: -1"),
        ("γ 9/10", "gamma: 0.9"),
        ("wind 0 1 0", "wind: 0 1 0"),
        ("moves EW", "moves: EW"),
        ("reward on entry", "reward on: entry"),
        ("gamma:,0.9,,", "gamma: 0.9"),
        (",wind:,0,1,0", "wind: 0 1 0"),
        ("gamma: 0.9  # as in the lecture", "gamma: 0.9"),
        ("Discount grid", ""),
        ("Week 3", ""),
        ("# try gamma 0.9", ""),
        ("The grid with gamma 0.9\ngamma: 0.9", "gamma: 0.9"),
    ],
)
def test_a_setting_as_people_write_it(line, clean):
    assert str(parse_grid(f"{line}\nS . 1")) == str(parse_grid(f"{clean}\nS . 1"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gama 0.9\nS 1", "line 1: unknown setting 'gama'"),
        ("My grid (γ = 0.9)\nS 1", "line 1: a title sets nothing"),
        ("My grid,,\n,,\n,,1\nS,,", "line 2: this empty row may be"),
        (",,1\nS,,\n,,", "line 3: this empty row may be"),
        ("wind:,0,1,0\n,,1,\nS,,,", "line 2: the empty last column may be"),
        (",1,2,3\n2,,,1\n1,S,,", "line 1: this row may number the columns"),
        ("3,.,1\n2,.,.\n1,S,.", "line 1: the first column may number the rows"),
    ],
)
def test_what_may_or_may_not_belong_to_the_grid_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_grid(text)


def test_a_dot_keeps_an_empty_row_of_a_spreadsheet():
    assert parse_grid(".,,\n,,1\n,,\nS,,") == parse_grid(". . .\n. . 1\n. . .\nS . .")


BOOK = GridWorld.make("book").mdp
BEST = "E E E .\nN # N .\nN W W W"


def read_policy(text):
    policy = parse_policy(text, BOOK)
    return policy.chances[policy.choice].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "E,E,E,\nN,,N,\nN,W,W,W",
        "sep=;\nWeek 3: the best;;;\n;;;\nE;E;E;;\nN;;N;;\n;;;\nN;W;W;W;\n;;;",
        "```\n# Exported today\nEEE.\n\nN#N.\nNWWW\n# the end\n```",
        "R R R +1\nU # U -1\nU L L L",
        "Right\tright\tright\tgood exit\nup\twall\tup\t\nup\tleft\tleft\tleft",
    ],
)
def test_a_policy_is_the_same_however_it_was_saved(text):
    assert read_policy(text) == read_policy(BEST)


def test_a_policys_field_may_hold_several_moves():
    assert read_policy("E,E,E,\nN E,,up/left,\nN,W,W,W") == read_policy("EEE.\nNE # NW .\nNWWW")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"E E E E\n{BEST}", "has 4 rows"),
        (f"east east east east\n{BEST}", "has 4 rows"),
        (BEST.replace("W W W", "W W end"), "not 'end'"),
        ("E,E,E,\nN,,,\nN,W,W,W", r"line 2: \(3,2\) needs"),
    ],
)
def test_a_policy_that_does_not_fit_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_policy(text)


def test_trials_may_have_headings():
    text = "```\nEpisode 1\n(3,3) (4,3).\nTrial 2:\n（3，2） (4,2)\nEpisode 3: (3,3) (4,3)\n```"
    assert parse_trials(text, BOOK) == parse_trials("(3,3) (4,3)\n(3,2) (4,2)\n(3,3) (4,3)", BOOK)


@pytest.mark.parametrize("text", ["(3,3)-.04→(4,3)+1", "(3,3) right (4,3)"])
def test_a_trial_with_rewards_or_moves_is_told_where_those_come_from(text):
    with pytest.raises(InputError, match="rewards come from the grid"):
        parse_trials(text, BOOK)


LINES = st.lists(
    st.sampled_from(
        [
            "A: 1",
            "A: -1, to start",
            "B: 0, to (1,1), on leaving",
            "wind: 1 -1 2",
            "moves: NE",
            "bump: 0",
        ]
    ),
    max_size=3,
    unique_by=lambda line: line[0],
)
ROWS = st.lists(st.sampled_from([*"...#AB", "1", "-1"]), min_size=8, max_size=8)


@given(
    LINES, ROWS, st.sampled_from([0.9, 1]), st.sampled_from([0, 0.2]), st.sampled_from([0, -0.1])
)
def test_any_rich_grid_is_refused_or_satisfies_bellmans_equation(
    lines, cells, gamma, noise, reward
):
    rows = [" ".join([*cells, "S"][row : row + 3]) for row in (0, 3, 6)]
    with suppress(InputError):
        options = {"gamma": gamma, "noise": noise, "living_reward": reward}
        run = train_grid("value", parse_grid("\n".join(lines + rows)), **options)
        mdp, V = run.world.mdp, run.agent.V
        for s in np.flatnonzero(np.isfinite(V)).tolist():
            sums = [
                sum(p * (r + gamma * V[to]) for p, to, r in mdp.transitions(s, a))
                for a in mdp.actions(s)
            ]
            assert V[s] == pytest.approx(max(sums), abs=1e-5)
        assert run.policy_loss() < 1e-5
        assert train_grid("policy", run.world.layout, **options).rms_error() < 1e-5


BITS = st.sampled_from(
    [*'.#SA,;:= \t\n"(/', "", "1", "-1e9", "0.5", "(1,1)", "(9,9)", "wind", "gamma", "to", "Title"]
) | st.text(max_size=3)
DAMAGE = st.lists(st.tuples(st.integers(0, 200), BITS), max_size=3)
RICH = """My grid
gamma: 0.9
noise 0.1
max moves: 20
initial value: 1
reward on: entry
bump: -1
moves: NEW
wind: 0 1 -1
A: reward 2, to (1,1), on leaving
"""


def damaged(text, damage):
    pieces = re.findall(r"[\w.]+|\W", text)
    for place, bit in damage:
        pieces[place % len(pieces)] = bit
    return "".join(pieces)


@given(st.sampled_from([". A 1\nS # .", ",A,1\nS,#,", ".;A;1;\nS;#;.;"]), DAMAGE)
def test_any_damaged_grid_is_refused_or_plays_and_survives_being_written_out(rows, damage):
    with suppress(InputError):
        grid = parse_grid(damaged(RICH + rows, damage))
        assert str(parse_grid(str(grid))) == str(grid)
        assert train_grid("td", grid, episodes=1, seed=0).episodes == 1


@given(st.sampled_from([BEST, "My policy,,,\n,,,\nE,E,right,\nN,,N/W,\nN,W,W,W"]), DAMAGE)
def test_any_damaged_policy_is_refused_or_has_a_move_everywhere(text, damage):
    with suppress(InputError):
        assert np.sum(read_policy(damaged(text, damage)), axis=1) == pytest.approx(1)


@given(st.sampled_from(["direct", "td", "passive-adp"]), DAMAGE)
def test_any_damaged_trials_are_refused_or_learned_from(agent, damage):
    text = damaged("Mine\n1: (3,2) (3,3) -> (4,3)\n# a slip\n(3,1) (3,1) (4,1) (4,2)", damage)
    with suppress(InputError):
        run = train_grid(agent, trials=Trials(text, "mine"))
        assert run.training.moves == sum(len(trial) - 1 for trial in parse_trials(text, BOOK))
