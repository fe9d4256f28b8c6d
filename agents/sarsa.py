from typing import Any

from pacman.core.world import AnyState
from pacman.jit import compiled
from pacman.learning.table import TableAgent


class Sarsa(TableAgent):
    """Tabular SARSA: learns the values of the policy that it follows, exploration included.

    Q(s,a) ← Q(s,a) + α · (r + γ · Q(s',a') − Q(s,a)), where a' is the move that it makes next
    """

    a_next: int

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        # Its values approach the best policy's only if exploration fades.
        return {"epsilon_halflife": 3000.0} if world.kind == "grid" else {}

    @compiled
    def begin(self, s: AnyState) -> None:
        self.a_next = self.explore(s)

    @compiled
    def act(self, s: AnyState) -> int:
        return self.a_next if self.learning else self.best_move(s)

    @compiled
    def learn(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        future = s_next.final_value
        if not s_next.terminal:
            self.a_next = self.explore(s_next)
            future = self.q(s_next, self.a_next)
        q, alpha = self.Q[s.row, a], self.visit(s, a)
        difference = reward + self.gamma * future - q
        self.Q[s.row, a] = q + alpha * difference
        self.show_update(q, alpha, reward, future)
