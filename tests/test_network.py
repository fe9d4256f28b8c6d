"""`neural`: its gradient, what it sees, its rule, what it carries over, and its explanations."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, E, N, S, W, agent_file, learned, make_run, totals, write

import pacman
from pacman import Influence, InputError, parse_layout
from pacman.network import network
from pacman.network.agent import GAIN_PACE
from pacman.network.inputs import MOST_PAIRS
from pacman.network.memory import ROOM
from pacman.ui import theme
from pacman.ui.maze.watch import WatchScene

FORK = "%%%%%%%%%%%\n%G  .P. o.%\n%%%%%%%%%%%"
ROOMY = "%%%%%%%%\n%.o  %.%\n% %P . %\n%G   % %\n%%%%%%%%"


def untrained(picture=ROOMY, agent="neural", **options):
    return make_run("maze", agent, 0, layout=parse_layout(picture), **options)


def values(run, s=None):
    s = run.world.new_start() if s is None else s
    return [run.agent.q(s, a) for a in s.legal_moves]


# The networks


@pytest.mark.parametrize("head", [0, 1], ids=["gain", "risk"])
def test_a_step_follows_the_gradient_that_finite_differences_give(head):
    run, target = untrained(features="lecture", alpha=1, cooling=0), 0.9
    agent, s = run.agent, run.world.new_start()
    net = (agent.gain_network, agent.risk_network)[head]
    rows, pace = net.rows.view(), 1 if head else GAIN_PACE
    rows.flags.writeable = True
    before = rows.copy()

    def loss(row, unit, nudge):
        rows[row, unit] += nudge
        output = agent.outlook(s, E)[head]
        rows[row, unit] = before[row, unit]
        if head:
            return -target * math.log(output) - (1 - target) * math.log(1 - output)
        return (target - output) ** 2 / 2

    agent.fit(s, E, target, target)
    steps = (rows - before) * np.sqrt(net.squares)[:, None] / pace
    rows[:] = before
    steps[network.OUTPUT] /= network.OUTPUT_PACE
    steps[network.FEATURES : network.FEATURES + s.features.shape[1]] /= network.FEATURE_PACE
    moved = np.flatnonzero(steps.any(axis=1))
    assert len(moved) > 12
    for row in moved:
        slopes = [(loss(row, unit, 5e-4) - loss(row, unit, -5e-4)) / 1e-3 for unit in range(32)]
        assert steps[row] == pytest.approx(-np.array(slopes), abs=2e-3)
    # No other row counts, so none had a gradient.
    outlook = agent.outlook(s, E)
    rows[np.setdiff1d(np.arange(len(rows)), moved)] = 9
    assert agent.outlook(s, E) == outlook


def test_q_is_the_gain_less_the_cost_of_the_risk():
    run = untrained(risk_cost=7)
    s = run.world.new_start()
    gain, risk = run.agent.outlook(s, E)
    assert run.agent.q(s, E) == pytest.approx(gain - 7 * risk)
    best = s.legal_moves[np.argmax(values(run))]
    assert run.agent.best_outlook(s) == run.agent.outlook(s, best)


def test_portable_inputs_turn_with_the_move():
    turned = "\n".join(map("".join, zip(*ROOMY.split("\n")[::-1], strict=True)))  # clockwise
    one, other = untrained(portable=True), untrained(turned, portable=True)
    s, turned_s = one.world.new_start(), other.world.new_start()
    for move, turned_move in (N, E), (E, S), (S, W):
        assert one.agent.q(s, move) == pytest.approx(other.agent.q(turned_s, turned_move), abs=1e-5)
    assert len(set(values(one))) == 3


def test_a_ghost_beyond_a_passage_is_seen_as_near():
    s = untrained("%%%%%%%%%\n=P .   G=\n%%%%%%%%%").world.new_start()
    assert s.maze.surroundings.offset(s.pacman, s.ghosts[0].cell) == (-3, 0)


def test_a_large_maze_gets_no_pairs_and_a_long_episode_is_learned_in_pieces():
    rows = ["%" * 62, "%P" + "." * 59 + "%", *["%" + "." * 60 + "%"] * 59, "%" * 62]
    run = untrained("\n".join(rows), max_moves=3 * ROOM)
    before, loop = values(run), run.loop(learning=True)
    loop.advance(ROOM + 5)
    assert len(run.agent.risk_network.rows) < MOST_PAIRS / 10
    assert (run.agent.memory.length, loop.playing) == (5, True)
    assert values(run) != before


# The rule


def test_the_targets_are_the_lambda_returns_of_the_events():
    spy = agent_file(
        """
        targets = []
        def act(self, s):
            return EAST
        def finish(self, last):
            memory = self.memory
            self.bests = [memory.best_outlook(t) for t in range(memory.length)]
            self.explored = [memory.explored(t) for t in range(memory.length)]
            find_agent("neural").finish.function(Spy(self), last)
        """,
        'find_agent("neural")',
        """
        class Spy:
            def __init__(self, agent): self.agent = agent
            def __getattr__(self, name): return getattr(self.agent, name)
            def refit(self, t, gain, risk): self.agent.targets.insert(0, (gain, risk))
        """,
    )
    settings = {"gamma": 0.5, "risk_gamma": 0.25, "lambda_": 0.75, "dot_reward": 2}
    run = untrained("%%%%%%%%%%\n%.P. . %G%\n%%%%%%%%%%", spy, **settings, max_moves=3)
    run.train(1)
    agent, expected = run.agent, [run.agent.targets[2]]
    for t, reward in (1, 0), (0, 2):
        share = 0 if agent.explored[t + 1] else 0.75
        future = (1 - share) * np.array(agent.bests[t + 1]) + share * np.array(expected[0])
        expected.insert(0, (reward + 0.5 * future[0], 0.25 * future[1]))
    assert np.array(agent.targets) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("picture", "last"),
    [("%%%%%\n%P.%%\n%%%%%", (2 + 30, False)), ("%%%%%%\n%PG .%\n%%%%%%", (0, True))],
)
def test_the_rewards_are_the_settings_and_not_the_points(picture, last):
    run = untrained(picture, dot_reward=2, win_reward=30)
    run.train(1)
    assert run.agent.memory.outcome(0) == last


@pytest.mark.parametrize("rules", ["cs188", "arcade"])
def test_it_learns_to_win_from_the_bare_board(rules):
    run = pacman.train("neural", "small", rules=rules, episodes=3000, cooling=3000, seed=0)
    assert run.world.feature_names == ()
    assert run.evaluate(200).win_rate > 0.8


def test_it_does_not_go_round_in_circles():
    def timeouts(**settings):
        run = make_run("maze", "neural", 0, layout="small", num_ghosts=0, **settings)
        return run.evaluate(1).timeouts

    assert (timeouts(restlessness=0), timeouts(restlessness=10)) == (1, 0)


def test_a_copy_in_plain_python_learns_the_same():
    source = (ROOT / "agents/neural.py").read_text(encoding="utf-8")
    plain = write("plain.py", source.replace("    @compiled\n", ""))
    ours, theirs = (pacman.train(name, "tiny", episodes=40, seed=0) for name in ("neural", plain))
    assert values(ours) == values(theirs) != values(make_run("maze", "neural", 0, layout="tiny"))


@pytest.mark.parametrize(
    "call",
    [
        lambda agent, s: agent.q(s, 4),
        lambda agent, s: agent.outlook(s, -1),
        lambda agent, s: agent.fit(s, 10**9, 0, 0),
        lambda agent, s: agent.fit(s, E, "much", 0),
        lambda agent, s: agent.fit(None, E, 0, 0),
        lambda agent, s: agent.refit(0, 0, 0),
        lambda agent, s: agent.memory.outcome(-1),
        lambda agent, s: agent.memory.best_outlook(ROOM),
        lambda agent, s: agent.memory.explored(0),
        lambda agent, s: agent.gain_network.fit(np.array([10**9], np.int32), np.zeros(0), 0, 0),
        lambda agent, s: setattr(agent.memory, "length", 10**9),
        lambda agent, s: setattr(agent, "risk_network", agent.gain_network),
        lambda agent, s: s.maze.surroundings.offset(0, 10**9),
    ],
)
def test_a_wrong_argument_is_an_error(call):
    run = untrained()
    with pytest.raises((IndexError, TypeError, AttributeError)):
        call(run.agent, run.world.new_start())


def test_a_target_that_is_not_a_number_stops_training():
    rule = "def learn(self, s, a, reward, s_next): self.fit(s, a, float('nan'), 0)"
    with pytest.raises(InputError, match="diverged"):
        pacman.train(agent_file(rule, "NetworkAgent"), "tiny", episodes=5, seed=0)


# Other mazes


def test_another_maze_gets_the_portable_rows_and_the_same_maze_all():
    run = pacman.train("neural", "small", episodes=50, seed=0, features="classic")
    path, net = pacman.save(run, "small.agent"), run.agent.risk_network
    moved = pacman.load(path, layout="tiny")
    rows, portable = moved.agent.risk_network.rows, net.portable_rows
    assert np.array_equal(rows[:portable], net.rows[:portable])
    assert net.rows[portable:].any() and not rows[portable:].any()
    # A state of that maze gets the same values from the agent that stayed at home.
    assert values(run, moved.world.new_start()) == values(moved)
    assert np.array_equal(pacman.load(path, num_ghosts=1).agent.risk_network.rows, net.rows)


def test_a_portable_network_loses_nothing_in_another_maze():
    run = pacman.train("neural", "small", episodes=50, seed=0, portable=True)
    away = pacman.save(pacman.load(pacman.save(run, "a.agent"), layout="medium"), "b.agent")
    back = pacman.load(away, layout="small")
    assert learned(back)[1] == learned(run)[1]
    assert totals(back.evaluate(5)) == totals(run.evaluate(5))


# Explanations


@pytest.fixture(scope="module")
def at_the_fork():
    return pacman.train("neural", parse_layout(FORK), episodes=3000, seed=0, features="bias")


def test_each_thing_in_sight_has_an_influence(at_the_fork):
    explanation = at_the_fork.agent.explain(at_the_fork.world.new_start())
    assert [(i.label, i.position) for i in explanation.influences] == [
        ("ghost 4 W", (1, 1)),
        ("dot 1 W", (4, 1)),
        ("dot 1 E", (6, 1)),
        ("capsule 3 E", (8, 1)),
        ("bias", None),
    ]


def test_an_influence_is_what_the_values_lose_without_the_thing(at_the_fork):
    agent, s = at_the_fork.agent, at_the_fork.world.new_start()
    ghost, _, _, capsule, _ = agent.explain(s).influences
    without = s.copy()
    without.items[s.cell_at(8, 1)] = 0
    assert capsule.amounts == {a: agent.q(s, a) - agent.q(without, a) for a in (E, W)}
    assert 0 not in (capsule.favours(E, W), ghost.favours(E, W))


def test_influences_survive_in_a_replay(at_the_fork):
    replay = pacman.record(at_the_fork)
    loaded = pacman.load_replay(replay.save("game.json"))
    for ours, theirs in zip(*(r.explanations[0].influences for r in (replay, loaded)), strict=True):
        assert theirs == Influence(ours.label, ours.position, pytest.approx(ours.amounts, abs=1e-5))


@pytest.mark.parametrize("damage", [{"at": [1]}, {"at": [1, 10**30]}, {"amounts": {"N": "x"}}])
def test_a_damaged_influence_is_refused(at_the_fork, damage):
    document = json.loads(pacman.record(at_the_fork).save("game.json").read_text("utf-8"))
    document["explanations"][0]["influences"][0] |= damage
    Path("game.json").write_text(json.dumps(document), "utf-8")
    with pytest.raises(InputError, match="damaged"):
        pacman.load_replay("game.json")


@pytest.mark.parametrize(("sign", "color"), [(1, theme.YELLOW), (-1, theme.CYAN)])
def test_the_window_rings_a_thing_in_the_colour_of_the_move_that_it_favours(
    at_the_fork, window, sign, color
):
    driver = window(WatchScene(at_the_fork))
    driver.tap("space")
    screen = driver.scene.screen
    screen.explanation.influences = [Influence("spot", (9, 1), {screen.chosen: sign})]
    driver.wait(0.1)
    x, y = screen.view.point((9, 1))
    ring = x, y - round(0.4 * screen.view.figure) + 2
    assert tuple(driver.app.window.get_surface().get_at(ring))[:3] == color
