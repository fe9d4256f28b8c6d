from pacman import Observation, PassiveAgent, World, compiled


class TemporalDifference(PassiveAgent):
    """Passive temporal difference: moves each value towards its successor's, with no model.

    V(s) ← V(s) + α · (r + γ · V(s') − V(s))

    It follows a given policy. A terminal state's V is 0.
    """

    def setup(self, world: World) -> None:
        self.V[:] = world.state_rewards  # as in the lecture, a state starts at its own reward

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        V, alpha, gamma = self.V, self.alpha, self.gamma
        V[s] += alpha * (reward + gamma * V[s_next] - V[s])
