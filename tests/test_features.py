import random

import pytest
from support import E, N, S, W, board

import pacman
from pacman.learning.linear import LinearAgent
from pacman.maze.danger import HORIZON
from pacman.maze.features import SETS, choose_features
from pacman.maze.geometry import FEW_CELLS
from pacman.maze.outlook import _flood_beyond

CORRIDOR = """
%%%%%%%%%%
%G .P  . %
%%%%% %%%%
%%%%%%%%%%"""


def features(state, names, move):
    return dict(zip(choose_features(names), state.features[move].tolist(), strict=True))


def test_classic_features_by_hand():
    state = board(CORRIDOR, features="classic")
    assert list(features(state, "classic", W).values()) == pytest.approx([0.1, 0, 0.1, 0])
    assert list(features(state, "classic", E).values()) == pytest.approx([0.1, 0, 0, 2 / 40 / 10])
    near = board(CORRIDOR.replace("G .", " G."), features="classic")
    assert list(features(near, "classic", W).values()) == pytest.approx([0.1, 0.1, 0, 0])


def test_lecture_features_by_hand():
    state = board(CORRIDOR, features="lecture")
    assert features(state, "lecture", W) == pytest.approx(
        {
            "bias": 1,
            "ghost_distance": 0.2,
            "ghost_inverse_square": 1 / 4,
            "ghosts_nearby": 1,
            "dangerous_ghosts": 1,
            "dot_distance": 0,
            "dot_inverse_square": 1,
            "closer_to_food": 1,
            "in_tunnel": 1,
            "dead_end": 1,
        }
    )
    east = features(state, "lecture", E)
    assert (east["in_tunnel"], east["closer_to_food"], east["dot_inverse_square"]) == (0, 0, 1 / 9)


def test_a_ghost_that_faces_away_has_to_go_round():
    ring = "%%%%%%%%%\n%  P G .%\n% %%%%% %\n%       %\n%%%%%%%%%"
    assert board(ring, "W").prospect(E).ghost_arrival == 1
    assert board(ring, "E").prospect(E).ghost_arrival == 15
    assert board(ring, "W").prospect(E).escape == 0
    assert board(ring, "W").prospect(W).escape == HORIZON


def test_features_are_chosen_by_name_and_sets_mix():
    assert list(choose_features(" Bias, dead_end,")) == ["bias", "dead_end"]
    assert "classic.bias" in choose_features("lecture,classic")
    assert all(feature.description for features in SETS.values() for feature in features)
    with pytest.raises(pacman.InputError, match="Did you mean dead_end"):
        choose_features("dead_ned")


@pytest.fixture(scope="module", params=["approxq", "policysearch"])
def learner(request) -> LinearAgent:
    return pacman.train(request.param, "traps", episodes=4000, seed=1).agent


def choice(agent, *arguments, **options):
    state = board(*arguments, features="strong", **options)
    return agent.act(state)


def test_it_leaves_a_pincer_by_the_side_passage(learner):
    pincer = """
        %%%%%%%%%%%%%%%
        %    G.P.G    %
        % %%%%% %%%%% %
        % %%%%% %%%%% %
        % %%%%% %%%%% %
        %             %
        % %%%%% %%%%% %
        %             %
        %%%%%%%%%%%%%%%"""
    assert choice(learner, pincer, "EW") == S


DEAD_END = """
    %%%%%%%%%%%%%%%
    %%%%%%%.%%%%%%%
    %%%%%%%.%%%%%%%
    %    G P     .%
    % %%%%%%%%% % %
    %             %
    %%%%%%%%%%%%%%%"""


def test_it_enters_a_dead_end_only_if_it_can_get_out_again(learner):
    assert choice(learner, DEAD_END, "E") == E
    assert choice(learner, DEAD_END, "W") == N


def test_approxq_hunts_a_scared_ghost_but_not_one_about_to_recover():
    agent = pacman.train("approxq", "medium", features="strong", episodes=1000, seed=1).agent
    picture = DEAD_END.replace("  G P ", "G   P.").replace("%.%", "% %")
    assert choice(agent, picture, "E", scared=30) == W
    assert choice(agent, picture, "E", scared=1) == E


@pytest.mark.parametrize("ghosts", ["random", "chase"])
@pytest.mark.parametrize("seed", range(2))
def test_the_default_weights_have_the_signs_that_their_names_suggest(ghosts, seed):
    weights = pacman.train("approxq", ghosts=ghosts, seed=seed).weights
    harms = {name for name, weight in weights.items() if weight <= 0}
    assert harms == {"caught_next_turn", "cornered", "trapped", "ghost_close"}


@pytest.mark.parametrize("features", ["lean", "strong", "lecture"])
@pytest.mark.parametrize(("layout", "episodes"), [("tiny", None), ("medium", 300)])
def test_it_does_not_dither_in_a_maze_without_ghosts(features, layout, episodes):
    run = pacman.train(
        "approxq", layout, num_ghosts=0, features=features, episodes=episodes, seed=0
    )
    assert run.evaluate(20).wins == 20


def test_the_approach_bonus_is_paid_toward_a_dot_and_charged_away_from_it():
    def first_update(move):
        options = {"features": "bias", "alpha": 1, "move_bonus": 0, "approach_bonus": 5}
        run = pacman.train("approxq", pacman.parse_layout("%. P %"), episodes=0, **options)
        (loop := run.loop(learning=True)).begin()
        loop.choice = move
        loop.advance()
        return run.weights["bias"]

    assert (first_update(W), first_update(E)) == (-1 + 5, -1 - 5)


def test_in_a_large_maze_the_short_cuts_give_what_whole_searches_do():
    """It is open, joined at its edges, and has its dots in clumps."""
    luck, side = random.Random(0), 44
    rows = [
        [luck.choice("%   " + "." * (x // 8 % 3 == y // 8 % 3 == 0)) for x in range(side)]
        for y in range(side)
    ]
    for i in range(side):
        rows[0][i] = rows[-1][i] = rows[i][0] = rows[i][-1] = "=" if i % 3 == 1 else "%"
    for k, mark in enumerate("PGGGGGGoo"):
        rows[2 + 4 * k][2 + 13 * k % 40] = mark
    rows = ["".join(row) for row in rows]
    walkable = pacman.parse_layout(
        "\n".join(rows).replace(".", " ").replace("P ", "P.")
    ).reachable()
    rows = [
        "".join(
            " " if c == "." and (x, side - 1 - y) not in walkable else c for x, c in enumerate(row)
        )
        for y, row in enumerate(rows)
    ]
    s = board("\n".join(rows), features="lean")
    assert s.maze.cells > FEW_CELLS
    for _ in range(150):
        s.pacman = s.cell_at(*luck.choice(sorted(walkable)))
        for ghost in s.ghosts:
            ghost.cell, ghost.scared = luck.randrange(s.maze.cells), luck.choice([0, 0, 0, 25])
        for move in s.legal_moves:
            cell, seen = s.next_cell(move), s.prospect(move)
            distance, quick = s.maze.distances_from(cell), bytes(seen)
            assert seen.dot == distance[list(s.dots)].min()
            prey = [distance[g.cell] for g in s.ghosts if distance[g.cell] < g.scared]
            assert seen.prey == min(prey, default=pacman.FAR)
            _flood_beyond(s, move)  # with the threats to the whole maze
            assert bytes(s.prospect(move)) == quick
