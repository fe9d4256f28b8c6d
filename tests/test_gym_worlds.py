"""Gymnasium's environments, and bare tables, as worlds."""

import json
import re
import zipfile
from contextlib import suppress
from itertools import chain

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pytest import approx
from support import case, totals, write

import pacman
from pacman import InputError, from_gym, train_gym
from pacman.experiments.jobs import carry_out
from pacman.experiments.sweep import _variants
from pacman.gym.sheet import parse_sheet
from pacman.gym.table import Table
from pacman.gym.world import GymWorld
from pacman.ui.environment import EnvironmentScene

KNOWN = {"FrozenLake-v1": 0.54203, "FrozenLake8x8-v1": 0.41464}
KNOWN |= {"CliffWalking-v1": -12.2479, "Taxi-v4": 6.32746}
# State 1 is both passed through and ended in, and only state 0 has a second move.
P = {
    0: {0: [(0.5, 1, 2.0, False), (0.5, 1, -1.0, True)], 1: [(1.0, 0, 0.1, False)]},
    1: {0: [(1.0, 0, 3.0, True)]},
}


@pytest.mark.parametrize(("name", "value"), KNOWN.items())
def test_the_known_values(name, value):
    for agent in ("value", "policy"):
        run = train_gym(agent, name)
        assert (run.optimal_value, run.rms_error()) == approx((value, 0), abs=1e-5)


@pytest.mark.parametrize(("name", "loss"), [("FrozenLake-v1", 0.02), ("Taxi-v4", 0.1)])
def test_q_learning_gets_near_them(cli, name, loss):
    assert cli(f"gym {name} --agent qlearn --seed 0 --json").json["policy_loss"] < loss


def test_the_policy_plays_as_well_in_the_real_environment():
    run, env, scores = train_gym("value", "Taxi-v4"), gymnasium.make("Taxi-v4"), []
    policy = run.policy
    for seed in range(200):
        observation, score, is_over = env.reset(seed=seed)[0], 0, False
        while not is_over:
            assert run.agent.act(run.world.state(observation)) == policy[observation]
            observation, reward, is_over, *_ = env.step(policy[observation])
            score += reward
        scores.append(score)
    assert sum(scores) / 200 == approx(run.evaluate(2000).mean_score, abs=0.6)


def test_a_bare_table_by_hand():
    run = train_gym("value", P, gamma=0.8)
    assert (run.values, run.policy) == (approx([0.5 * (2 + 0.8 * 3) - 0.5, 3]), [0, 0])
    mixed = train_gym("qlearn", from_gym(P, start=[0.25, 0.75]), gamma=0.8, episodes=5000, seed=0)
    assert mixed.optimal_value == approx(0.25 * 1.7 + 0.75 * 3)
    assert mixed.values == approx(run.values, abs=0.1)
    assert train_gym("evaluate", P, gamma=0.8, policy="1 0").values[0] == approx(0.5)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([], "it is empty"),
        ({1: P[1]}, "lacks state 0"),
        ([[[(0.5, 0, 0, True)]]], r"P\[0\]\[0\] add up to 0.5"),
        ([[[(1, 1, 0, True)]]], "a next state in"),
        ([[[(0, 1.0, 0, True)]]], "must be a list of"),
        ([[(1, 0, 0, True)]], "must be a list of"),
        ([[[(1, 0, float("nan"), True)]]], "a reward in"),
        ([[[(2, 0, 0, True), (-1, 0, 1, True)]]], "a probability in"),
        ([[]], "has no moves"),
        ([[[(1, 0, 1, "False")]]], "terminated must be True or False"),
        ([[[(1, 0, 1, float("nan"))]]], "terminated must be True or False"),
        (np.ones((2, 2, 2)), "must be a list of"),
        ({"cool": {"go": [(1, "col", 0)]}}, r"P\[cool\]\[go\].*'col'. Did you mean cool"),
        ({"cool": {"go": [(0.5, "cool", 0)]}}, r"P\[cool\]\[go\] add up to 0.5"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        train_gym("value", table)


OUTCOME = st.tuples(st.integers(0, 2), st.sampled_from([-1, 0, 2]), st.booleans())
MOVES = st.lists(st.lists(OUTCOME, max_size=2), max_size=3)


@given(st.lists(MOVES, min_size=3, max_size=3), st.sampled_from([0.8, 1]))
def test_any_table_is_refused_or_satisfies_bellmans_equation(rows, gamma):
    table = [[[(1 / len(each), *one) for one in each] for each in row] for row in rows]
    with suppress(InputError):
        run = train_gym("value", table, gamma=gamma)
        V = [-1e18 if value is None else value for value in run.values]
        sums = (
            sum(p * (r + gamma * V[to] * (not ends)) for p, to, r, ends in each)
            for each in table[0]
            if each
        )
        assert V[0] == approx(max(sums), abs=1e-5)
        assert run.policy_loss() < 1e-5


RACING = {
    "cool": {"slow": [(1, "cool", 1)], "fast": [(0.5, "cool", 2), (0.5, "warm", 2)]},
    "warm": {"slow": [(0.5, "cool", 1), (0.5, "warm", 1)], "fast": [(1, "hot", -10, True)]},
}
SHEET = """\
state,action,next state,probability,reward,done
cool,slow,cool,1,1
cool,fast,cool,0.5,2
cool,fast,warm,0.5,2
warm,slow,cool,0.5,1
warm,slow,warm,0.5,1
warm,fast,hot,1,-10,TRUE
"""


def test_the_lectures_racing_car_by_its_names():
    run = train_gym("value", RACING, gamma=1, iterations=2)
    assert run.values == approx({"cool": 3.5, "warm": 2.5, "hot": 0})
    assert run.policy == {"cool": "fast", "warm": "slow", "hot": None}
    assert run.world.state("warm").observation == "warm"
    policy = write("policy.txt", "Slow, slow")
    slow = train_gym("evaluate", from_gym(RACING, start="warm"), gamma=0.5, policy=policy)
    assert (slow.values["cool"], slow.optimal_value) == approx((2, 2.5))


def test_a_save_keeps_the_names():
    run = train_gym("qlearn", RACING, episodes=3, seed=0)
    assert pacman.load(pacman.save(run)).policy == run.policy


def test_a_table_that_has_been_through_json():
    run = train_gym("value", json.loads(json.dumps(P)), gamma=0.8)
    assert run.values == approx({"0": 1.7, "1": 3})


def test_a_table_from_a_file(cli):
    outcome = cli(f"gym {write('car.csv', SHEET)} --gamma 0.5 --env start=warm --headless")
    assert "cool 3.5000 fast warm 2.5000 slow hot" in " ".join(outcome.out.split())
    assert "Best value   2.5000" in outcome.out


@pytest.mark.parametrize(
    "text",
    [
        f"Racing, week 1\n,,,,\n{SHEET},,,,\n# the end\n",
        SHEET.replace(",", ";").replace("0.5", "0,5"),
        SHEET.replace(",", "\t").replace("0.5", "50%").replace("-", "−"),
        SHEET.replace(",", "   ").replace("0.5", "1/2"),
        SHEET.replace("\n", ",\r\n\r\n").replace("warm,slow,warm", ' WARM , Slow ,"Warm"'),
        SHEET.replace("state,action,next state,probability,reward,done", "S,A,S',P,R,Done,Notes"),
        SHEET.replace("warm,slow,cool,0.5", "warm,slow,ｃｏｏｌ,０.５"),
    ],
)
def test_a_table_is_the_same_however_it_was_saved(text):
    assert parse_sheet(text, "car.csv") == parse_sheet(SHEET, "car.csv")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",probability", "", "needs a heading"),
        ("reward", "reward,final", "line 1: unknown column 'final'"),
        ("reward", "reward,r", "line 1: two columns"),
        ("cool,0.5,2", "cool,0,5,2,no", "line 3: 'no' is under no heading"),
        ("fast,warm", "fast,wram", "line 4: 'wram' has no rows"),
        ("cool,fast,warm", ",,warm", "line 4: the state is empty"),
        ("cool,0.5,2", "cool,02-Jan,2", "line 3: the probability '02-Jan' is not a number"),
        ("-10", '"-1,000"', "line 7: .*ambiguous"),
        ("TRUE", "maybe", "line 7: .*maybe"),
    ],
)
def test_a_bad_file_is_refused_by_line(old, new, message):
    with pytest.raises(InputError, match=f"^car.csv.*{message}"):
        parse_sheet(SHEET.replace(old, new), "car.csv")


PIECES = st.sampled_from(["", "cool", "done", "1", "0", "1e999", "1/0", '"', ",", "\n"]) | st.text()


@given(st.lists(st.tuples(st.integers(0, 68), PIECES), max_size=3), st.sampled_from(",;\t "))
def test_any_damaged_file_is_refused_or_has_chances_that_add_up(damage, separator):
    pieces = re.split("([,\n])", SHEET)
    for place, piece in damage:
        pieces[place] = piece
    with suppress(InputError):
        table = Table.of(parse_sheet("".join(pieces).replace(",", separator), "car.csv"))
        table.listed()
        for outcomes in filter(None, chain(*table.P)):
            assert sum(chance for chance, *_ in outcomes) == approx(1)


LEAVES = st.sampled_from([0, 1, 0.5, -1, True, None, "a", "0", float("nan"), 10**400, (0, 1)])
KEYS = st.sampled_from([0, 1, "a", "0", (0, 1)])
ODD = st.lists(st.lists(LEAVES, min_size=2, max_size=5), max_size=2) | LEAVES


@given(
    st.dictionaries(KEYS, st.dictionaries(KEYS, ODD | st.just([(1, 0, 1, True)])) | ODD),
    st.none() | LEAVES | st.dictionaries(KEYS, LEAVES),
)
def test_any_object_is_refused_or_is_a_table(table, start):
    with suppress(InputError):
        found = from_gym(table, start)
        found.table.listed()
        assert found.parse(found.rows(), "again") == found


def test_keywords_reach_the_environment(cli):
    report = cli("gym frozenlake-v1 --env is_slippery=false --env map_name=8x8 --json").json
    assert report["optimal_value"] == approx(0.99**13)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("CartPole-v1 --agent qlearn", "observations are a Box"),
        ("Blackjack-v1", "has no model"),
        ("Blackjack-v1 --agent td", "needs a model"),
        ("FrozenLak-v1", "Did you mean"),
        ("FrozenLake-v1 --env slippery=1", "slippery"),
        ("FrozenLake-v1 --env slippery", "KEY=VALUE"),
        ("FrozenLake-v1 --agent lookahead", "not an agent for"),
    ],
)
def test_what_can_not_be_done_is_refused(cli, words, message):
    assert message in cli(f"gym {words} --json").refusal


def test_a_wrapper_that_departs_from_the_model_is_stepped_as_it_is():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    env = gymnasium.wrappers.TransformReward(lake, lambda reward: 7 * reward - 1)
    with pytest.warns(pacman.Notice, match="doesn't list"):
        run = train_gym("qlearn", env, episodes=1, seed=0, epsilon=1)
    assert run.training.total_score == -run.training.moves


def test_blackjack_is_learned_in_python_and_comes_back():
    run = train_gym("montecarlo", "Blackjack-v1", episodes=4000, seed=0, gamma=1)
    assert run.evaluate(1500).mean_score > -0.2  # at random, it is -0.39
    assert run.agent.act(run.world.state((20, 10, 0))) == 0
    assert run.world.state((20, 10, 0)).observation == (20, 10, 0)
    loaded = pacman.load(pacman.save(run))
    assert totals(loaded.train(50)) == totals(run.train(50))


def test_the_environments_own_time_limit_is_a_time_out():
    env = gymnasium.wrappers.TimeLimit(gymnasium.make("Taxi-v4").unwrapped, 7)
    env = gymnasium.wrappers.TransformReward(env, lambda reward: reward + 0.5)
    env.unwrapped.spec = None
    with pytest.warns(pacman.Notice):
        results = train_gym("qlearn", env, episodes=3, seed=0).training
    assert (results.moves, results.timeouts) == (21, 3)


def test_loading_imports_nothing_that_a_save_names(tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("open('ran', 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    with zipfile.ZipFile(pacman.save(train_gym("qlearn", "Blackjack-v1", episodes=1))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["agent.json"])
    document["layout"][0] = document["layout"][0].replace("Blackjack", "planted:Blackjack")
    with zipfile.ZipFile("bad.agent", "w") as archive:
        for name, content in (members | {"agent.json": json.dumps(document)}).items():
            archive.writestr(name, content)
    with pytest.raises(InputError, match="never runs code"):
        pacman.load("bad.agent").evaluate(1)
    assert not (tmp_path / "ran").exists()


def test_a_random_map_is_saved_with_its_agent():
    run = train_gym("qlearn", from_gym("FrozenLake-v1", map_name=None), episodes=300)
    assert pacman.load(pacman.save(run)).optimal_value == run.optimal_value


def test_a_students_rule_compare_plots_and_the_renderer(cli, window):
    words = "gym CliffWalking-v1 --train 500 --seed 0 --plot a.png --runs 2 --gif a.gif --json"
    assert cli([*words.split(), "--agent", case("textbook_q.py")]).json["policy_loss"] == 0
    assert Image.open("a.gif").n_frames == 14
    sweep = cli(
        "compare gym --env is_slippery=False --agent value,dyna --seeds 2 --workers 1 --json"
    )
    assert sweep.json["summary"]["dyna"]["policy_loss"]["mean"] == 0
    driver = window(scene := EnvironmentScene(train_gym("value", "CliffWalking-v1")))
    for _ in range(13):
        driver.tap(".")
    assert (scene.frame.score, scene.frame.state) == (-13, None)


def test_compare_takes_an_unregistered_environment_without_a_model():
    class OneMove(gymnasium.Env):
        observation_space = action_space = gymnasium.spaces.Discrete(2)

        def reset(self, seed=None, options=None):
            return 0, {}

        def step(self, action):
            return 1, 3.0, True, False, {}

    ((_, job),) = _variants(GymWorld, ["qlearn"], {"layout": [OneMove()]}, 2, 1)
    assert carry_out(job)[1]["measures"]["mean_score"] == 3


def test_a_policy_file_names_an_action_and_may_not_be_empty():
    table = {"s": {a: [(1, "end", int(a), True)] for a in ("-1", "0", "1")}}
    assert train_gym("evaluate", table, policy="0").values["s"] == 0
    with pytest.raises(InputError, match="the policy is empty"):
        train_gym("evaluate", table, policy=write("policy.txt", ""))


def test_a_policy_may_be_an_actions_name():
    table = {"cool": {"slow": [(1.0, "cool", 1, False)], "fast": [(1.0, "cool", 2, False)]}}
    assert pacman.train_gym("evaluate", table, policy="fast", gamma=0.5).values == {
        "cool": pytest.approx(4)
    }
    with pytest.raises(pacman.InputError, match="Did you mean fast"):
        pacman.train_gym("evaluate", table, policy="fats")
