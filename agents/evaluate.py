from pacman import Planner, Solution, Solver, compiled, policy_setting


class PolicyEvaluation(Solver):
    """Policy evaluation: the exact values of the policy that you give.

    V(s) ← Σ π(a|s) · Σ P(s'|s,a) · (r + γ · V(s'))
    """

    follows_policy = True
    policy: str = policy_setting("optimal")

    @compiled
    def sweep(self) -> None:
        mdp, gamma, V = self.mdp, self.gamma, self.previous
        for s in mdp.states:
            total = 0.0
            for a, chance in self.given.chances_in(s):
                for p, s_next, r in mdp.transitions(s, a):
                    total += chance * p * (r + gamma * V[s_next])
            self.V[s] = total

    def shortcut(self, planner: Planner) -> Solution:
        """The same values, sooner. A copy or a subclass of yours always sweeps."""
        return planner.evaluation(self.given)
