"""What a maze's turn keeps count of. Ghosts and features read these, and no score shows them."""

import pytest
from support import E, N, board, play

from pacman import STOP
from pacman.maze.ghosts import scattering


def states(picture, turns, **options):
    game = play(picture, turns, **options)
    return [game.state_at(turn + 1).copy() for turn in range(len(turns.split()))]


def test_a_stop_or_a_bump_keeps_the_heading():
    bumped = board("%%%%%%\n%P  .%\n%%%%%%").successor(E).successor(N)
    assert (bumped.move, bumped.heading, bumped.successor(STOP).heading) == (STOP, E, E)


def test_hunger_counts_the_turns_since_a_dot():
    assert [s.hunger for s in states("%%%%%%%%\n%P .o .%\n%%%%%%%%", "E E E E")] == [1, 0, 1, 2]


def test_the_clock_restarts_with_each_life_and_level():
    assert [s.clock for s in states("%%%%%%%\n%P  G.%\n%%%%%%%", "XW EW XW", lives=2)] == [1, 0, 1]
    assert [s.clock for s in states("%%%%%\n%P .%\n%%%%%", "E E E", levels=2)] == [1, 0, 1]


@pytest.mark.parametrize(("level", "turns"), [(1, 50), (2, 40), (4, 20), (9, 20)])
def test_arcade_ghosts_scatter_for_less_of_each_cycle_at_each_level(level, turns):
    state, scattered = board("%%%%%%\n%P.G %\n%%%%%%", ghosts="arcade", levels=9), []
    state.level = level
    for clock in range(300):
        state.clock = clock
        scattered.append(scattering(state))
    assert scattered == ([True] * turns + [False] * (150 - turns)) * 2
