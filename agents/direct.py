from pacman import Episode, Observation, PassiveAgent, World, compiled, tuning


class DirectUtilityEstimation(PassiveAgent, tuning=tuning.plain_mean):
    """Passive, direct estimation: V(s) is the mean of the rewards-to-go seen from s.

    G ← r + γ · G, from the trial's end backwards
    V(s) ← V(s) + α · (G − V(s)), where `visit` gives α = 1/N for a state's N-th visit

    Every visit counts. A trial that timed out has no known reward-to-go, and is dropped.
    """

    trial: Episode

    def setup(self, world: World) -> None:
        self.trial = Episode(world)

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.trial.add(s, a, reward)

    @compiled
    def finish(self, last: Observation) -> None:
        if not last.terminal:
            return
        V, G = self.V, 0.0
        for t in range(self.trial.length - 1, -1, -1):
            s, _, reward = self.trial.step(t)
            G = reward + self.gamma * G
            V[s] += self.visit(s) * (G - V[s])
