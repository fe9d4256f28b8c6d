from pacman import Observation, PassiveModelAgent, compiled


class PassiveAdaptiveDynamicProgramming(PassiveModelAgent):
    """Passive, model-based: counts give P and R, and the policy is evaluated on that model.

    V(s) ← Σ π(a|s) · (R(s,a) + γ · Σ P(s'|s,a) · V(s'))
    """

    @compiled
    def backup(self, s: int) -> float:
        total = 0.0
        for a, chance in self.given.chances_in(s):
            total += chance * self.expected(s, a)
        return total

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
