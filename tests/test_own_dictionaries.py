"""A dictionary in place of Q, V or the weights learns and plays just as the array does."""

import pickle

import numpy as np
import pytest
from support import agent_file, totals

import pacman
from pacman.learning import pickling
from pacman.learning.updates import advance_and_watch

FLOATS = "collections.defaultdict(float)"
COUNTER = """
class Counter(dict):
    def __getitem__(self, key):
        return self.setdefault(key, 0)

    def most(self):
        return max(self.values(), default=0)
"""


def learner(start, *lines, base="TableAgent", more=""):
    body = "".join(f"\n    {line}" for line in lines)
    hooks = f"def setup(self, world):\n    {start}\ndef learn(self, s, a, r, t):{body}\n{more}"
    return agent_file(hooks, base, COUNTER)


def q_learner(start, entry="self.Q[s, a]", old=None, future="self.value(t)", **more):
    old = old or entry
    rule = f"{entry} = {old} + self.alpha * (r + self.gamma * {future} - {old})"
    return learner(start, rule, **more)


def td_learner(start, entry="self.V[s]", old=None, **more):
    return q_learner(start, entry, old, base="PassiveAgent", **more)


def on_grid(agent):
    return pacman.train_grid(agent, episodes=15, seed=0)


def beliefs(run):
    return run.values, run.policy, run.rms_error(), totals(run.evaluate(2))


PAIRS = "self.Q = {}", "self.Q[s, a]", "self.Q.get((s, a), 0)"
ROWS = f"self.Q = collections.defaultdict(lambda: {FLOATS})"
Q_TABLES = {
    "pairs": PAIRS,
    "keys": (f"self.Q = {FLOATS}", "self.Q[s.key, a]"),
    "x and y": (f"self.Q = {FLOATS}", "self.Q[(s.x, s.y), a]"),
    "y and x, spread": ("self.Q = collections.Counter()", "self.Q[s.y, s.x, a]"),
    "y and x, by variables": (
        f"self.Q = {FLOATS}",
        "x, y = s.x, s.y; self.Q[(y, x), a]",
        "self.Q[(y, x), a]",
    ),
    "cells": ("self.Q = {}", "self.Q[s.cell, a]", "self.Q.get((s.cell, a), 0)"),
    "text": (f"self.Q = {FLOATS}", "self.Q[str(s), a]"),
    "nested": (ROWS, "self.Q[s][a]", None, "max(self.Q[t].values(), default=0)"),
    "counters": (
        "self.Q = collections.defaultdict(Counter)",
        "self.Q[s][a]",
        None,
        "self.Q[t].most()",
    ),
    "lists": ("self.Q = {}", "self.Q.setdefault(s, [0] * 4)[a]"),
    "filled in setup": (
        "self.Q = {s: dict.fromkeys(range(4), 0) for s in world.mdp.states}",
        "self.Q[s][a]",
        None,
        "max(self.Q[t].values())",
    ),
}


@pytest.mark.parametrize("table", Q_TABLES.values(), ids=Q_TABLES)
def test_q_may_be_a_dictionary(table):
    run = on_grid(q_learner(*table))
    assert isinstance(run.agent.Q, dict)
    assert beliefs(run) == beliefs(on_grid(q_learner("pass")))


@pytest.mark.parametrize(
    "table",
    [
        ("self.Q = {}", "self.Q[s, a]", "self.Q.get((s, a), 2)"),
        (
            "self.Q = collections.defaultdict(lambda: 2)",
            "self.Q[s.key, a]",
            None,
            "max(self.Q[t.key, b] for b in range(4))",
        ),
    ],
)
def test_its_default_is_where_values_start_but_for_a_terminal_states(table):
    assert beliefs(on_grid(q_learner(*table))) == beliefs(on_grid(q_learner("self.Q[:] = 2")))


@pytest.mark.parametrize(
    "table",
    [
        ("self.V = {}", "self.V[s]", "self.V.get(s, 0)"),
        (f"self.V = {FLOATS}", "self.V[s.x, s.y]"),
        ("self.V = Counter()", "self.V[s.key]"),
    ],
)
def test_v_may_be_a_dictionary(table):
    assert beliefs(on_grid(td_learner(*table))) == beliefs(on_grid(td_learner("self.V[:] = 0")))


def test_a_passive_learner_is_measured_by_its_own_value(recwarn):
    own = td_learner(f"self.U = {FLOATS}", "self.U[s]", more="def value(self, s): return self.U[s]")
    assert beliefs(on_grid(own)) == beliefs(on_grid(td_learner("self.V[:] = 0")))
    assert not recwarn.list


def test_an_override_that_calls_super_reads_the_dictionary():
    doubled = "def q(self, s, a): return 2 * super().q(s, a)"
    one, other = (on_grid(q_learner(*t, future="0", more=doubled)) for t in (PAIRS, ["pass"]))
    assert beliefs(one) == beliefs(other)


def linear(start, each, key):
    rule = f"for {each}: self.weights[{key}] += self.alpha * d * f"
    difference = "d = r + self.gamma * self.value(t) - self.q(s, a)"
    agent = learner(
        f"{start}; self.names = world.feature_names", difference, rule, base="LinearAgent"
    )
    return pacman.train(agent, "tiny", features="classic", episodes=3, seed=0)


@pytest.mark.parametrize(
    ("each", "key"),
    [
        ("n, f in zip(self.names, s.features[a])", "n"),
        ("i, f in enumerate(s.features[a])", "i"),
        ("i, f in zip(range(99), s.features[a])", "i"),
    ],
)
def test_weights_may_be_a_dictionary_by_name_or_number(each, key):
    run = linear(f"self.weights = {FLOATS}", each, key)
    usual = linear("pass", "i, f in enumerate(s.features[a])", "i")
    assert isinstance(run.agent.weights, dict) == ("enumerate" not in each)
    assert run.weights == pytest.approx(usual.weights)
    assert pacman.load(pacman.save(run), "my.py", features="classic").weights == run.weights


def test_weights_by_name_suit_a_compiled_rule():
    agent = agent_file("weights = {'bias': 3}", "find_agent('approxq')")
    assert pacman.train(agent, features="classic", episodes=0).weights["bias"] == 3


@pytest.mark.parametrize("train", [pacman.train, pacman.train_grid])
def test_it_is_saved_copied_and_trained_on_with_its_counts(train, recwarn):
    counting = "def begin(self, s): self.N[s.key] = self.N.get(s.key, 0) + 1"
    agent = q_learner("self.Q, self.N = {}, {}", *PAIRS[1:], more=counting)
    run = train(agent, episodes=10, seed=0, alpha_halflife=3)
    twins = [pacman.load(pacman.save(run), agent), run.fork(), pickle.loads(pickle.dumps(run))]
    for each in (run, *twins):
        each.train(10)
    usual = train(q_learner("pass"), episodes=20, seed=0, alpha_halflife=3)
    for twin in twins:
        assert (twin.agent.Q, twin.agent.N) == (run.agent.Q, run.agent.N)
        assert totals(twin.evaluate(3)) == totals(usual.evaluate(3))
    assert not recwarn.list


def test_a_pickled_agent_still_plays_by_it():
    run = on_grid(q_learner(*PAIRS))
    agent = pickle.loads(pickling.dumps(run.agent))
    assert agent.value(agent._world_.new_start()) == run.agent.value(run.world.new_start()) != 0


def test_the_window_shows_its_update_and_its_values():
    one, other = (on_grid(q_learner(*table)).loop(learning=True) for table in (PAIRS, ["pass"]))
    assert advance_and_watch(one) == advance_and_watch(other)
    assert one.explain() == other.explain()


@pytest.mark.parametrize(
    "table",
    [
        (f"self.Q = {FLOATS}",),
        ("self.Q = {}",),
        (f"self.Q = {FLOATS}", "self.Q[s.cell, a]", None, "t.x"),
        (ROWS, "self.Q[s][a]"),
        (
            "self.Q = collections.defaultdict(lambda: np.zeros(4))",
            "self.Q[s][a]",
            None,
            "self.Q[t].max()",
        ),
    ],
)
def test_a_dictionary_that_is_only_indexed_by_states_gets_an_arrays_speed(table):
    assert isinstance(on_grid(q_learner(*table)).agent.Q, np.ndarray)


@pytest.mark.parametrize("key", ["(s.x - 1, s.y - 1), a", "s.x, a", "s, 'NSEW'[a]"])
def test_keys_that_only_its_code_understands_need_a_q(key):
    table = f"self.Q = {FLOATS}", f"self.Q[{key}]"
    with pytest.raises(pacman.InputError, match=r"my.py, line \d+: self.Q has the key .* Write q"):
        on_grid(q_learner(*table))
    assert on_grid(q_learner(*table, more=f"def q(self, s, a): return self.Q[{key}]")).agent.Q
