import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, E, N, S, W, board, mazes, play

import pacman
from pacman.maze.ghosts import GHOSTS, arcade_target
from pacman.maze.world import MazeWorld
from pacman.storage.replays import parse_replay

TRACES = (ROOT / "tests/rule-traces.jsonl").read_text().splitlines()


@pytest.mark.parametrize("number", range(51))
def test_recorded_games_score_as_expected_at_every_turn(number):
    trace = json.loads(TRACES[number])
    game = parse_replay(json.dumps(trace["replay"])).play()
    assert {"outcome": game.outcome, "score": game.score, "scores": game.scores} == trace[
        "expected"
    ]


def test_two_ghosts_at_once_cost_a_thousand_and_one_life():
    game = play("%%%%%%%\n%P G%.%\n% G%% %\n%     %\n%%%%%%%", "XNW E", lives=2)
    assert game.scores == [-1, -1002]
    assert game.state_at(2).lives == 1


def test_a_death_with_a_life_to_spare_resets_everyone_but_not_the_dots():
    game = play("%%%%%%%%\n%P.  G.%\n%%%%%%%%", "EW EW", lives=2)
    state = game.state_at(2)
    assert (game.outcome, game.scores, game.deaths) == ("unfinished", [9, -492], [1])
    assert str(state).splitlines()[1] == "%P   G.%"


def test_a_cleared_level_refills_the_maze_and_keeps_the_score():
    game = play("%%%%\n%P.%\n%%%%", "E E", levels=2)
    assert (game.outcome, game.scores) == ("win", [509, 1018])
    assert game.state_at(1).level == 2


def test_passages_wrap_and_other_gaps_lead_nowhere():
    state = board("%%=%.%\n=P  .=\n%%=%%%")
    left, top, gap = (state.maze.cell_at[point] for point in ((0, 1), (2, 2), (4, 2)))
    assert state.position(state.neighbor(left, W)) == (5, 1)
    assert state.position(state.neighbor(top, N)) == (2, 0)
    assert state.neighbor(gap, N) == gap
    assert state.distance(state.pacman, state.maze.cell_at[5, 1]) == 2


def test_a_walled_in_ghost_stays_put_even_when_scared():
    assert play("%%%%%%%%\n%Po .%G%\n%%%%%%%%", "EX EX E").outcome == "win"


def test_ghosts_may_not_reverse():
    with pytest.raises(pacman.InputError, match=r"turn 2.*illegal move for ghost 1"):
        play("%%%%%%%%%\n%P.   G %\n%%%%%%%%%", "XW XE")


CROSSING = "%%%%%%%\n%%% %%%\n%  G .%\n%%% %%%\n%P    %\n%%%%%%%"


@pytest.mark.parametrize(
    ("ghosts", "scared", "chances"),
    [
        ("random", 0, [0.25] * 4),
        ("chase", 0, [0.05, 0.45, 0.05, 0.45]),
        ("chase", 9, [0.45, 0.05, 0.45, 0.05]),
    ],
)
def test_ghosts_choose_with_the_stated_probabilities(ghosts, scared, chances):
    state = board(CROSSING, scared=scared, ghosts=ghosts)
    moves = Counter(state.successor(pacman.STOP).ghosts[0].move for _ in range(8000))
    assert [moves[move] / 8000 for move in (N, S, E, W)] == pytest.approx(chances, abs=0.02)


def test_arcade_ghosts_scatter_and_then_each_aims_in_its_own_way():
    rows = [
        "%" * 20,
        *["%" + " " * 18 + "%"] * 6,
        "%  1  P    .  2 3 4%",
        "%" + " " * 18 + "%",
        "%" * 20,
    ]
    state = board("\n".join(rows), ghosts="arcade")
    state.heading = E

    def targets():
        return [state.position(arcade_target(state, index)) for index in range(4)]

    assert targets() == [(18, 8), (1, 8), (18, 1), (1, 1)]
    state.clock = 100
    assert targets() == [(6, 2), (10, 2), (13, 2), (6, 2)]
    state.ghosts[3].cell = state.next_cell(N)
    assert targets()[3] == (1, 1)


@given(mazes(), st.sampled_from(list(GHOSTS)), st.integers(1, 3), st.integers(0, 99))
def test_any_game_keeps_the_invariants_and_replays_exactly(layout, ghosts, lives, seed):
    options = {"ghosts": ghosts, "lives": lives, "levels": 2, "max_moves": 150}
    run = pacman.train(
        "approxq", layout, episodes=0, seed=seed, features="strong,lecture", **options
    )
    loop, replay, seen = run.loop(), pacman.Replay.begin(run), []
    loop.begin()
    while loop.playing:
        before = loop.state.copy()
        assert ((before.features >= 0) & (before.features <= 1)).all()
        loop.advance()
        state = loop.state
        assert loop.reward == state.score - before.score
        assert state.dots_left == len(state.dots)
        assert all(0 <= ghost.scared <= 40 for ghost in state.ghosts)
        assert not any(ghost.halfway and not ghost.scared for ghost in state.ghosts)
        replay.add(state.last_turn, None)
        seen.append((state.score, state.key, state.lives))
    game = replay.play()
    states = map(game.state_at, range(1, len(seen) + 1))
    assert [(state.score, state.key, state.lives) for state in states] == seen


@given(mazes(), st.integers(0, 99))
def test_boards_have_one_key_exactly_when_they_are_the_same(layout, seed):
    loop = pacman.train("random", layout, seed=seed, max_moves=40).loop()
    pairs = set()
    for _ in range(200):
        loop.advance()
        s = loop.state
        ghosts = tuple((g.cell, g.heading, g.halfway, g.scared) for g in s.ghosts)
        pairs.add((s.key, (s.pacman, s.dots, s.capsules, ghosts)))
    assert len(pairs) == len({key for key, _ in pairs}) == len({truth for _, truth in pairs})


def test_every_dot_of_a_large_maze_counts_in_the_key_and_the_score_does_not():
    start = MazeWorld.make("arcade").new_state()
    keys = {start.key}
    for cell in start.dots + start.capsules:
        state = start.copy()
        state.items[cell] = 0
        keys.add(state.key)
    assert len(keys) == 1 + len(start.dots + start.capsules)
    richer = start.copy()
    richer.score, richer.moves = 99, 7
    assert richer.key == start.key


@given(mazes())
def test_distances_agree_with_scipy(layout):
    from scipy.sparse.csgraph import shortest_path

    state = MazeWorld.make(layout).new_state()
    cells = range(state.maze.cells)
    adjacent = np.zeros((len(cells), len(cells)))
    adjacent[np.arange(len(cells))[:, None], state.maze.neighbor] = 1
    expected = np.minimum(shortest_path(adjacent, unweighted=True), pacman.FAR)
    assert [[state.distance(a, b) for b in cells] for a in cells] == expected.tolist()
    assert [state.distance_to_dot(a) for a in cells] == expected[:, state.dots].min(1).tolist()


def test_a_maze_too_large_to_keep_all_its_distances_gives_the_same_games(monkeypatch):
    def result():
        return pacman.train("approxq", "small", episodes=5, seed=1, ghosts="arcade").weights

    expected = result()
    monkeypatch.setattr("pacman.maze.geometry.MEMO_BYTES", 1024)
    assert result() == expected


def test_the_view_refuses_a_cell_or_a_move_that_does_not_exist():
    state = board(CROSSING)
    for call in (
        lambda: state.distance(0, 999),
        lambda: state.next_cell(-1),
        lambda: state.successor(7),
    ):
        with pytest.raises(IndexError):
            call()
