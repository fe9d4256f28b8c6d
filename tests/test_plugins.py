import shlex
import shutil
from pathlib import Path

import pytest
from support import ROOT, python, write

import pacman

FEATURE = """
from pacman import State, compiled

{decorator}
def near_ghost(state: State, move: int) -> float:
    return float(state.distance_to_ghost(state.next_cell(move)) < 3 and len(state.dots) > 0)
"""


def test_a_feature_gives_the_same_weights_plain_and_compiled():
    def weights(decorator):
        write("my.py", FEATURE.format(decorator=decorator))
        return pacman.train(features="classic,my.py", episodes=10, seed=0).weights

    assert weights("") == weights("@compiled")
    assert weights("")["near_ghost"] < 0


@pytest.mark.parametrize("decorator", ["", "@compiled"])
def test_an_edit_takes_effect_even_in_a_file_that_it_imports(decorator):
    write(
        "my.py",
        f"from pacman import compiled\nfrom helper import K\n{decorator}\ndef k(s, m): return K",
    )
    for value in (0.25, 0.75):
        write("helper.py", f"K = {value}")
        loop = pacman.train(features="my.py", episodes=0).loop()
        loop.begin()
        assert loop.state.features.max() == value


def test_an_edit_to_the_engine_reaches_its_cached_callers():
    for folder in ("pacman", "agents", "layouts"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    write(
        "pacman/maze/caller.py",
        """
        from pacman.jit import compiled
        from pacman.learning.rates import decayed

        @compiled
        def call() -> float:
            return decayed(1.0, 1.0, 1.0)
        """,
    )
    code = """
from pacman.jit.clock import compile_listeners
from pacman.maze.caller import call
compiled = []
compile_listeners.append(lambda: compiled.append(1))
print(call(), bool(compiled))"""

    def run():
        return python("-c", code, NUMBA_CACHE_DIR="cache").stdout.split()

    assert [run(), run()] == [["0.5", "True"], ["0.5", "False"]]
    callee = Path("pacman/learning/rates.py")
    callee.write_bytes(
        callee.read_bytes().replace(b"(halflife + count)", b"(halflife + 3 * count)")
    )
    assert run() == ["0.25", "True"]


def test_it_works_where_no_cache_can_be_written():
    Path("file").touch()
    code = "from pacman.learning.rates import decayed; print(decayed(1.0, 1.0, 1.0))"
    assert python("-c", code, NUMBA_CACHE_DIR="file/cache").stdout == "0.5\n"


AGENT = "from pacman import *\nclass Mine(Agent):\n    def act(self, state):\n        {}\n"


@pytest.mark.parametrize(
    ("option", "source", "message"),
    [
        ("features", "def f(state, move):\n    return 1 / 0", "line 2: ZeroDivisionError"),
        ("features", "def f(state, move)\n    return 1", "line 1: SyntaxError"),
        ("features", "\nimport no_such_module", "line 2: ModuleNotFoundError"),
        ("features", "\ndef f(state):\n    return 1", "line 2: f must take (state, move)"),
        ("features", "def f(state, move):\n    pass", "line 1: f returned None"),
        ("features", "def f(state, move):\n    return 1e999", "line 1: f returned inf"),
        ("features", "def f(state, move):\n    return state.has_dot(-5)", "line 2: IndexError"),
        (
            "features",
            "from pacman import compiled\n@compiled\ndef f(s, m):\n    return s.oops",
            "line 4: f can't be compiled",
        ),
        (
            "features",
            "from pacman import compiled\n@compiled\ndef f(s, m):\n    return s.items[9999]",
            "line 2: IndexError",
        ),
        ("features", "x = 1", "no features"),
        ("features", "def f(s, m):\n    return s.distance(0, s.ghosts[0])", "use its .cell"),
        ("agent", "x = 1", "no agent"),
        ("agent", AGENT.format("return state.oops"), "line 4: AttributeError"),
        ("agent", AGENT.format("return 'north'"), "line 3: act returned 'north'"),
        ("agent", AGENT.format("return SOUTH"), "line 3: act must return one of"),
        ("agent", AGENT.format("return -1"), "line 3: act must return one of"),
        (
            "agent",
            AGENT.format("pass\n    def setup(self, world):\n        oops"),
            "line 6: NameError",
        ),
        (
            "agent",
            "from pacman import *\nclass A(TableAgent):\n    def visit(self, s, a): ...",
            "line 3: visit can't be overridden",
        ),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(cli, option, source, message):
    write("my.py", source)
    refusal = cli(f"--agent approxq --{option} my.py --json").refusal
    assert "my.py" in refusal
    assert message in refusal


def test_print_works_and_stays_out_of_the_json(cli):
    write("my.py", AGENT.format("print('thinking'); return state.legal_moves[0]"))
    outcome = cli("--agent my.py --games 1 --max-moves 3 --json")
    assert outcome.json["eval"]["moves"] == outcome.err.count("thinking") == 3


def test_a_seed_fixes_a_users_own_random_numbers_too(cli):
    write("my.py", AGENT.format("import random; return random.choice(state.legal_moves)"))
    scores = [
        cli(f"--agent my.py --games 9 --seed {seed} --json").json["eval"]["moves"]
        for seed in (0, 0, 1)
    ]
    assert scores[0] == scores[1] != scores[2]


def test_states_may_be_kept_and_successors_leave_the_real_game_alone():
    class Keeper(pacman.Agent):
        imagines = 0

        def setup(self, world):
            self._kept = []

        def act(self, state):
            self._kept.append(state)
            for _ in range(self.imagines):
                assert state.successor(state.legal_moves[0]).moves == state.moves + 1
            return state.legal_moves[-1]

    class Dreamer(Keeper):
        imagines = 3

    runs = [pacman.train(agent, seed=0) for agent in (Keeper, Dreamer)]
    moves = [run.evaluate(1).moves for run in runs]
    assert [state.moves for state in runs[0].agent._kept] == list(range(moves[0]))
    assert runs[0].agent._kept == runs[1].agent._kept


DICTIONARY_LEARNER = """
from collections import defaultdict
from pacman import GreedyAgent, setting

class Mine(GreedyAgent):
    default_layout = "tiny"
    alpha: float = setting(0.5, "the step size", 0, 1)

    def setup(self, world):
        self.table = defaultdict(lambda: defaultdict(float))

    def q(self, s, a):
        return self.table[s][a]

    def learn(self, s, a, reward, s_next):
        self.table[s][a] += self.alpha * (reward + 0.9 * self.value(s_next) - self.q(s, a))
"""


def test_a_users_learner_is_saved_and_explained_without_being_asked(cli):
    write("my.py", DICTIONARY_LEARNER)
    trained = cli(
        "--agent my.py --alpha 0.4 --train 150 --games 40 --seed 0 --save a.agent --headless"
    )
    assert "--agent" in cli("watch a.agent --json").refusal
    command = shlex.split(trained.out.splitlines()[-1])[3:]
    result = cli([*command, "--games", "40", "--record", "a.json", "--json"]).json
    assert result["eval"]["win_rate"] > 0.6
    assert f"{result['eval']['mean_score']:,.1f}" in trained.out
    assert any(pacman.load_replay("a.json").explanations[0].values.values())


def test_a_save_made_with_a_users_features_asks_for_them(cli):
    write("my.py", FEATURE.format(decorator=""))
    cli("--agent approxq --features classic,my.py --train 3 --games 0 --save a.agent --json")
    assert "near_ghost" in cli("watch a.agent --json").refusal
    assert (
        "near_ghost"
        in cli("watch a.agent --features classic,my.py --games 1 --json").json["weights"]
    )


def test_a_successor_has_its_own_features_and_a_feature_may_look_at_one():
    def gain(state, move):
        return (state.successor(move).score - state.score) / 1000

    loop = pacman.train(layout=pacman.parse_layout("P. ."), features=[gain], episodes=0).loop()
    loop.begin()
    assert loop.state.features[pacman.EAST, 0] == 0.009
    assert loop.state.successor(pacman.EAST).features[pacman.EAST, 0] == -0.001


def test_compiled_code_for_the_maze_is_kept_out_of_the_grid(cli):
    source = AGENT.format("return state.heading").replace("    def", "    @compiled\n    def")
    write("my.py", source.replace("state):", "state: State):"))
    assert "act takes a State" in cli("gridworld --agent my.py --json").refusal


def test_a_mistake_outside_the_loop_gets_its_line_too(cli):
    write("my.py", AGENT.format("return STOP\n    def explain(self, s):\n        oops"))
    assert "line 6: NameError" in cli("--agent my.py --games 0 --record a.json --json").refusal


def test_setup_needs_no_call_to_the_base_class():
    class Counting(pacman.find_agent("policysearch")):
        def setup(self, world):
            self.features_seen = len(self.weights)

    assert pacman.train(Counting, features="classic", episodes=3).agent.features_seen == 4


def test_an_unbounded_feature_and_a_silent_one_are_named(cli):
    write("far.py", "def far(s, m):\n    return s.distance_to_scared_ghost(s.pacman)")
    assert "far reached 30,000" in cli("--agent approxq --features far.py --json").refusal
    write("mute.py", "def mute(s, m):\n    return m == 'North'")
    assert "mute was 0" in cli("--agent approxq --features mute.py --train 2 --games 0 --json").err
    assert "your file mute.py" in cli("--agent mute").refusal
