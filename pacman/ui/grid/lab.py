"""What the grid window does, apart from how it looks: step, run, adjust, edit and reset."""

import time
from typing import Any

import numpy as np

from pacman.experiments.curves import Curves, measure
from pacman.gridworld.grid import Grid
from pacman.jit import Floats, put
from pacman.learning.gridrun import Estimates, GridRun
from pacman.learning.loader import AgentChoice
from pacman.learning.run import next_checkpoint
from pacman.learning.setup import make_run
from pacman.ui.grid.notes import Move, Note, describe_move
from pacman.ui.theme import number


class Lab:
    def __init__(self, run: GridRun, history: Curves | None = None) -> None:
        self.run, self.history = run, history or Curves()
        self.loop = run.loop(learning=run.agent.learns())
        run.agent.last_update.wanted = True
        self.loop.begin()
        self.loop.advance(0)  # compiles now, so that the first step is prompt
        self.last_move: Move | None = None
        self.note: Note | None = None
        self.before_sweep: Floats | None = None
        self.version = 0  # changes whenever there is something new to draw
        # Set once, so that a colour keeps its meaning while the values change.
        sizes = np.abs(np.concatenate([run.world.mdp.payoffs, run.exact.values, [0.1]]))
        self.limit = float(f"{sizes[np.isfinite(sizes)].max():.2g}")
        self.estimates = self._estimate()

    def _estimate(self) -> Estimates:
        """An agent that estimates nothing, such as you, is shown the exact values."""
        agent = self.run.agent
        return self.run.estimates() if agent.learns() or self.run.is_solver else self.run.exact

    def _changed(self) -> None:
        self.version += 1
        self.estimates = self._estimate()

    @property
    def progress(self) -> str:
        if not self.run.is_solver:
            episode = self.loop.episode + self.loop.playing
            kind = "typed trial" if episode <= len(self.run.world.trials) else "episode"
            return f"{kind} {episode:,}, move {self.loop.state.moves:,}"
        agent = self.run.agent
        return "solved" if agent.U.any() and not agent.sweeps else f"sweep {agent.sweeps:,}"

    def step(self, action: int | None = None) -> None:
        """One move: the agent's own, or the one given, from which it learns just the same."""
        loop, agent = self.loop, self.run.agent
        if not loop.playing:
            loop.begin()
        if action is None and self.run.agent_name == "keyboard":
            return
        if action is not None:
            loop.choice = action
        origin, action, updates = loop.state.cell, loop.next_move(), agent.last_update.count
        loop.advance()
        self.last_move = Move(origin, action, loop.state.direction, loop.state.cell)
        self._changed()
        self.note = describe_move(self.run, self.last_move, agent.last_update.count > updates)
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
        if self.progress == "solved":
            self.run.agent.prepare(self.run.world)
        before = self.run.agent.U.copy()
        self.run.sweep()
        self._changed()
        self.history.add(self.run.agent.sweeps, measure(self.run))
        self.before_sweep = before
        return not np.allclose(before, self.run.agent.U, rtol=0, atol=1e-7)

    def adjust(self, name: str, value: float) -> None:
        """Change the world or a learning rate. A value that is refused changes nothing."""
        run = self.run
        if name in run.world.options:
            run.change_world(**{name: value})
            self.before_sweep = self.note = None
            if self.progress == "solved":
                run.agent.solve()
        else:
            for setting, checked in run.agent.check_settings({name: value}).items():
                setattr(run.agent, setting, checked)
                run.settings[setting] = checked
        self._changed()

    def rebuilt(
        self, agent: AgentChoice | None = None, grid: Grid | None = None, solve: bool = False
    ) -> "Lab":
        """A new start, with the present settings unless the agent is another."""
        run = self.run
        options: dict[str, Any] = run.world.options | {"layout": grid or run.world.layout}
        if agent is None:
            options = run.settings | options | {"features": run.world.feature_set or None}
            if grid and "\n" in options.get("policy", ""):  # typed for the grid as it was
                del options["policy"]
            options.pop("iterations", None)
        fresh = make_run("grid", agent or type(run.agent), run.seed, **options)
        assert isinstance(fresh, GridRun)
        if agent is None and grid is None:
            fresh.world.trials = run.world.trials
            put(fresh.world, script=run.world.script)
        if solve and fresh.is_solver:
            fresh.train()
        return Lab(fresh)
