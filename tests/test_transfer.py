"""Training in fresh mazes, and testing in unseen ones."""

import pytest
from support import agent_file, learned, make_run, totals

import pacman
from pacman.storage.moving import FIRST_FRESH

DIARY = """
def setup(self, world):
    self.cells = world.size
    self.sizes = []

def act(self, s):
    return random.choice(s.legal_moves)

def finish(self, s):
    assert self.cells == s.maze.cells
    self.sizes.append(self.cells)
    DRAWS.append(random.random())
"""


def tour(agent, seed=0, **options):
    return make_run("maze", agent, seed, layout="small", fresh_maze=3, max_moves=40, **options)


def mazes_visited(run, episodes):
    return [run.train(1) and run.world.name for _ in range(episodes)]


def test_it_starts_in_the_given_maze_and_moves_on_after_each_stay():
    names = mazes_visited(tour("approxq"), 7)
    assert names == 3 * ["small"] + 3 * [names[3]] + [names[6]]
    assert len(set(names)) == 3
    assert int(names[3].removeprefix("generated:")) >= FIRST_FRESH
    assert mazes_visited(tour("approxq"), 7) == names != mazes_visited(tour("approxq", 1), 7)


def test_a_tour_reports_all_its_episodes_and_keeps_the_usual_curve():
    run, settled = tour("approxq"), pacman.train("approxq", "small", episodes=40, max_moves=40)
    assert run.train(40).games == run.episodes == 40
    assert [point.episodes for point in run.curve] == [point.episodes for point in settled.curve]


@pytest.mark.parametrize("agent", ["approxq", "qlearn", "my.py"])
@pytest.mark.parametrize("pause", [6, 7])
def test_a_resumed_tour_equals_an_unbroken_one(agent, pause):
    agent_file(DIARY, "Agent", "DRAWS = []\n")
    (unbroken := tour(agent)).train(11)
    (first := tour(agent)).train(pause)
    (resumed := pacman.load(pacman.save(first), agent)).train(11 - pause)
    assert (resumed.world.name, learned(resumed)) == (unbroken.world.name, learned(unbroken))


def test_plain_python_keeps_what_it_learned_and_sets_up_anew_in_each_maze():
    (run := tour(agent_file(DIARY, "Agent", "DRAWS = []\n"))).train(7)
    loaded = pacman.load(pacman.save(run), "my.py")
    assert loaded.agent.sizes[:3] == [pacman.MazeWorld.make("small").size] * 3
    assert loaded.agent.sizes[6:] == [run.world.size]
    assert len(set(type(loaded.agent).finish.__globals__["DRAWS"])) == 7


def test_moving_equals_saving_and_loading_and_leaves_the_original_alone():
    run = pacman.train("approxq", "small", episodes=20, seed=0)
    before = learned(run)
    moved, loaded = (
        pacman.move(run, "generated:4"),
        pacman.load(pacman.save(run), layout="generated:4"),
    )
    assert totals(moved.train(5)) == totals(loaded.train(5))
    assert moved.weights == loaded.weights
    assert learned(run) == before


def test_the_unseen_mazes_leave_out_the_one_it_trained_in():
    run = pacman.train("approxq", "generated:1001", episodes=1, seed=0)
    results = pacman.evaluate_unseen(run, 2, games=3)
    assert {name: one.games for name, one in results.items()} == {
        "generated:1000": 3,
        "generated:1002": 3,
    }


def test_a_table_carries_nothing_over_and_features_nearly_all(cli):
    table, features = cli("transfer --train 1500 --unseen 3 --games 20 --json").json["runs"]
    assert min(table["win_rate"], features["win_rate"], features["unseen"]["win_rate"]) > 0.9
    assert table["unseen"]["win_rate"] == 0


def test_the_command_line_gives_what_python_does(cli):
    command = "--agent approxq --train 9 --fresh-maze 4 --unseen 2 --games 5 --seed 0 --json"
    report, run = cli(command).json, pacman.train(episodes=9, fresh_maze=4, seed=0)
    rates = {name: one.win_rate for name, one in pacman.evaluate_unseen(run, 2, 5).items()}
    assert (report["weights"], report["unseen"]["win_rates"]) == (run.weights, rates)
    assert (
        cli(f"watch {report['saved']} --unseen 2 --games 5 --json").json["unseen"]
        == report["unseen"]
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("--agent random --fresh-maze 5", "isn't trained"),
        ("--fresh-maze 5", "you are the player"),
        ("--agent approxq --fresh-maze -1", "whole number"),
        ("--agent approxq --fresh-maze 5 --show-learning", "keeps changing"),
        ("--agent approxq --unseen 0", "from 1 to"),
        ("--agent approxq --unseen 2 --games 0", "from 1 to"),
        ("--agent value -l tiny --unseen 2", "solves one maze"),
        ("transfer --agent qlearn,aproxq", "Did you mean approxq"),
    ],
)
def test_what_makes_no_sense_is_refused(cli, command, cause):
    assert cause in cli(command).refusal
