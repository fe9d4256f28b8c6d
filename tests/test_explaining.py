"""Why an agent moved, where it went wrong, and what each update did."""

import threading
from pathlib import Path

import pygame
import pytest
from pygame import Rect
from support import E, N, S, W, agent_file, board, make_run, play, write

import pacman
from pacman.learning.agent import Explanation
from pacman.maze.hindsight import Verdict, likeliest_ghosts, turning_point
from pacman.maze.outlook import outlook
from pacman.storage.replays import Replay, load_replay
from pacman.ui.busy import Busy
from pacman.ui.canvas import Canvas, new_surface
from pacman.ui.maze import overlays
from pacman.ui.maze.glossary import Glossary
from pacman.ui.maze.reasons import sentence
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.screen import MazeScreen
from pacman.ui.maze.tutor import Tutor
from pacman.ui.maze.updating import UpdateScene
from pacman.ui.maze.verdict import in_words
from pacman.ui.maze.watch import WatchScene

STRONG = Glossary.of(pacman.MazeWorld.make(features="strong").options.features)
# A ghost that can't turn round never catches him on the ring. The spur to the east is fatal.
SPUR = "%%%%%%%%%%\n%.....%%%%\n%.%%%.%%%%\n%.G..P...%\n%%%%%%%%%%"
INTO_THE_SPUR = "EE EE EE XE XE XE"
CORRIDOR_DEATH = Path(__file__).parent / "fixtures" / "corridor-death.json"


def linear(weights, south, east):
    values = {
        move: sum(w * f for w, f in zip(weights.values(), features, strict=True))
        for move, features in ((S, south), (E, east))
    }
    return Explanation(values, "Q", weights, {S: south, E: east})


@pytest.mark.parametrize(
    ("explanation", "said"),
    [
        (
            linear({"bias": 90, "trapped": -9, "food_near": 1}, [1, 0, 1], [1, 1, 0]),
            "east is a trap",
        ),
        (linear({"trapped": -9}, [0.5], [1]), "east is more of a trap"),
        (linear({"trapped": 9}, [1], [0]), "it is a trap"),
        (
            linear({"trapped": -9, "food_near": 8, "ways_out": -12}, [0, 1, 1], [1, 0, 0]),
            "east is a trap, and it is nearer to a dot",
        ),
        (linear({"my_idea": 2}, [1], [0]), "it has more “my idea”"),
        (linear({"trapped": 2}, [1], [1]), "a toss-up, since it rates east the same"),
        (
            Explanation({S: 5, E: 1}, "Q", {"trapped": 1}, {S: [1], E: [0]}),
            "it is rated 4.00 above east",
        ),
        (
            Explanation({S: 0, E: 0}, visits={S: 0, E: 0}),
            "a guess, since it has never been in this state",
        ),
        (
            Explanation({S: 3, E: 1}, visits={S: 2, E: 1}),
            "it has paid better here than east, by 2.00",
        ),
        (Explanation({S: 3}), "there is no other way"),
    ],
)
def test_the_sentence_is_made_from_the_terms(explanation, said):
    assert sentence(explanation, S, STRONG) == f"South: {said}."


@pytest.mark.parametrize("twin", [("closer_to_food", 8, 1, 0), ("dot_distance", -8, 0, 1)])
def test_the_sentence_says_nothing_twice(twin):
    name, weight, south, east = twin
    glossary = Glossary.of(pacman.MazeWorld.make(features="lecture").options.features)
    explanation = linear({"dot_inverse_square": 9, name: weight}, [1, south], [0, east])
    assert sentence(explanation, S, glossary) == "South: it is nearer to a dot."


def test_a_move_that_is_not_its_best_is_given_no_reason():
    assert sentence(Explanation({S: 1, E: 2}), S, STRONG) == "South, though it rates east higher."


def test_pointing_at_your_own_feature_gives_your_meaning(window):
    mine = write("f.py", 'def trapped(state, move):\n    """Always on."""\n    return 1.0\n')
    run = pacman.train("approxq", "tiny", features=mine, episodes=2, seed=0)
    driver = window(WatchScene(run))
    commentary = driver.scene.screen.commentary
    driver.send(pygame.MOUSEMOTION, pos=commentary.pointables["trapped"].center)
    assert commentary.glossary.meaning(commentary.pointed) == "Always on."
    for glossary in (commentary.glossary, Glossary.guessed(["trapped"])):
        assert glossary.phrase("trapped", 0) == "has more “trapped”"


def test_the_safe_region_ends_where_the_ghost_gets_first():
    state = board("%%%%%%%%%%%\n%.P......G%\n%%%%%%%%%%%")
    found = outlook(state, E, 3)
    assert sorted(state.position(cell)[0] for cell in found.safe) == [1, 2, 3, 4, 5]
    reach = {state.position(cell)[0]: turns for cell, turns in found.reach.items()}
    assert reach == {9: 0, 8: 1, 7: 2, 6: 3}


def test_tags_cover_no_ghost():
    screen = MazeScreen(board("%%%%%%%\n%%%G%%%\n%.GPG.%\n%%%G%%%\n%%%%%%%"))
    canvas = Canvas(new_surface((1280, 720)))
    screen.draw(canvas, canvas.area, {})
    view, tags = screen.view, [(move, "−448.4", (9, 9, 9)) for move in (N, S, E, W)]
    placed = overlays.draw_tags(canvas, canvas.area, view, screen.stage, tags)
    body = Rect(0, 0, view.figure, view.figure)
    ghosts = [body.move_to(center=view.point(screen.stage.ghost_place(i))) for i in range(4)]
    assert [tag.collidelist(ghosts) for tag in placed] == [-1] * 4


def test_the_mistake_is_the_last_step_into_the_dead_end_that_could_be_undone():
    verdict = turning_point(play(SPUR, INTO_THE_SPUR), 5, "chase")
    assert verdict.is_mistake
    assert (verdict.position, verdict.made, verdict.other) == (
        1,
        E,
        W,
    )  # one step in, he can still turn
    assert verdict.chances[W] > 0.9 > 0.5 > verdict.chances[E]


def test_the_chances_owe_nothing_to_the_real_games_luck():
    games = play(SPUR, INTO_THE_SPUR), play(SPUR, INTO_THE_SPUR)
    games[1].state_at(0).imagined_ghosts.random.restart(1, 2, 3)
    assert turning_point(games[0], 5, "random") == turning_point(games[1], 5, "random")


def test_a_hopeless_game_is_called_so():
    assert not turning_point(play("%%%%%%%\n%P..G.%\n%%%%%%%", "XW XW XW"), 2, "chase").had_way_out


def test_the_search_goes_through_a_corridor_that_looks_safe_to_its_junction():
    playback = load_replay(CORRIDOR_DEATH).play()
    verdict = turning_point(playback, 104, "arcade")
    assert (verdict.position, verdict.made, verdict.other) == (98, W, E)
    assert in_words(verdict)[1].startswith("East had 100% and west 91%")


def test_up_finds_the_mistake_from_the_fatal_turn(window):
    driver = window(ReplayScene(load_replay(CORRIDOR_DEATH), "arcade"))
    driver.tap("]", "up")
    driver.until(lambda: driver.scene.verdicts)
    assert driver.scene.position == 98


@pytest.mark.parametrize(
    ("made", "other", "heading"),
    [
        (0, 0, "No escape found"),
        (0, 0.4, "Long odds"),
        (0.9, 0.6, "Bad luck"),
        (0.9, 0.95, "A slightly safer move"),
        (0.9, 1, "Where it went wrong"),
    ],
)
def test_a_verdict_claims_only_what_was_measured(made, other, heading):
    assert in_words(Verdict(9, 5, W, {W: made, E: other}, 20, "chase", 7))[0] == heading


@pytest.mark.parametrize("ghosts", ["random", "chase", "arcade"])
def test_a_replay_tells_its_kind_of_ghost(ghosts):
    run = pacman.train("approxq", episodes=30, seed=0, ghosts=ghosts, max_moves=80)
    assert likeliest_ghosts(pacman.record(run).play()) == ghosts


def test_x_goes_from_a_found_loss_to_its_mistake_and_so_does_down_in_its_replay(window):
    run = pacman.train("approxq", episodes=30, seed=0, ghosts="chase")
    recording = pacman.record(run, run.first_loss(1))
    driver = window(WatchScene(run))
    driver.tap("l")
    driver.until(lambda: not driver.scene.searching)
    driver.tap("x")
    driver.until(lambda: getattr(driver.scene, "verdicts", None))
    verdict = driver.scene.screen.commentary.verdict
    assert driver.scene.replay.turns == recording.turns
    assert verdict.had_way_out
    assert driver.scene.position == verdict.position < verdict.death
    driver.app.push(ReplayScene(recording))
    driver.tap("down")
    driver.until(lambda: driver.scene.verdicts)
    assert driver.scene.screen.commentary.verdict == verdict
    driver.tap("up")
    assert driver.notice == "There is no earlier mistake."


def test_the_window_answers_while_a_look_back_is_prepared(window, monkeypatch):
    driver = window(WatchScene(make_run("maze", "random", 0, layout="small", ghosts="chase")))
    driver.until(lambda: driver.scene.loop.state.died)
    ready, play_back = threading.Event(), Replay.play
    monkeypatch.setattr(Replay, "play", lambda replay: ready.wait(30) and play_back(replay))
    driver.tap("x")
    assert isinstance(driver.scene, Busy)
    ready.set()
    driver.until(lambda: getattr(driver.scene, "verdicts", None))


def test_it_learns_from_the_move_that_you_drive(window):
    layout = pacman.parse_layout("%%%%%%\n%.P..%\n%%%%%%")
    run = make_run("maze", "approxq", 0, layout=layout, features="classic", alpha=0.5)
    driver = window(UpdateScene(Tutor(run)))
    driver.tap("up")
    assert "wall" in driver.notice
    driver.tap("left")
    assert not driver.notice
    lesson = driver.scene.tutor.lesson
    assert lesson.heading == "You went west, for +9"
    assert lesson.formula == "9.00 + 0.8 × 0.00 − 0.00 = 9.00"
    assert run.weights["eats_food"] == pytest.approx(0.5 * 9 * 0.1)
    assert lesson.changes.after.tolist() == [*run.weights.values()]


def test_stepping_learns_what_training_does(window):
    run = make_run("maze", "approxq", 3, layout="small")
    driver = window(UpdateScene(Tutor(run)))
    driver.tap(".", ".", ".", "f")
    driver.until(lambda: not driver.scene.animating)
    assert run.weights == pacman.train("approxq", "small", episodes=100, seed=3).weights


def test_update_n_gives_each_weights_step(cli):
    update = cli("--update 400 -l small --seed 1 --json").json["update"]
    assert update["difference"] != 0
    for w in update["weights"].values():
        assert w["new"] - w["old"] == pytest.approx(w["alpha"] * update["difference"] * w["f"])
    assert "no updates to show" in cli("--agent random --update 1 --json").refusal


@pytest.mark.parametrize(
    ("step", "fits"), [("0.5 * self.alpha * d * f", False), ("self.alpha * d * f", True)]
)
def test_your_rule_is_called_the_lectures_only_if_it_is(cli, step, fits):
    body = f"""
        def learn(self, s, a, r, t):
            d, f = r + self.gamma * self.value(t) - self.q(s, a), s.features[a]
            self.weights += {step}
    """
    agent = agent_file(body, "LinearAgent")
    update = cli(f"--agent {agent} --update 5 -l small --seed 1 --json").json["update"]
    bias = update["weights"]["bias"]
    assert bias["new"] != bias["old"]
    assert (update["difference"] is not None, "alpha" in bias) == (fits, fits)
