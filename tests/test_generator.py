import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacman import InputError, limits, load_layout, parse_layout

NUMBERS = st.integers(0, limits.SEED)


def generated(number):
    return load_layout(f"generated:{number}")


def exits(layout, point):
    return set(layout.neighbors(*point)) - {point}


@given(NUMBERS)
def test_every_number_gives_a_valid_mirrored_maze_in_one_piece(number):
    layout = generated(number)
    assert parse_layout("\n".join(layout.rows)) == layout
    assert layout.name == f"generated:{number}"
    assert all(row == row[::-1] for row in layout.rows)
    assert layout.reachable() == set(layout.find(".oPG= "))


@given(NUMBERS)
def test_every_maze_is_fair_to_play(number):
    layout = generated(number)
    cells = layout.reachable()
    assert 2 <= len(layout.ghost_starts) <= 4
    assert len(layout.find("o")) in (2, 4)
    assert len(exits(layout, *layout.find("P"))) >= 2
    loops = sum(len(exits(layout, cell)) for cell in cells) // 2 - len(cells) + 1
    assert loops >= 3
    assert not any({(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= cells for x, y in cells)


@given(NUMBERS)
def test_the_ghosts_share_a_house_with_one_door_and_no_food(number):
    layout = generated(number)
    door = layout.width // 2, layout.ghost_starts[0][1] + 1
    house = {layout.ghost_starts[0]}
    for _ in range(5):
        house |= {to for cell in house for to in exits(layout, cell)} - {door}
    assert house >= set(layout.ghost_starts)
    assert len(house) <= 5
    assert {layout.at(*cell) for cell in house | {door}} == {"G", " "}


def test_mazes_vary():
    layouts = [generated(number) for number in range(40)]
    assert len({(layout.width, layout.height) for layout in layouts}) > 20
    assert {len(layout.ghost_starts) for layout in layouts} == {2, 3, 4}
    assert {bool(layout.find("=")) for layout in layouts} == {False, True}
    has_dead_end = {any(len(exits(one, dot)) == 1 for dot in one.find(".")) for one in layouts}
    assert has_dead_end == {False, True}


def test_a_number_names_the_same_maze_for_ever():
    rows = [generated(number).rows for number in [*range(200), limits.SEED]]
    assert hashlib.sha256(repr(rows).encode()).hexdigest()[:16] == "a019017d0ce3c7b6"


@pytest.mark.parametrize("number", ["", "-1", "1.5", "x", "²", 2**63, "9" * 5000], ids=range(7))
def test_a_bad_number_is_refused(number):
    with pytest.raises(InputError, match="generated:N must be a whole number"):
        generated(number)
