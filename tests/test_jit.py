"""Structs, and what may cross between Python and compiled code."""

import copy
import pickle
from typing import Annotated

import numba
import numpy as np
import pytest
from support import E, board, make_run

from pacman import InputError
from pacman.errors import PluginError
from pacman.jit import (
    Array,
    Below,
    Floats,
    FloatTable,
    Frozen,
    ReadOnly,
    Struct,
    allocate,
    compiled,
    internal,
    put,
)


class Dial(Struct):
    _index_ = "position"

    size: int = 3
    position: Annotated[int, Below("size", "a position")]
    digit: Annotated[int, Below(10, "a digit")]
    serial: ReadOnly
    turns: int
    gain: float = 0.5
    is_on: bool = True
    shared: Floats
    marks: Annotated[np.ndarray, Array(np.float64, owned=True)]

    @compiled
    def turn(self, steps: int, weight: float) -> float:
        self.turns += 1
        self.marks[(self.position + steps) % self.size] += weight
        self.shared[0] += weight
        return self.gain * weight if self.is_on else 0.0

    @internal
    def trusting(self) -> int:
        return self.size


def new_dial():
    allocate(dial := Dial(), marks=(3,))
    dial.shared = np.zeros(2)
    return dial


class Stranger(Struct):
    turns: int


@compiled
def turns_of(dial: Dial) -> int:
    return dial.turns


# Fields


def test_python_and_compiled_code_see_the_same_fields():
    dial = new_dial()
    dial.position, dial.gain = 2, 0.25
    assert dial.turn(2, 6.0) == 1.5
    assert dial.turns == 1
    assert (dial.marks.tolist(), dial.shared.tolist()) == ([0, 6, 0], [6, 0])
    dial.is_on, dial.shared = False, np.ones(1)
    assert (dial.turn(0, 2.0), dial.shared.tolist()) == (0, [3])


@pytest.mark.parametrize(("name", "top"), [("position", 2), ("digit", 9)])
def test_an_index_field_takes_only_what_is_below_its_limit(name, top):
    dial = new_dial()
    setattr(dial, name, 0)
    setattr(dial, name, np.int32(top))
    for value in top + 1, -1, 1.0, "1", None:
        with pytest.raises(ValueError, match=f"{name} must be a {name}, from 0 to {top}"):
            setattr(dial, name, value)
    assert getattr(dial, name) == top


def test_a_limit_follows_the_field_that_it_names():
    dial = new_dial()
    dial.size = 2
    with pytest.raises(ValueError, match="from 0 to 1"):
        dial.position = 2


def test_only_put_assigns_a_read_only_field():
    dial = new_dial()
    with pytest.raises(AttributeError, match="serial can be read, but not assigned"):
        dial.serial = 0
    put(dial, serial=7)
    assert dial.serial == 7


def test_a_users_compiled_code_cannot_get_round_a_limit():
    @compiled
    def force(dial: Dial) -> None:
        dial.position = 99

    with pytest.raises(PluginError, match="can't assign position"):
        force(new_dial())


def test_a_number_field_takes_one_number():
    with pytest.raises(TypeError, match="gain holds one number"):
        new_dial().gain = [1, 2]


def test_a_frozen_structs_ints_and_arrays_stay():
    mdp = make_run("grid", "value", 0).world.mdp
    assert isinstance(mdp, Frozen)
    for name, value in ("size", 99), ("chance", mdp.chance.copy()), ("sets", copy.copy(mdp.sets)):
        with pytest.raises(AttributeError, match="can be read, but not assigned"):
            setattr(mdp, name, value)
    with pytest.raises(ValueError, match="read-only"):
        mdp.successor[0] = 99
    assert mdp.size == 12


def test_our_arrays_can_be_replaced_but_keep_their_shape():
    run = make_run("grid", "qlearn", 0)
    agent, s = run.agent, run.world.new_start()
    with pytest.raises(ValueError, match=r"Q must keep its shape \(12, 4\)"):
        agent.Q = np.zeros((4, 12))
    with pytest.raises(TypeError, match="Q is an array"):
        agent.Q = "zeros"
    with pytest.raises(AttributeError):
        del agent.Q
    agent.Q = np.arange(48).reshape(4, 12).T  # ints, in Fortran's order
    assert agent.q(s, E) == 12 * E + s.row


def test_a_users_array_keeps_its_dimensions():
    with pytest.raises(ValueError, match="shared must have 1 dimensions"):
        new_dial().shared = np.zeros((2, 2))


@pytest.mark.parametrize(
    ("duplicate", "shares"),
    [
        (copy.copy, True),
        (copy.deepcopy, False),
        (lambda dial: pickle.loads(pickle.dumps(dial)), False),
    ],
    ids=["copy", "deepcopy", "pickle"],
)
def test_a_copy_has_its_own_numbers_and_owned_arrays(duplicate, shares):
    dial = new_dial()
    dial.turn(1, 2.0)
    dial.marks[0], dial.label = 5, "kept"
    twin = duplicate(dial)
    twin.position = 2
    twin.turn(0, 4.0)
    assert (twin.position, twin.turns, twin.marks.tolist(), twin.label) == (2, 2, [5, 2, 4], "kept")
    assert (dial.position, dial.turns, dial.marks.tolist()) == (0, 1, [5, 2, 0])
    assert (twin.shared[0], dial.shared[0]) == (6, 6 if shares else 2)


# The boundary


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1.5, 1.0), "steps must be an int, not 1.5"),
        ((None, 1.0), "steps must be an int, not None"),
        ((Stranger(), 1.0), "steps must be an int, not a Stranger"),
        ((1, "2"), "weight must be a number, not '2'"),
    ],
)
def test_a_wrong_kind_of_number_is_refused_before_anything_runs(arguments, message):
    dial = new_dial()
    with pytest.raises(TypeError, match=message):
        dial.turn(*arguments)
    assert dial.turns == 0


def test_numbers_of_other_types_are_converted():
    dial = new_dial()
    assert (dial.turn(np.uint8(2), 3), dial.marks[2]) == (1.5, 3)


@pytest.mark.parametrize("stranger", [None, 12345, Stranger()], ids=["none", "int", "struct"])
def test_nothing_else_is_taken_for_a_struct(stranger):
    with pytest.raises(TypeError, match="turns_of's dial must be"):
        turns_of(stranger)


def test_another_worlds_state_is_refused():
    with pytest.raises(InputError, match="another world"):
        make_run("grid", "qlearn", 0).agent.value(board("%%%%\n%P.%\n%%%%"))


def test_python_cannot_call_an_internal_method():
    with pytest.raises(TypeError, match="only compiled code can call trusting"):
        new_dial().trusting()


# What Numba lacks


def test_a_struct_indexes_an_array_by_its_field():
    @compiled
    def move_over(dial: Dial, line: Floats, table: FloatTable) -> float:
        table[dial, 1] = line[dial]
        line[dial] += table[dial][0]
        return table[0, dial]

    dial, line, table = new_dial(), np.array([1.0, 2, 3]), np.arange(9.0).reshape(3, 3) * 10
    dial.position = 2
    assert move_over(dial, line, table) == 20
    assert (line.tolist(), table[2].tolist()) == ([1, 2, 63], [60, 3, 80])
    with pytest.raises(IndexError):
        move_over(dial, np.zeros(2), table)


def test_float_of_a_condition_is_for_our_compiled_code_only():
    def is_less(a: int, b: int) -> float:
        return float(a < b)

    ours = compiled(is_less)
    assert (ours(1, 2), ours(2, 1)) == (1.0, 0.0)
    with pytest.raises(numba.TypingError, match="float"):
        numba.njit(is_less)(1, 2)
