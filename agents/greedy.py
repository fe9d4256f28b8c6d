from pacman import ModelAgent, Observation, compiled


class Greedy(ModelAgent):
    """Learns a model, replans, and never explores, so it keeps the first route that works.

    V(s) ← max over a of R(s,a) + γ · Σ P(s'|s,a) · V(s'), with R and P from what it has recorded
    """

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
