"""Threads change no result, and nothing waits for one that is gone."""

import copy
import multiprocessing
import os
import pickle
import random
import threading

import gymnasium
import numpy as np
import pytest
from support import learned, make_run, totals

import pacman
from pacman import limits
from pacman.envs import crew
from pacman.learning import batched, sharing, tuning


@pytest.fixture
def twins(monkeypatch):
    """However short the job, it is shared. Lists the loops that were made for that."""
    made, twin_of = [], sharing.twin_of
    monkeypatch.setattr(sharing, "twin_of", lambda loop: made.append(twin_of(loop)) or made[-1])
    monkeypatch.setattr(sharing, "SURE_AFTER", 0)
    monkeypatch.setattr(sharing, "WORTHWHILE", 0)
    monkeypatch.setattr(sharing, "COPIED_IN_A_SECOND", 1e30)
    monkeypatch.setattr(batched, "SHORTEST_SHARED", 0)
    return made


@pytest.mark.parametrize(
    ("kind", "agent", "games"),
    [
        ("maze", "approxq", 300),
        ("maze", "neural", 300),
        ("maze", "lookahead", 4),
        ("maze", "qlearn", 3000),
        ("grid", "qlearn", 30_000),  # whose scores aren't whole, so that their order matters
    ],
)
def test_evaluation_is_the_same_on_any_number_of_threads(twins, kind, agent, games):
    options = {"layout": "small", "max_moves": 100} if kind == "maze" else {}
    runs = [make_run(kind, agent, 0, threads=threads, **options) for threads in (1, 3)]
    for run in runs:
        run.train(100)
    twins.clear()
    alone, shared = (run.evaluate(games) for run in runs)
    assert totals(alone) == totals(shared) and alone.timeouts == shared.timeouts
    assert len(twins) == 2


def test_policy_search_learns_the_same_on_any_number_of_threads(twins):
    alone, shared = (
        make_run("maze", "policysearch", 0, layout="small", batch=8, threads=n) for n in (1, 3)
    )
    for run in alone, shared:
        run.train(53)  # which ends within a batch
        run.train(150, lambda so_far, _, run=run: setattr(run.agent, "sigma", 0.5))
    assert len(twins) == 6
    assert totals(alone.training) == totals(shared.training) and alone.curve == shared.curve
    assert learned(alone) == learned(shared)


def test_a_batch_plays_with_the_weights_that_it_began_with():
    run = pacman.train("policysearch", "small", batch=4, episodes=8, seed=0)
    began_with = run.agent.weights.tolist()
    run.train(3)
    assert run.agent.batch_weights.tolist() == began_with != run.agent.weights.tolist()
    run.train(1)
    assert run.agent.batch_weights.tolist() == run.agent.weights.tolist()


def test_a_users_code_and_a_short_job_stay_on_one_thread(twins, monkeypatch):
    class Mine(pacman.Agent):
        def act(self, s):
            return random.choice(s.legal_moves)

    assert pacman.train(Mine, threads=4).evaluate(20).games == 20
    (run := pacman.train("random", threads=4)).agent.act = lambda s: s.legal_moves[0]
    assert run.evaluate(20).games == 20
    monkeypatch.setattr(sharing, "WORTHWHILE", 1e6)
    assert pacman.train("random", threads=4).evaluate(200).games == 200
    assert not twins


def test_threads_are_only_as_many_as_there_is_memory_for(twins, monkeypatch):
    run = pacman.train("random", threads=50)
    monkeypatch.setattr(limits, "THREADS_BYTES", 3 * sharing.footprint(run.world, run.agent))
    run.evaluate(1000)
    assert len(twins) == 3


def test_ctrl_c_ends_the_helpers(twins):
    def press(*_):
        if twins:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        pacman.train("random", threads=3).evaluate(10**12, press)
    assert set(threading.enumerate()) <= before


def test_the_option(cli):
    assert "from 1 to 1,024" in cli("--agent random --threads 0 --json").refusal
    cli("--agent approxq --train 5 --games 0 --save a.agent --threads 2 --json")
    assert cli("watch a.agent --games 3 --threads 2 --json").json["eval"]["games"] == 3
    assert pacman.load("a.agent", threads=3).request.threads == 3


def vector(threads, **options):
    envs = gymnasium.make_vec("pacman.envs:Pacman-v0", 400, threads=threads, **options)
    envs.reset(seed=0)
    return envs


def steps(envs, count=40):
    luck = np.random.default_rng(0)
    taken = (envs.step(luck.integers(4, size=envs.num_envs)) for _ in range(count))
    return [np.column_stack([*step[:4], step[4]["action_mask"]]).tobytes() for step in taken]


@pytest.mark.parametrize("options", [{}, {"ghosts": "chase", "autoreset_mode": "same-step"}])
def test_a_vector_environment_is_the_same_on_any_number_of_threads(options, monkeypatch):
    monkeypatch.setattr(crew, "BENCHED_SECONDS", 0)
    alone, shared = (vector(threads, layout="small", **options) for threads in (1, 3))
    assert not shared._games.worlds[2].rules._methods_._waiting  # no share will call Python
    assert steps(alone) == steps(shared)
    assert len(shared._crew.helpers) == 2
    copies = copy.deepcopy(shared), pickle.loads(pickle.dumps(shared))
    assert [steps(envs) for envs in copies] == [steps(alone)] * 2
    with pytest.raises(ValueError, match="an action must be"):
        shared.step(np.arange(400))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_goes_on_without_the_helpers_that_it_left_behind(monkeypatch):
    monkeypatch.setattr(crew, "BENCHED_SECONDS", 0)
    alone, shared = vector(1, layout="small"), vector(3, layout="small")
    expected = steps(alone), steps(alone)
    steps(shared)
    fork = multiprocessing.get_context("fork")
    child = fork.Process(target=lambda: os._exit(steps(shared) != expected[1]), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_default_training_ends_at_the_same_move_on_any_number_of_threads(twins, monkeypatch):
    monkeypatch.setattr(tuning, "_moves", lambda world: {"moves": 30_000})
    options = {"layout": "small", "batch": 8, "max_moves": 200}
    alone, shared = (make_run("maze", "policysearch", 0, threads=n, **options) for n in (1, 3))
    for run in alone, shared:
        monkeypatch.setattr(type(run), "default_episodes", 5000)
        with pytest.warns(pacman.Notice, match="ends after 30,000 moves.*--train 5000"):
            assert run.train().moves == 30_000
    assert twins and learned(alone) == learned(shared)
    assert alone.train(600).moves > 30_000  # a number that is given holds
