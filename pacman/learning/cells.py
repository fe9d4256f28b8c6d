"""Grid-world agents that keep one utility for each cell."""

from typing import Any, ClassVar

import numpy as np

from pacman.errors import InputError
from pacman.gridworld import solvers
from pacman.gridworld.typed import parse_policy, policy_text
from pacman.gridworld.world import GridState, GridWorld
from pacman.jit import Bytes, Floats, compiled, put
from pacman.learning.settings import setting
from pacman.learning.values import GreedyAgent

POLICY_HELP = "the policy: optimal, one move such as N, rows such as EEE./N#N./NWWW, or a file"


class CellAgent(GreedyAgent):
    worlds = ("grid",)
    memory: ClassVar[tuple[str, ...]] = ("U",)

    gamma: float
    U: Floats
    plan: Bytes  # a move for each cell; empty if the agent chooses by Q value

    @classmethod
    def check_settings(cls, given: dict[str, Any]) -> dict[str, Any]:
        checked = super().check_settings(given)
        if checked.get("policy") == "" and cls.settings["policy"].default:
            raise InputError(f"the policy is empty. Give {POLICY_HELP}")
        if "policy" in checked:  # a save must hold the policy itself, not its file's name
            checked["policy"] = policy_text(checked["policy"])
        return checked

    @classmethod
    def default_episodes(cls, world: Any) -> int:
        return len(world.trials) or max(1, min(500, 1_000_000 // int(world.size)))

    def prepare(self, world: GridWorld) -> None:
        self.U = np.zeros(world.size)
        put(self, plan=np.zeros(0, np.uint8))
        self.follow_world(world)

    def follow_world(self, world: GridWorld) -> None:
        """Take what the agent is told of the world. Called again when the window changes it."""
        self.gamma = world.gamma
        if text := getattr(self, "policy", ""):
            is_optimal = text.strip().lower() == "optimal"
            mdp = world.mdp
            put(
                self,
                plan=solvers.value_iteration(mdp)[1] if is_optimal else parse_policy(text, mdp),
            )

    @compiled
    def act(self, s: GridState) -> int:
        return int(self.plan[s.cell]) if len(self.plan) else self.best_move(s)


class PassiveAgent(CellAgent):
    """Follows a fixed policy, and learns only how good it is."""

    memory = ("N",)

    policy: str = setting("optimal", POLICY_HELP)
    N: Floats  # visits to each cell

    def prepare(self, world: GridWorld) -> None:
        super().prepare(world)
        self.N = np.zeros(world.size)


class Solver(CellAgent):
    """Is given the MDP, and computes instead of learning."""

    iterations: int = setting(-1, "stop after this many sweeps; -1 solves exactly", -1, 10**6)

    def prepare(self, world: GridWorld) -> None:
        super().prepare(world)
        self.sweeps = 0
        if not len(self.plan):
            put(self, plan=solvers.exit_policy(world.mdp))

    def follow_world(self, world: GridWorld) -> None:
        super().follow_world(world)
        self._mdp = world.mdp

    def sweep(self) -> None:
        """One step of the method as the textbook gives it."""
        raise NotImplementedError

    def solve(self) -> None:
        """Straight to the exact answer."""
        raise NotImplementedError

    def export(self) -> dict[str, Any]:
        return {}

    def restore(self, learned: dict[str, Any]) -> None:
        """There is nothing to take back: the answer is computed again."""
