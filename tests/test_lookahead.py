"""The search, against chances that can be worked out by hand or exactly."""

import itertools
import math
import re

import pytest
from support import ROOT, E, W, board, make_run, totals, write

import pacman
from pacman.maze.memory import SearchMemory

FORK = """
%%%%%%%
%.G P %
%% %%%%
%% %%%%
%%%%%%%"""
RISKY = """
%%%%%%%
%. G  %
% % %G%
%P   .%
%%%%%%%"""


def untrained(picture, agent="lookahead", **options):
    return make_run("maze", agent, 0, layout=pacman.parse_layout(picture), **options)


@pytest.mark.parametrize("ghosts", ["random", "chase", "arcade"])
def test_the_outcomes_lie_end_to_end_each_as_long_as_its_chance(ghosts):
    s, point = board(RISKY, ghosts=ghosts), 0.0
    for chance, expected, _ in s.outcomes(E):
        future = s.copy()
        point, middle = point + chance, point + chance / 2
        assert future.imagine_at(E, middle) == pytest.approx(point)
        assert future == expected
    assert point == pytest.approx(1)


@pytest.mark.parametrize(("ghosts", "chance"), [("random", 1 / 3), ("chase", 0.8 + 0.2 / 3)])
def test_a_moves_cost_is_the_chance_that_the_ghost_comes_that_way(ghosts, chance):
    run = untrained(FORK, ghosts=ghosts, depth=1, detour=0, margin=0, rollouts=100, rounds=3)
    s = run.world.new_start()
    assert run.agent.searched(s, W) == E
    assert run.agent.risk[[W, E]].tolist() == pytest.approx([chance, 0], abs=1 / 300)


def test_of_equally_safe_moves_it_takes_the_one_toward_a_dot():
    run = untrained("%%%%%%%%%%\n%.  P  %G%\n%%%%%%%%%%", detour=0.01)
    assert run.agent.searched(run.world.new_start(), E) == W
    assert run.agent.risk[[W, E]].tolist() == pytest.approx([0, 0.01])


@pytest.mark.parametrize("ghosts", ["random", "chase"])
def test_with_no_training_it_wins_about_as_often_as_any_policy_can(ghosts):
    run, games = untrained(RISKY, ghosts=ghosts), 400
    best = run.world.best_win_chance()
    assert best < 0.99
    error = math.sqrt(best * (1 - best) / games)
    assert run.evaluate(games).win_rate == pytest.approx(best, abs=0.02 + 2 * error)


def test_a_game_does_not_depend_on_those_before_it():
    run = make_run("maze", "lookahead", 0, layout="small", ghosts="chase", rounds=1, max_moves=40)
    alone = pacman.record(run.fork(), 2).turns
    run.evaluate(2)
    assert pacman.record(run, 2).turns == alone


def test_a_copy_in_plain_python_plays_the_same_games():
    source = (ROOT / "agents/lookahead.py").read_text(encoding="utf-8")
    copy = write("mine.py", re.sub(r" *@compiled\n", "", source))
    options = {"rollouts": 8, "rounds": 1, "depth": 6, "max_moves": 15}
    ours, theirs = (untrained(RISKY, agent, **options).evaluate(4) for agent in ("lookahead", copy))
    assert totals(ours) == totals(theirs)


def test_positions_that_differ_in_their_last_dots_have_different_keys():
    state, memory, keys = board("%%%%%%%%%%%%\n%P.........%\n%%%%%%%%%%%%"), SearchMemory(), set()
    for dots in itertools.combinations(range(9), 2):
        state.items[:], state.dots_left = 0, 2
        state.items[list(dots)] = 1
        keys.add(memory.key(state, False))
    assert len(keys) == 36
