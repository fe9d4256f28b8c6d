import threading
from pathlib import Path

import numpy as np
import pygame
import pytest
from driver import Driver
from support import make_run

import pacman
from pacman.storage import scores
from pacman.ui import app as app_module
from pacman.ui import theme
from pacman.ui.app import App
from pacman.ui.busy import Busy
from pacman.ui.grid.scene import GridScene
from pacman.ui.maze.learning import LearningScene
from pacman.ui.maze.play import PlayScene, keyboard_run
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.watch import WatchScene
from pacman.ui.sound import HUMS
from pacman.ui.title import TitleScene

JUNCTION = pacman.parse_layout("%%%%%%%%%%%%\n%%%%%%%%.%%%\n%P........ %\n%%%%%%%%%%%%")


@pytest.fixture
def player(window):
    driver = window(PlayScene(keyboard_run(0, {"layout": JUNCTION})))
    driver.tap("right")
    return driver


def test_the_game_waits_for_the_first_key(window):
    driver = window(PlayScene(keyboard_run(0, {})))
    driver.wait(3)
    assert driver.scene.loop.state.moves == 0


def test_a_tap_shortly_before_a_junction_turns_there(player):
    player.until(lambda: player.place == (6, 1))
    player.tap("w")
    player.wait(1)
    assert player.place == (8, 2)


def test_a_blocked_key_keeps_him_moving_and_then_expires(player):
    player.until(lambda: player.place == (2, 1))
    player.tap("up")
    player.until(lambda: player.place == (10, 1))
    assert "".join(player.scene.replay.turns) == "E" * 9


def test_a_held_key_waits_for_its_junction(player):
    player.until(lambda: player.place == (2, 1))
    player.send(pygame.KEYDOWN, key=pygame.K_UP)
    player.until(lambda: player.place == (8, 2))


def test_pause_stops_the_game_and_lets_the_window_sleep(player):
    player.wait(0.3)
    player.tap("space")
    moves = player.scene.loop.state.moves
    player.wait(2)
    assert (player.scene.loop.state.moves, player.scene.animating) == (moves, False)
    player.tap("space")
    player.wait(0.5)
    assert player.scene.loop.state.moves > moves


def test_a_humans_game_is_recorded_with_its_lives_levels_and_high_score(window):
    kept = []
    layout = pacman.parse_layout("%%%%%%%%\n%.P   G%\n%%%%%%%%")
    driver = window(PlayScene(keyboard_run(0, {"layout": layout}), kept.append))
    for level in (2, 3, 4, 5):
        driver.tap("left")
        driver.until(lambda level=level: driver.scene.loop.state.level == level)
    assert driver.scene.turn_seconds < 0.15
    driver.until(lambda: not driver.scene.loop.playing)
    game = pacman.load_replay(kept[0].save("game.json")).play()
    assert (game.outcome, len(game.deaths), game.score) == (
        "loss",
        3,
        driver.scene.loop.state.score,
    )
    assert scores.high_score(driver.scene.run.world) == game.score > 0
    driver.wait(2)
    driver.tap("return", "return")
    assert (driver.scene.loop.state.lives, len(kept)) == (3, 1)


def test_play_works_with_no_sound_device(window, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    driver = window(PlayScene(keyboard_run(0, {"layout": JUNCTION})))
    driver.tap("right")
    driver.until(lambda: driver.place == (10, 1))
    assert not driver.app.sound.available


def test_sound_plays_unless_muted(player):
    player.until(lambda: player.app.sound._made)
    player.app.sound.play(next(iter(HUMS)))  # an effect might be over by now, but a hum never is
    assert pygame.mixer.get_busy()
    player.tap("m")
    player.wait(0.3)
    assert not pygame.mixer.get_busy()


def test_resizing_redraws_at_the_new_size_and_the_window_fits_the_desktop(player):
    cell = player.scene.screen.view.cell
    player.app.window.size = (1000, 700)
    player.app.frame(pygame.event.get(), 0)
    assert player.scene.screen.view.cell > cell
    huge = app_module.open_window((9000, 9000))
    assert np.all(np.less_equal(huge.size, pygame.display.get_desktop_sizes()[0]))
    huge.destroy()


def test_the_window_answers_and_closes_while_it_compiles():
    compiling = threading.Event()
    app = App(Busy(compiling.wait))
    pygame.event.post(pygame.Event(pygame.QUIT))
    app.run()
    assert not app.scenes
    compiling.set()


def test_ctrl_c_ends_a_paused_window_and_keeps_the_recording(monkeypatch):
    kept = []
    driver = Driver(PlayScene(keyboard_run(0, {}), kept.append))
    driver.tap("left")
    driver.wait(0.5)
    driver.tap("space")
    driver.wait(0.5)

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pygame.event, "wait", interrupt)
    with pytest.raises(KeyboardInterrupt):
        driver.app.run()
    assert len(kept) == 1


@pytest.mark.parametrize("agent", ["approxq", "qlearn", "lookahead", "random"])
def test_one_seed_gives_the_same_game_with_and_without_the_window(window, agent):
    run = pacman.train(agent, "small", seed=5, episodes=0 if agent == "random" else 30)
    score = run.evaluate(1).total_score
    driver = window(WatchScene(run))
    driver.tap("space", ".", ".", "e", "e", "+", "+", "+", "space")
    driver.until(lambda: not driver.scene.loop.playing)
    assert driver.scene.loop.state.score == score
    assert driver.scene.replay.turns == pacman.record(run).turns


def test_taking_over_and_handing_back(window):
    driver = window(WatchScene(pacman.train("approxq", JUNCTION, episodes=30, seed=0)))
    driver.tap("t")
    driver.wait(1)
    assert driver.place == (1, 1)
    driver.tap("right")
    driver.until(lambda: driver.place == (10, 1))
    driver.tap("t")
    driver.until(lambda: driver.scene.won == 1)


def test_finding_a_loss_and_looking_back_at_it(window):
    run = pacman.train("approxq", episodes=30, seed=0, ghosts="chase")
    lost = run.first_loss(1)
    driver = window(WatchScene(run))
    driver.tap("l")
    driver.until(lambda: not driver.scene.searching)
    assert driver.scene.game == lost
    driver.until(lambda: not driver.scene.loop.playing)
    driver.wait(10)
    assert driver.scene.game == lost
    assert (driver.scene.won, driver.scene.played) == (lost - 1, lost) != (0, 1)
    driver.tap("b")
    driver.reach(ReplayScene)
    assert driver.scene.position == driver.scene.playback.deaths[0]
    assert driver.scene.screen.explanation.weights == run.weights


def test_a_replay_steps_scrubs_and_jumps_to_each_death(window):
    driver = window(ReplayScene(pacman.record(pacman.train("random", "small", seed=1, lives=3))))
    scene = driver.scene
    for death in scene.playback.deaths:
        driver.tap("]")
        assert scene.position == death
    driver.tap("right", "right", "left", "left")
    assert scene.stage.after.score == scene.playback.scores[scene.length - 3]
    timeline = next(spot.area for spot in driver.app._hotspots if spot.drags)
    driver.click(timeline.center)
    assert abs(scene.position - scene.length / 2) <= 1


def test_watching_it_learn_changes_nothing_and_shows_each_stage(window):
    saved = []
    run = make_run("maze", "approxq", 2, layout="small")
    driver = window(LearningScene(run, 120, lambda: saved.append(run.episodes)))
    driver.until(lambda: saved)
    assert run.weights == pacman.train("approxq", "small", episodes=120, seed=2).weights
    assert list(driver.scene.snapshots) == [0, 1, 10, 100, 120]
    assert (driver.scene.run.weights, driver.scene.earlier_label) == (run.weights, "")
    driver.tap("[", "[")
    assert "earlier policy" in driver.scene.earlier_label
    assert driver.scene.run.weights == pacman.train("approxq", "small", episodes=10, seed=2).weights
    driver.until(lambda: driver.scene.run.episodes == 120)


def test_the_learning_curve_is_of_games_without_exploration(window):
    saved = []
    run = make_run("maze", "approxq", 0, layout="small", epsilon=0.5)
    driver = window(LearningScene(run, 100, lambda: saved.append(1)))
    driver.until(lambda: saved)
    shown = driver.scene.smoothed("win rate")[-1][1]
    assert (
        run.curve[-1].win_rate < 0.3 < shown == pytest.approx(run.evaluate(300).win_rate, abs=0.15)
    )


def test_a_frame_leaves_nothing_of_the_one_before(window):
    driver = window(WatchScene(pacman.train("approxq", "small", episodes=30, seed=0)))
    surface = driver.app.window.get_surface()
    for key in (pygame.K_SPACE, pygame.K_e, pygame.K_b, pygame.K_ESCAPE):
        driver.send(pygame.KEYDOWN, key=key)
        shown = pygame.image.tobytes(surface, "RGB")
        surface.fill(theme.BACKGROUND)
        driver.app.draw(surface)
        is_clean = shown == pygame.image.tobytes(surface, "RGB")
        assert is_clean


def test_closing_during_training_keeps_what_was_learned(window):
    saved = []
    run = make_run("maze", "approxq", 0)
    driver = window(LearningScene(run, 10**9, lambda: saved.append(run.episodes)))
    driver.until(lambda: run.episodes > 3)
    driver.send(pygame.QUIT)
    assert saved == [run.episodes]


def test_the_title_screen_reaches_everything(window):
    driver = window(TitleScene())
    driver.tap("right")
    for kind in (PlayScene, LearningScene, GridScene):
        driver.tap("return")
        driver.until(lambda kind=kind: isinstance(driver.scene, kind))
        driver.tap("h")
        assert driver.app.showing_keys
        driver.tap("x", "escape", "down")
    assert [path.name[:18] for path in Path("runs").iterdir()] == ["approxq-crossroads"]
