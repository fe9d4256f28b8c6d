"""What the grid window does, apart from how it looks: step, run, adjust, edit and reset."""

import math
import time
from dataclasses import replace
from functools import cached_property

import numpy as np

from pacman.api import GridRun
from pacman.experiments.curves import Curves, measure
from pacman.gridworld.grid import Grid
from pacman.gridworld.ways import Ways
from pacman.gridworld.world import GridWorld
from pacman.jit import BoolTable
from pacman.jit.cache import is_our_class
from pacman.learning import settings
from pacman.learning.agent import overrides
from pacman.learning.curve import Checkpoint, next_checkpoint
from pacman.learning.loader import AgentChoice, find_agent
from pacman.learning.loop import Loop
from pacman.learning.measures import Estimates
from pacman.learning.request import Request
from pacman.learning.results import Results
from pacman.learning.run import Run
from pacman.learning.solver import Solver
from pacman.learning.undisturbed import undisturbed
from pacman.learning.updates import advance_and_watch, highlights
from pacman.planning.solvers import planner_of
from pacman.ui.grid import sweeps
from pacman.ui.grid.moves import Move
from pacman.ui.grid.notes import Lesson, Note, describe_move
from pacman.ui.grid.snapshot import Marks, Snapshot
from pacman.ui.theme import number

RATES = ("alpha", "epsilon")  # these, and their half-lives, carry over to another agent


class Lab:
    def __init__(self, run: GridRun, history: Curves | None = None) -> None:
        self.history = history or Curves()
        self.curve = list(run.curve)
        self.version = 0  # changes whenever there is something new to draw
        self.given_rates = _rates(run.request)
        self._unplotted = Results()
        self._learned_when: set[bool] = set()  # at an episode's end, or before it
        self.shown = Snapshot.of(run)  # its colour scale then holds still
        self._take(run)

    def _take(self, run: GridRun) -> None:
        self.run = run
        self.solver = run.agent if isinstance(run.agent, Solver) else None
        self.loop = run.loop(learning=run.learns)
        self.loop.begin()
        self.loop.compile(Loop._decide, Loop._step, Loop._digest)  # so the first step is prompt
        self._forget_move()

    def _forget_move(self) -> None:
        self.last_move: Move | None = None
        self.lesson: Lesson | None = None
        self.note: Note | None = None

    def _changed(self) -> None:
        self.version += 1
        with undisturbed(self.run.agent):
            self.shown = Snapshot.of(self.run, self.shown.limit)

    @property
    def estimates(self) -> Estimates:
        return self.shown.estimates

    @property
    def progress(self) -> str:
        if self.solver:
            return "solved" if self.solver._is_solved_ else f"sweep {self.solver.sweeps:,}"
        episode = self.loop.episode + self.loop.playing
        kind = "typed trial" if episode <= len(self.run.world.trials) else "episode"
        return f"{kind} {episode:,}, move {self.loop.state.moves:,}"

    # Moves

    @cached_property
    def _ways(self) -> Ways:
        return Ways(self.run.world.layout)

    def step(self, action: int | None = None) -> None:
        """One move: the agent's own, or the one given, from which it learns just the same."""
        loop, before = self.loop, self.estimates
        if not loop.playing:
            loop.begin()
        if action not in loop.state.legal_moves and (action is not None or self.run.agent.is_human):
            return
        if action is not None:
            loop.choice = action
        origin, action = loop.state.cell, loop.next_move()
        update = advance_and_watch(loop)
        way, to = loop.state.direction, loop.state.cell
        self.last_move = Move.traced(self._ways, origin, action, way, to, loop.reward)
        self._changed()
        has_moved = update is not None and update.old != update.new
        marks = self._marks(before, origin, action, has_moved) if update else Marks()
        if has_moved or marks.others:
            self._learned_when.add(not loop.playing)
        self.shown = replace(self.shown, marks=marks)
        self.lesson = Lesson(update, marks.others, not loop.playing, self._waits)
        self.note = describe_move(self.run, self.last_move, self.lesson)
        self._tally()

    def _marks(self, before: Estimates, s: int, a: int, has_moved: bool) -> Marks:
        changed = _differences(before, self.estimates, s, self.loop.state.cell)
        changed[s, min(a, changed.shape[1] - 1)] = changed[: self.run.world.mdp.exits] = False
        label, strengths = highlights(self.run.agent) or ("", {})
        return Marks((s, a) if has_moved else None, changed, label, strengths)

    @property
    def _waits(self) -> bool:
        """A `finish` of a user's may only do chores, so such a rule is judged by what it does."""
        kind = type(self.run.agent)
        if not overrides(kind, "finish") or False in self._learned_when:
            return False
        return is_our_class(kind) or not overrides(kind, "learn") or True in self._learned_when

    def hurry(self, moves: int, deadline: float = math.inf, episodes: int = 2**40) -> None:
        """Up to that many moves or episodes, unseen, until the clock says `deadline`."""
        loop, end = self.loop, self.loop.episode + episodes
        while moves > 0 and loop.episode < end and time.perf_counter() < deadline:
            loop.advance(min(moves, 2000), min(end, next_checkpoint(loop.episode)))
            moves -= self._tally()
            self._forget_move()
        if not loop.playing:
            ending = "reached an exit" if loop.state.terminal else "timed out"
            heading = f"Episode {loop.episode:,} {ending} after {loop.state.moves:,} moves"
            self.note = Note(heading, f"total reward {number(loop.state.score, 2)}")
        self._changed()

    def _tally(self) -> int:
        """Add a point to the curves if one is due. Returns the moves made since the last call."""
        latest, episodes = self.loop.take_results(), self.loop.episode
        self._unplotted += latest
        is_due = episodes >= next_checkpoint(self.curve[-1].episodes if self.curve else 0)
        if is_due and self._unplotted.games and not (self.loop.playing or self.solver):
            since, self._unplotted = self._unplotted, Results()
            self.curve.append(
                Checkpoint(episodes, since.win_rate, since.mean_score, [], since.mean_moves)
            )
            self.history.add(episodes, measure(self.run))
        return latest.moves

    # Sweeps

    def sweep(self) -> bool:
        """One step of a solver. Returns False once nothing changes."""
        if sweeps.solver_of(self.run)._is_solved_:
            self._take(Run(self.run.request))
        is_moving = sweeps.sweep(self.run)
        self._swept()
        return is_moving

    def sweep_back(self) -> None:
        if sweeps.solver_of(self.run).sweeps:
            self._take(sweeps.one_sweep_earlier(self.run))
            self._swept()

    def _swept(self) -> None:
        done, old = sweeps.solver_of(self.run).sweeps, self.history
        kept = sum(count < done for count in old.episodes)
        self.history = Curves(old.episodes[:kept], {k: v[:kept] for k, v in old.series.items()})
        if done:
            self.history.add(done, measure(self.run))
        self._changed()

    # Changes

    def adjust(self, name: str, value: float) -> None:
        """Change the world or a learning rate. A value that is refused changes nothing."""
        run = self.run
        if name in run.world.options.names():
            self._change_world(name, value)
        else:
            changed = settings.checked(type(run.agent), run.agent_name, {name: value})
            run.request = replace(run.request, settings=run.request.settings | changed)
            run.settings |= changed
            self.given_rates |= changed
            for setting, checked in changed.items():
                setattr(run.agent, setting, checked)
        self._forget_move()
        self._changed()

    def _change_world(self, name: str, value: float) -> None:
        run, world = self.run, self.run.world
        options = world.options.changed(**{name: value})
        request = replace(run.request, options=options)
        if self.solver:
            fresh: GridRun = Run(request)
            fresh.train() if self.solver._is_solved_ else sweeps.sweep(fresh, self.solver.sweeps)
            self.history = Curves()
            return self._take(fresh)
        planner_of(GridWorld(options), options.gamma).check_bounded()
        world.change(options)
        run.request = request
        if name in run.settings:
            run.settings[name] = value
            setattr(run.agent, name, value)
        run.agent._follow_(world)

    def afresh(self, grid: Grid | None = None) -> "Lab":
        """A new start with the present settings. On a new grid, a solver solves at once."""
        request, options = self.run.request, self.run.world.options
        given = request.saved | request.settings
        if grid:
            options = options.changed(layout=grid, trials=None)
            if "\n" in str(given.get("policy", "")):  # typed for the grid as it was
                del given["policy"]
        kept = {k: v for k, v in given.items() if k in request.settings}
        run: GridRun = Run(replace(request.afresh(), options=options, settings=kept, saved=given))
        if grid and self.solver:
            run.train()
        return self._followed_by(run)

    def with_agent(self, agent: AgentChoice) -> "Lab":
        options, known = self.run.world.options, settings.settings_of(find_agent(agent))
        rates = {k: v for k, v in self.given_rates.items() if k in known}
        given = options.plain | {"layout": options.layout} | rates
        return self._followed_by(Run(Request.of(GridWorld, agent, self.run.seed, given)))

    def _followed_by(self, run: GridRun) -> "Lab":
        lab = Lab(run)
        lab.given_rates = dict(self.given_rates)  # even past agents that have no use for them
        return lab


def _rates(request: Request[GridWorld]) -> settings.Settings:
    return {k: v for k, v in request.settings.items() if k.removesuffix("_halflife") in RATES}


def _differences(before: Estimates, after: Estimates, s: int, s_next: int) -> BoolTable:
    """The two cells of a move may only just have come into view, which is no change."""
    old, new = (e.values[:, None] if e.q is None else e.q for e in (before, after))
    differs: BoolTable = (old != new) & ~np.isnan(new)
    differs[[s, s_next]] &= ~np.isnan(old[[s, s_next]])
    return differs
