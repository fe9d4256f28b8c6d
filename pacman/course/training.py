"""Training in the real loop, a move at a time, with a reading of the numbers after each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from pacman.core.state import AnyState, Observation
from pacman.course.gauges import Gauge, Numbers, Step, name_of
from pacman.jit.struct import relink
from pacman.learning.loop import Loop
from pacman.learning.run import AnyRun


@contextmanager
def stepping(run: AnyRun) -> Iterator[Loop[AnyState]]:
    """The training loop. Users' random numbers are swapped in once, and not for every move."""
    with run.loop(learning=True).in_charge():
        yield Loop(run.world, run.agent, run.seed, True, None)


class Recorder:
    """The agent makes its own moves."""

    def __init__(self, loop: Loop[AnyState], gauge: Gauge) -> None:
        self.loop, self.agent, self.gauge = loop, loop.agent, gauge
        self.steps: list[Step] = []

    def advance(self) -> Step:
        self.loop.advance_slowly(self._look)
        self.steps[-1].after = self.gauge.read(self.agent, self.steps)
        return self.steps[-1]

    def _look(self, s: Observation, a: int, s_next: Observation) -> None:
        world, met = self.loop.world, self.steps[-1].states if self.steps else {}
        states = {name_of(world, t): t for t in (s, s_next) if not t.terminal} | met
        is_last = s_next.terminal or s_next.moves >= world.max_moves
        alpha = float(getattr(self.agent, "alpha", 1.0))
        self.steps.append(Step(s, a, self.loop.reward, s_next, is_last, alpha, states))
        if self.gauge.write and len(states) > len(met):
            self._meet(self.steps[-1])

    def _meet(self, step: Step) -> None:
        """A state is new, so note where its numbers start."""
        step.before = self.gauge.read(self.agent, self.steps)


class Follower(Recorder):
    """The agent is made to play recorded moves. With the same seed, they go as they did then."""

    def __init__(self, loop: Loop[AnyState], gauge: Gauge, recorded: Sequence[Step]) -> None:
        super().__init__(loop, gauge)
        self.recorded, self._known = recorded, Numbers()

    def advance(self) -> Step:
        self.loop.next_move()
        self.loop.choice = self.recorded[len(self.steps)].a
        step = super().advance()
        step.before = {name: self._known.get(name, 0.0) for name in step.after}
        self._known |= step.after
        return step

    def take_over(self, numbers: Numbers) -> None:
        if self.gauge.write:
            self.gauge.write(self.agent, self.steps[-1], numbers)
            self._known |= numbers

    def _meet(self, step: Step) -> None:
        starts = self.recorded[len(self.steps) - 1].before
        self.take_over({name: starts[name] for name in starts if name not in self._known})

    def foretell(self) -> None:
        """An on-policy rule must learn from the move that came next, however that was drawn."""
        explore = cast(Callable[[Observation], int], self.agent.explore)  # type: ignore[attr-defined]

        def next_move(s: Observation) -> int:
            following = self.recorded[len(self.steps)]
            return following.a if following.s.moves == s.moves else explore(s)

        vars(self.agent)["explore"] = next_move
        relink(self.agent)
