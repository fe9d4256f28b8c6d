"""Each of the arcade rules on a small board. A turn is Pacman's move, then each ghost's."""

import json
import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, E, N, W, mazes, play, world

import pacman
from pacman.maze import arcade, tour
from pacman.maze.ghosts import GHOSTS
from pacman.maze.layout import generated_layout
from pacman.maze.world import MazeWorld
from pacman.storage import scores
from pacman.storage.replays import parse_replay

X = pacman.STOP
HOUSE = """
%%%%%%%%%
%  Po  .%
% %% %% %
% %G G% %
% %%%%% %
%.      %
%%%%%%%%%"""


def start(picture, **options):
    return world(picture, rules="arcade", **options).new_start()


def corridor(row, **options):
    return start(f"{'%' * (len(row) + 2)}\n%{row}%\n{'%' * (len(row) + 2)}", **options)


def states(state, *moves):
    """Those after each of Pacman's moves."""
    return [state := state.successor(move) for move in moves]


def places(game, ghost=0):
    return [state.position(state.ghosts[ghost].cell) for state in game]


def columns(game):
    """The first ghost's x, halves included."""
    half = {E: 0.5, W: -0.5}
    return [
        x + s.ghosts[0].halfway * half.get(s.ghosts[0].heading, 0)
        for s, (x, _) in zip(game, places(game), strict=True)
    ]


def test_a_dot_gives_10_and_a_capsule_50_while_moves_and_deaths_are_free():
    game = play("%%%%%%%%%\n%P.o %.G%\n% %%%% %%\n%      %%\n%%%%%%%%%", "XW ES EN", rules="arcade")
    assert game.scores == [0, 10, 60]
    death = play("%%%%%%%\n%P. G.%\n%%%%%%%", "EW XW", rules="arcade")
    assert (death.scores, death.deaths) == ([10, 10], [1])


def test_ghosts_on_one_capsule_double_up_to_1600_and_the_next_capsule_starts_again():
    state = corridor("Po" + " " * 9 + "o ." + "G" * 6).successor(E)
    gains = []
    for index in range(5):
        prey = state.ghosts[index]
        for ghost in state.ghosts[index:]:
            ghost.waiting, ghost.scared = 0, 20
        prey.cell, prey.halfway = state.next_cell(E), False
        before, state = state.score, state.successor(E)
        gains.append(state.score - before)
    assert gains == [200, 400, 800, 1600, 1600]
    state.pacman, state.ghosts[5].cell = state.cell_at(11, 1), state.cell_at(12, 1)
    assert state.successor(E).score - state.score == 50 + 200


def test_a_level_ends_only_when_the_capsules_are_gone_too():
    dot, capsule = states(corridor("P.o"), E, E)
    assert (dot.terminal, dot.distance_to_dot(dot.pacman)) == (False, 1)
    assert (capsule.won, capsule.score) == (True, 60)


def test_a_capsule_that_is_walled_in_does_not_hold_up_a_level():
    assert corridor("P.%o").successor(E).won


def test_fruit_comes_after_the_same_share_of_the_dots_as_70_and_170_of_244():
    game = states(corridor("P" + "." * 122), *[E] * 121)
    assert [s.moves for s in game if s.fruit == 50] == [35, 85]


def test_fruit_stays_for_nine_seconds_at_any_level():
    for level in (1, 4, 12):
        state = corridor("P...", levels=20)
        state.level = level
        turns = sum(s.fruit > 0 for s in states(state, E, *[X] * 120))
        assert turns * arcade.turn_seconds(level) == pytest.approx(9, abs=0.1)


def test_fruit_is_worth_more_by_level_and_is_eaten_once():
    points = []
    for level in range(1, 16):
        state = corridor("P...", levels=20)
        state.level = level
        points.append(states(state, E, W, X)[-1].score - 10)
    rising = [100, 300, 500, 500, 700, 700, 1000, 1000, 2000, 2000, 3000, 3000]
    assert points == [*rising, 5000, 5000, 5000]


def test_three_lives_and_one_more_at_10000():
    state = corridor("P.....")
    state.score = 9980
    assert [s.lives for s in states(state, E, E, E)] == [3, 4, 4]


def test_a_capsule_turns_ghosts_round_and_halves_their_speed():
    game = states(corridor("P oo.      G"), E, E, X, X, E, X)
    assert columns(game) == [11, 11.5, 12, 11.5, 12, 11.5]
    game = states(corridor("P   oo.      G"), E, E, E, E, E, X)
    assert columns(game) == [13, 12, 11, 11.5, 11, 10.5]


def test_fright_shortens_with_the_level():
    lengths = []
    for level in (1, 2, 5, 30):
        state = corridor("Po.%G  ", levels=30)
        state.level = level
        lengths.append(1 + sum(s.ghosts[0].scared > 0 for s in states(state, E, *[X] * 50)))
    assert lengths == [40, 37, 28, 16]


def test_eyes_hurry_home_through_the_door_harmless_and_come_out_again():
    state = start(HOUSE, num_ghosts=1)
    state.ghosts[0].cell, state.ghosts[0].scared = state.cell_at(1, 4), 30
    state.pacman = state.cell_at(1, 5)
    game = states(state, pacman.SOUTH, N, *[X] * 14)
    assert places(game[:4]) == [(2, 5), (4, 5), (4, 3), (3, 3)]
    assert [s.ghosts[0].waiting for s in game[3:12]] == [8, 7, 6, 5, 4, 3, 2, 1, 0]
    assert places(game[12:15]) == [(4, 3), (4, 4), (4, 5)]
    game[0].pacman = game[0].cell_at(1, 5)
    passed = game[0].successor(E)
    assert (passed.died, passed.score) == (False, 200)


def test_neither_pacman_nor_a_ghost_passes_the_door_inwards():
    at_door = start(HOUSE).successor(E)
    assert at_door.legal_moves == (E, W)
    assert at_door.successor(pacman.SOUTH).pacman == at_door.pacman
    assert at_door.distance(at_door.pacman, at_door.ghosts[1].cell) == 3
    with pytest.raises(pacman.InputError, match="illegal move for ghost 1"):
        play(HOUSE, "WEX WNX SNX SSX", rules="arcade")
    assert pacman.SOUTH in world(HOUSE).new_state().successor(E).legal_moves


def test_ghosts_leave_one_after_another_and_again_after_a_death():
    state = start(HOUSE)
    state.pacman = state.cell_at(4, 1)
    game = states(state, *[X] * 11)
    assert places(game[:3]) == [(4, 3), (4, 4), (4, 5)]
    assert places(game, 1) == [(5, 3)] * 10 + [(4, 3)]
    again = next(s for s in states(game[-1], X, X, X) if s.died)
    assert (again.lives, [ghost.waiting for ghost in again.ghosts]) == (2, [0, 10])


def test_without_a_house_ghosts_wait_at_their_starts_harmless_until_they_wake():
    game = states(corridor("1%P2."), E, *[X] * 9)
    assert game[0].maze.house is None
    assert [s.died for s in game] == [False] * 9 + [True]


@pytest.mark.parametrize(("clock", "level"), [(47, 1), (147, 1), (17, 4)])
def test_ghosts_turn_round_when_scatter_and_chase_change(clock, level):
    state = corridor("..P%G        ", levels=9)
    state.clock, state.level = clock, level
    game = states(state, X, X, X, X)
    assert columns(game) == [6, 7, 6, 5]
    assert [s.turnabout for s in game[:2]] == [2, 1]


def test_ghosts_are_slow_in_a_wrap_around_passage_and_pacman_is_not():
    state = start("%%%%%%%%%%%\n%%%%P.%%%%%\n%%%%%%%%%%%\n=o   G  o =\n%%%%%%%%%%%")
    state.ghosts[0].heading = E
    assert columns(states(state, *[X] * 11)) == [6, 7, 8, 9, 9.5, 10, 10.5, 0, 0.5, 1, 2]
    game = states(start("%%%%%\n=P% =\n%%%.%\n%%%%%"), W, W, W)
    assert [s.position(s.pacman)[0] for s in game] == [0, 4, 3]


def test_only_the_red_ghost_quickens_and_only_near_the_end():
    rows = ["%" * 26, "%P" + "." * 23 + "%", "%" * 26, f"%1{' ' * 23}%", "%" * 26, f"%2{' ' * 23}%"]
    for dots_left, gain in (3, 0), (2, 2):
        state = start("\n".join([*rows, "%" * 26]))
        state.dots_left, state.ghosts[1].waiting = dots_left, 0
        last = states(state, *[X] * 20)[-1:]
        assert (places(last)[0][0], places(last, 1)[0][0]) == (21 + gain, 21)


@pytest.mark.parametrize(
    ("name", "room", "door", "fruit"),
    [("arcade", 6, 2, (13, 14)), ("medium", 5, 1, (10, 3)), ("generated:3", 5, 1, (11, 4))],
)
def test_the_house_is_found_in_the_layout(name, room, door, fruit):
    state = MazeWorld.make(name, rules="arcade").new_state()
    house = state.maze.house
    assert (len(house.room), len(house.door), state.position(state.fruit_cell)) == (
        room,
        door,
        fruit,
    )


@pytest.mark.parametrize("row", ["%G G%", "%G.G%", "%GoG%", "%GPG%", "%%G%%"])
def test_a_house_is_wider_than_its_door_and_holds_only_ghosts(row):
    top = "%  .%" if "P" in row else "%P .%"
    house = start(f"%%%%%\n{top}\n%% %%\n{row}\n%%%%%").maze.house
    assert (house is None) == (row != "%G G%")


def test_features_fear_neither_eyes_nor_a_ghost_until_it_wakes():
    state = corridor("1%.P 2", features="strong,lecture,classic")
    assert state.prospect(E).ghost_arrival == 11
    assert state.distance_to_ghost(state.pacman) == pacman.FAR
    state.ghosts[1].waiting = 0
    assert (state.prospect(E).ghost_arrival, state.distance_to_ghost(state.pacman)) == (1, 2)


def test_the_key_tells_apart_the_fruit_the_meals_and_waiting_from_fright():
    variants = [start(HOUSE) for _ in range(6)]
    variants[1].fruit, variants[2].meals, variants[3].ghosts[0].waiting = 7, 1, 7
    variants[4].ghosts[0].scared, variants[5].ghosts[1].waiting = 7, 3
    assert len({state.key for state in variants}) == 6


def test_outcomes_list_each_choice_of_a_ghost_that_has_come_out():
    state = start(HOUSE)
    state.pacman = state.cell_at(4, 1)
    outcomes = states(state, X, X, X)[-1].outcomes(X)
    assert sorted((p, *places([s])) for p, s, _ in outcomes) == [(0.5, (3, 5)), (0.5, (5, 5))]


def test_a_pickled_state_keeps_its_rules_and_its_door():
    state = pickle.loads(pickle.dumps(start(HOUSE))).successor(E)
    assert (state.score, state.legal_moves) == (50, (E, W))


@settings(max_examples=40)
@given(
    mazes() | st.integers(0, 99).map(generated_layout),
    st.sampled_from(list(GHOSTS)),
    st.integers(1, 4),
    st.integers(0, 99),
)
def test_any_game_keeps_the_invariants_and_replays_exactly(layout, ghosts, count, seed):
    options = {"ghosts": ghosts, "num_ghosts": count, "levels": 3, "max_moves": 160}
    run = pacman.train("approxq", layout, episodes=3, seed=seed, rules="arcade", **options)
    loop, replay, seen = run.loop(), pacman.Replay.begin(run), []
    loop.begin()
    while loop.playing:
        loop.advance()
        state = loop.state
        assert loop.reward >= 0 and not state.maze.in_house[state.pacman]
        assert ((state.features >= 0) & (state.features <= 1)).all()
        assert not any(g.waiting and (g.scared or g.halfway) for g in state.ghosts)
        replay.add(state.last_turn, None)
        seen.append((state.score, state.key, state.lives))
    game = pacman.load_replay(replay.save("game.json")).play()
    assert game.scores == [score for score, _, _ in seen]
    for position in range(len(seen), 0, -7):
        state = game.state_at(position)
        assert (state.score, state.key, state.lives) == seen[position - 1]


def test_agents_learn_to_win_and_a_save_keeps_its_rules(cli):
    trained = cli("--agent approxq --rules arcade --train 200 --games 50 --seed 0 --json").json
    assert trained["eval"]["win_rate"] > 0.9
    again = cli(f"watch {trained['saved']} --games 50 --json").json
    assert again["eval"]["mean_score"] == trained["eval"]["mean_score"]


def test_what_cannot_be_done_under_these_rules_is_refused(cli):
    assert "only the cs188 rules" in cli("--agent value -l tiny --rules arcade --json").refusal
    assert "Did you mean arcade" in cli("--agent random --rules arcde --json").refusal
    table = cli("--agent qlearn -l tiny --train 5 --games 0 --json").json["saved"]
    assert "its own maze, rules" in cli(f"watch {table} --rules arcade --json").refusal


@pytest.mark.parametrize(("observation", "fruit"), [("compact", (-2,)), ("planes", (8, 5, 4))])
def test_gymnasium_shows_the_fruit_and_stays_within_its_space(observation, fruit):
    options = {"layout": pacman.parse_layout(HOUSE), "observation": observation}
    env = gymnasium.make("pacman.envs:Pacman-v0", rules="arcade", **options)
    seen, rewards = [env.reset(seed=0)[0]], []
    for move in (E, E, E, E, W):
        picture, reward, *_ = env.step(move)
        seen, rewards = [*seen, picture], [*rewards, reward]
    assert rewards[:4] == [50, 0, 0, 10]
    assert all(picture in env.observation_space for picture in seen)
    assert np.sign([picture[fruit] for picture in seen]).tolist() == [0, 0, 0, 0, 1, 1]


def test_a_person_moves_on_every_two_levels_but_only_from_the_arcade_and_generated_mazes():
    def stops(layout, rules="arcade"):
        options = MazeWorld.make(layout, rules=rules).options
        return [getattr(tour.next_maze(options, level), "name", None) for level in (2, 3, 4, 5)]

    assert stops("arcade") == [None, "generated:2", None, "generated:2"]
    assert stops("generated:2")[1] == "generated:5"
    assert stops("medium") == stops("arcade", "cs188") == [None] * 4


def test_a_replay_and_scores_saved_in_format_2_open_whole(tmp_path):
    folder = ROOT / "tests/fixtures/v2"
    game = pacman.load_replay(folder / "replay.json").play()
    assert game.scores == json.loads((folder / "replay-scores.json").read_text())
    assert game.state_at(len(game.scores)).maze.layout == generated_layout(2)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/scores.json").write_bytes((folder / "scores.json").read_bytes())
    played = MazeWorld.make("arcade", rules="arcade", ghosts="arcade")
    assert scores.table(played) == [scores.Entry(14580, 3, "ABC"), scores.Entry(900, 1)]


@pytest.mark.parametrize(
    "damage",
    [{"rules": "x"}, {"rules": 1}, {"mazes": {"x": []}}, {"mazes": {"3": 7}}, {"mazes": []}],
)
def test_damaged_rules_or_mazes_in_a_replay_are_refused(damage):
    document = json.loads((ROOT / "tests/fixtures/v2/replay.json").read_text())
    with pytest.raises(pacman.InputError):
        parse_replay(json.dumps(document | damage)).play()


def test_the_table_keeps_the_ten_best_and_old_records_stay_apart(tmp_path):
    folder = ROOT / "tests/fixtures/v1"
    (tmp_path / "data").mkdir()
    (tmp_path / "data/scores.json").write_bytes((folder / "scores.json").read_bytes())
    layout = pacman.load_replay(folder / "replay.json").layout
    old, new = (MazeWorld.make(layout, rules=rules, lives=1) for rules in ("cs188", "arcade"))
    assert [scores.submit(new, 100 * n) for n in range(1, 12)] == [0] * 11
    assert [scores.submit(new, score) for score in (200, 1000)] == [None, 2]
    assert [entry.score for entry in scores.table(new)][::9] == [1100, 300]
    assert scores.table(old) == [scores.Entry(1234)]
