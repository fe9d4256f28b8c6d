from pacman.core.world import AnyState
from pacman.jit import compiled
from pacman.learning.linear import LinearAgent


class ApproximateQLearning(LinearAgent):
    """Q-learning over features: what it learns in one position carries over to all like it.

    difference = r + γ · max Q(s',a') − Q(s,a)
    wᵢ ← wᵢ + α · difference · fᵢ(s,a)
    """

    @compiled
    def learn(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        w, f = self.weights, s.features[a]
        q, future, reward = self.q(s, a), self.value(s_next), self.training_reward(reward)
        difference = reward + self.gamma * future - q
        self.show_update(q, self.effective_alpha(s, a), reward, future)
        for i in range(len(w)):
            w[i] += self.visit(i, f[i]) * difference * f[i]
