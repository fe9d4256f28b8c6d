from pacman import ModelAgent, Observation, compiled, setting, tuning


class Explorer(ModelAgent, tuning=tuning.thorough):
    """Learns a model and plans optimistically, which draws it to what it hasn't tried.

    V⁺(s) ← max over a of f(r + γ · Σ P(s'|s,a) · V⁺(s'), N(s,a)),  f(u,n) = R⁺ if n < Ne, else u
    """

    r_plus: float = setting(2.0, "the optimistic value R+", -1e6, 1e6)
    ne: int = setting(5, "a move looks worth R+ until it has been tried this often")

    @compiled
    def rate(self, s: int, a: int) -> float:
        return self.r_plus if self.tries(s, a) < self.ne else self.expected(s, a)

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
