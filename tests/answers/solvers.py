from answers.forms import agent, copied

value = agent(
    "value",
    "from a copy",
    "Solver",
    """
    def sweep(self):
        mdp, V = self.mdp, self.V.copy()
        for s in mdp.states:
            self.V[s] = max(
                sum(p * (r + self.gamma * V[t]) for p, t, r in mdp.transitions(s, a))
                for a in mdp.actions(s)
            )
    """,
)
value_in_loops = agent(
    "value",
    "returns a dictionary",
    "Solver",
    """
    def sweep(self):
        new = {}
        for s in self.mdp.states:
            if self.mdp.is_terminal(s):
                new[s] = 0
                continue
            best = float("-inf")
            for a in self.mdp.actions(s):
                q = 0
                for p, t, r in self.mdp.transitions(s, a):
                    q += p * r + p * self.gamma * self.V[t]
                best = max(best, q)
            new[s] = best
        return new
    """,
)
value_in_numpy = agent(
    "value",
    "matrices",
    "Solver",
    """
    def setup(self, world):
        n = len(self.mdp.states)
        self.P, self.R = np.zeros((n, 4, n)), np.full((n, 4), -np.inf)
        for s in range(n):
            for a in self.mdp.actions(s):
                self.R[s, a] = sum(p * r for p, _, r in self.mdp.transitions(s, a))
                for p, t, _ in self.mdp.transitions(s, a):
                    self.P[s, a, t] += p

    def sweep(self):
        self.V = (self.R + self.gamma * self.P @ self.V).max(axis=1).astype(np.float32)
    """,
)
policy = agent(
    "policy",
    "evaluates first",
    "Solver",
    """
    def look(self, s, a):
        return sum(p * (r + self.gamma * self.V[t]) for p, t, r in self.mdp.transitions(s, a))

    def improve(self):
        for s in self.mdp.states:
            self.pi[s] = max(self.mdp.actions(s), key=lambda a: self.look(s, a))

    def sweep(self):
        self.V = self.evaluate(self.pi)
        self.improve()
    """,
)
EVALUATE = "self.V = self.evaluate(self.pi)"
BACKUP = "self.V = [self.look(s, self.pi[s]) for s in self.mdp.states]"
IMPROVE = "\n        self.improve()"

ANSWERS = [
    value,
    value_in_loops,
    value_in_numpy,
    copied("value", is_compiled=True),
    value.wrong("sweeping in place", "self.V.copy()", "self.V"),
    value.wrong("no discount", "self.gamma * ", ""),
    value.wrong("a discounted reward", "(r + self.gamma * V[t])", "self.gamma * (r + V[t])"),
    value.wrong("an unweighted reward", "p * (r + self.gamma * V[t])", "r + p * self.gamma * V[t]"),
    value.wrong("no probabilities", "p * (", "("),
    value_in_loops.wrong("a maximum that starts at 0", 'float("-inf")', "0"),
    value_in_numpy.wrong(
        "everything in one sweep", "self.V = (", "for _ in range(99): self.V = (", "all at once"
    ),
    value.wrong(None, "self.gamma", "0.9", "its own γ"),
    value.wrong(None, "max(", "min(", "the worst move"),
    policy,
    policy.but("improves first", EVALUATE + IMPROVE, f"self.improve()\n        {EVALUATE}"),
    policy.but("evaluates by sweeps", EVALUATE, f"for _ in range(80): {BACKUP}"),
    policy.but("takes the last of ties", "self.mdp.actions(s)", "self.mdp.actions(s)[::-1]"),
    policy.but("evaluates twice", IMPROVE, f"{IMPROVE}\n        {EVALUATE}"),
    copied("policy"),
    policy.wrong("no improvement", IMPROVE, ""),
    policy.wrong("no discount", "self.gamma * ", ""),
    policy.wrong("no reward", "r + ", ""),
    policy.wrong("no probabilities", "p * (", "("),
    policy.wrong("the worst move", "max(", "min("),
    policy.wrong("one backup for an evaluation", EVALUATE, BACKUP),
    policy.wrong(None, EVALUATE, "pass", "no evaluation"),
    policy.wrong(
        "everything in one sweep",
        EVALUATE + IMPROVE,
        f"for _ in range(20): {EVALUATE}; self.improve()",
    ),
    value_in_loops.but("no terminal state", "new[s] = 0", "pass"),
    value_in_loops.but("", "new[s] = 0", "pass")
    .but("", "{}", "collections.Counter()")
    .but("assigns a Counter", "return new", "self.V = new"),
]
