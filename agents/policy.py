from pacman.gridworld import solvers
from pacman.learning.cells import POLICY_HELP, Solver
from pacman.learning.settings import setting


class PolicyIteration(Solver):
    """Policy iteration: evaluates a policy, makes it greedy, and repeats until nothing changes."""

    policy: str = setting("", f"{POLICY_HELP}. By default it starts by heading for the exits")

    def sweep(self) -> None:
        if self.sweeps:
            solvers.improve_policy(self._mdp, self.U, self.plan)
        self.U = solvers.evaluate_policy(self._mdp, self.plan)

    def solve(self) -> None:
        self.U, self.plan = solvers.policy_iteration(self._mdp, self.plan)
