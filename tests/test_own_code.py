"""A user's code, written as the textbook has it, is right; or else they are told what is wrong."""

import random
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, agent_file, case, learned, make_run, totals, write

import pacman
from pacman import GreedyAgent, LinearAgent, TableAgent, compiled
from pacman.learning.agent import learns
from pacman.learning.loader import bundled_agents
from pacman.learning.request import applies
from pacman.worlds import WORLDS

Q_RULE = """
def learn(self, s, a, reward, s_next):
    self.Q[s, a] += self.alpha * (reward + self.gamma * self.value(s_next) - self.Q[s, a])
"""
MONTE_CARLO = """
def begin(self, s):
    self.episodes = []  # a name of ours, which it may have too

def learn(self, s, a, reward, s_next):
    self.episodes.append((s, a, reward))

def finish(self, s):
    G = 0
    for s, a, reward in reversed(self.episodes):
        G = reward + self.gamma * G
        self.N[s, a] += 1
        self.Q[s, a] += (G - self.Q[s, a]) / self.N[s, a]
"""
DOUBLE_Q = """
def setup(self, world):
    self.pair = [np.zeros_like(self.Q), np.zeros_like(self.Q)]

def learn(self, s, a, reward, s_next):
    first, second = random.sample(self.pair, 2)
    best = max(s_next.legal_moves, key=lambda b: first[s_next, b])
    first[s, a] += self.alpha * (reward + self.gamma * second[s_next, best] - first[s, a])
    self.Q[s, a] = (first[s, a] + second[s, a]) / 2
"""


@pytest.mark.parametrize("body", [None, Q_RULE, MONTE_CARLO, DOUBLE_Q])
def test_textbook_learners_find_the_books_values(body):
    agent = agent_file(body) if body else case("textbook_q.py")
    fading = {"epsilon": 0.5, "epsilon_halflife": 300} if body is MONTE_CARLO else {}
    run = pacman.train_grid(agent, episodes=8000, seed=1, gamma=0.9, living_reward=0, **fading)
    assert run.values[0][:3] == pytest.approx([0.6450, 0.7444, 0.8478], abs=0.04)
    assert run.policy_loss() < 0.03


@pytest.mark.parametrize("world", WORLDS)
def test_nothing_follows_a_terminal_state_however_it_is_asked(world):
    ends = []

    class Table(TableAgent):
        def setup(self, world):
            self.Q[:] = 7

        def learn(self, s, a, reward, s_next):
            if s_next.terminal:
                ends.append(max(self.Q[s_next.row, b] for b in s_next.legal_moves))

    class Linear(LinearAgent):
        def setup(self, world):
            self.weights[:] = 7

        def learn(self, s, a, reward, s_next):
            if s_next.terminal:
                ends.append(max(self.q(s_next, b) for b in s_next.legal_moves))

    for kind in (Table, Linear):
        make_run(world, kind, 0, epsilon=1).train(3)
    assert ends == [0] * 6


@pytest.mark.parametrize("agent", ["approxq", "policysearch", "sarsa", MONTE_CARLO, DOUBLE_Q])
def test_evaluating_from_the_progress_callback_changes_nothing(agent):
    agent = agent_file(agent) if "def" in agent else agent
    plain, watched = (make_run("maze", agent, 0, layout="tiny") for _ in range(2))
    plain.train(300)
    watched.train(300, progress=lambda *_: (watched.evaluate(2), pacman.record(watched)))
    assert totals(watched.training) == totals(plain.training)
    assert watched.curve == plain.curve
    assert totals(watched.evaluate(20)) == totals(plain.evaluate(20))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            Q_RULE.replace("def learn", "def update"),
            "line 5: nothing calls update: a learner's method is `learn`",
        ),
        (Q_RULE.replace("def learn", "def Learn"), "is `learn`"),
        (Q_RULE.replace("def learn", "def lern"), "is `learn`"),
        (Q_RULE + "def getAction(self, s): ...", "the method is `act`"),
        (Q_RULE + "def __int__(self): ...\ndef finnish(self, s): ...", "the method is `finish`"),
        ("pass", "needs a method `learn"),
        (Q_RULE.replace("reward, s_next)", "s_next, reward)", 1), "in that order"),
        (Q_RULE.replace("self, ", "", 1), "learn must take (self, s, a, reward, s_next)"),
        (Q_RULE + "def __init__(self, alpha): ...", "Declare each as a setting"),
        (Q_RULE + "def setup(self, world):\n    self.Q = max", "line 8: TypeError: Q is an array"),
        (Q_RULE + "def setup(self, world):\n    self.q = {}", "self.q hides the method q"),
        (Q_RULE.replace("- self.Q[s, a]", "- self.Q.get((s, a), 0)"), "Q[s, a], without .get"),
        (Q_RULE + "gamma = 90", "gamma must be a number from 0 to 1"),
        (Q_RULE + "def act(self, s):\n    self.best_move(s)", "Is a `return` missing?"),
        (
            Q_RULE + "def act(self, s):\n    return self.Q[s].argmax()",
            "legal_moves, here 0, 2, 3, and not 1",
        ),
        (Q_RULE.replace("self.alpha", "float('nan')"), "NaN"),
        (Q_RULE.replace("self.value(s_next)", "self.value(s_next.row)"), "must be a state"),
        (
            "w: float = 0.0\n@compiled\ndef learn(self, s, a, r, t):\n    self.oops = s",
            "can't be compiled",
        ),
        (
            "last: State\n@compiled\ndef learn(self, s, a, r, t):\n    self.last = s",
            "can't keep a state",
        ),
    ],
)
def test_a_beginners_slip_is_named(cli, body, message):
    assert message in cli(f"--agent {agent_file(body)} --train 30 --seed 0 --json").refusal


@pytest.mark.parametrize(("given", "meant"), [("learning_rate", "alpha"), ("gama", "gamma")])
def test_a_setting_by_another_name_is_pointed_out(given, meant):
    with pytest.raises(pacman.InputError, match=f"Did you mean {meant}"):
        pacman.train_grid("qlearn", **{given: 0.5})


def test_a_class_without_a_base_is_told_which():
    with pytest.raises(pacman.InputError, match=r"Mine is no agent: .* of pacman\.Agent"):
        pacman.train(type("Mine", (), {}))


def test_the_misnamed_learner(cli):
    assert "a learner's method is `learn`" in cli(["--agent", case("misnamed.py")]).refusal


def test_a_row_is_refused_where_every_state_would_share_one(cli):
    agent = agent_file("def q(self, s, a):\n    return s.row", "GreedyAgent")
    assert "dictionary" in cli(f"--agent {agent} --json").refusal


def test_a_rule_that_stores_nothing_is_pointed_out(cli):
    agent = agent_file(
        "def learn(self, s, a, reward, s_next):\n    q = self.Q[s, a]\n    q += reward"
    )
    assert "left self.Q at 0" in cli(f"--agent {agent} --train 5 --games 0 --json").err


def test_the_reward_is_reshaped_exactly_when_the_settings_say_so(cli):
    def rewards(base, **settings):
        seen = set()

        class Mine(base):
            def learn(self, s, a, reward, s_next):
                seen.add(reward)

        make_run("maze", Mine, 0, layout=pacman.parse_layout("P.."), epsilon=1, **settings).train(
            20
        )
        return seen

    assert rewards(LinearAgent) == rewards(TableAgent) == {-1, 9, 509}
    assert rewards(LinearAgent, reward_cap=1) == {-1, 1}
    assert rewards(TableAgent, move_bonus=2, win_bonus=30) == {1, 11, 541}
    assert rewards(pacman.find_agent("approxq")) == {-10, 10, 20, 106}
    assert (
        "at most 105 a move (reward_cap)"
        in cli("--agent approxq --train 1 --games 0 --headless").out
    )


def test_alpha_and_epsilon_are_the_rates_for_now():
    seen = []

    class Mine(TableAgent):
        def act(self, s):
            seen.append((self.epsilon,))
            return pacman.EAST

        def learn(self, s, a, reward, s_next):
            seen.append((self.alpha,))

    rates = {"alpha": 0.6, "alpha_halflife": 2, "epsilon": 0.3, "epsilon_halflife": 1}
    run = make_run("maze", Mine, 0, layout=pacman.parse_layout("P."), **rates)
    run.train(3), run.evaluate(1)
    assert np.ravel(seen) == pytest.approx([0.3, 0.6, 0.15, 0.4, 0.1, 0.3, 0])
    assert (run.agent.alpha, run.agent.epsilon) == (0.6, 0.3)


@pytest.mark.parametrize(
    "where",
    [
        "alpha = 0.25",
        "def __init__(self):\n    self.alpha = 0.25",
        "def setup(self, w):\n    self.alpha = 0.25",
    ],
)
def test_a_rate_of_its_own_holds_and_stays_constant(where):
    own = pacman.train_grid(agent_file(Q_RULE + where), episodes=50, seed=0)
    assert own.values == pacman.train_grid("qlearn", episodes=50, seed=0, alpha=0.25).values


def test_a_gamma_in_its_class_is_the_grids_too():
    run = pacman.train_grid(agent_file(Q_RULE + "gamma = 0.5"), episodes=0)
    assert run.world.gamma == run.agent.gamma == 0.5
    assert pacman.train_grid("my.py", episodes=0, gamma=0.7).agent.gamma == 0.7


def test_annotations_and_mix_ins_mean_what_they_do_in_python():
    class Logs:
        lines: int = 0

    class Mine(Logs, GreedyAgent):
        total: int = 0
        best: float = None

        def learn(self, s, a, reward, s_next):
            self.total += reward / 7
            self.lines += 2**70

    run = pacman.train(Mine, episodes=1, seed=0)
    assert run.agent.total == pytest.approx(run.training.total_score / 7)
    assert (run.agent.lines, run.agent.best) == (run.training.moves * 2**70, None)


def test_its_own_value_is_the_one_that_an_inherited_rule_uses():
    class Blind(pacman.find_agent("qlearn")):
        def value(self, s):
            return 100.0

    run = pacman.train(Blind, pacman.parse_layout("P."), episodes=1, alpha=0.5, gamma=0.9)
    assert run.agent.Q.max() == 0.5 * (509 + 90)


def test_arrays_beside_the_table_grow_with_it():
    run = pacman.train(agent_file(DOUBLE_Q), "small", episodes=150, seed=0)
    assert len(run.agent.Q) == len(run.agent.pair[0]) > 3000
    assert np.array_equal(run.agent.Q, sum(run.agent.pair) / 2)


def test_in_a_notebook_whatever_is_defined_anew_takes_effect():
    cells = {"pacman": pacman, "compiled": compiled, "__name__": "__main__"}

    def weight_after(code):
        exec(code, cells)
        return (
            pacman.train(features=[cells["feature"]], episodes=0).world.new_start().features.max()
        )

    first = (
        "K = 0.25\n@compiled\ndef helper(): return K\n@compiled\ndef feature(s, m): return helper()"
    )
    assert weight_after(first) == 0.25
    assert weight_after("K = 0.5") == cells["helper"]() == 0.5
    assert weight_after("@compiled\ndef helper(): return 0.75") == 0.75

    class Mine(pacman.Agent):
        def act(self, s):
            return pacman.STOP

    run = pacman.train(Mine, pacman.parse_layout("P."), max_moves=5)
    assert run.evaluate(1).wins == 0
    for wrap in (lambda f: f, compiled):
        Mine.act = wrap(lambda self, s: 2)
        assert run.evaluate(1).wins == pacman.train(Mine, run.world.layout).evaluate(1).wins == 1


def test_a_global_that_changes_under_compiled_code_is_refused(cli):
    body = """
    @compiled
    def q(self, s, a):
        return K * a

    def finish(self, s):
        global K
        K += 1
    """
    assert (
        "K changed"
        in cli(f"--agent {agent_file(body, 'GreedyAgent', 'K = 1.0' + chr(10))} --json").refusal
    )


@pytest.mark.parametrize("decorator", ["", "@compiled\n"])
def test_a_run_has_its_own_random_numbers_and_leaves_the_callers_alone(decorator):
    body = (
        decorator
        + "def act(self, s):\n    return s.legal_moves[np.random.randint(len(s.legal_moves))]"
    )
    random.seed(5), np.random.seed(5)
    expected = random.random(), np.random.random()
    random.seed(5), np.random.seed(5)
    run = pacman.train(agent_file(body, "Agent"), seed=0)
    three, two = run.evaluate(3), run.evaluate(2)
    assert (random.random(), np.random.random()) == expected
    assert len(pacman.record(run, game=2).turns) == three.moves - two.moves


COPIES = [
    (world, name)
    for name, kind in bundled_agents().items()
    for world in WORLDS
    if applies(kind, WORLDS[world]) and not kind.is_human
]


@pytest.mark.parametrize(("world", "name"), COPIES)
def test_a_plain_copy_of_any_bundled_agent_does_the_same(world, name):
    source = (ROOT / f"agents/{name}.py").read_text(encoding="utf-8")
    Path("my.py").write_text(source.replace("    @compiled\n", ""), encoding="utf-8")
    options = {"layout": "tiny", "max_moves": 60} if world == "maze" else {"gamma": 0.9}
    ours, theirs = (make_run(world, agent, 0, **options) for agent in (name, "my.py"))
    for run in (ours, theirs):
        run.train(12 if learns(type(run.agent)) else None)
    assert totals(theirs.training) == totals(ours.training)
    assert theirs.weights == pytest.approx(ours.weights)
    assert totals(theirs.evaluate(2)) == totals(ours.evaluate(2))
    if world == "grid":
        assert theirs.rms_error() == pytest.approx(ours.rms_error(), abs=1e-6, nan_ok=True)


def test_compare_runs_afresh_whenever_anything_that_a_run_read_has_changed():
    Path("lib").mkdir()
    texts = {
        "lib/util.py": "A = 1",
        "late.py": "B = 1",
        "data.txt": "1",
        "base.py": "from pacman import *\nclass Base(Agent):\n  def act(self, s): return 4 # 1",
    }
    body = "def begin(self, s):\n    import late\n    open('data.txt').read()"
    agent_file(body, "find_agent('base.py')", "from lib import util\n")

    def resumed():
        result = pacman.compare("my.py", seeds=1, games=1, max_moves=2, workers=1)
        assert not result.failures
        return result.resumed

    for name, text in texts.items():
        write(name, text)
    assert [resumed(), resumed()] == [0, 1]
    for name, text in texts.items():
        write(name, text[:-1] + "2")
        assert [resumed(), resumed()] == [0, 1], name


def test_a_forked_run_goes_on_alone_and_as_the_first_would():
    run = pacman.train(agent_file(DOUBLE_Q), episodes=20, seed=0)
    before, fork = learned(run), run.fork()
    fork.train(20)
    assert learned(run) == before != learned(fork)
    run.train(20)
    assert learned(run) == learned(fork)


@pytest.mark.parametrize(
    ("train", "layout", "meant"),
    [
        (pacman.train, "book", "train_grid"),
        (pacman.train, "FrozenLake-v1", "train_gym"),
        (pacman.train_grid, "medium", "train"),
        (pacman.train_gym, "book", "train_grid"),
    ],
)
def test_another_worlds_layout_is_sent_to_its_own_function(train, layout, meant):
    with pytest.raises(pacman.InputError, match=f"pacman.{meant}$"):
        train("qlearn", layout)


@pytest.mark.parametrize("name", ["train", "num_episodes", "numTraining"])
def test_other_names_for_episodes_are_pointed_there(name):
    with pytest.raises(pacman.InputError, match="in Python episodes="):
        pacman.train("qlearn", **{name: 100})


def test_loading_without_the_agent_says_how_to_give_it_from_python():
    path = pacman.save(pacman.train_grid(agent_file(Q_RULE), episodes=0))
    with pytest.raises(pacman.InputError, match=r"--agent, or in Python .* agent="):
        pacman.load(path)


def test_plotting_several_runs_points_to_compare():
    with pytest.raises(pacman.InputError, match=r"one run, .* not a list.*compare"):
        pacman.plot([pacman.train_grid("qlearn", episodes=0)] * 2)
