"""No answer is misjudged, and the well-known slips are named.

With `--hypothesis-profile long`, every answer meets every world and every slip.
"""

from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from answers import ANSWERS
from answers.forms import agent
from answers.learners import (
    approxq_in_loops,
    q_in_dict,
    qlearn,
    shadowed,
    td,
    with_setup,
)
from answers.others import epsilon, features
from answers.solvers import value
from hypothesis import settings
from support import write

import pacman
from pacman.course.catalogue import course, find_exercise
from pacman.course.comparing import Comparison
from pacman.course.designs import Design

exercise = cache(find_exercise)


def check(answer, **options):
    return pacman.check(answer.write(), exercise(answer.exercise), **options)


def is_long():
    return settings.default is settings.get_profile("long")


def shortened(name, worlds=(1,), **changes):
    """The first world hides most slips, so the second is the usual one."""
    whole = exercise(name)
    if isinstance(whole, Design):
        return replace(whole, seeds=whole.seeds[:1], games=10)
    brief = replace(whole, **changes)
    brief.cases = lambda seed: [whole.cases(seed)[index] for index in worlds]
    return brief


def check_briefly(answer):
    """An exercise's first two right answers and first wrong one get the whole check."""
    name, whole = answer.exercise, exercise(answer.exercise)
    alike = [a for a in ANSWERS if (a.exercise, a.is_right) == (name, answer.is_right)]
    if isinstance(whole, Design) and not (is_long() or answer.is_right):
        return pacman.check(answer.write(), shortened(name))
    if is_long() or answer in alike[: 1 + answer.is_right] or not isinstance(whole, Comparison):
        return check(answer)
    if answer.is_right:
        return pacman.check(answer.write(), shortened(name, (1, -1)))
    heading = f"{answer.slip}:".lower()
    own = [s for s in whole.slips if not answer.slip or s.__doc__.lower().startswith(heading)]
    if not own:  # the checker knows this slip without a class, by comparing worlds
        return pacman.check(answer.write(), shortened(name, (0, 1), slips=()))
    for index in (*range(1, len(whole.cases(0))), 0):
        if not (
            verdict := pacman.check(answer.write(), shortened(name, [index], slips=own))
        ).passed:
            break
    return verdict


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: f"{answer.exercise}: {answer.label}")
def test_an_answer_is_judged_rightly(answer):
    verdict = check_briefly(answer)
    assert (verdict.passed, verdict.slip) == (answer.is_right, answer.slip), verdict
    assert (verdict.points == verdict.possible) == answer.is_right
    assert "self.gamma" not in verdict.feedback  # as any solution's code would have it


def test_every_exercise_has_three_right_answers_and_five_wrong_ones():
    counts = Counter((answer.exercise, answer.is_right) for answer in ANSWERS)
    assert [e.name for e in course() if counts[e.name, True] < 3 or counts[e.name, False] < 5] == []


@pytest.mark.parametrize("name", [each.name for each in course()])
def test_a_starter_runs_but_earns_nothing_even_if_touched(name):
    path = write(f"{name}.py", exercise(name).starter + "\ntouched = True\n")
    verdict = pacman.check(path, shortened(name) if name == "features" else exercise(name))
    assert verdict.points == 0
    assert "Error" not in verdict.feedback


LEARN = "def learn(self, s, a, reward, s_next): "
THEIRS = "find_agent('qlearn')"
BORROWED = {
    "inherits": agent("qlearn", "", THEIRS, "pass"),
    "super": agent("qlearn", "", THEIRS, LEARN + "super().learn(s, a, reward, s_next)"),
    "assigns": agent("qlearn", "", "TableAgent", f"learn = {THEIRS}.learn.function"),
    "by name": agent(
        "qlearn", "", "TableAgent", f"{LEARN}{THEIRS}.learn(self, s, a, reward, s_next)"
    ),
    "by a global": agent(
        "qlearn", "", "Base", LEARN + "Base.learn(self, s, a, reward, s_next)", f"Base = {THEIRS}"
    ),
    "by a helper": agent(
        "qlearn",
        "",
        "TableAgent",
        LEARN + "helper(self, s, a, reward, s_next)",
        f"rule = {THEIRS}.learn.function\ndef helper(*given): rule(*given)",
    ),
    "the planner": agent("value", "", "Solver", "def sweep(self): return self._planner_.optimal.V"),
    "the shortcut": agent("value", "", "find_agent('value')", "def shortcut(self, planner): pass"),
    "half a round": agent(
        "policy",
        "",
        "find_agent('policy')",
        "def sweep(self): self.V = self.evaluate(self.pi); self.improve()",
    ),
    "the base's ε": agent("epsilon", "", THEIRS, "def explore(self, s): return super().explore(s)"),
    "features": features.but(
        "",
        "def bias(state, move):\n    return 1.0",
        "from pacman.maze.features import strong\ndef theirs(s, a): return strong.trapped(s, a)",
    ),
}


@pytest.mark.parametrize("answer", BORROWED.values(), ids=BORROWED)
def test_an_answer_that_has_the_bundled_code_do_its_work_fails(answer):
    verdict = check(answer)
    assert verdict.points == 0
    assert "write that yourself" in verdict.feedback


def test_a_class_from_a_cell_is_checked_as_its_file_is():
    wrong = td.wrong("no discount", "self.gamma * ", "")
    exec(wrong.text, cell := {"__name__": "__main__"})
    verdict = pacman.check(cell["Mine"], "td")
    assert (verdict.lines, verdict.points) == ((filed := check(wrong)).lines, filed.points)
    assert 0 < verdict.points < verdict.possible
    with pytest.raises(pacman.InputError, match="which exercise"):
        pacman.check(cell["Mine"])


def test_features_from_a_cell_are_checked_too():
    def near(distance):
        return distance < 2

    for given in (near, [lambda state, move: 1.0, near]):
        assert "name it _near" in pacman.check(given).feedback


GAP = "def gap(p, q): return p[0] - q[0]\ndef far(s, a): return gap(s.position(s.pacman), (0, 0))"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (GAP, "name it _gap"),
        ("def near(distance): return distance < 2", "name it _near"),
        ("def all_of(s, a): return {'bias': 1}", "a function for each feature"),
        ("def near(s, a): return 1 / s.distance(s.pacman, s.pacman)", "1 + the distance"),
    ],
)
def test_an_error_in_a_feature_comes_with_advice(text, advice, cli):
    feedback = pacman.check(write("features.py", text), shortened("features")).feedback
    refusal = cli("--agent approxq --features features.py --train 1 --json").refusal
    for said in (feedback, refusal):
        assert "features.py, line 1" in said and said.count(advice) == 1


@pytest.mark.parametrize("given", [None, [], ["td.py"], pacman.TableAgent()])
def test_what_is_no_answer_is_refused(given):
    with pytest.raises(pacman.InputError, match=r"check takes a file|without brackets"):
        pacman.check(given, "qlearn")


def test_the_seed_varies_the_worlds():
    drawings = [exercise("qlearn").cases(seed)[1].drawing for seed in (0, 0, 1, 2)]
    assert drawings[0] == drawings[1] and len(set(drawings)) == 3
    assert check(qlearn, seed=12345).passed


def test_an_illegal_move_is_blamed_on_the_answers_own_method():
    (answer,) = (a for a in ANSWERS if (a.exercise, a.label) == ("epsilon", "illegal moves"))
    assert "epsilon.py, line 6: explore must return one of" in check(answer).feedback


ADVICE = {
    "qlearn.py, line 7: update 1 divides by zero": qlearn.but("", "self.alpha", "1 / self.N[s, a]"),
    "td.py, line 7: update 1 divides by zero": td.but("", "self.alpha", "1 / self.N[s]"),
    "tables are arrays": td.but("", "V[s_next]", "V.get(s_next, 0)"),
    "(probability, next state, reward)": value.but("", "p, t, r in", "t, p, r in"),
    "getPossibleActions is self.mdp.actions": value.but("", ".actions", ".getPossibleActions"),
    "s.features[a] is an array": approxq_in_loops.but("", "weights[i] =", "weights[f] ="),
    "name it _near": features.but("", "def food", "def near(d): return d\ndef food"),
    "instead, to": shadowed,
    "go into self.values. Store the values in self.Q": q_in_dict.but("", "self.Q", "self.values"),
    "Its index is the state": td.but("", "V[s_next]", "V[s_next.x, s_next.y]"),
    "remove the test with `in`": td.but("", "V[s] +=", "if s not in self.V: V[s] +="),
}


@pytest.mark.parametrize("advice", ADVICE)
def test_the_feedback_says_what_to_mend(advice):
    answer = ADVICE[advice]
    assert advice in pacman.check(answer.write(), shortened(answer.exercise, slips=())).feedback


def elsewhere(answer, home, table, name="self.mine"):
    """As the answer is, but for where it keeps its numbers."""
    moved = answer.but("", home, name)
    if name.startswith("self."):
        return with_setup(moved, "", f"{name} = {table}")
    return moved.but("", "class Mine", f"{name} = {table}\nclass Mine")


FLOATS = "collections.defaultdict(float)"
nested = qlearn.but("", "Q[s, a]", "Q[s][a]")
ELSEWHERE = {
    "pairs": elsewhere(qlearn, "self.Q", "collections.defaultdict(lambda: 0.5)"),
    "a global": elsewhere(qlearn, "self.Q", FLOATS, "mine"),
    "nested": elsewhere(nested, "self.Q", f"collections.defaultdict(lambda: {FLOATS})"),
    "lists": elsewhere(nested, "self.Q", "collections.defaultdict(lambda: [0] * 4)"),
    "an array": elsewhere(qlearn, "self.Q", "np.zeros_like(self.Q)"),
    "values": elsewhere(td, "self.V", FLOATS),
    "a list": elsewhere(td, "self.V", "[0] * len(self.V)"),
    "weights": elsewhere(approxq_in_loops, "self.weights", FLOATS),
}


@pytest.mark.parametrize("answer", ELSEWHERE.values(), ids=ELSEWHERE)
def test_a_right_rule_with_a_table_of_its_own_earns_most_points(answer):
    verdict = pacman.check(answer.write(), shortened(answer.exercise, slips=()))
    assert (verdict.points, verdict.slip) == (8, "a table of its own")
    assert "mine. Store the values in self." in verdict.feedback


def test_a_slip_is_named_in_a_table_of_its_own():
    path = ELSEWHERE["values"].but("", "self.gamma * ", "").write()
    verdict = pacman.check(path, shortened("td"))
    assert (verdict.points, verdict.slip) == (2.4, "no discount")
    assert "go into self.mine" in verdict.feedback


def test_an_epsilon_greedy_that_never_explores_earns_little():
    path = epsilon.but("", "return random.choice", "random.choice").write()
    verdict = pacman.check(path, shortened("epsilon"))
    assert (verdict.slip, verdict.points) == ("no exploration", 0)


def test_another_base_class_is_named():
    verdict = check(agent("qlearn", "", "LinearAgent", LEARN + "pass"))
    assert verdict.lines == ["Mine must be a TableAgent, as in the starter."]
