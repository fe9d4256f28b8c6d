"""Gymnasium by its own contracts, and policies that were made elsewhere."""

import copy

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium import wrappers
from gymnasium.utils.play import PlayableGame
from support import write

import pacman

PACMAN, GRID = "pacman.envs:Pacman-v0", "pacman.envs:GridWorld-v0"


def episode(env, **options):
    env.reset(**options)
    return [env.step(0)[0].tobytes() for _ in range(6)]


@pytest.mark.parametrize("assigned", [False, True])
def test_np_random_decides_the_next_episode(assigned):
    env, other = gymnasium.make(PACMAN), gymnasium.make(PACMAN)
    env.reset(seed=1)
    if assigned:
        env.np_random = np.random.default_rng(5)
    other.np_random = copy.deepcopy(env.np_random)
    saved, first = env.np_random.bit_generator.state, episode(env)
    assert episode(other) == first != episode(env)
    env.np_random.bit_generator.state = saved
    assert episode(env) == first


def test_np_random_decides_a_vectors_episodes():
    pair = [gymnasium.make_vec(PACMAN, 8, autoreset_mode="same-step") for _ in "ab"]
    for envs in pair:
        envs.np_random = np.random.default_rng(5)
        envs.reset()
    assert np.array_equal(*(envs.step([0] * 8)[0] for envs in pair))


@pytest.mark.parametrize(
    ("options", "limit"),
    [({}, 2000), ({"max_episode_steps": 2500}, 2500), ({"max_moves": 2100}, 2100)],
)
def test_the_time_limit_is_in_the_spec(options, limit):
    env = wrappers.TimeAwareObservation(gymnasium.make(PACMAN, num_ghosts=0, **options))
    env.reset()
    moves = next(count for count in range(1, 9999) if env.step(0)[3])
    assert env.spec.max_episode_steps == moves == limit


@pytest.mark.parametrize("name", [PACMAN, GRID])
def test_frames_have_even_sides_and_survive_another_environments_quitting(name):
    for layout in ("tiny", "small") if name == PACMAN else ("book", "maze"):
        pacman.draw(pacman.train_grid(layout="bridge"), 333)
        pygame.quit()
        (env := gymnasium.make(name, layout=layout, render_mode="rgb_array")).reset()
        assert [side % 2 for side in env.render().shape[:2]] == [0, 0]


def test_gymnasiums_play_finds_the_keys():
    (env := gymnasium.make(PACMAN, render_mode="rgb_array")).reset()
    assert pygame.K_LEFT in PlayableGame(env).relevant_keys


@pytest.mark.parametrize("name", [PACMAN, GRID])
def test_the_image_tells_every_state_apart(name):
    images, planes = (gymnasium.make(name, observation=kind) for kind in ("image", "planes"))
    assert (images.observation_space.dtype, min(images.observation_space.shape[:2]) >= 36) == (
        np.uint8,
        True,
    )
    known = {}
    for seed in range(20):
        is_over = images.reset(seed=seed) is planes.reset(seed=seed)
        for action in np.random.default_rng(seed).integers(4, size=30):
            if not is_over:
                (image, _, is_over, *_), (exact, *_) = images.step(action), planes.step(action)
                assert known.setdefault(image.tobytes(), exact.tobytes()) == exact.tobytes()


class Mirrored(gymnasium.ActionWrapper):
    def action(self, action):
        return action ^ 1


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: env,
        lambda env: Mirrored(wrappers.FrameStackObservation(wrappers.FlattenObservation(env), 3)),
        lambda env: wrappers.TimeAwareObservation(wrappers.FlattenObservation(env)),
    ],
)
@pytest.mark.parametrize("observation", ["compact", "features", "image"])
def test_a_policy_sees_what_its_environment_gave_it(wrap, observation):
    # Without ghosts there is no luck, so the two must be the very same game.
    options = {"layout": "small", "num_ghosts": 0, "max_moves": 25, "observation": observation}
    env, seen = wrap(gymnasium.make(PACMAN, **options)), []

    def policy(observation):
        seen.append(observation.copy())
        return len(seen) % 25 // 3 % 4

    observed, score = env.reset()[0], 0
    for _ in range(25):
        observed, reward, *_ = env.step(policy(observed))
        score += reward
    assert pacman.train(pacman.from_policy(policy, env)).evaluate(2).mean_score == score
    assert np.array_equal(seen, seen[:25] * 3)


class Model:
    def predict(self, observation, state=None, deterministic=False, action_masks=None):
        assert deterministic
        return np.flatnonzero(action_masks)[(state or 0) % action_masks.sum()], (state or 0) + 1


def test_a_model_is_recorded_compared_and_run_from_a_file(cli):
    agent = pacman.from_policy(Model(), gymnasium.make(PACMAN, layout="tiny", ghosts="chase"))
    assert "X" not in "".join(turn[0] for turn in pacman.record(pacman.train(agent)).turns)
    sweep = pacman.compare([agent, "random"], seeds=1, games=5, workers=1)
    assert [(row.labels["ghosts"], row.error) for row in sweep.rows] == [("chase", "")] * 2
    write("east.py", "import pacman\nEast = pacman.from_policy(lambda cell: 2 if cell < 4 else 0)")
    assert cli("gridworld --agent east.py --noise 0 --games 3 --json").json["eval"]["wins"] == 3


def test_what_does_not_fit_is_refused():
    env = gymnasium.make(PACMAN, layout="tiny")
    with pytest.raises(pacman.InputError, match="takes observations of shape"):
        pacman.train(pacman.from_policy(lambda _: 0, env), "small")
    with pytest.raises(pacman.InputError, match="must be 0, 1, 2 or 3"):
        pacman.train(pacman.from_policy(lambda _: 0.5, env)).evaluate(1)
    with pytest.raises(pacman.InputError, match="skips or repeats"):
        skipping = wrappers.MaxAndSkipObservation(env, 2)
        pacman.train(pacman.from_policy(lambda _: 0, skipping)).evaluate(1)
    with pytest.raises(pacman.InputError, match="one of our environments"):
        pacman.from_policy(lambda _: 0, gymnasium.make("CartPole-v1"))
