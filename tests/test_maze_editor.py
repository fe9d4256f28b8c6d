from pathlib import Path

import pygame
import pytest
from support import write

import pacman
from pacman.maze import drafts
from pacman.maze.layout import Layout
from pacman.ui.dialogs import Prompt, Question
from pacman.ui.maze.learning import LearningScene
from pacman.ui.maze.play import PlayScene
from pacman.ui.menus.document import Document
from pacman.ui.menus.editor import EditorScene
from pacman.ui.menus.setup import Setup

ROOM = "%%%%%%%\n%.   .%\n%     %\n%  P  %\n%%%%%%%\n"


@pytest.fixture
def editing(window):
    driver = window(EditorScene(Document.open(write("room.lay", ROOM)), Setup()))
    scene = driver.scene
    driver.at = lambda x, y: scene.sheet.box((x, y)).center
    driver.rows = lambda: scene.editor.draft.rows
    return driver


def test_a_quick_drag_leaves_no_gap_is_mirrored_and_is_undone_whole(editing):
    editing.drag(editing.at(2, 1), editing.at(2, 3))
    assert editing.rows()[1:4] == ("%.% %.%", "% % % %", "% %P% %")
    assert editing.scene.editor.problems == {"Pacman can't reach this dot": [(1, 3), (5, 3)]}
    editing.tap("p")
    assert "can't reach" in editing.notice
    editing.tap("z")
    assert (editing.rows(), editing.scene.editor.problems) == (tuple(ROOM.split("\n")[:-1]), {})


def test_there_is_one_pacman_and_a_passage_has_two_ends(editing):
    editing.tap("5")
    editing.click(editing.at(1, 1))
    editing.tap("7")
    editing.click(editing.at(3, 4))
    editing.click(editing.at(2, 2))
    assert "border" in editing.notice
    assert editing.rows() == ("%%%=%%%", "%.   .%", "%     %", "%P    %", "%%%=%%%")


def test_resizing_keeps_the_border_and_the_symmetry(editing):
    editing.tap("right", "down")
    assert editing.rows() == ("%" * 8, "%.    .%", "%      %", "%  P   %", "%      %", "%" * 8)
    editing.tap(*["up"] * 4)
    assert (len(editing.rows()), editing.notice) == (3, "A side has from 3 to 200 cells.")


def test_one_key_plays_it_and_one_trains_on_it(editing):
    editing.tap("f")
    draft = editing.scene.editor.draft
    editing.scene.setup.training["episodes"] = 1
    for key, kind in (("p", PlayScene), ("t", LearningScene)):
        editing.tap(key)
        assert editing.reach(kind).run.world.layout == draft
        editing.tap("escape")
    assert len(draft.find(".")) == 14


def test_a_file_is_replaced_only_when_asked(editing):
    editing.tap("f", "s")
    editing.tap("escape")
    assert Path("room.lay").read_text() == ROOM
    editing.tap("s", "return")  # the safe answer: another name
    editing.type("mh")
    editing.tap("return")
    assert (Path("room.lay").read_text(), editing.app.sound.muted) == (ROOM, False)
    assert pacman.load_layout("mh.lay").rows == editing.rows()
    editing.tap("a")
    editing.type("room")
    editing.tap("return", "r", "z", "s")
    assert Path("room.lay").read_text() == ROOM
    assert isinstance(editing.scene, EditorScene)


def test_closing_asks_about_unsaved_work_even_under_a_game(editing):
    editing.tap("f", "g", "p")
    editing.reach(PlayScene)
    editing.send(pygame.WINDOWCLOSE)
    editing.send(pygame.QUIT)
    assert [type(scene) for scene in editing.app.scenes] == [EditorScene, Question]
    editing.tap("d")
    assert (editing.app.scenes, [*Path().rglob("*.lay")]) == ([], [Path("room.lay")])


def test_a_save_that_fails_keeps_the_editor_open(window):
    driver = window(EditorScene(Document.open("tiny"), Setup()))
    write("file", "")
    driver.tap("right", "escape", "s")
    assert isinstance(driver.scene, Prompt)
    driver.type("file/x")
    driver.tap("return")
    assert "can't write" in driver.notice
    assert driver.scene.is_unsaved


def test_work_survives_ctrl_c(editing):
    editing.tap("f")
    editing.app.pop()
    assert pacman.load_layout(next(Path("runs").iterdir())).rows == editing.rows()


def test_an_invalid_file_opens_for_mending_but_not_a_letter(cli):
    draft = Document.open(write("half.lay", "%%%%\n%PP%\n%%")).saved
    assert drafts.problems(draft) == {
        "a second Pacman: a maze has exactly one": [(2, 1)],
        "the maze has no dots (.), so it can't be won": [],
    }
    assert "unknown character" in cli(["edit", write("letter.lay", "Dear all")]).refusal


def test_a_maze_that_its_file_would_not_keep_is_not_ready():
    assert [*drafts.problems(Layout((" %%%", "%P.%", "%%%%"))).values()] == [[(0, 2)]]


@pytest.mark.parametrize("start", "gnb")
def test_a_fresh_start_has_no_file_and_undo_brings_the_file_back(editing, start):
    editing.tap("s", "r", start, "s")
    assert isinstance(editing.scene, Prompt)
    editing.tap("escape", "z", "f", "s")
    assert pacman.load_layout("room.lay").rows == (filled := editing.rows())
    editing.tap(start, "z", "y", "right", "s", "return")
    assert pacman.load_layout("room.lay").rows == filled
    assert editing.scene.document.path == Path("runs", "my-maze.lay")


def test_undo_does_not_reclaim_a_file_that_another_maze_has_taken(editing):
    editing.tap("s", "r", "g", "s")
    editing.type("room")
    editing.tap("return", "r", "z", "s")
    assert isinstance(editing.scene, Prompt)


def test_work_under_a_fresh_start_survives_ctrl_c(editing):
    editing.tap("f")
    work = editing.rows()
    editing.tap("g", "b")
    editing.app.pop()
    assert [pacman.load_layout(path).rows for path in Path("runs").iterdir()] == [work]


@pytest.mark.parametrize("mirrors", ["", "x", "xx", "xxx"])
def test_shrinking_loses_no_figure(window, mirrors):
    driver = window(EditorScene(Document.open("crossroads"), Setup()))
    driver.tap(*mirrors, *["left", "left", "up"] * 12)
    draft = driver.scene.editor.draft
    assert (len(draft.find("P")), len(draft.ghost_starts)) == (1, 4)
    assert draft.width * draft.height < 40


def test_the_editor_names_no_symbols_of_the_file(window):
    driver = window(EditorScene(Document(Layout(("%=%", "% %", "%%%"))), Setup()))
    assert [*driver.scene.editor.problems] == [
        "the maze has no Pacman",
        "the maze has no dots, so it can't be won",
        "unpaired passage: it must be on the border, with a partner opposite",
    ]
