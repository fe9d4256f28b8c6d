from pacman.gridworld import solvers
from pacman.learning.cells import POLICY_HELP, Solver
from pacman.learning.settings import setting


class PolicyEvaluation(Solver):
    """Policy evaluation: the exact values of the policy that you give.

    V(s) ← Σ P(s'|s,π(s)) · (r + γ · V(s'))
    """

    policy: str = setting("optimal", POLICY_HELP)

    def sweep(self) -> None:
        self.U = solvers.textbook_sweep(self._mdp, self.U, self.plan)

    def solve(self) -> None:
        self.U = solvers.evaluate_policy(self._mdp, self.plan)
