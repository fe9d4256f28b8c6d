"""A run in the grid world, where what was learned can be measured against the truth."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pacman.core.moves import LETTERS
from pacman.errors import InputError
from pacman.gridworld import solvers
from pacman.gridworld.mdp import MDP
from pacman.gridworld.world import GridState, GridWorld
from pacman.jit import Bools, Bytes, Floats, FloatTable, compiled, put
from pacman.jit.clock import work_clock
from pacman.learning.cells import CellAgent, Solver
from pacman.learning.loader import AgentChoice
from pacman.learning.results import Results
from pacman.learning.run import Run
from pacman.learning.values import GreedyAgent


@dataclass(frozen=True)
class Estimates:
    """Arrays over the states. NaN stands for what is unknown."""

    values: Floats
    policy: Bytes | None
    q: FloatTable | None


@compiled
def _read_q(
    world: GridWorld, agent: GreedyAgent, s: GridState, wanted: Bools, Q: FloatTable
) -> None:
    for cell in range(world.mdp.exits, world.mdp.states):
        if wanted[cell]:
            world.place(s, cell)
            agent.observe(s)
            for a in range(4):
                Q[cell, a] = agent.q(s, a)


class GridRun(Run):
    world: GridWorld

    def __init__(
        self, agent: AgentChoice, world: GridWorld, seed: int | None = None, **settings: Any
    ) -> None:
        super().__init__(agent, world, seed, **settings)
        self.is_solver = isinstance(self.agent, Solver)
        self.is_passive = "policy" in self.settings and self.agent.learns()
        if world.trials and not self.is_passive:
            raise InputError("typed trials are for the passive learners: direct, passive-adp, td")
        self._last_loss: tuple[bytes, float] = b"", math.nan

    def training_batches(self, episodes: int | None = None) -> Iterator[Results]:
        if not self.is_solver or episodes:
            yield from super().training_batches(episodes)
            return
        started = work_clock()
        if self.agent.iterations < 0:
            self.agent.solve()
        while self.agent.sweeps < self.agent.iterations:
            if not self.sweep() and self.agent.sweeps > 1:
                self.agent.sweeps = self.agent.iterations
        self.training = Results(seconds=work_clock() - started)

    def sweep(self) -> bool:
        """One step of a solver. Returns whether any value changed."""
        before = self.agent.U.copy()
        self.agent.sweep()
        self.agent.sweeps += 1
        return not np.array_equal(before, self.agent.U)

    def change_world(self, **options: Any) -> None:
        """Set gamma, noise or living_reward while the agent keeps what it has learned."""
        options = self.world.options | options
        del options["max_moves"]
        put(self.world, mdp=MDP(self.world.layout, **options))
        self._last_loss = b"", math.nan
        for stale in ("optimal", "exact"):
            vars(self).pop(stale, None)
        if isinstance(self.agent, CellAgent):
            self.agent.follow_world(self.world)
        elif "gamma" in self.settings:
            self.agent.gamma = self.settings["gamma"] = self.world.gamma

    @cached_property
    def optimal(self) -> tuple[Floats, Bytes]:
        return solvers.value_iteration(self.world.mdp)

    @cached_property
    def exact(self) -> Estimates:
        """The truth that the agent aims at: its given policy's values, or else the optimal ones."""
        mdp, (U, policy) = self.world.mdp, self.optimal
        if self.is_passive or self.agent_name == "evaluate":
            policy = self.agent.plan
            U = solvers.evaluate_policy(mdp, policy)
        return Estimates(U, policy, solvers.q_table(mdp, U))

    def estimates(self) -> Estimates:
        agent, mdp = self.agent, self.world.mdp
        if self.is_solver:
            return Estimates(agent.U, agent.plan, solvers.q_table(mdp, agent.U))
        seen = self.world.visits.sum(axis=1) > 0
        if self.is_passive:
            values, policy, q = agent.U.copy(), agent.plan, None
        elif isinstance(agent, GreedyAgent):
            q = self._q_table(seen | agent.uses_features)
            values, policy = q.max(axis=1), np.nan_to_num(q).argmax(axis=1).astype(np.uint8)
            if not agent.predicts_values:
                return Estimates(np.full(mdp.states, np.nan), policy, None)
            q[~seen] = np.nan
        else:
            return Estimates(np.full(mdp.states, np.nan), None, None)
        values[: mdp.exits] = mdp.final_value
        return Estimates(np.where(seen, values, np.nan), policy, q)

    def _q_table(self, wanted: Bools) -> FloatTable:
        agent, q = self.agent, np.full((self.world.size, 4), np.nan)
        before = agent.learning, agent.random.counter
        agent.learning = False
        try:
            _read_q(self.world, agent, self.world.new_state(), wanted, q)
        finally:
            agent.learning, agent.random.counter = before
        return q

    def rms_error(self, estimates: Estimates | None = None) -> float:
        """Against the exact values, over the cells seen that aren't exits; NaN if none."""
        values, exits = (estimates or self.estimates()).values, self.world.mdp.exits
        differs = values != self.exact.values  # which spares -inf − -inf
        errors = np.subtract(values, self.exact.values, out=np.zeros(len(values)), where=differs)
        known = errors[exits:][~np.isnan(values[exits:])]
        return float(np.sqrt(np.mean(known**2))) if known.size else math.nan

    def policy_loss(self, estimates: Estimates | None = None) -> float:
        """The start's optimal value, less its value under the agent's policy; may be infinite."""
        policy, mdp = (estimates or self.estimates()).policy, self.world.mdp
        if policy is None:
            return math.nan
        if policy.tobytes() != self._last_loss[0]:
            best = self.optimal[0]
            loss = best[mdp.start] - solvers.evaluate_policy(mdp, policy, best)[mdp.start]
            self._last_loss = policy.tobytes(), float(loss) if loss > 2 * solvers.TOLERANCE else 0.0
        return self._last_loss[1]

    @property
    def values(self) -> list[list[float | None]]:
        """Rows from the top; None for a wall, a cell never seen, or an unbounded value."""
        rows = self.world.mdp.as_rows(self.estimates().values)
        return np.where(np.isfinite(rows), rows, None).tolist()  # type: ignore

    @property
    def policy(self) -> list[list[str | None]]:
        """Rows from the top of N, S, E and W; None for walls and exits."""
        mdp, policy = self.world.mdp, self.estimates().policy
        letters = np.full(mdp.states, None)
        if policy is not None:
            letters[mdp.exits :] = np.array(list(LETTERS), object)[policy[mdp.exits :]]
        return list(mdp.as_rows(letters, None).tolist())
