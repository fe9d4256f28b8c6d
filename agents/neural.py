from pacman import NetworkAgent, State, compiled, setting


class NeuralQLearning(NetworkAgent):
    """Q-learning with small neural networks, which find their own features in the bare board.

    Q(s,a) = gain(s,a) − risk_cost · risk(s,a), and a' is the move with the highest Q in s'
    G ← r + γ · ((1 − λ) · gain(s',a') + λ · G), from the episode's end backwards
    D ← died + risk_gamma · ((1 − λ) · risk(s',a') + λ · D)

    `refit` takes a gradient step from gain(s,a) towards G, and from risk(s,a) towards D. With
    λ = 0 these are Q-learning's usual targets. The rewards are settings, not the game's points.
    """

    lambda_: float = setting(0.8, "λ: how far a target looks beyond the next state", 0, 1)

    @compiled
    def learn(self, s: State, a: int, reward: float, s_next: State) -> None:
        if self.memory.is_full() and not s_next.terminal:
            self.finish(s_next)

    @compiled
    def finish(self, last: State) -> None:
        memory = self.memory
        gain, risk = self.best_outlook(last)
        for t in range(memory.length - 1, -1, -1):
            reward, died = memory.outcome(t)
            G = reward + self.gamma * gain
            D = died + self.risk_gamma * risk
            self.refit(t, G, D)

            # What followed an exploratory move says nothing of the best one.
            lambda_ = 0.0 if memory.explored(t) else self.lambda_
            gain, risk = memory.best_outlook(t)
            gain, risk = gain + lambda_ * (G - gain), risk + lambda_ * (D - risk)
