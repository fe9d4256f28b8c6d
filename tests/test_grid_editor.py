import threading
from pathlib import Path

import pytest
from support import make_run

import pacman
from pacman.gridworld.grid import Special
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.scene import GridScene


class Editing:
    def __init__(self, driver):
        self.driver, self.editor = driver, driver.scene.editor

    @property
    def grid(self):
        return self.driver.scene.lab.run.world.layout

    def at(self, cell):
        return tuple(self.driver.scene.board.frames[0].centre(*cell))

    def use(self, tool, *cells, option=None):
        self.editor.tool = tool
        for label, _, action in self.editor.options:
            if label == option:
                self.driver.scene.attempt(action)
        for cell in cells:
            self.driver.click(self.at(cell))


@pytest.fixture
def editing(window):
    return lambda **options: Editing(window(GridScene(Lab(make_run("grid", "value", **options)))))


def test_walls_exits_and_the_start_are_edited_and_solved(editing):
    edit = editing()
    edit.use("erase", (2, 2))
    edit.use("wall", (1, 3))
    edit.use("exit −", (2, 1))
    edit.use("start", (3, 1))
    edit.use("wall", (3, 1))
    assert " ".join(str(edit.grid).split()) == "# . . +1 . . . -1 . -1 S ."
    assert edit.driver.scene.lab.run.rms_error() == 0


def test_all_that_is_drawn_is_saved_with_the_settings(editing):
    edit = editing(gamma=0.9, noise=0.1)
    edit.use("reward", (2, 1))
    edit.driver.scroll(edit.at((2, 1)), -2)
    edit.use("jump", (2, 1), (3, 3))
    edit.use("jump", (1, 3), (4, 1), option="on leaving")
    edit.use("wind", (3, 1), (3, 1))
    edit.use("start", (3, 1), option="add or remove")
    edit.use("moves", option="S")
    edit.driver.scene.adjust("bump_reward", -0.5)
    edit.driver.tap("f5", "f5")

    first, _ = Path("runs").iterdir()
    saved = pacman.load_grid(first)
    assert saved.specials == {(2, 1): Special(-3, (3, 3)), (1, 3): Special(None, (4, 1), True)}
    assert (saved.wind, saved.starts, saved.moves) == ((0, 0, 2, 0), ((1, 1), (3, 1)), "NEW")
    assert saved.settings == {"gamma": 0.9, "noise": 0.1, "bump_reward": -0.5}
    assert pacman.train_grid("value", saved).values == edit.driver.scene.lab.run.values


def test_a_drag_is_undone_and_redone_as_one(editing):
    edit = editing()
    original = edit.grid
    edit.use("wall", (4, 1))
    clicked = edit.grid
    edit.driver.drag(*map(edit.at, [(1, 2), (1, 3), (2, 3)]))
    dragged = edit.grid
    assert str(dragged).count("#") == 5
    for key, expected in [("z", clicked), ("z", original), ("z", original), ("y", clicked)]:
        edit.driver.tap(key)
        assert edit.grid == expected
    edit.use("wall", (1, 3))
    edit.driver.tap("y")
    assert str(edit.grid).count("#") == 3


def test_a_refused_edit_or_undo_changes_nothing(editing):
    edit = editing(gamma=0.9)
    edit.use("erase", (4, 3), (4, 2))
    edit.use("exit +", (1, 3))
    edit.driver.scene.adjust("gamma", 1.0)
    before = edit.grid
    edit.driver.tap("z")  # back to no exit, which needs γ below 1
    edit.use("jump", (3, 1), (2, 2))
    assert (edit.grid, "can't stand" in edit.driver.app._notice) == (before, True)
    edit.driver.scene.adjust("gamma", 0.9)
    edit.driver.tap("z")
    assert "no exit" in edit.grid.description


@pytest.mark.parametrize(("answer", "saves"), [("s", 1), ("d", 0)])
def test_leaving_asks_about_an_edited_grid(editing, answer, saves):
    edit = editing()
    edit.use("wall", (4, 1))
    edit.driver.tap("escape")
    assert edit.driver.scene.title == "Save your grid?"
    edit.driver.tap(answer)
    assert (edit.driver.app.scenes, len([*Path().glob("runs/*.grid")])) == ([], saves)


def test_leaving_asks_during_a_wait_too_but_not_after_a_save(editing):
    edit = editing()
    edit.use("wall", (4, 1))
    scene, done = edit.driver.scene, threading.Event()
    scene._wait_for(done.wait)
    edit.driver.app.go_back()
    done.set()
    assert edit.driver.scene.title == "Save your grid?"
    edit.driver.tap("escape")
    edit.driver.reach(GridScene)
    edit.driver.tap("f5", "escape")
    assert edit.driver.app.scenes == []
