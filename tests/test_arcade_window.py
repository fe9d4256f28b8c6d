import pygame
import pytest

import pacman
from pacman.maze.layout import Layout
from pacman.storage import scores
from pacman.ui import theme
from pacman.ui.canvas import Canvas, new_surface
from pacman.ui.maze.haunt import GhostScene
from pacman.ui.maze.play import PlayScene, keyboard_run
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.watch import WatchScene

CROSS = pacman.parse_layout("%%%%%%%\n%%%.%%%\n%. P .%\n%%%.%%%\n%%%%%%%")
DOOMED = pacman.parse_layout("%%%%%%%%\n%P.. G.%\n%%%%%%%%")
FORK = pacman.parse_layout("%%%%%%%%%\n%P.%%% %%\n%  %  G %\n%. %%% %%\n%%%%%%%%%")


def playing(window, **options):
    return window(PlayScene(keyboard_run(0, options)))


def colours(driver, place):
    """Those in one cell of the maze, as it is on the screen."""
    view, surface = driver.scene.screen.view, driver.app.window.get_surface()
    cell = pygame.Rect(view.point(place), (0, 0)).inflate(view.cell, view.cell)
    pixels = pygame.surfarray.array3d(surface.subsurface(cell)).reshape(-1, 3)
    return set(map(tuple, pixels.tolist()))


def test_a_game_moves_on_to_a_new_maze_and_its_replay_follows(window):
    driver = playing(window, layout=Layout(CROSS.rows, "arcade"))
    scene = driver.scene
    for key, end in [("left", (1, 2)), ("right", (5, 2)), ("left", (3, 2)), ("up", (3, 3))] * 2:
        driver.tap(key)
        driver.until(lambda end=end: driver.place == end)
        if key == "up":
            driver.tap("down")
            driver.until(lambda: scene.is_getting_ready)
    score = scene.loop.state.score
    driver.tap("left")
    driver.until(lambda: scene.loop.state.score > score)
    assert (scene.loop.state.level, scene.screen.view.maze.layout.name) == (3, "generated:1")
    replay = pacman.load_replay(scene.replay.save("game.json"))
    assert replay.play().state_at(len(replay.turns)).key == scene.loop.state.key
    driver.tap("r")
    assert scene.screen.view.maze.layout == CROSS
    assert scores.table(scene.run.world)[0].level == 3
    driver.app.push(ReplayScene(replay))
    driver.until(lambda: driver.scene.position == len(replay.turns) and driver.scene.stage.idle)
    assert driver.scene.screen.view.maze.layout == replay.mazes[3]


def test_an_upright_window_gives_its_width_to_the_maze():
    scene, canvas = PlayScene(keyboard_run(0, {"layout": "small"})), Canvas(new_surface((510, 700)))
    scene.draw(canvas, canvas.area)
    assert scene.screen.view.visible.w == 510


def test_a_game_that_is_over_offers_the_next_and_no_steering(window):
    driver = playing(window, layout=DOOMED, lives=1)
    driver.tap("right")
    driver.until(lambda: driver.scene.initials and driver.scene.stage.idle)
    driver.tap("return")
    assert [key.label for key in driver.scene.keys] == ["Enter", "R", "B", "X"]


def test_initials_are_typed_or_dialled_and_kept_even_if_the_window_closes(window):
    driver = playing(window, layout=DOOMED, lives=1)
    scene = driver.scene
    for keys in ("m h x backspace up up return return", "right down"):
        driver.tap("right")
        driver.until(lambda: scene.initials and scene.stage.idle)
        driver.tap(*keys.split())
    assert not driver.app.sound.muted
    driver.send(pygame.QUIT)
    assert [entry.name for entry in scores.table(scene.run.world)] == ["MHB", "MGB"]


@pytest.mark.parametrize("rules", ["cs188", "arcade"])
def test_the_high_score_never_falls_during_a_game(window, rules):
    driver, shown = playing(window, layout=DOOMED, rules=rules), []
    driver.tap("right")
    driver.until(lambda: shown.append(driver.scene.high_score) or not driver.scene.loop.playing)
    assert shown == sorted(shown) and shown[-1] == 20 * (rules == "arcade")


def test_the_door_the_fruit_flashing_ghosts_and_eyes_are_drawn(window):
    driver = playing(window, layout="small")
    state = driver.scene.stage.after
    ghost = state.ghosts[0]
    ghost.cell = state.cell_at(8, 7)

    def seen(place):
        driver.wait(0)
        return colours(driver, place)

    driver.scene.begun = True
    driver.scene.hold = 9.0  # no announcement, and no turn
    assert theme.GHOSTS[1] in seen((8, 6))
    looks = []
    for ghost.scared in (20, 6, 4):
        looks.append(theme.SCARED in seen((8, 7)))
    assert looks == [True, False, True]
    ghost.scared, ghost.waiting = 0, 9
    assert {theme.WHITE, theme.GHOSTS[0]} & seen((8, 7)) == {theme.WHITE}
    without = seen((8, 3))
    state.fruit = 30
    assert len(seen((8, 3))) > 2 * len(without)


def test_points_pop_up_for_a_ghost_but_not_for_a_dot_or_a_capsule(window):
    driver = playing(window, layout=pacman.parse_layout("%%%%%%%%%%\n%P.o   G.%\n%%%%%%%%%%"))
    driver.tap("right")
    driver.until(lambda: driver.scene.stage.popups)
    assert [popup.text for popup in driver.scene.stage.popups] == ["+200"]


@pytest.mark.parametrize(
    ("kind", "details", "end"),
    [
        (pygame.JOYHATMOTION, {"hat": 0, "value": (0, 1)}, (3, 3)),
        (pygame.JOYAXISMOTION, {"axis": 0, "value": -0.9}, (1, 2)),
        (pygame.JOYAXISMOTION, {"axis": 0, "value": -0.3}, (3, 2)),
        (pygame.JOYAXISMOTION, {"axis": 2, "value": -1.0}, (3, 2)),
        (pygame.CONTROLLERAXISMOTION, {"axis": 1, "value": 30_000}, (3, 1)),
        (pygame.CONTROLLERBUTTONDOWN, {"button": pygame.CONTROLLER_BUTTON_DPAD_RIGHT}, (5, 2)),
    ],
)
def test_a_gamepad_steers(window, kind, details, end):
    driver = playing(window, layout=CROSS)
    pygame.event.post(pygame.Event(kind, instance_id=0, **details))
    driver.app.frame(pygame.event.get(), 0)
    driver.wait(1)
    assert driver.place == end


def test_a_gamepad_pauses_and_lets_go_when_it_is_unplugged(window):
    driver = playing(window, layout=CROSS)
    driver.send(pygame.JOYDEVICEADDED, device_index=99)
    driver.send(pygame.JOYAXISMOTION, instance_id=0, axis=0, value=1.0)
    driver.wait(1)
    driver.send(pygame.JOYAXISMOTION, instance_id=0, axis=0, value=0.45)
    assert driver.scene.steering.wants_to_move
    driver.send(pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=pygame.CONTROLLER_BUTTON_START)
    driver.send(pygame.JOYDEVICEREMOVED, instance_id=0)
    assert (driver.scene.paused, driver.scene.steering.wants_to_move) == (True, False)


def test_the_siren_stops_with_the_game(window):
    driver = playing(window, layout=CROSS)
    driver.tap("left")
    siren = driver.app.sound._made["calm"]
    assert siren.get_num_channels() == 1
    driver.tap("space")
    assert siren.get_num_channels() == 0


@pytest.mark.parametrize(("key", "move"), [("up", "N"), ("down", "S"), ("left", "W"), ("d", "E")])
def test_you_steer_a_ghost_from_the_watch_window(window, key, move):
    run = pacman.train("random", FORK, seed=0)
    before = pacman.record(run).turns
    driver = window(WatchScene(run))
    driver.tap("g")
    driver.until(lambda: isinstance(driver.scene, GhostScene))
    driver.tap(key)
    driver.until(lambda: not driver.scene.loop.playing)
    assert driver.scene.replay.turns[0][1] == move
    assert (driver.scene.replay.play().outcome, driver.scene.losses) == ("win", 1)
    assert pacman.record(run).turns == before


def test_the_ghosts_game_needs_a_window_a_maze_and_a_ghost(cli, monkeypatch):
    assert "needs a window" in cli("--agent random --as-ghost --json").refusal
    assert "you are the player" in cli("--as-ghost").refusal
    grid = pacman.save(pacman.train_grid("value"), "grid.agent")
    assert "only the maze" in cli(f"watch {grid} --as-ghost").refusal
    monkeypatch.setattr("pacman.ui.display.has_display", lambda: True)
    assert "no ghost to steer" in cli("--agent random -k 0 --as-ghost").refusal
