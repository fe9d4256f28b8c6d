"""Learning rules, judged update by update.

The answer trains in the real loop. Then the reference trains with the same luck and is made to
play the same moves, so that both learn from the same experience.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from pacman.core.state import Observation
from pacman.core.world import World
from pacman.course.arithmetic import finite_step
from pacman.course.cases import Case
from pacman.course.comparing import Comparison, Difference, Failure, Rule
from pacman.course.exercise import Answer
from pacman.course.gauges import Gauge, Numbers, Step, first_mismatch, gauge_for, is_close, name_of
from pacman.course.own_tables import Table, own_tables, reading_from
from pacman.course.schedules import schedules
from pacman.course.slips import Sarsa
from pacman.course.training import Follower, Recorder, stepping
from pacman.course.verdict import Verdict, number, term
from pacman.gridworld.world import GridWorld
from pacman.learning.agent import Agent
from pacman.learning.learner import Learner
from pacman.learning.loader import find_agent
from pacman.learning.reading import mentions
from pacman.learning.values import GreedyAgent

CONVINCING = 8  # updates at a fallen step size, after which an answer is taken to count for itself
ELSEWHERE_CREDIT = 0.8  # the rule may be right, but the agent doesn't use what it learns
FIXED_STEP = "A fixed step size: it uses {:.4g}, whatever α is given. Use self.alpha."
ALPHA_TWICE = "α twice: its step size is α × α. self.visit gives the whole step size, α included."
RESTARTING = (
    "Counts that start again: its step size is back up in each episode. Make them in setup."
)
TOO_FAST = (
    "A step size that falls too fast: with 1/N² the steps add up to so little that the values stop "
    "short of the true ones. It may fall as fast as 1/N."
)
NO_LEARNING = "No learning: its numbers stay at 0. Does it use the reward, and store its result?"
ELSEWHERE = "A table of its own: its numbers go into {}. Store the values in {}."
PAST_THE_END = "Bootstrapping past the end: nothing follows a terminal state, so it is worth 0."


@dataclass(frozen=True)
class Update:
    """What an exercise's `working` gets, to write out how the expected number comes about."""

    agent: Agent  # the reference, just after it
    steps: Sequence[Step]  # the reference's, of which this is the last
    name: str  # of the number
    alpha: float
    expected: float

    @property
    def step(self) -> Step:
        return self.steps[-1]

    @property
    def world(self) -> World:
        return self.agent._world_

    @property
    def gamma(self) -> float:
        return float(getattr(self.agent, "gamma", 1.0))


def one_step(update: Update) -> str:
    """The working of any rule of the form old + α · (r + γ · future − old)."""
    step, alpha, gamma = update.step, update.alpha, update.gamma
    old = step.before[update.name]
    if step.after[update.name] == old:
        return "as it was"
    future = round((old + (update.expected - old) / alpha - step.reward) / (gamma or 1.0), 10)
    target = f"{number(step.reward)} + {number(gamma)} × {term(future)}"
    return f"{number(old)} + {number(alpha)} × ({target} − {term(old)})"


@dataclass
class Training:
    steps: list[Step] = field(default_factory=list)
    worth_at_end: dict[int, float] = field(default_factory=dict)  # of terminal states, by update
    counts_for_itself: bool = False  # as far as is known
    own_tables: dict[str, Table] = field(default_factory=dict)  # that hold numbers, if it is idle

    @property
    def is_idle(self) -> bool:
        return not any(any(step.after.values()) for step in self.steps)


def window_at(case: Case, steps: Sequence[Step]) -> list[object]:
    """The options that show the last of these moves; in the maze, the end of its episode."""
    if case.world is GridWorld:
        return ["--update", len(steps)]
    return ["--train", 1 + sum(step.is_last for step in steps[:-1])]


@dataclass(kw_only=True)
class Updates(Comparison[Training]):
    writes: Sequence[str] = ("learn",)
    steps: int = 100
    gauge: Gauge | None = None  # by default Q, V or the weights, as the reference has them
    working: Callable[[Update], str] | None = None
    any_step_size: bool = True  # α may also be the answer's own, if it falls with a count
    by_episode: bool = False  # the numbers need only be right when an episode has ended

    @property
    def _gauge(self) -> Gauge:
        return self.gauge or gauge_for(find_agent(self.reference))

    def observe(self, answer: Rule, case: Case) -> Training:
        run, record = case.start(answer), Training()
        with stepping(run) as loop:
            recorder = Recorder(loop, self._gauge)
            for at in range(1, 1 + (case.steps or self.steps)):
                record.steps.append(step := finite_step(recorder))
                if step.s_next.terminal and isinstance(run.agent, GreedyAgent):
                    record.worth_at_end[at] = _worth(run.agent, step.s_next)
        if record.is_idle:
            record.own_tables = own_tables(run.agent)
        return record

    def assess(
        self, kind: Rule, answer: Answer, cases: list[Case], failures: list[Failure[Training]]
    ) -> Verdict:
        """A rule that fills a table of its own is judged by that table."""
        best = super().assess(kind, answer, cases, failures)
        record = failures[0].record if failures and self._gauge.home else None
        for name, table in record.own_tables.items() if record else ():
            moved = reading_from(kind, table)
            by_table = super().assess(moved, answer, cases, self.failures(moved, cases))
            verdict = self.verdict(ELSEWHERE_CREDIT * by_table.points / (self.points or 1))
            if verdict.points <= best.points:
                continue
            best, advice = verdict, ELSEWHERE.format(name, self._gauge.home)
            if by_table.passed:
                best.lines.append("Its rule is right in every world, but nothing reads the result.")
                best.name_slip(advice)
            else:  # no window would show these numbers
                best.lines += [advice, f"Judged by {name}:", *by_table.lines]
                best.slip = by_table.slip
        return best

    def compare(self, rule: Rule, case: Case, record: Training) -> Difference | None:
        found = self._follow(rule, case, record, is_told_next=True)
        if found and rule in self.slips and _draws_next_move(rule):
            # Perhaps the answer draws a next move for its target, and then makes another.
            other = self._follow(rule, case, record, is_told_next=False)
            return other and max(found, other, key=lambda difference: difference.at)
        return found

    def _follow(
        self, rule: Rule, case: Case, record: Training, is_told_next: bool
    ) -> Difference | None:
        run, gauge = case.start(rule), self._gauge
        may_count = self.any_step_size and gauge.write is not None
        with stepping(run) as loop:
            follower = Follower(loop, gauge, record.steps)
            if is_told_next and _draws_next_move(rule):
                follower.foretell()
            for answers in record.steps[:-1]:  # the last only tells which move came next
                if may_count:  # the answer's `setup` may have chosen another
                    cast(Learner, run.agent).alpha = answers.alpha or 1.0
                rules = follower.advance()
                if self.by_episode and not rules.is_last:
                    continue
                if found := self._difference(case, follower, record, rules.after):
                    return self._by_counts(case, follower, record, found) if may_count else found
        return None

    def _by_counts(
        self, case: Case, follower: Follower, record: Training, by_given: Difference
    ) -> Difference | None:
        """The numbers don't fit the given α. Perhaps they fit step sizes of the answer's own."""
        guesses, restarting, found, last = schedules(), schedules(restarts=True), by_given, None
        for at, answers in enumerate(record.steps[:-1], 1):
            rules = follower.advance() if at > by_given.at else follower.steps[at - 1]
            for guess in (*guesses, *restarting):
                expected = guess.expect(answers, rules)
                if at < by_given.at or not first_mismatch(answers.after, expected):
                    continue
                if guess in restarting:
                    restarting.remove(guess)
                else:
                    found = self._difference(case, follower, record, expected, guess.alpha) or found
                    guesses.remove(last := guess)
            if not (guesses or restarting):
                break
            if at >= by_given.at:
                follower.take_over(answers.after)
        if fallen := [guess for guess in guesses if guess.updates_when_fallen]:
            if all(guess.falls_too_fast for guess in fallen):
                return replace(by_given, slip=TOO_FAST)
            record.counts_for_itself = True
            return None
        if guesses:
            return replace(by_given, step_size=next(iter(guesses[0].sizes), None))
        if any(guess.updates_when_fallen for guess in restarting):
            return replace(by_given, slip=RESTARTING)
        is_counting = record.counts_for_itself or (last and last.updates_when_fallen >= CONVINCING)
        return found if is_counting else by_given

    def clearest(self, failures: list[Failure[Training]]) -> Failure[Training]:
        """One world can't tell a fixed step size from one that depends on α, or on a count."""
        first, sizes = failures[0], []
        if (size := first.difference.step_size) is None:
            return first
        for failure in failures:
            if failure.record is None or failure.difference.step_size is None:
                return failure
            sizes.append((failure.difference.step_size, failure.record.steps[0].alpha))
        lines, slip = [*first.difference.lines], ""
        has_varied = len({alpha for _, alpha in sizes}) > 1
        if has_varied and all(is_close(used, size) for used, _ in sizes):
            slip = FIXED_STEP.format(size)
        elif has_varied and all(is_close(used, alpha**2) for used, alpha in sizes):
            slip = ALPHA_TWICE
        else:
            lines.append(f"Its numbers fit a step size of {number(size)} in place of α.")
        return replace(first, difference=replace(first.difference, lines=lines, slip=slip))

    def _difference(
        self,
        case: Case,
        follower: Follower,
        record: Training,
        expected: Numbers,
        alpha: float | None = None,
    ) -> Difference | None:
        steps, world = follower.steps, follower.loop.world
        at, step, got = len(steps), steps[-1], record.steps[len(steps) - 1].after
        if not (name := first_mismatch(got, expected)):
            return None
        # What the rule changes says more than what the answer changes in its place.
        changed = {n: value for n, value in expected.items() if value != step.before[n]}
        name = next((n for n in changed if not is_close(got.get(n, 0.0), changed[n])), name)
        update = Update(follower.agent, steps, name, alpha or step.alpha, expected.get(name, 0.0))
        working = f"{self.working(update)} = " if self.working else ""
        ending = ", where time is up" * step.is_last
        if step.s_next.terminal:
            ending = ", which ends the episode (the reward includes what the end is worth)"
        lines = [
            f"Update {at} is the first that differs: from {name_of(world, step.s)}, the move "
            f"{world.move_names[step.a]} pays {number(step.reward)} and leads to "
            f"{name_of(world, step.s_next)}{ending}.",
            f"  expected  {name} = {working}{number(update.expected)}",
            f"  got       {name} = {number(got.get(name, 0.0))}",
        ]
        strays = [n for n in got if n not in changed and not is_close(got[n], expected.get(n, 0.0))]
        if self._gauge.write and strays and name in changed:
            how = "instead" if is_close(got.get(name, 0.0), step.before[name]) else "too"
            lines.append(f"  It changed {strays[0]} {how}, to {number(got[strays[0]])}.")
        lines += ["  (with the step size that your counts seem to give)"] * bool(alpha)
        slip = PAST_THE_END if record.worth_at_end.get(at) else NO_LEARNING * record.is_idle
        if record.own_tables and self._gauge.home:
            slip = ELSEWHERE.format(" and ".join(record.own_tables), self._gauge.home)
        return Difference(at, lines, window_at(case, steps), slip)


def _draws_next_move(rule: Rule) -> bool:
    return issubclass(rule, Sarsa) or mentions(rule, "explore")


def _worth(agent: GreedyAgent, terminal: Observation) -> float:
    try:
        return max(abs(agent.q(terminal, a)) for a in terminal.legal_moves)
    except Exception:  # an answer needn't be able to say
        return 0.0
