"""However a plain-Python agent keeps what it has learned, it comes back."""

import os
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import agent_file, case, make_run, totals

import pacman
from pacman import limits
from pacman.storage.decoding import Decoder
from pacman.storage.encoding import Encoder


def assert_comes_back(agent, episodes=40, **options):
    """It plays the same games, and goes on learning as if it had never been saved."""
    run = pacman.train(agent, episodes=episodes, seed=0, **{"layout": "tiny"} | options)
    loaded = pacman.load(pacman.save(run), agent)
    for _ in range(2):
        assert totals(loaded.evaluate(15)) == totals(run.evaluate(15))
        assert totals(loaded.train(15)) == totals(run.train(15))
    return loaded


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("late_weights.py", {"features": "classic", "layout": "medium"}),
        ("fading.py", {}),
        ("masked.py", {}),
        ("replay_buffer.py", {"features": "classic"}),
    ],
)
def test_the_cases(name, options):
    assert_comes_back(case(name), **options)


def test_a_setting_that_it_has_changed_comes_back_unless_it_is_given_anew():
    path = pacman.save(pacman.train(case("fading.py"), episodes=30, epsilon=0.5))
    assert pacman.load(path, case("fading.py")).agent.epsilon == pytest.approx(0.5 * 0.99**30)
    assert pacman.load(path, case("fading.py"), epsilon=0.2).agent.epsilon == 0.2


RULE = """
def q(self, s, a):
    return {get}

def learn(self, s, a, reward, s_next):
    new = self.q(s, a) + 0.5 * (reward + 0.9 * self.value(s_next) - self.q(s, a))
    {put}
"""
ENTRY = "@dataclasses.dataclass\nclass Entry:\n    value: float = 0.0\n"
COUNTER = "class Counter(dict):\n    def __missing__(self, key):\n        return 0\n"
HELPER = "class Table:\n    def __init__(self):\n        self.cells, self.scale = {}, lambda x: x\n"
STEP = "Step = collections.namedtuple('Step', 's a')\n"


@pytest.mark.parametrize(
    ("before", "setup", "get", "put"),
    [
        ("", "self.t = {}", "self.t.get((s, a), 0)", "self.t[s, a] = new"),
        ("", "self.t = collections.Counter()", "self.t[str(s), a]", "self.t[str(s), a] = new"),
        (
            "",
            "self.t = collections.defaultdict(lambda: np.random.rand(4))",
            "self.t[s.key][a]",
            "self.t[s.key][a] = new",
        ),
        (
            "",
            "self.t = collections.defaultdict(lambda: collections.defaultdict(lambda: 3.0))",
            "self.t[s][a]",
            "self.t[s][a] = new",
        ),
        ("", "self.t = self.same = {}", "self.t.get((s, a), 0)", "self.same[s, a] = new"),
        ("", "self.t, self.world = {}, world", "self.t.get((s, a), 0)", "self.t[s, a] = new"),
        (
            "",
            "self.t, self.rng = {}, np.random.default_rng(1)",
            "self.t.get((s, a), 0)",
            "self.t[s, a] = new + self.rng.normal()",
        ),
        (
            "",
            "self.t = {}",
            "self.t.get((s, a), 0)",
            "self.t[s, a] = new + random.random() + np.random.rand()",
        ),
        ("", "Mine.t = {}", "self.t.get((s, a), 0)", "Mine.t[s, a] = new"),
        ("T = {}\n", "pass", "T.get((s, a), 0)", "T[s, a] = new"),
        (
            "T = {}\ndef look(k): return T.get(k, 0)\ndef keep(k, v): T[k] = v\n",
            "pass",
            "look((s, a))",
            "keep((s, a), new)",
        ),
        (
            ENTRY,
            "self.t = collections.defaultdict(Entry)",
            "self.t[s, a].value",
            "self.t[s, a].value = new",
        ),
        (COUNTER, "self.t = Counter()", "self.t[s, a]", "self.t[s, a] = new"),
        (
            HELPER,
            "self.t = Table()",
            "self.t.scale(self.t.cells.get((s, a), 0))",
            "self.t.cells[s, a] = new",
        ),
        (
            STEP,
            "self.t = collections.OrderedDict()",
            "self.t.get(Step(s, a), 0)",
            "self.t[Step(s, a)] = new",
        ),
        (
            "",
            "self.t = collections.deque(maxlen=50)",
            "sum(v for t, b, v in self.t if b == a and t.pacman == s.pacman)",
            "self.t.append((s, a, new / 50))",
        ),
    ],
)
def test_wherever_it_is_kept(before, setup, get, put, recwarn):
    body = RULE.format(get=get, put=put) + f"def setup(self, world):\n    {setup}"
    assert_comes_back(agent_file(body, "GreedyAgent", before))
    assert not [warning for warning in recwarn if warning.category is pacman.Notice]


def test_a_table_in_the_class_body_comes_back_and_a_constant_stays_the_files_to_edit():
    body = (
        RULE.format(get="self.t.get((s, a), 0)", put="self.t[s, a] = new") + "t = {}\nDEPTH = [2]"
    )
    path = pacman.save(assert_comes_back(agent_file(body, "GreedyAgent")))
    agent_file(body.replace("[2]", "[3]"), "GreedyAgent")
    agent = pacman.load(path, "my.py").agent
    assert (agent.DEPTH, len(agent.t) > 10) == ([3], True)


def test_in_another_maze_the_weights_come_along_and_what_belongs_to_the_old_one_does_not():
    body = "def setup(self, world):\n    super().setup(world)\n    self.cells = [world.size]"
    agent = agent_file(body, f"find_agent({case('replay_buffer.py')!r})")
    run = pacman.train(agent, "tiny", episodes=5, features="classic")
    moved = pacman.load(pacman.save(run), agent, layout="small")
    assert (moved.weights, moved.agent.memory) == (run.weights, [])
    assert moved.agent.cells == [moved.world.size]


@pytest.mark.parametrize(
    ("setup", "put", "message"),
    [
        ("self.log = open('log', 'w')", "pass", "self.log holds a TextIOWrapper"),
        ("self.later = []", "self.later.append(iter(()))", "self.later holds a tuple_iterator"),
        ("self._t = {}", "self._t[s] = 1", "a name that starts with _ isn't saved"),
    ],
)
def test_what_can_not_be_kept_is_said_at_the_start_and_the_rest_is_kept(cli, setup, put, message):
    body = f"""
    def setup(self, world):
        {setup}

    def learn(self, s, a, reward, s_next):
        {put}
        self.weights[0] += 1
        print(f"episode {{self.episodes}}.")
    """
    outcome = cli(f"--agent {agent_file(body, 'LinearAgent')} --train 3 --games 0 --json")
    assert outcome.err.count(message) == 1
    assert outcome.err.index(message) < outcome.err.index("episode 1.")
    assert (
        pacman.load(outcome.json["saved"], "my.py").agent.weights[0]
        == outcome.json["train"]["moves"]
    )


def test_a_large_dictionary_leaves_the_document_small_and_too_large_a_one_is_left_out(monkeypatch):
    agent = agent_file("def learn(self, *_):\n    self.weights[0] = 1", "LinearAgent")
    run = pacman.train(agent, episodes=1)
    run.agent.table = {((n, 2 * n), n % 4): n / 3 for n in range(60_000)}
    monkeypatch.setattr(limits, "SAVE_HEADER_BYTES", 20_000)
    assert pacman.load(pacman.save(run), agent).agent.table == run.agent.table
    monkeypatch.setattr(limits, "SAVE_FILE_BYTES", 500_000)
    with pytest.warns(pacman.Notice, match="self.table is too large"):
        path = pacman.save(run)
    assert pacman.load(path, agent).agent.weights[0] == 1


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
)
KEYS = st.recursive(
    SCALARS, lambda inner: st.tuples(inner, inner) | st.frozensets(inner), max_leaves=5
)
DATA = st.recursive(
    KEYS,
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner) | st.sets(KEYS),
    max_leaves=12,
)


def round_trip(value):
    world = pacman.GridWorld.make()
    encoder = Encoder(world, {})
    node, decoder = encoder.encode(value), Decoder(encoder.arrays, world, {})
    decoder.read_batches(encoder.batches)
    return decoder.decode(node)


@given(DATA)
def test_any_plain_data_comes_back(value):
    back = round_trip(value)
    assert (back, type(back)) == (value, type(value))


def test_arrays_cycles_and_long_chains_come_back():
    arrays = [np.arange(6, dtype=np.int8).reshape(2, 3), np.zeros((0, 2)), np.array([{1: 2}, None])]
    assert repr(round_trip(arrays)) == repr(arrays)
    chain = first = []
    for _ in range(3000):
        chain = [chain]
    first.append(chain)
    link = back = round_trip(chain)
    for _ in range(3001):
        (link,) = link
    assert link is back


needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@needs_signals
def test_ctrl_c_during_the_save_lets_it_finish(cli, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: [os.kill(os.getpid(), signal.SIGINT) for _ in "12"])
    outcome = cli("--agent qlearn --train 9 --save a.agent --headless")
    assert (outcome.status, "Saved to a.agent" in outcome.out) == (130, True)
    assert pacman.load("a.agent").episodes == 9


@needs_signals
def test_training_goes_on_after_ctrl_c_as_if_it_had_never_stopped(cli):
    body = """
    def learn(self, s, a, reward, s_next):
        super().learn(s, a, reward + random.random(), s_next)
        if (self.episodes, s.moves) == (3, 1) and os.path.exists("press"):
            os.kill(os.getpid(), signal.SIGINT)
    """
    agent = agent_file(body, "find_agent('approxq')", "import os, signal\n")
    Path("press").touch()
    assert cli(f"--agent {agent} --train 50 --seed 1 --save a.agent --json").status == 130
    Path("press").unlink()
    resumed, unbroken = pacman.load("a.agent", agent), make_run("maze", agent, 1)
    assert 3 < resumed.episodes < 12
    resumed.train(12 - resumed.episodes), unbroken.train(12)
    assert resumed.weights == unbroken.weights
