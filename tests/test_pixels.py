import gymnasium
import numpy as np
import pytest

import pacman
from pacman.envs.observers import PICTURE_SIDE
from pacman.envs.rendering import camera_for
from pacman.ui.pictures import Camera

# Capsules, a passage and a house, and so few dots that levels and fruit come soon.
MAZE = """
%%%%%%%%%%%
%o  . .  o%
% %%% %%% %
= %G   G% =
% %%%%%%% %
%. . P . .%
%%%%%%%%%%%"""


@pytest.mark.parametrize("side", [44, 132])  # in the smaller, figures reach past the edge
@pytest.mark.parametrize("rules", ["cs188", "arcade"])
def test_drawing_only_what_changed_equals_drawing_all(rules, side):
    options = {"rules": rules, "levels": 2, "lives": 2, "max_moves": 150}
    run = pacman.train("approxq", pacman.parse_layout(MAZE), episodes=20, seed=0, **options)
    film, loop, seen = camera_for(run.world, side), run.loop(), set()
    for _ in range(2):
        loop.begin()
        while loop.playing:
            loop.advance()
            state = loop.state
            assert np.array_equal(film.pixels(state), Camera(run.world, side).pixels(state))
            signs = {"level": state.level > 1, "fruit": state.fruit}
            for field in ("scared", "halfway", "waiting"):
                signs[field] = any(getattr(ghost, field) for ghost in state.ghosts)
            seen |= {name for name, sign in signs.items() if sign}
    assert seen >= {"level", "scared", "halfway", *["fruit", "waiting"] * (rules == "arcade")}


def test_each_picture_is_the_callers_own():
    env = gymnasium.make("pacman.envs:Pacman-v0", layout="tiny", observation="pixels").unwrapped
    first, start = env.reset(seed=0)[0], env.state
    env.step(2)[0].fill(0)
    expected = Camera(env.world, PICTURE_SIDE).pixels(start)
    assert np.array_equal(first, expected) and np.array_equal(env.show(start)[0], expected)


def test_the_games_of_a_vector_get_their_own_pictures():
    envs = gymnasium.make_vec("pacman.envs:Pacman-v0", 2, layout="small", observation="pixels")
    envs.reset(seed=0)
    pictures, games = envs.step(np.array([2, 3]))[0], envs.unwrapped._games
    camera = Camera(games.world, PICTURE_SIDE)
    assert np.array_equal(pictures, [camera.pixels(state) for state in games.states])
