from contextlib import suppress
from pathlib import Path

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import agent_file, write

import pacman
from pacman.learning.settings import settings_of
from pacman.ui.grid.scene import GridScene
from pacman.ui.maze.learning import LearningScene
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.watch import WatchScene
from pacman.ui.menus.browser import BrowserScene
from pacman.ui.menus.editor import EditorScene
from pacman.ui.menus.settings import GAME_NUMBERS, TRAINING_NUMBERS, SettingsScene, _read
from pacman.ui.menus.setup import maze_agents
from pacman.ui.title import TitleScene

CORRIDOR = "%%%%%\n%P..%\n%%%%%"


@pytest.fixture
def title(window):
    return window(TitleScene())


@pytest.fixture
def form(title):
    title.scene.setup.maze = "tiny"
    title.choose("Settings")
    title.tap("return")
    title.reach(SettingsScene)
    title.until(lambda: not title.scene.animating)
    return title


def enter(form, label, text):
    form.choose(label)
    form.tap("return")
    form.type(text)
    form.tap("return")


def test_training_uses_the_chosen_features_rates_and_episodes(form):
    form.choose("Features")
    while form.scene.setup.training.get("features") != "classic":
        form.tap("right")
    form.until(lambda: not form.scene.animating)
    form.choose("Step size α")
    form.tap("right")  # from that set's 0.2
    enter(form, "Episodes", "12")
    enter(form, "Seed", "4")
    enter(form, "Discount γ", "2")
    assert "from 0 to 1" in form.notice
    form.tap("t")
    learner = form.reach(LearningScene).learner
    form.until(lambda: form.notice.startswith("Saved"))
    chosen = {"features": "classic", "alpha": 0.3, "ghosts": "arcade"}
    assert learner.weights == pacman.train("approxq", "tiny", episodes=12, seed=4, **chosen).weights


def test_no_reward_cap_is_shown_and_typed_as_none(form):
    for typed in ("50", "none"):
        enter(form, "Reward cap", typed)
        assert (form.scene.rows[form.scene.selected].value, form.notice) == (typed, "")


def test_the_form_shows_a_persons_defaults_too_and_restores_the_games(form):
    def shown():
        form.until(lambda: not form.scene.animating)
        return [row.value for row in form.scene.rows if row.label in ("Rules", "Ghosts", "Lives")]

    assert shown() == ["cs188 (you: arcade)", "arcade", "1 (you: 3)"]
    form.choose("Rules")
    form.tap("right")
    assert shown() == ["arcade", "arcade", "3"]
    form.choose("Back to the defaults")
    form.tap("return")
    assert shown() == ["cs188 (you: arcade)", "arcade", "1 (you: 3)"]


def test_the_form_leaves_out_fresh_mazes_which_its_training_would_ignore(form):
    assert "Fresh maze" not in [row.label for row in form.scene.rows]


@given(st.data(), st.text("0123456789,.-e/ ", max_size=6) | st.text(max_size=4))
def test_anything_typed_as_a_setting_is_refused_or_in_range(data, typed):
    known = settings_of(maze_agents()["approxq"]) | GAME_NUMBERS | TRAINING_NUMBERS
    name = data.draw(st.sampled_from(sorted(known)))
    with suppress(pacman.InputError):
        value = known[name].check(name, _read(typed, known[name]))
        assert known[name].low <= value <= known[name].high


def test_every_agent_offers_its_own_settings_and_no_others(form):
    form.scene.setup.training |= {"epsilon": 0.5, "features": "classic"}
    for name, kind in maze_agents().items():
        form.scene.setup.agent = name
        form.until(lambda: not form.scene.animating)
        assert form.scene.problem == ""
        assert form.scene.in_effect.keys() >= settings_of(kind).keys()


def test_weights_that_diverge_are_a_message(form):
    form.scene.setup.maze = "small"
    form.scene.setup.training |= {"alpha": 1.0, "gamma": 1.0, "seed": 0}
    form.tap("t")
    form.until(lambda: "diverged" in form.notice)
    assert isinstance(form.scene, SettingsScene)


def test_the_file_list_opens_each_kind_of_file(title):
    run = pacman.train("approxq", "tiny", episodes=3, seed=0)
    pacman.save(run, "runs/a.agent")
    pacman.save(pacman.train_grid("qlearn", episodes=3, seed=0), "g.agent")
    pacman.record(run).save("r.json")
    write("other.json", "{}")
    write("m.lay", CORRIDOR)
    title.choose("Open a file")
    title.tap("return")
    browser = title.reach(BrowserScene)
    kinds = {"a.agent": WatchScene, "g.agent": GridScene, "r.json": ReplayScene}
    kinds["m.lay"] = EditorScene
    names = [entry.path.name for entry in browser.entries]
    assert sorted(names) == sorted([*kinds, "runs", ".."])
    for name in names[:4]:
        title.tap("return")
        title.reach(kinds[name])
        title.tap("escape", "down")
    assert browser.setup.maze == "m.lay"


def test_a_dropped_file_opens_but_is_never_run(title):
    mine = agent_file(
        "def learn(self, s, a, r, t): self.Q[s, a] += 1", before="open('ran', 'w').close()\n"
    )
    pacman.save(pacman.train(mine, "tiny", episodes=1, seed=0), "mine.agent")
    Path("ran").unlink()
    for name in ("mine.agent", mine):
        title.app.notify("")
        title.send(pygame.DROPFILE, file=name)
        title.reach(TitleScene)
        assert "never runs code" in title.notice
    assert not Path("ran").exists()
    title.send(pygame.DROPFILE, file=write("m.lay", CORRIDOR))
    assert title.reach(EditorScene).editor.draft == pacman.parse_layout(CORRIDOR)


def test_your_own_maze_is_on_offer_even_if_it_is_broken(title):
    write("broken.lay", "%%%\n%P%\n%%%")
    for _ in range(40):
        title.tap(*["right"] * (title.scene.setup.maze != "broken.lay"))
    title.tap("return")
    title.reach(TitleScene)
    assert "no dots" in title.notice
