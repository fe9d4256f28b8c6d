"""Pictures and animations, and the one update that --update shows."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from support import learned, make_run

import pacman
from pacman.core import files
from pacman.ui.canvas import Canvas, new_surface
from pacman.ui.grid.palette import DARK
from pacman.ui.grid.snapshot import VIEWS, Snapshot
from pacman.ui.grid.view import draw_view
from pacman.ui.pen import ScreenPen


def words(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("layout", files.bundled("layouts", ".grid"))
def test_each_view_of_each_grid_is_its_own_picture(layout):
    shown, pictures = Snapshot.of(pacman.train_grid("qlearn", layout, episodes=2, seed=0)), set()
    for view in VIEWS:
        canvas = Canvas(new_surface((900, 478)), 1.0)
        draw_view(ScreenPen(canvas), canvas.area, shown, view, DARK)
        pictures.add(canvas.surface.get_buffer().raw)
    assert len(pictures) == len(VIEWS)


def test_q_values_have_their_numbers_in_a_small_window(monkeypatch):
    written = []
    monkeypatch.setattr(ScreenPen, "text", lambda _, text, *__, **___: written.append(text))
    canvas, run = Canvas(new_surface((790, 420)), 0.88), pacman.train_grid("value", "maze")
    draw_view(ScreenPen(canvas), canvas.area, Snapshot.of(run), "q", DARK)
    assert len(written) > 4 * (run.world.mdp.cells - run.world.mdp.exits)


def test_an_svg_is_shapes_and_text_and_a_name_stays_as_it_is():
    grid = replace(pacman.load_grid("teleports"), name=r"$\frac{<a>&$")
    pacman.save_picture(pacman.train_grid("value", grid), "grid.svg")
    assert {r"Value iteration on $\frac{<a>&$", "24.42", "+10"} <= set(words("grid.svg"))
    assert "<image" not in Path("grid.svg").read_text(encoding="utf-8")


def test_the_command_line_draws_in_each_format_and_theme(cli):
    assert cli("gridworld --picture a.pdf --view q --headless").status == 0
    assert b"/Font" in (pdf := Path("a.pdf").read_bytes())
    assert b"/Subtype /Image" not in pdf
    assert cli("gridworld --agent td --save td.agent --picture dark.png --headless").status == 0
    assert cli("watch td.agent --picture light.png --theme light --headless").status == 0
    corners = [Image.open(f"{name}.png").getpixel((0, 0))[:3] for name in ("dark", "light")]
    assert corners == [DARK.paper, (255, 255, 255)]


def test_a_large_grid_is_a_small_heat_map():
    rows = [["."] * 300 for _ in range(300)]
    rows[0][0], rows[-1][-1] = "S", "1"
    grid = pacman.parse_grid("\n".join(map(" ".join, rows)))
    pacman.save_picture(pacman.train_grid("value", grid, gamma=0.9), "large.svg", "q")
    assert Path("large.svg").stat().st_size < 500_000


@pytest.mark.parametrize("command", ["--agent approxq --train 5 --games 1", "-l small"])
def test_a_maze_has_a_picture_too(cli, command):
    assert cli(f"{command} --picture maze.png --headless").status == 0
    pixels = np.array(Image.open("maze.png"))[..., :3]
    assert (pixels == DARK.highlight).all(axis=-1).sum() > 500  # Pacman


def test_a_solvers_gif_has_a_frame_for_each_sweep(cli):
    assert cli("gridworld --iterations 4 --gif sweeps.gif --headless").status == 0
    assert Image.open("sweeps.gif").n_frames == 5


def test_a_learners_gif_is_bounded_and_leaves_the_run_alone():
    run = pacman.train_grid("qlearn", episodes=5000, seed=0)
    before = learned(run)
    pacman.save_gif(run, "q.gif", view="visits", theme="light")
    assert 20 < Image.open("q.gif").n_frames <= 50
    assert learned(run) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--picture a.jpg", ".png, .svg, .pdf"),
        ("--picture a.png --view valus", "Did you mean values"),
        ("--gif a.gif --theme pink", "unknown theme"),
        ("--theme light", "give --picture or --gif"),
        ("--picture a.png --plot a.png", "something else"),
        ("--gif a.gif --train 0", "nothing to animate"),
        ("--update 0", "whole number from 1"),
        ("--update 5 --train 10", "--train doesn't apply"),
    ],
)
def test_bad_options_are_refused_before_training(cli, options, cause):
    assert cause in cli(f"gridworld --agent qlearn {options} --headless").refusal
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("agent", ["qlearn", "sarsa-lambda", "dyna"])
def test_update_shows_that_move_of_the_training(cli, agent):
    loop = make_run("grid", agent, 3).loop(learning=True)
    loop.advance(249)
    a, s = loop.next_move(), loop.state.copy()
    old = loop.agent.Q[s, a]
    loop.advance()
    shown = cli(f"gridworld --agent {agent} --seed 3 --update 250 --json").json["update"]
    assert (shown["old"], shown["new"]) == (old, loop.agent.Q[s, a])
    assert shown["formula"].startswith(f"Q({s!r}, {'NSEW'[a]})")


def test_update_prints_what_its_picture_shows(cli):
    printed = cli("gridworld --agent td --seed 0 --update 9 --picture u.svg --headless").out
    (formula,) = (text for text in words("u.svg") if "←" in text)
    assert formula in printed
