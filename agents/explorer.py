from typing import Any

from pacman import limits
from pacman.gridworld.world import GridState
from pacman.jit import compiled
from pacman.learning.model import ModelAgent
from pacman.learning.settings import setting


class Explorer(ModelAgent):
    """Learns a model and plans optimistically, which draws it to what it hasn't tried.

    U⁺(s) ← max over a of f(r + γ · Σ P(s'|s,a) · U⁺(s'), N(s,a)),  f(u,n) = R⁺ if n < Ne, else u
    """

    r_plus: float = setting(2.0, "the optimistic value R+", -limits.REWARD, limits.REWARD)
    ne: int = setting(5, "a move looks worth R+ until it has been tried this often")

    @classmethod
    def defaults(cls, world: Any) -> dict[str, Any]:
        return {"r_plus": world.optimism}

    @compiled
    def rate(self, cell: int, a: int) -> float:
        return self.r_plus if self.N[cell, a] < self.ne else self.expected(cell, a)

    @compiled
    def learn(self, s: GridState, a: int, reward: float, s_next: GridState) -> None:
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
