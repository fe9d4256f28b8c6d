import copy
import warnings
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import pacman

PACMAN, GRID = "pacman.envs:Pacman-v0", "pacman.envs:GridWorld-v0"
KINDS = ["compact", "planes", "features", "pixels"]


@pytest.mark.parametrize("name", [PACMAN, GRID])
@pytest.mark.parametrize("observation", KINDS)
def test_check_env_has_no_complaint(name, observation):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(name, observation=observation))


@pytest.mark.parametrize("observation", KINDS[:3])
def test_observations_fit_their_space_on_a_maze_that_is_not_square(observation):
    env = gymnasium.make(PACMAN, layout="portals", observation=observation, lives=3)
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    for _ in range(3000):
        seen, _, terminated, truncated, info = env.step(
            env.action_space.sample(info["action_mask"])
        )
        assert seen in env.observation_space
        if terminated or truncated:
            _, info = env.reset()


def test_the_compact_observation_holds_the_whole_state():
    env = gymnasium.make(PACMAN, layout="small")
    env.action_space.seed(0)
    env.reset(seed=0)
    keys = {}
    for _ in range(5000):
        seen, _, terminated, _, _ = env.step(env.action_space.sample())
        assert keys.setdefault(seen.tobytes(), env.state.key) == env.state.key
        if terminated:
            env.reset()


def test_planes_by_hand():
    env = gymnasium.make(
        PACMAN, layout=pacman.parse_layout("%%%%%%\n%P.oG%\n%% %%%"), observation="planes"
    )
    planes, _ = env.reset()
    assert [np.argwhere(plane).tolist() for plane in planes[1:5]] == [
        [[1, 2]],
        [[1, 3]],
        [[1, 1]],
        [[1, 4]],
    ]
    assert planes[0, 2].tolist() == [1, 1, 0, 1, 1, 1]


def test_walls_stop_and_time_outs_truncate():
    env = gymnasium.make(PACMAN, layout=pacman.parse_layout("%%%%\n%P.%\n%%%%"), max_moves=2)
    with pytest.raises(ResetNeeded):
        env.step(0)
    assert env.reset()[1]["action_mask"].tolist() == [0, 0, 1, 0]
    with pytest.raises(ValueError, match="action"):
        env.step(4)
    assert env.step(0)[1:4] == (-1, False, False)
    assert env.step(0)[1:4] == (-1, False, True)
    env.reset()
    assert env.step(2)[1:4] == (509, True, False)


@pytest.mark.parametrize("name", [PACMAN, GRID])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("observation", KINDS[:3])
def test_the_vector_environment_agrees_with_single_ones(name, mode, observation):
    options = {"observation": observation, "max_moves": 30} | (
        {"ghosts": "chase"} if name == PACMAN else {}
    )
    native = gymnasium.make_vec(name, 5, autoreset_mode=mode, **options)
    singles = gymnasium.make_vec(name, 5, "sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert data_equivalence(native.reset(seed=3), singles.reset(seed=3), exact=True)
    history, ended = [], 0
    for actions in np.random.default_rng(0).integers(4, size=(120, 5)):
        history.append((native.step(actions), singles.step(actions)))
        ended += history[-1][0][2].sum()
    # Compared only now, so that an array changed by a later step would show.
    assert all(data_equivalence(ours, theirs, exact=True) for ours, theirs in history)
    assert ended


def test_with_autoreset_disabled_a_mask_restarts_the_finished_games():
    envs = gymnasium.make_vec(PACMAN, 2, autoreset_mode="Disabled", max_moves=1)
    start, _ = envs.reset(seed=0)
    moved, *_ = envs.step([2, 2])
    with pytest.raises(ResetNeeded):
        envs.step([2, 2])
    seen, _ = envs.reset(options={"reset_mask": np.array([True, False])})
    assert np.array_equal(seen, [start[0], moved[1]])


def test_standard_vector_wrappers_work():
    envs = gymnasium.make_vec(PACMAN, 4, layout="medium", max_moves=5)
    for wrap in (
        wrappers.RecordEpisodeStatistics,
        wrappers.NormalizeObservation,
        wrappers.NormalizeReward,
    ):
        envs = wrap(envs)
    (envs := wrappers.FlattenObservation(envs)).reset(seed=0)
    infos = [envs.step(np.zeros(4, int))[4] for _ in range(5)]
    assert infos[-1]["episode"]["l"].tolist() == [5] * 4
    # Apart, since older versions of these two of Gymnasium's don't fit each other.
    _, listed = wrappers.DictInfoToList(gymnasium.make_vec(PACMAN, 4)).reset()
    assert [len(info["action_mask"]) for info in listed] == [4] * 4


@pytest.mark.parametrize("actions", [[0, 4], [-1, 0], [0], [0.5, 1]])
def test_bad_vector_actions_are_refused(actions):
    envs = gymnasium.make_vec(PACMAN, 2)
    envs.reset()
    with pytest.raises((ValueError, TypeError)):
        envs.step(actions)


def test_sampled_steps_match_the_transition_table_in_every_state():
    envs, table = gymnasium.make_vec(GRID, 500), gymnasium.make(GRID).P
    states, _ = envs.reset(seed=0)
    counts, over = Counter(), np.zeros(500, bool)
    for actions in np.random.default_rng(0).integers(4, size=(600, 500)):
        following, rewards, terminated, truncated, _ = envs.step(actions)
        steps = (states, actions, following, rewards, terminated)
        counts.update(zip(*(part[~over].tolist() for part in steps), strict=True))
        states, over = following, terminated | truncated
    tried = Counter()
    for (s, a, *_), count in counts.items():
        tried[s, a] += count
    assert len(tried) == 9 * 4
    expected = {(s, a, *outcome): chance for s, a in tried for chance, *outcome in table[s][a]}
    assert {key: count / tried[key[:2]] for key, count in counts.items()} == pytest.approx(
        expected, abs=0.04
    )


def test_the_transition_table_gives_the_textbook_value():
    table, values = gymnasium.make(GRID, gamma=0.9, living_reward=0).P, np.zeros(12)
    for _ in range(100):
        q = [
            [sum(p * (r + 0.9 * values[to]) for p, to, r, _ in table[s][a]) for a in range(4)]
            for s in table
        ]
        values = np.max(q, axis=1)
    assert values[8] == pytest.approx(0.4907, abs=5e-5)


def test_render_modes():
    def rendered(name, mode):
        env = gymnasium.make(name, render_mode=mode)
        env.reset()
        return env.render()

    assert rendered(PACMAN, "ansi").splitlines() == list(pacman.load_layout("medium").rows)
    assert rendered(GRID, "ansi").split()[8] == "@"
    assert (rendered(PACMAN, "rgb_array") == (255, 214, 51)).all(axis=2).any()


@pytest.mark.parametrize("name", [PACMAN, GRID])
def test_a_deep_copy_goes_on_alone_from_the_same_point(name):
    env = gymnasium.make(name)
    env.reset(seed=0)
    env.step(2)
    twin = copy.deepcopy(env)
    ours, theirs = ([game.step(3) for _ in range(3)] + [game.reset()] for game in (env, twin))
    assert data_equivalence(ours, theirs, exact=True)


def test_too_many_large_observations_are_refused():
    with pytest.raises(pacman.InputError, match="num_envs can be at most"):
        gymnasium.make_vec("pacman.envs:Pacman-v0", 100_000, observation="pixels")
