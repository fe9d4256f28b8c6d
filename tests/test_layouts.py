from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mazes

import pacman
from pacman import InputError, load_grid, load_layout, parse_grid, parse_layout
from pacman.core.files import bundled

MAZE = "%%%%%%\n%P.oG%\n% .  %\n%%%%%%\n"
GRID = ".  .  .  +1\n.  #  .  -1\nS  .  .  .\n"
AS_SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "indented": lambda text: "".join(f" \t{row}  \n" for row in text.splitlines()),
    "blank lines": lambda text: f"\n  \n{text}\n\n",
    "no final newline": str.rstrip,
    "case": str.swapcase,
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
}


@pytest.mark.parametrize("change", AS_SAVED)
def test_files_as_editors_save_them(change):
    Path("a.lay").write_bytes(AS_SAVED[change](MAZE).encode())
    Path("a.grid").write_bytes(AS_SAVED[change](GRID).encode())
    assert load_layout("a.lay") == parse_layout(MAZE)
    assert str(load_grid("a.grid")) == str(load_grid("book"))


@pytest.mark.parametrize("separator", ["\t", ",", ";", ", "])
def test_grids_as_spreadsheets_save_them(separator):
    text = "\n".join(separator.join(row.split()) for row in GRID.replace("-", "−").splitlines())
    assert str(parse_grid(text)) == str(load_grid("book"))


def test_surplus_wall_is_dropped_and_a_gap_in_the_side_is_kept():
    assert parse_layout("%%%%\n%P.%%%\n%%%%").rows[1] == "%P.%"
    assert parse_layout("%%%%\n P. \n%%%%").rows[1] == " P. "


def test_ghosts_are_ordered_by_digit_then_left_to_right_then_upwards():
    layout = parse_layout("%%%%%%\n%2G1P%\n%3G .%\n%%%%%%")
    assert layout.ghost_starts == [(2, 1), (2, 2), (3, 2), (1, 2), (1, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the maze is empty"),
        ("%%%%\n%P%\n%%%%", "line 2, column 4: uneven row"),
        ("%%%%\n%P.%.\n%%%%", "line 2, column 5: uneven row"),
        ("%%%%\n\n%P.%\n%%%%", "line 2, column 1: uneven row"),
        ("\n%%%%\n  %Px%\n%%%%", "line 3, column 5: unknown character 'x'"),
        ("My maze\n%%%%\n%P.%\n%%%%", "line 1, column 1: unknown character 'M'"),
        ("%%%%\n% .%\n%%%%", "no Pacman"),
        ("%%%%%\n%P.P%\n%%%%%", "line 2, column 4: a second Pacman"),
        ("%%%%\n%Po%\n%%%%", "no dots"),
        ("%%%%%%\n%P.%.%\n%%%%%%", "line 2, column 5: Pacman can't reach"),
        ("%%%%\n=P.%\n%%%%", "line 2, column 1: unpaired '='"),
        ("%%%%%\n%P=.%\n%%%%%", "line 2, column 3: unpaired '='"),
        ("P" + "." * 200, "over the limit of 200"),
        ("P." + "\n.." * 200, "line 201.*over the limit of 200"),
        ("P." + "G" * 33, "over the limit of 32 ghosts"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_mazes_are_refused_with_their_place_and_cause(text, message):
    with pytest.raises(InputError, match=f"^mine.lay.*{message}"):
        parse_layout(text, "mine.lay")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "the grid is empty"),
        ("S . 1\n. .", "line 2, column 4: uneven row"),
        ("S x 1", "line 1, column 3: unknown cell 'x'"),
        ("S nan", "unknown cell 'nan'"),
        ("S 1e999", "within ±1,000,000"),
        ("S 0,5", "'0,5' is ambiguous"),
        (". 1", "no start"),
        ("gama: 0.9\nS 1", "line 1: unknown setting 'gama'. Did you mean gamma"),
        ("gamma: 9\nS 1", "line 1: gamma must be a number from 0 to 1"),
        ("noise: 0\nnoise: 0\nS 1", "line 2: noise is given twice"),
        ("wind: 1\nS 1", "each of the 2 columns"),
        ("A: to (9,9)\nS A 1", r"line 1: a cell sends the agent to \(9,9\)"),
        ("A: teleports\nS A 1", "line 1: write a special cell as"),
        ("moves: up\nS 1", "some of N, S, E and W"),
        ("S" + " ." * 2000, "over the limit of 2,000"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_grids_are_refused_with_their_place_and_cause(text, message):
    with pytest.raises(InputError, match=f"^mine.grid.*{message}"):
        parse_grid(text, "mine.grid")


def test_utf16_is_named_as_the_cause():
    Path("a.lay").write_text(MAZE, "utf-16")
    with pytest.raises(InputError, match="not UTF-8"):
        load_layout("a.lay")


def test_the_bundled_mazes_are_all_there_and_can_be_won():
    names = bundled("layouts", ".lay")
    assert len(names) >= 8
    assert load_layout("arcade").description.startswith("28x31, 4 ghosts")
    for name in names:
        assert pacman.train("approxq", name, episodes=150, seed=0).evaluate(30).win_rate > 0.6, name


@given(mazes())
def test_a_maze_survives_being_written_out(layout):
    assert parse_layout("\n".join(layout.rows)) == layout


@given(st.lists(st.text("%%%.. oPG1=\t\r", max_size=6), max_size=4).map("\n".join) | st.text())
def test_any_text_is_refused_or_plays(text):
    with suppress(InputError):
        run = pacman.train("approxq", parse_layout(text), episodes=2, seed=0, ghosts="arcade")
        assert run.evaluate(2).games == 2


CELLS = st.sampled_from([".", ".", ".", "#", "S", "1", "-1", "0", "1e6", ",", "-"])


@given(st.lists(st.lists(CELLS, max_size=3).map(" ".join), max_size=3).map("\n".join) | st.text())
def test_any_text_is_refused_or_solves(text):
    with suppress(InputError):
        grid = parse_grid(text)
        assert str(parse_grid(str(grid))) == str(grid)
        assert pacman.train_grid("policy", grid).rms_error() < 1e-5
