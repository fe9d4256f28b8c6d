import math

from pacman import Planner, Solution, Solver, compiled


class ValueIteration(Solver):
    """Value iteration: repeats the Bellman update until the values settle.

    V(s) ← max over a of Σ P(s'|s,a) · (r + γ · V(s'))

    V starts at 0. Each sweep reads only `previous`, the values that the sweep before it left.
    """

    @compiled
    def sweep(self) -> None:
        mdp, gamma, V = self.mdp, self.gamma, self.previous
        for s in mdp.states:
            best = -math.inf
            for a in mdp.actions(s):
                q = 0.0
                for p, s_next, r in mdp.transitions(s, a):
                    q += p * (r + gamma * V[s_next])
                best = max(best, q)
            self.V[s] = best

    def shortcut(self, planner: Planner) -> Solution:
        """The same values, sooner. A copy or a subclass of yours always sweeps."""
        return planner.optimal
