"""A mistake in plain Python is a Python error. It never crashes, or reads stray memory."""

import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from support import agent_file, case, make_run, python, totals

import pacman
from pacman import STOP, InputError


def test_our_private_names_are_not_a_users(cli):
    assert cli(["--agent", case("trail.py"), "--games", "3", "--json"]).json["eval"]["games"] == 3
    names = (
        "_memory _address _methods _names _cap memory rows slots states check world random learning"
    )
    body = f"def setup(self, world):\n    for name in {names.split()}: setattr(self, name, [])"
    ours, theirs = (
        pacman.train(a, episodes=50, seed=0)
        for a in ("qlearn", agent_file(body, "find_agent('qlearn')"))
    )
    assert totals(theirs.evaluate(20)) == totals(ours.evaluate(20))


@pytest.mark.parametrize("limit", [1000, 1001, 1002, 10**6])
def test_an_endless_recursion_gets_one_message(limit):
    words = ["--agent", case("endless.py"), "-k", "0", "--json"]
    code = f"import sys; sys.setrecursionlimit({limit})\n"
    code += f"from pacman.cli.main import main\nsys.exit(main({words}))"
    result = python("-c", code)
    lines = [line for line in result.stderr.splitlines() if not line.startswith("Compiling")]
    assert (result.returncode, len(lines)) == (2, 1), result.stderr
    assert "endless.py, line" in lines[0]
    assert "RecursionError" in lines[0]


@pytest.mark.parametrize(
    ("agent", "trained_on", "played_on", "options"),
    [
        ("approxq", "medium", "medium", {"episodes": 300}),
        ("approxq", "medium", "small", {"episodes": 300}),
        ("lookahead", "tiny", "tiny", {"episodes": 300}),
        ("qlearn", "tiny", "tiny", {"episodes": 3000}),
        (case("late_weights.py"), "medium", "medium", {"episodes": 30, "features": "classic"}),
    ],
)
def test_a_trained_agent_plays_in_an_environment(agent, trained_on, played_on, options):
    player = pacman.train(agent, trained_on, seed=0, **options).agent
    env, wins = gymnasium.make("pacman.envs:Pacman-v0", layout=played_on), 0
    for seed in range(8):
        env.reset(seed=seed)
        while not any(env.step(player.act(env.unwrapped.state))[2:4]):
            pass
        wins += env.unwrapped.state.won
    assert wins >= 6


def test_its_own_act_gets_its_features_in_an_environment_too():
    class Mine(pacman.Agent):
        uses_features = True

        def act(self, s):
            return s.features.shape[1]

    env = gymnasium.make("pacman.envs:Pacman-v0")
    env.reset()
    assert pacman.train(Mine, features="classic").agent.act(env.unwrapped.state) == 4


@pytest.mark.parametrize(
    "line",
    [
        "s.pacman = 500",
        "s.pacman = None",
        "s.ghosts[0].cell = -1",
        "s.ghosts[0].heading = 9",
        "s.heading = 77",
        "s.legal = 255",
        "s.row = 10**9",
        "s.maze = s",
        "s.maze.cells = 10**6",
        "s.maze.neighbor[0, 0] = 9999",
        "s.maze.distances_from(9999)",
        "s.prospects[a].dot = -5000",
        "s.imagined_ghosts.choose(s, 99, 3)",
        "s.distance(s.pacman, 1.5)",
        "self.weights = np.zeros(1000)",
        "self.weights = None",
        "del self.weights",
        "self.q(s, STOP)",
        "self.q(s, -1)",
        "self.q(a, s)",
        "self.value(None)",
        "self.value(State(None))",
        "type(self)().q(s, a)",
        "find_agent('approxq').learn(s, s, a, reward, s_next)",
        "find_agent('qlearn').learn(self, s, a, reward, s_next)",
        "find_agent('approxq').learn(self, s, a, s_next, reward)",
        "self.value(train_grid().world.new_state())",
        "train_grid('qlearn', episodes=0).agent.act(s)",
        "train('qlearn', episodes=0).agent.act(s)",
        "self._world_.step(s, 99, s_next)",
        "self._world_.step(s, a, train(layout='arcade', episodes=0).world.new_state())",
    ],
)
def test_a_wild_line_is_an_error_at_that_line(cli, line):
    agent = agent_file(f"def learn(self, s, a, reward, s_next):\n    {line}", "LinearAgent")
    refusal = cli(f"--agent {agent} --train 1 --games 0 --json").refusal
    assert "my.py, line 6" in refusal
    assert "_address" not in refusal


@pytest.mark.parametrize(
    "name", ["qlearn", "explorer", "utility", "value", "approxq", "policysearch"]
)
def test_a_grid_agent_refuses_a_move_or_a_state_that_it_does_not_have(name):
    run = make_run("grid", name, 0)
    for move in (STOP, -1, 2**40):
        with pytest.raises(IndexError):
            run.agent.q(run.world.new_start(), move)
    with pytest.raises(InputError, match="another world"):
        run.agent.act(pacman.GridWorld.make("maze").new_state())


def test_an_edited_state_is_up_to_date():
    state = pacman.train(layout=pacman.parse_layout("%P .G%"), episodes=0).world.new_start()
    before = state.features.copy()
    state.pacman = state.cell_at(2, 0)
    assert state.legal_moves == (pacman.EAST, pacman.WEST)
    assert state.prospect(pacman.EAST).ghost_arrival == 1
    assert not np.array_equal(state.features, before)


def test_compare_survives_a_plug_in_that_ends_its_only_worker(cli):
    agent = agent_file("def act(self, s):\n    __import__('os')._exit(1)", "Agent")
    outcome = cli(f"compare --agent {agent} --seeds 1 --games 1 --workers 1")
    assert (outcome.status, "died" in outcome.err) == (1, True)


def test_states_runs_and_environments_go_to_another_process():
    body = """
    seen = collections.defaultdict(lambda: 0)

    def learn(self, s, a, reward, s_next):
        self.seen[s] += 1
        super().learn(s, a, reward + BONUS / self.seen[s] + random.random(), s_next)
    """
    agent = agent_file(body, "find_agent('qlearn')", "BONUS = 2\n")
    Path("f.py").write_text("def dots(s, m): return s.dots_left / 100")
    runs = [pacman.train(agent, episodes=9), pacman.train(features="classic,f.py", episodes=3)]
    runs.append(pacman.train_grid("explorer", episodes=3))
    env = gymnasium.make("pacman.envs:Pacman-v0", observation="features")
    envs = gymnasium.make_vec("pacman.envs:GridWorld-v0", 3)
    env.reset(seed=0), envs.reset(seed=0), env.step(2)
    things = runs, env, envs, env.unwrapped.state
    Path("sent").write_bytes(pickle.dumps(things))
    Path(agent).unlink(), Path("f.py").unlink()
    code = """
def go_on(runs, env, envs, state):
    trained = [run.train(9).total_score for run in runs]
    seen = env.step(2)[0].tolist(), envs.step([0, 1, 2])[0].tolist()
    return trained, seen, state.successor(2).key
"""
    there = python("-c", code + "import pickle; print(go_on(*pickle.load(open('sent', 'rb'))))")
    exec(code, names := {})
    assert there.stdout.strip() == str(names["go_on"](*things)), there.stderr


def test_a_deep_copy_of_a_state_is_still_its_agents():
    run = pacman.train("qlearn", episodes=50, seed=0)
    state = run.world.new_start()
    assert copy.deepcopy(state).space is state.space
    assert run.agent.value(pickle.loads(pickle.dumps(state))) == run.agent.value(state) != 0
