"""Ways of choosing a move, judged by how often each move is chosen."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pacman.core.state import Observation
from pacman.course.cases import Case
from pacman.course.comparing import Comparison, Difference, Rule
from pacman.course.gauges import name_of
from pacman.course.training import stepping
from pacman.course.verdict import number
from pacman.jit import FloatTable
from pacman.jit.fields import array_of
from pacman.learning.run import AnyRun
from pacman.learning.table import TableAgent
from pacman.learning.values import q_of

DRAWS = 1500  # in each state
STATES = 4
ERRORS = 5.5  # standard errors. A right answer is that far out once in 25 million shares


@dataclass(frozen=True)
class Choices:
    moves: int  # of training, before it was asked
    Q: FloatTable
    N: FloatTable
    shares: dict[int, dict[int, float]]  # for a state's row, and a move


@dataclass(kw_only=True)
class Habits(Comparison[Choices]):
    """For a TableAgent on grids. It trains a little, and is then asked for a move many times."""

    writes: Sequence[str] = ("explore",)
    steps: int = 300
    working: Callable[[TableAgent, Observation, int], str] | None = None  # for a state and a move

    def observe(self, answer: Rule, case: Case) -> Choices:
        run, moves = case.start(answer), case.steps or self.steps
        agent = _table_of(run)
        with stepping(run) as loop:
            loop.advance(moves)
            Q, N = array_of(agent, "Q").copy(), array_of(agent, "N").copy()
            rows = (-N.sum(axis=1)).argsort(kind="stable").tolist()
            states = [s for row in rows if not (s := _state(run, row)).terminal][:STATES]
            shares = {s.row: _shares(agent, s, DRAWS) for s in states}
            for s in states:  # it may keep them in a dictionary
                Q[s, list(s.legal_moves)] = [q_of(agent)(s, a) for a in s.legal_moves]
        return Choices(moves, Q, N, shares)

    def compare(self, rule: Rule, case: Case, record: Choices) -> Difference | None:
        run = case.start(rule)
        agent, world = _table_of(run), run.world
        agent.Q, agent.N = record.Q.copy(), record.N.copy()
        with stepping(run):
            for at, (row, got) in enumerate(record.shares.items(), 1):
                expected = _shares(agent, s := _state(run, row), DRAWS)
                errors = {
                    a: _errors_apart(got.get(a, 0), expected.get(a, 0)) for a in got | expected
                }
                if errors[a := max(errors, key=errors.__getitem__)] < ERRORS:
                    continue
                values = (f"{world.move_letters[b]} {number(agent.Q[s, b])}" for b in s.legal_moves)
                share = f"about {expected.get(a, 0):.2f}"
                share = self.working(agent, s, a) if self.working else share
                lines = [
                    f"After update {record.moves}, the Q values of {name_of(world, s)} are "
                    f"{', '.join(values)}. It was asked for a move there {DRAWS:,} times.",
                    f"  expected  the share of {world.move_names[a]} = {share}",
                    f"  got       the share of {world.move_names[a]} = {got.get(a, 0):.2f}",
                ]
                return Difference(at, lines, ["--update", record.moves])
        return None


def _table_of(run: AnyRun) -> TableAgent:
    assert isinstance(run.agent, TableAgent), "this kind of exercise is for a TableAgent"
    return run.agent


def _state(run: AnyRun, row: int) -> Observation:
    run.world.place(s := run.world.new_state(), row)
    return s  # type: ignore[no-any-return]


def _shares(agent: TableAgent, s: Observation, draws: int) -> dict[int, float]:
    act = agent.act
    return {a: times / draws for a, times in Counter(act(s) for _ in range(draws)).items()}


def _errors_apart(one: float, other: float) -> float:
    mean = (one + other) / 2
    return abs(one - other) / math.sqrt(2 * mean * (1 - mean) / DRAWS + 1e-12)
