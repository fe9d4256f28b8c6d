from pathlib import Path

import pytest
from support import E, N, make_run

import pacman
from pacman.ui.canvas import new_surface
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.scene import GridScene


@pytest.fixture
def lab(window):
    return lambda agent, **options: window(GridScene(Lab(make_run("grid", agent, 0, **options))))


def test_a_learner_learns_from_your_moves_and_shows_the_update(lab):
    driver = lab("qlearn", noise=0, alpha=0.5)
    driver.tap("up", "up", "right", "right", "right")
    assert (
        driver.scene.lab.note.formula == "Q((3,3), E) ← 0.00 + 0.50 × (−0.04 + 1.00 − 0.00) = 0.48"
    )
    state, q = driver.scene.lab.run.world.mdp.state, driver.scene.lab.estimates.q
    assert (q[state((3, 3)), E], q[state((1, 1)), N]) == (0.48, -0.02)


def test_grid_learning_is_the_same_with_and_without_the_window(lab):
    driver = lab("qlearn")
    driver.tap(".", ".", "n")
    driver.wait(0.1)
    driver.tap("+", "+", "+", "space")
    driver.until(lambda: driver.scene.lab.run.episodes > 20)
    driver.tap("n")
    driver.wait(0.1)
    run = driver.scene.lab.run
    assert run.values == pacman.train_grid("qlearn", episodes=run.episodes, seed=0).values
    driver.tap("r")
    assert driver.scene.lab.run.episodes == 0


def test_sweeps_are_the_textbooks_and_stop_when_they_settle(lab):
    driver = lab("value", gamma=0.9, living_reward=0)
    driver.tap(".", ".")
    assert driver.scene.lab.run.values[0][2] == pytest.approx(0.72)
    driver.tap("+", "+", "space")
    driver.until(lambda: not driver.scene.running)
    assert driver.scene.lab.run.rms_error() < 1e-5


def test_sliders_move_the_exact_solution_and_refuse_the_unbounded(lab):
    driver = lab("td")
    _, _, reward, noise = [spot.area for spot in driver.app._hotspots if spot.drags][:4]
    driver.click(noise.midleft)
    run = driver.scene.lab.run
    assert run.measures.exact_values[run.world.mdp.start] == pytest.approx(0.8)
    driver.click((reward.right - 1, reward.centery))
    assert (run.world.mdp.living_reward, "unbounded" in driver.app._notice) == (-0.04, True)


def test_editing_and_saving_the_grid(lab):
    driver = lab("value")
    for tool, cell in [
        ("erase", (2, 2)),
        ("wall", (1, 3)),
        ("exit −", (2, 1)),
        ("start", (3, 1)),
        ("wall", (3, 1)),
    ]:
        driver.scene.editor.choose(tool)
        driver.click(tuple(driver.scene.board.frames[0].centre(*cell)))
    driver.tap("f5")
    saved = next(Path("runs").iterdir()).read_text()
    assert " ".join(saved.split()) == "# . . +1 . . . -1 . -1 S ."
    assert driver.scene.lab.run.rms_error() == 0


def test_every_agent_draws_in_every_view(lab):
    driver, pictures = lab("value"), set()
    for _ in range(18):
        driver.tap("up", ".", ".", "n")
        driver.wait(0.1)
        for view in "1234":
            driver.tap(view)
            driver.app.draw(surface := new_surface((800, 600)))
            pictures.add(hash(surface.get_buffer().raw))
        driver.tap("tab")
        driver.until(lambda: isinstance(driver.scene, GridScene))
    assert (len(pictures), driver.scene.lab.run.agent_name) == (72, "value")
