"""An answer may count for itself, as with α = 1/N. This infers its step sizes, and checks them."""

from collections import Counter
from collections.abc import Callable, Hashable

from pacman.course.gauges import Numbers, Step, first_mismatch

TELLING = 1e-4  # a smaller change says too little about the step size behind it
STEEPEST = 1.25  # a power of the count. Above 1, the steps add up to a finite distance


class Schedule:
    """The guess that α depends on one count alone, and never rises with it."""

    def __init__(self, counted: Callable[[Step], Hashable], restarts: bool = False) -> None:
        self._restarts = restarts  # with each episode
        self._counted, self._counts = counted, Counter[Hashable]()
        self._sizes: dict[int, float] = {}
        self.alpha = 0.0  # for the latest update
        self.updates_when_fallen = 0

    @property
    def sizes(self) -> list[float]:
        return list(self._sizes.values())

    @property
    def falls_too_fast(self) -> bool:
        first, last = min(self._sizes), max(self._sizes)
        return last >= 4 and self._sizes[last] < self._sizes[first] / float(last) ** STEEPEST

    def expect(self, answers: Step, rules: Step) -> Numbers:
        """The rule's update, with the step size that the answer must have for this count."""
        if self._restarts and not answers.s.moves:
            self._counts.clear()
        self._counts[key := self._counted(answers)] += 1
        count = self._counts[key]
        changes = {name: value - rules.before.get(name, 0.0) for name, value in rules.after.items()}
        name = max(changes, key=lambda name: abs(changes[name]))
        ceiling = min([1.0, *(size for n, size in self._sizes.items() if n <= count)])
        floor = max([1e-4, *(size for n, size in self._sizes.items() if n >= count)])
        seen = answers.after.get(name, 0.0) - rules.before.get(name, 0.0)
        self.alpha = min(max(rules.alpha * seen / (changes[name] or 1.0), floor), ceiling)
        scale = self.alpha / rules.alpha
        expected = {name: rules.after[name] + (scale - 1) * changes[name] for name in changes}
        if abs(changes[name]) > TELLING and not first_mismatch(answers.after, expected):
            self._sizes.setdefault(count, self.alpha)
            self.updates_when_fallen += self.alpha < 0.9999 * max(self.sizes)
        return expected


def schedules(restarts: bool = False) -> list[Schedule]:
    """By the updates of the state and move, of the state, and of all."""
    return [
        Schedule(lambda step: (step.s.key, step.a), restarts),
        Schedule(lambda step: step.s.key, restarts),
        Schedule(lambda step: None, restarts),
    ]
