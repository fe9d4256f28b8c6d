from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mazes

import pacman
from pacman import InputError, load_grid, load_layout, parse_grid, parse_layout
from pacman.core.files import bundled
from pacman.maze.drafts import load_draft, problems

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


AS_PASTED = {
    "title": "My maze\n" + MAZE,
    "title and credit": f"# Level 1\n-------\n\n{MAZE}\nby Sam, 2026\n",
    "code fence": f"```text\n{MAZE}```",
    "double spacing": MAZE.replace("\n", "\r\r\n"),
    "invisible marks": MAZE.replace("\n", "\u200b\n"),
    "other spaces": MAZE.replace(" ", "\u2002"),
}


@pytest.mark.parametrize("change", AS_PASTED)
def test_mazes_as_people_paste_them(change):
    assert parse_layout(AS_PASTED[change]).rows == tuple(MAZE.splitlines())


def test_an_ellipsis_is_three_dots():
    assert parse_layout("%%%%%%\n%P…%\n%%%%%%").rows[1] == "%P...%"


def test_a_space_after_every_cell_is_not_taken_for_a_wider_maze():
    Path("a.lay").write_text("\n".join(map(" ".join, MAZE.splitlines())))
    with pytest.raises(InputError, match="every second column is blank"):
        load_layout("a.lay")


def test_a_draft_is_read_as_a_maze_is():
    Path("a.lay").write_text("Unfinished\n  %%%%  \n  %pg%\n  %%%%\n")
    assert load_draft("a.lay").rows == ("%%%%", "%PG%", "%%%%")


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
        ("%%%%\n%P..%\n%%%%", "line 2, column 5: uneven row"),
        ("%%%%\n\n%P.%\n%%%%", "line 2, column 1: a blank line"),
        ("####\n#P.#\n####", "line 1, column 1: unknown character '#': a wall is %"),
        ("%%%%%\n%P\t.%\n%%%%%", "line 2, column 3: .*a tab"),
        ("%%%%\n%P.%\n%%5%", "line 3, column 3: unknown character '5'"),
        ("P..\n..x", "line 2, column 3: unknown character 'x'"),
        ("\n%%%%\n  %Px%\n%%%%", "line 3, column 5: unknown character 'x'"),
        ("My maze\n%%%%\n%Px%\n%%%%", "line 3, column 3: unknown character 'x'"),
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


def test_a_generated_maze_needs_its_number():
    with pytest.raises(InputError, match="the N of generated:N"):
        load_layout("generated")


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


HOUSED = parse_layout(
    "%%%%%%%%%%%\n%o. . . .o%\n% %%% %%% %\n= %G G G% =\n% %%%%%%% %\n%. . P . .%\n%%%%%%%%%%%"
)


@st.composite
def mistyped_mazes(draw):
    """Text at random is hardly ever a maze, and never has a house or a passage."""
    text = "\n".join(draw(mazes() | st.just(HOUSED)).rows)
    for _ in range(draw(st.integers(0, 3))):
        at, lost = draw(st.integers(0, len(text))), draw(st.sampled_from([1, 1, 1, 0]))
        text = text[:at] + draw(st.sampled_from("%%  .oGP4=\n\t…x")) + text[at + lost :]
    return text


ROWS = st.lists(st.text("%%%.. oPG1=\t\r", max_size=6), max_size=4).map("\n".join)
TEXTS = mistyped_mazes() | ROWS | st.text()


@given(TEXTS, st.sampled_from(["cs188", "arcade"]))
def test_any_text_is_refused_or_plays(text, rules):
    with suppress(InputError):
        options = {"ghosts": "arcade", "rules": rules, "max_moves": 100}
        run = pacman.train("approxq", parse_layout(text), episodes=2, seed=0, **options)
        assert run.evaluate(2).games == 2


@given(TEXTS)
def test_any_text_is_refused_or_can_be_edited(text):
    Path("a.lay").write_bytes(text.encode())
    with suppress(InputError):
        draft = load_draft("a.lay")
        assert {len(row) for row in draft.rows} == {draft.width}
        problems(draft)


CELLS = st.sampled_from([".", ".", ".", "#", "S", "1", "-1", "0", "1e6", ",", "-"])


@given(st.lists(st.lists(CELLS, max_size=3).map(" ".join), max_size=3).map("\n".join) | st.text())
def test_any_text_is_refused_or_solves(text):
    with suppress(InputError):
        grid = parse_grid(text)
        assert str(parse_grid(str(grid))) == str(grid)
        assert pacman.train_grid("policy", grid).rms_error() < 1e-5
