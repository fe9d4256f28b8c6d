"""Exercises that compare an agent with a reference, and with well-known wrong answers."""

import copy
import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Generic, TypeVar

from pacman.course import borrowing
from pacman.course.cases import Case
from pacman.course.exercise import Answer, Exercise, explained
from pacman.course.hints import hints
from pacman.course.verdict import Verdict
from pacman.learning import belongings
from pacman.learning.agent import Agent
from pacman.learning.loader import AgentChoice, find_agent
from pacman.learning.reading import own_classes

R = TypeVar("R")  # a record of what an answer did in one case
Rule = type[Agent]
SLIP_CREDIT = 0.3  # for a world in which one slip is all that is wrong, unless it has a `credit`


@dataclass(frozen=True)
class Difference:
    at: int  # the update or sweep, from 1
    lines: Sequence[str]
    options: Sequence[object]  # those that open the window there
    slip: str = ""  # one that needs no class to be recognised, written as a slip's docstring is
    step_size: float | None = None  # a constant one, with which the numbers would be right


@dataclass(frozen=True)
class Failure(Generic[R]):
    case: Case
    record: R | None  # None if the answer stopped with an error
    difference: Difference


@dataclass(kw_only=True)
class Comparison(Exercise, Generic[R]):
    reference: AgentChoice
    worlds: Callable[[Random], Iterable[Case]]
    writes: Sequence[str]  # the methods that an answer may not take from a bundled agent
    base: Rule | None = None  # the class that an answer must extend; by default the reference's
    slips: Sequence[Rule] = ()  # wrong answers, each with the docstring "Its name: advice."

    @abstractmethod
    def observe(self, answer: Rule, case: Case) -> R: ...

    @abstractmethod
    def compare(self, rule: Rule, case: Case, record: R) -> Difference | None:
        """The first place at which that rule would have done otherwise."""

    def cases(self, seed: int) -> list[Case]:
        random = Random(f"{self.name} {seed}")
        try:
            cases = [replace(case, seed=random.randrange(1000)) for case in self.worlds(random)]
            if not cases:
                raise ValueError("it has no worlds")
        except Exception as error:
            raise self.broken(error) from error
        return cases

    def rehearse(self, seed: int, in_full: bool = False) -> None:
        cases = self.cases(seed)
        one_of_each = {case.world: replace(case, steps=2) for case in cases}
        for case in cases if in_full else one_of_each.values():
            self._rehearse(case)

    def _rehearse(self, case: Case) -> None:
        try:
            reference = find_agent(self.reference)
            if self.compare(reference, case, self.observe(reference, case)):
                raise ValueError(f"its reference doesn't agree with itself on {case}")
        except Exception as error:
            raise self.broken(error) from error

    def judge(self, answer: Answer, seed: int) -> Verdict:
        kind, cases = find_agent(answer), self.cases(seed)
        reference = find_agent(self.reference)
        base = self.base or next(b for b in reference.__mro__ if b not in own_classes(reference))
        if not issubclass(kind, base):
            return self.verdict(0, f"{kind.__name__} must be a {base.__name__}, as in the starter.")
        if loan := borrowing.in_agent(kind, reference, self.writes):
            return self.verdict(0, loan)
        return self.assess(kind, answer, cases, self.failures(kind, cases))

    def failures(self, kind: Rule, cases: list[Case]) -> list[Failure[R]]:
        forget, failures = _forgetter(kind), []
        for case in cases:
            if failure := self._attempt(kind, case):
                failures.append(failure)
            forget()
        return failures

    def assess(
        self, kind: Rule, answer: Answer, cases: list[Case], failures: list[Failure[R]]
    ) -> Verdict:
        if not failures:
            return self.verdict(1)
        right, (slip, excused) = len(cases) - len(failures), self._diagnose(failures)
        share = (right + getattr(slip, "credit", SLIP_CREDIT) * excused) / len(cases)
        verdict = self.verdict(share, f"It is right in {right} of {len(cases)} worlds.")
        return self._reported(
            verdict, answer, failures[0] if slip else self.clearest(failures), slip
        )

    def clearest(self, failures: list[Failure[R]]) -> Failure[R]:
        """The one to show, if none of `slips` explains them."""
        return failures[0]

    def _attempt(self, kind: Rule, case: Case) -> Failure[R] | None:
        try:
            record = self.observe(kind, case)
            difference = self.compare(find_agent(self.reference), case, record)
        except Exception as error:
            self._rehearse(case)  # in case the fault isn't the answer's
            problem = explained(error)
            return Failure(case, None, Difference(0, [problem, *hints(problem, kind)], ()))
        return Failure(case, record, difference) if difference else None

    def _diagnose(self, failures: list[Failure[R]]) -> tuple[Rule | None, int]:
        """The slip that explains all of the first failure, and how many failures it explains."""

        def explains(slip: Rule, failure: Failure[R]) -> bool:
            with suppress(Exception):  # a wrong rule may well diverge
                record = failure.record
                return record is not None and not self.compare(slip, failure.case, record)
            return False

        counts = {
            slip: 1 + sum(explains(slip, failure) for failure in failures[1:])
            for slip in self.slips
            if explains(slip, failures[0])
        }
        slip, count = max(counts.items(), key=lambda item: item[1], default=(None, 0))
        return (slip, count) if 2 * count >= len(failures) else (None, 0)  # else it is by chance

    def _reported(
        self, verdict: Verdict, answer: Answer, failure: Failure[R], slip: Rule | None
    ) -> Verdict:
        case, difference = failure.case, failure.difference
        if slip and failure.record is not None:
            # The slip may have shown how to read the record, such as with which step sizes.
            difference = (
                self.compare(find_agent(self.reference), case, failure.record) or difference
            )
        verdict.lines += [f"On {case}:", *case.picture, *difference.lines]
        if description := (inspect.getdoc(slip) or slip.__name__) if slip else difference.slip:
            verdict.name_slip(description)
        if isinstance(answer, Path):
            verdict.window = case.words("--agent", answer, *difference.options)
            verdict.unsaved = case.files
        return verdict


def _forgetter(kind: Rule) -> Callable[[], None]:
    """Counts that an answer keeps on its class, or in globals, must not reach the next world."""
    places = []
    for place in belongings.shared_places(kind).values():
        with suppress(Exception):  # such as an open file
            if belongings.is_data(value := place.get()):
                copy.deepcopy(value)
                places.append(place)
    originals = copy.deepcopy([place.get() for place in places])

    def forget() -> None:
        for place, value in zip(places, copy.deepcopy(originals), strict=True):
            place.set(value)

    return forget
