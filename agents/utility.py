import numpy as np

from pacman import InformedAgent, InputError, Observation, World, compiled, setting, tuning
from pacman.jit import Floats
from pacman.planning.graph import pays_by_arrival


class UtilityAgent(InformedAgent, tuning=tuning.optimist):
    """Knows where moves lead (P), learns what states pay (R), and maximises expected utility.

    V(s) ← max over a of Σ P(s'|s,a) · (R(s') + γ · V(s'))
    """

    r_plus: float = setting(2.0, "the value of an unseen state", -1e6, 1e6)

    R: Floats  # what arriving in each state pays

    def setup(self, world: World) -> None:
        if not pays_by_arrival(self.mdp):
            problem = "utility learns what each state pays, and here that depends on the move"
            raise InputError(f"{problem}: try --agent explorer")
        self.V[:] = self.r_plus
        self.R = np.zeros_like(self.V)

    @compiled
    def rate(self, s: int, a: int) -> float:
        total = 0.0
        for p, s_next, _ in self.mdp.transitions(s, a):  # it isn't told the rewards
            total += p * (self.R[s_next] + self.gamma * self.V[s_next])
        return total

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        self.R[s_next] = reward
        self.meet(s)
        self.meet(s_next)
        self.replan(s, s_next)
