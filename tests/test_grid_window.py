import numpy as np
import pytest
from support import E, N, S, W, agent_file, make_run, write

import pacman
from pacman.ui.canvas import new_surface
from pacman.ui.grid.board import place_on_way
from pacman.ui.grid.controls import slider_reading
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


def driven(agent, *moves, **options):
    lab = Lab(make_run("grid", agent, 0, **options))
    for move in moves:
        lab.step(move)
    return lab


@pytest.mark.parametrize(
    ("layout", "moves", "heading", "target"),
    [
        ("windy", [E] * 4, "(4,4): went east, was blown 1 north, reached (5,5)", "(−1.00 + 0.00"),
        ("windy", [E, E, E, S], "(4,4): went south, was blown 1 north, stayed in (4,4)", "(−1.00"),
        ("cliffwalk", [E], "(1,1): went east, entered (2,1), was sent to (1,1)", "(−100.00 + 0"),
        ("teleports", [N, N, W, E], "(2,5): went east, was sent to (2,1)", "(10.00 + 0.9 × 0"),
        ("teleports", [N, N, N], "(3,5): went north, bumped, and stayed in (3,5)", "(−1.00 + 0.9"),
    ],
)
def test_the_note_says_what_befell_a_move(layout, moves, heading, target):
    note = driven("qlearn", *moves, layout=layout).note
    assert note.heading == heading
    assert target in note.formula


def test_the_agent_is_seen_to_enter_the_cliff_before_it_is_sent_back(lab):
    driver = lab("qlearn", layout="cliffwalk")
    driver.tap("right")
    (frame,), move = driver.scene.board.frames, driver.scene.lab.last_move
    cells = [frame.cell_at(place_on_way(frame, move, progress)) for progress in (0, 0.5, 1)]
    assert cells == [(1, 1), (2, 1), (1, 1)]


def test_traces_and_the_values_that_they_changed_are_marked():
    lab = driven("sarsa-lambda", N, N, E, noise=0, lambda_=0.5, epsilon=0)
    marks, state = lab.shown.marks, lab.run.world.mdp.state
    earlier = {(state((1, 1)), N): 0.25, (state((1, 2)), N): 0.5}
    assert marks.strengths == earlier | {marks.updated: 1.0}
    assert marks.updated == (state((1, 3)), E)
    assert set(map(tuple, np.argwhere(marks.changed).tolist())) == set(earlier)


def test_planning_changes_only_what_was_imagined():
    marks = driven("dyna", N, N, E, E, E, noise=0, planning=20).shown.marks
    assert marks.label == "imagined moves"
    assert set() < set(map(tuple, np.argwhere(marks.changed).tolist())) <= set(marks.strengths)


def test_only_a_rule_that_waits_is_said_to():
    source = """
        def learn(self, s, a, reward, s_next):
            self.Q[s, a] += self.alpha * (reward + self.value(s_next) - self.Q[s, a])

        def finish(self, s):
            self.epsilon *= 0.99
    """
    options = {"noise": 0, "living_reward": 0}
    assert "episode ends" not in driven(agent_file(source), N, **options).note.formula
    assert "episode ends" in driven("montecarlo", N, **options).note.formula
    assert driven("montecarlo", N, N, E, E, E, **options).shown.marks.others == 4


def test_looking_at_your_sarsa_does_not_change_its_moves():
    source = """
        def begin(self, s):
            self.a_next, self.trail = self.explore(s), []

        def act(self, s):
            return self.a_next if self.learning else self.best_move(s)

        def learn(self, s, a, reward, s_next):
            self.a_next = self.explore(s_next)
            self.trail.append((s.row, a))
            delta = reward + self.Q[s_next, self.a_next] - self.Q[s, a]
            for pair in self.trail[-2:]:
                self.Q[pair] += 0.1 * delta
    """
    lab = driven(agent := agent_file(source))
    while lab.run.episodes < 3:
        lab.step()
    assert lab.run.values == pacman.train_grid(agent, episodes=3, seed=0).values


def test_approximate_q_shows_its_guess_for_cells_that_it_never_saw():
    shown = driven("approxq", N, features="coordinates", noise=0).shown
    start, far = shown.mdp.start, shown.mdp.state((4, 1))
    assert (shown.guessed[start], shown.guessed[far]) == (False, True)
    assert shown.estimates.q[far, N] < 0


def test_the_alpha_slider_shows_the_step_size_of_the_update():
    lab = driven("qlearn", W, W, noise=0, alpha=1, alpha_halflife=5)
    assert "+ 0.83 ×" in lab.note.formula
    assert slider_reading(lab, "alpha", lab.run.settings)[2] == "0.83↘"


def test_tab_keeps_a_given_epsilon_past_agents_that_have_none():
    lab = driven("qlearn", epsilon=0.07).with_agent("td").with_agent("sarsa")
    assert lab.run.settings["epsilon"] == 0.07


def test_the_returns_are_those_of_the_same_training_without_a_window():
    lab = driven("qlearn", None, None)
    lab.hurry(10**6, episodes=100)
    expected = pacman.train_grid("qlearn", episodes=100, seed=0).curve
    assert [p.mean_score for p in lab.curve] == pytest.approx([p.mean_score for p in expected])


def test_your_own_solver_steps_back_whatever_it_keeps(lab):
    source = """
        from pacman import Solver

        class Counting(Solver):
            total = 0

            def sweep(self):
                self.total += 1
                self.V[:] += self.total
    """
    driver = lab(write("counting.py", source), iterations=9)
    driver.tap(".", ".", ".", ",")
    solver = driver.scene.lab.solver
    assert (solver.V[0], solver._changes_, driver.scene.lab.history.episodes) == (3, [1, 2], [1, 2])
    driver.tap(".")
    assert driver.scene.lab.solver.V[0] == 6


def test_one_step_back_from_the_solution_is_the_last_sweep_but_one():
    lab = Lab(pacman.train_grid("value", "corners"))
    lab.sweep_back()
    assert (lab.progress, lab.run.rms_error()) == ("sweep 3", 0)


def test_the_sum_under_the_board_is_of_the_sweep_that_is_shown(window):
    scene = window(GridScene(Lab(pacman.train_grid(iterations=2)))).scene
    note = scene.board.note(scene.lab, scene.lab.run.world.mdp.state((3, 3)))
    assert note.formula.endswith("= 0.752")


def test_a_policy_that_never_gets_out_is_explained(window):
    scene = window(GridScene(Lab(pacman.train_grid("policy", policy="W", iterations=1)))).scene
    assert "never get out" in scene.board.note(scene.lab, scene.lab.run.world.mdp.start).heading
