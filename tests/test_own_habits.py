"""Ways of writing an agent that Python allows, and that must work or be pointed out."""

import pytest
from support import agent_file, totals, write

import pacman

UPDATE = """
def q(self, s, a):
    return {table}.get((s, a), 0)

def learn(self, s, a, reward, s_next):
    {table}[s, a] = self.q(s, a) + 0.5 * (reward + 0.9 * self.value(s_next) - self.q(s, a))
"""
LATE = "def table():\n    if not hasattr(table, 'Q'):\n        table.Q = {}\n    return table.Q\n"
SLOTS = "@dataclasses.dataclass(frozen=True, slots=True)\nclass Key:\n    name: str\n"


@pytest.mark.parametrize(
    ("before", "table"),
    [
        ("class Memory:\n    Q = {}\n", "Memory.Q"),
        (
            "class Memory:\n    Q = {}\n    def get(self):\n        return self.Q\n",
            "Memory().get()",
        ),
        ("def table(Q={}):\n    return Q\n", "table()"),
        ("def table(*, Q={}):\n    return Q\n", "table()"),
        (LATE, "table()"),
        ("def table():\n    import store\n    return store.Q\n", "table()"),
        (f"{SLOTS}ALL = {{}}\n", "ALL.setdefault(Key('q'), {})"),
    ],
)
def test_it_comes_back_from_wherever_it_hides(before, table, recwarn):
    write("store.py", "Q = {}")
    agent = agent_file(UPDATE.format(table=table), before=before)
    run = pacman.train(agent, episodes=300, seed=0)
    played, path = totals(run.evaluate(30)), pacman.save(run)
    assert totals(pacman.load(path, agent).evaluate(30)) == played
    assert totals(pacman.train(agent, episodes=0, seed=0).evaluate(30)) != played
    assert not recwarn.list


CACHED = "import functools\n@functools.cache\ndef table():\n    return {}\n"
IDS = "import itertools\nIDS = collections.defaultdict(itertools.count().__next__)\n"
LEARN = "def learn(self, s, a, reward, s_next):\n    "
TOSS = "def act(self, s):\n    return s.legal_moves[0 if random.random() < 0.1 else -1]\n"


@pytest.mark.parametrize(
    ("before", "body", "message"),
    [
        (CACHED, UPDATE.format(table="table()"), "What table has cached isn't saved"),
        (IDS, LEARN + "self.Q[s, a] = IDS[s]", "IDS holds a count"),
        ("T = {}\n", LEARN + "T[s, a] = reward", "write q(self, s, a)"),
        ("", LEARN + "self.Q[s, a] = hash(str(s)) % 2", "The hash of a text"),
        ("", TOSS + LEARN + "self.Q[s, a] = reward", "explore in evaluation too"),
    ],
)
def test_what_would_go_wrong_in_silence_is_said(cli, before, body, message):
    assert (
        message in cli(["--agent", agent_file(body, before=before), "--train", "9", "--json"]).err
    )


SARSA = """
def begin(self, s):
    self.a = self.explore(s)

def act(self, s):
    return self.a

def learn(self, s, a, reward, s_next):
    self.a = self.explore(s_next)
    self.Q[s, a] += self.alpha * (reward + self.gamma * self.Q[s_next, self.a] - self.Q[s, a])
"""


UNSET = SARSA.replace("self.explore(s)", "None")
FIRST = "if self.a is None:\n        self.a = self.explore(s)\n    return self.a"
OWN_TABLE = """
alpha, gamma = 0.5, 1.0

def setup(self, world):
    self.Q = collections.defaultdict(float)

def explore(self, s):
    if self.learning and random.random() < 0.2:
        return random.choice(s.legal_moves)
    return max(s.legal_moves, key=lambda a: self.Q[s, a])
"""
N_STEP = (
    SARSA.replace("self.a = self.explore(s)", "self.A = [self.explore(s)]")
    .replace("self.a = self.explore(s_next)", "self.A.append(self.explore(s_next))")
    .replace("self.a\n", "self.A[-1]\n")
    .replace("self.a]", "self.A[-1]]")
)
SARSAS = {
    "the textbook's": (SARSA, "TableAgent"),
    "guarded": (
        SARSA.replace("return self.a", "return self.a if self.a in s.legal_moves else 0"),
        "TableAgent",
    ),
    "act picks the first": (UNSET.replace("return self.a", FIRST), "TableAgent"),
    "by a local": (
        UNSET.replace(
            "return self.a",
            "a, self.a = self.a, None\n    return a if a is not None else self.explore(s)",
        ),
        "TableAgent",
    ),
    "a list of moves": (N_STEP, "TableAgent"),
    "no base but Agent": (OWN_TABLE + SARSA, "Agent"),
    "Agent, and act picks the first": (OWN_TABLE + UNSET.replace("return self.a", FIRST), "Agent"),
    "another table": ((OWN_TABLE + SARSA).replace("self.Q", "self.table"), "TableAgent"),
}


@pytest.mark.parametrize(("body", "base"), SARSAS.values(), ids=SARSAS)
def test_a_sarsa_whose_update_chooses_the_move_is_evaluated_by_its_greedy_policy(
    body, base, recwarn
):
    run = pacman.train_grid(agent_file(body, base), episodes=100, seed=0, noise=0)
    assert (run.evaluate(3).mean_moves, run.policy_loss()) == (5, 0)
    assert run.fork().evaluate(1).mean_moves == 5
    assert not [notice for notice in recwarn if "at 0" not in str(notice.message)]


def test_such_a_sarsa_trains_as_one_that_sees_to_evaluation_itself():
    careful = SARSA.replace(
        "return self.a", "return self.a if self.learning else self.best_move(s)"
    )
    one, other = (pacman.train(agent_file(body), episodes=50, seed=0) for body in (SARSA, careful))
    assert (one.agent.Q == other.agent.Q).all()
    assert totals(one.evaluate(20)) == totals(other.evaluate(20))


@pytest.mark.parametrize("act", ["int(self.a > 9)", "self.plan[s.row]", "self.a * 0"])
def test_an_act_that_chooses_for_itself_is_left_alone(act):
    body = SARSA.replace("return self.a", f"return {act}") + "    self.plan = [0] * 20"
    run = pacman.train_grid(agent_file(body + "\nplan = [0] * 20"), episodes=0, seed=0)
    run.agent.begin(s := run.world.new_start())
    assert {run.agent.act(s) for _ in range(9)} == {0}


@pytest.mark.parametrize("call", ["self.choose(s)", "choose(self, s)"])
def test_exploring_in_a_helper_is_seen_too(call):
    helper = TOSS.replace("act", "choose")
    body = f"def act(self, s):\n    return {call}\n" + helper * ("self." in call) + LEARN + "pass"
    with pytest.warns(pacman.Notice, match="explore in evaluation too"):
        pacman.train_grid(agent_file(body, before=helper * ("self." not in call)), episodes=0)


def test_another_objects_q_may_be_a_dictionary():
    body = LEARN + "self.Q[s, a] = 2 if s in Memory.Q else 1"
    agent = agent_file(body, before="class Memory:\n    Q = {}\n")
    assert pacman.train_grid(agent, episodes=1, seed=0).agent.Q.max() == 1


def test_a_renamed_attribute_is_pointed_out_on_loading():
    def agent(name):
        return agent_file(
            f"def setup(self, w):\n    self.{name} = {{}}\n" + UPDATE.format(table=f"self.{name}")
        )

    path = pacman.save(pacman.train(agent("table"), episodes=3))
    with pytest.warns(pacman.Notice, match="holds self.table, which the agent's file doesn't use"):
        pacman.load(path, agent("values"))


def test_its_own_exploration_stays_out_of_evaluation():
    body = "def explore(self, s):\n    return random.choice(s.legal_moves)"
    run = pacman.train_grid(
        agent_file(body, "find_agent('qlearn')"), episodes=3000, seed=0, noise=0
    )
    assert (run.evaluate(20).mean_moves, run.policy_loss()) == (5, 0)


def test_a_random_agent_is_measured_the_same_each_time():
    agent = agent_file(TOSS + LEARN + "self.Q[s, a] = self.learning")
    losses = {pacman.train_grid(agent, episodes=9, seed=0, gamma=0.9).policy_loss() for _ in "ab"}
    assert len(losses) == 1


BACKUP = (
    "max(sum(p * (r + self.gamma * self.V[t]) for p, t, r in self.mdp.transitions(s, a))"
    " for a in self.mdp.actions(s))"
)


@pytest.mark.parametrize("state", ["random.choice(self.mdp.states)", "self.sweeps % self.mdp.size"])
@pytest.mark.parametrize("iterations", [None, 3000])
def test_a_solver_may_update_one_state_at_a_time(state, iterations):
    agent = agent_file(f"def sweep(self):\n    s = {state}\n    self.V[s] = {BACKUP}", "Solver")
    assert pacman.train_grid(agent, gamma=0.9, iterations=iterations, seed=0).rms_error() < 1e-5


@pytest.mark.parametrize(
    ("line", "message"),
    [("U = [1] * self.mdp.size", "left self.V at 0"), ("self.policy = {}", "plays self.pi")],
)
def test_a_solver_that_keeps_its_answer_elsewhere_is_told(cli, line, message):
    agent = agent_file(f"def sweep(self):\n    {line}", "Solver")
    assert message in cli(["gridworld", "--agent", agent, "--json"]).err


@pytest.mark.parametrize("call", ["self.q(s, a)", "self.value(s)"])
def test_compiled_recursion_without_end_is_an_error(cli, call):
    agent = agent_file(f"@compiled\ndef q(self, s, a):\n    return 1.0 + {call}", "GreedyAgent")
    assert "RecursionError in q" in cli(["--agent", agent, "--json"]).refusal


def test_an_exit_in_training_is_named_and_loses_nothing(cli):
    body = LEARN + "self.Q[s, a] = reward\n    if self.episodes == 3:\n        exit()"
    outcome = cli(["--agent", agent_file(body), "--save", "kept.agent", "--json"])
    assert "line 8" in outcome.err
    assert outcome.status != 0
    assert pacman.load("kept.agent", "my.py").episodes == 3
