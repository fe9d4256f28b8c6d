from pacman import Planner, Solution, Solver, compiled, policy_setting

TIE = 1e-6  # a move must be better by this much, or rounding could swap two for ever


class PolicyIteration(Solver):
    """Policy iteration: evaluates a policy, makes it greedy, and repeats until nothing changes.

    V ← the exact values of π
    π(s) ← the a with the highest Σ P(s'|s,a) · (r + γ · V(s'))
    """

    policy: str = policy_setting("", ". By default it starts by heading for the exits")

    def sweep(self) -> None:
        if self.sweeps:
            self.improve()
            self.escape()
        self.V = self.evaluate(self.pi if self.sweeps else self.given)

    @compiled
    def improve(self) -> None:
        for s in self.mdp.states:
            for a in self.mdp.actions(s):
                if self.expected(s, a) > self.expected(s, self.pi[s]) + TIE:
                    self.pi[s] = a

    @compiled
    def expected(self, s: int, a: int) -> float:
        q = 0.0
        for p, s_next, r in self.mdp.transitions(s, a):
            q += p * (r + self.gamma * self.V[s_next])
        return q

    def shortcut(self, planner: Planner) -> Solution:
        """The same values, sooner. A copy or a subclass of yours always sweeps."""
        return planner.policy_iteration(self.pi)
