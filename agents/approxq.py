from pacman import LinearAgent, Observation, compiled, tuning


class ApproximateQLearning(LinearAgent, tuning=tuning.approximate_q):
    """Q-learning over features: what it learns in one position carries over to all like it.

    Q(s,a) = Σ wᵢ · fᵢ(s,a)
    difference = r + γ · max Q(s',a') − Q(s,a)
    wᵢ ← wᵢ + α · difference · fᵢ(s,a)

    `value(s')` is that maximum over the legal moves, and 0 once the episode is over. Each weight
    has its own α, which fades with its updates. In the maze, r is by default the game's reward
    capped at 105, plus 1: see the settings `reward_cap`, `move_bonus` and `approach_bonus`.
    """

    default_features = "lean"

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        difference = reward + self.gamma * self.value(s_next) - self.q(s, a)
        w, alpha, f = self.weights, self.alphas, s.features[a]
        for i in range(len(w)):
            w[i] += alpha[i] * difference * f[i]
