from pacman.gridworld.world import GridState, GridWorld
from pacman.jit import compiled
from pacman.learning.cells import PassiveAgent
from pacman.learning.settings import setting
from pacman.learning.values import decayed


class TemporalDifference(PassiveAgent):
    """Passive temporal difference: moves each utility towards its successor's, with no model.

    U(s) ← U(s) + α · (r + γ · U(s') − U(s))
    """

    alpha: float = setting(1.0, "the first step size", 0, 1)
    alpha_halflife: float = setting(5.0, "visits after which α is halved; 0 keeps it constant")

    @classmethod
    def defaults(cls, world: GridWorld) -> dict[str, float]:
        return {"alpha_halflife": world.alpha_halflife}

    @compiled
    def learn(self, s: GridState, a: int, reward: float, s_next: GridState) -> None:
        U, N = self.U, self.N
        if N[s.cell] == 0:  # a new state starts at its reward
            U[s.cell] = reward
        if N[s_next.cell] == 0:
            U[s_next.cell] = s_next.final_value if s_next.terminal else reward
        alpha = decayed(self.alpha, self.alpha_halflife, N[s.cell])
        N[s.cell] += 1
        u, future = U[s.cell], U[s_next.cell]
        U[s.cell] = u + alpha * (reward + self.gamma * future - u)
        self.show_update(u, alpha, reward, future)
