from pacman.gridworld import solvers
from pacman.learning.cells import Solver


class ValueIteration(Solver):
    """Value iteration: repeats the Bellman update until the values settle.

    V(s) ← max over a of Σ P(s'|s,a) · (r + γ · V(s'))
    """

    def sweep(self) -> None:
        self.U = solvers.textbook_sweep(self._mdp, self.U)
        self.plan = solvers.greedy_policy(self._mdp, self.U)

    def solve(self) -> None:
        self.U, self.plan = solvers.value_iteration(self._mdp)
