from pacman import Observation, TableAgent, compiled, tuning


class Sarsa(TableAgent, tuning=tuning.on_policy):
    """Tabular SARSA: learns the values of the policy that it follows, exploration included.

    Q(s,a) ← Q(s,a) + α · (r + γ · Q(s',a') − Q(s,a)), where a' is the move that it makes next

    `explore(s)` is the ε-greedy choice. A terminal state's Q values are 0.
    """

    a_next: int = 0

    @compiled
    def begin(self, s: Observation) -> None:
        self.a_next = self.explore(s)

    @compiled
    def act(self, s: Observation) -> int:
        return self.a_next if self.learning else self.best_move(s)

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        Q, alpha, gamma = self.Q, self.alpha, self.gamma
        self.a_next = a_next = self.explore(s_next)
        Q[s, a] += alpha * (reward + gamma * Q[s_next, a_next] - Q[s, a])
