from pacman import Episode, Observation, TableAgent, World, compiled, tuning


class MonteCarloControl(TableAgent, tuning=tuning.monte_carlo):
    """Monte Carlo control: moves each Q value towards the return that really followed it.

    G ← r + γ · G, from the episode's end backwards
    Q(s,a) ← Q(s,a) + α · (G − Q(s,a)), where `visit` counts the visit and gives its α

    Every visit counts. G starts at 0, or after a time-out at the last state's value.
    """

    episode: Episode

    def setup(self, world: World) -> None:
        self.episode = Episode(world)

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.episode.add(s, a, reward)

    @compiled
    def finish(self, last: Observation) -> None:
        Q, G = self.Q, self.value(last)
        for t in range(self.episode.length - 1, -1, -1):
            s, a, reward = self.episode.step(t)
            G = reward + self.gamma * G
            Q[s, a] += self.visit(s, a) * (G - Q[s, a])
