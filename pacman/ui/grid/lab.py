"""What the grid window does, apart from how it looks: step, run, adjust, edit and reset."""

import time
from dataclasses import replace

import numpy as np

from pacman.api import GridRun
from pacman.experiments.curves import Curves, measure
from pacman.gridworld.grid import Grid
from pacman.gridworld.world import GridWorld
from pacman.jit import Floats
from pacman.learning import settings, solver
from pacman.learning.curve import next_checkpoint
from pacman.learning.loader import AgentChoice, find_agent
from pacman.learning.loop import Loop
from pacman.learning.measures import Estimates
from pacman.learning.request import Request
from pacman.learning.run import Run
from pacman.learning.solver import Solver
from pacman.learning.updates import advance_and_watch
from pacman.planning.solvers import planner_of
from pacman.ui.grid.notes import Move, Note, describe_move
from pacman.ui.theme import number


class Lab:
    def __init__(self, run: GridRun, history: Curves | None = None) -> None:
        self.run, self.history = run, history or Curves()
        self.solver = run.agent if isinstance(run.agent, Solver) else None
        self.loop = run.loop(learning=run.learns)
        self.loop.begin()
        self.loop.compile(
            Loop._decide, Loop._step, Loop._digest
        )  # so that the first step is prompt
        self.last_move: Move | None = None
        self.note: Note | None = None
        self.before_sweep: Floats | None = None
        if self.solver and self.solver.sweeps and not self.solver._is_solved_:
            self.before_sweep = self.solver.previous
        self.version = 0  # changes whenever there is something new to draw
        self.estimates = self._estimate()
        # Set once, so that a colour keeps its meaning while the values change.
        exact = run.measures.exact_values
        shown = self.estimates.values if np.isnan(exact[0]) else exact
        sizes = np.abs(np.concatenate([run.world.mdp.payoffs, shown, [0.1]]))
        self.limit = float(f"{sizes[np.isfinite(sizes)].max():.2g}")

    def _estimate(self) -> Estimates:
        """An agent that estimates nothing, such as you, is shown the exact values."""
        measures = self.run.measures
        return measures.estimates() if self.run.learns or self.solver else measures.exact

    def _changed(self) -> None:
        self.version += 1
        self.estimates = self._estimate()

    @property
    def progress(self) -> str:
        if self.solver:
            return "solved" if self.solver._is_solved_ else f"sweep {self.solver.sweeps:,}"
        episode = self.loop.episode + self.loop.playing
        kind = "typed trial" if episode <= len(self.run.world.trials) else "episode"
        return f"{kind} {episode:,}, move {self.loop.state.moves:,}"

    def step(self, action: int | None = None) -> None:
        """One move: the agent's own, or the one given, from which it learns just the same."""
        loop = self.loop
        if not loop.playing:
            loop.begin()
        if action not in loop.state.legal_moves and (action is not None or self.run.agent.is_human):
            return
        if action is not None:
            loop.choice = action
        origin, action = loop.state.cell, loop.next_move()
        update = advance_and_watch(loop)
        self.last_move = Move(origin, action, loop.state.direction, loop.state.cell, loop.reward)
        self._changed()
        self.note = describe_move(self.run, self.last_move, update)
        self._measure()

    def hurry(self, moves: int, deadline: float, episodes: int = 2**40) -> None:
        """Up to that many moves or episodes, unseen, until the clock says `deadline`."""
        loop, end = self.loop, self.loop.episode + episodes
        loop.take_results()
        while moves > 0 and loop.episode < end and time.perf_counter() < deadline:
            loop.advance(min(moves, 2000), min(end, next_checkpoint(loop.episode)))
            moves -= loop.take_results().moves
            self.last_move, self.note = None, None
            self._measure()
        if not loop.playing:
            ending = "reached an exit" if loop.state.terminal else "timed out"
            heading = f"Episode {loop.episode:,} {ending} after {loop.state.moves:,} moves"
            self.note = Note(heading, f"total reward {number(loop.state.score, 2)}")
        self._changed()

    def _measure(self) -> None:
        episodes = self.run.episodes
        is_due = episodes >= next_checkpoint(max(self.history.episodes, default=0))
        if is_due and not self.loop.playing:
            self.history.add(episodes, measure(self.run))

    def sweep(self) -> bool:
        """One step of a solver. Returns False once nothing changes."""
        assert self.solver
        if self.solver._is_solved_:
            self.solver._restart_()
        is_moving = solver.step(self.solver)
        solver.choose_moves(self.solver)
        self._changed()
        self.history.add(self.solver.sweeps, measure(self.run))
        self.before_sweep = self.solver.previous
        return is_moving and not 0 < self.solver._changes_[-1] < 1e-7

    def adjust(self, name: str, value: float) -> None:
        """Change the world or a learning rate. A value that is refused changes nothing."""
        run = self.run
        if name in run.world.options.names():
            self._change_world(name, value)
        else:
            changed = settings.checked(type(run.agent), run.agent_name, {name: value})
            run.request = replace(run.request, settings=run.request.settings | changed)
            run.settings |= changed
            for setting, checked in changed.items():
                setattr(run.agent, setting, checked)
        self._changed()

    def _change_world(self, name: str, value: float) -> None:
        run, world = self.run, self.run.world
        options = world.options.changed(**{name: value})
        planner_of(GridWorld(options), options.gamma).check_bounded()
        world.change(options)
        run.request = replace(run.request, options=options)
        if name in run.settings:
            run.settings[name] = value
            setattr(run.agent, name, value)
        run.agent._follow_(world)
        self.before_sweep = self.note = None
        if self.solver and self.solver._is_solved_:
            self.solver._restart_()
            run.train()

    def rebuilt(
        self, agent: AgentChoice | None = None, grid: Grid | None = None, solve: bool = False
    ) -> "Lab":
        """A new start, with the present settings as far as the agent has them."""
        request, options = self.run.request, self.run.world.options
        given = {k: v for k, v in (request.saved | request.settings).items() if k != "iterations"}
        if grid and "\n" in str(given.get("policy", "")):  # typed for the grid as it was
            del given["policy"]
        if grid or agent:
            options = options.changed(layout=grid or options.layout, trials=None)
        if agent is None:
            kept = {k: v for k, v in given.items() if k in request.settings}
            request = replace(request.afresh(), options=options, settings=kept, saved=given)
        else:
            rates = {
                k: v for k, v in request.settings.items() if k.startswith(("alpha", "epsilon"))
            }
            known = settings.settings_of(find_agent(agent))
            shared = {k: v for k, v in rates.items() if k in known}
            plain = options.plain | {"layout": options.layout}
            request = Request.of(GridWorld, agent, request.seed, plain | shared)
        fresh: GridRun = Run(request)
        if solve and isinstance(fresh.agent, Solver):
            fresh.train()
        return Lab(fresh)
