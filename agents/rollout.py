from typing import TYPE_CHECKING

import numpy as np

from pacman import Explanation, MazeWorld, State, compiled, find_agent, setting, tuning
from pacman.core.moves import MOVE_COUNT, NAMES
from pacman.jit import Floats, primitives

if TYPE_CHECKING:
    from pacman import Learner as Guide
else:
    Guide = find_agent("policysearch")


class Rollout(Guide, needs=MazeWorld, tuning=tuning.rollouts):
    """Learns as policysearch does, then tries doubtful moves in imagined games before choosing.

    An imagined game, or rollout, runs on the real rules with the agent's own random numbers, and
    follows the learned policy. If the policy's move ever dies in one, the least deadly move wins.
    """

    alert: int = setting(10, "imagine only when a ghost can arrive within this many turns", 0, 30)
    rollouts: int = setting(30, "rollouts for a move in each round", 1, 100_000)
    rounds: int = setting(8, "the most rounds for one choice", 1, 100_000)
    depth: int = setting(36, "the turns that a rollout lasts", 1, 100_000)
    margin: float = setting(
        0.01, "how much less deadly a move must be to overrule the policy", 0, 1
    )

    imagined: State
    risk: Floats  # for each move tried, the share of its rollouts that ended in death

    def setup(self, world: MazeWorld) -> None:
        self.imagined, self.risk = world.new_state(), np.full(4, np.nan)

    @compiled
    def act(self, s: State) -> int:
        best = self.best_move(s)
        return self.rolled_out(s, best) if self.is_in_doubt(s, best) else best

    @compiled
    def is_in_doubt(self, s: State, best: int) -> bool:
        if self.learning:
            return False
        for move in range(len(self.risk)):
            self.risk[move] = np.nan
        return s.prospect(best).ghost_arrival <= self.alert

    @compiled
    def rolled_out(self, s: State, best: int) -> int:
        self.risk[best] = self.risk_of(s, best, self.new_luck())
        if self.risk[best] == 0:
            return best
        self.race(s)
        lowest = self.risk[best] - self.margin
        for move in s.legal_moves:
            if self.risk[move] < lowest:
                best, lowest = move, self.risk[move]
        return best

    @compiled
    def race(self, s: State) -> None:
        """Estimate each move's risk, round by round, dropping moves once they are clearly worse."""
        risk, contenders = self.risk, s.legal
        for rounds in range(1, self.rounds + 1):
            luck, lowest = self.new_luck(), 1.0
            for move in s.legal_moves:
                if contenders >> move & 1:
                    earlier = risk[move] if rounds > 1 else 0.0
                    risk[move] = earlier + (self.risk_of(s, move, luck) - earlier) / rounds
                    lowest = min(lowest, risk[move])
            for move in s.legal_moves:
                two_errors = 2 * np.sqrt(risk[move] / (rounds * self.rollouts))
                if risk[move] - two_errors > lowest:
                    contenders &= ~(1 << move)
            if MOVE_COUNT[contenders] <= 1:
                return

    @compiled
    def new_luck(self) -> int:
        return int(self.random.uniform() * 2**53)

    @compiled
    def risk_of(self, s: State, move: int, luck: int) -> float:
        future, deaths = self.imagined, 0.0
        for rollout in range(self.rollouts):
            self.random.restart(luck, 0, rollout)  # each move meets the same luck: a fair contest
            primitives.overwrite(future, s)
            future.imagine(move)
            while not (future.terminal or future.died or future.moves == s.moves + self.depth):
                future.describe()
                future.imagine(self.best_move(future))
            deaths += future.died * 0.99 ** (future.moves - s.moves - 1)  # later is less certain
        return deaths / self.rollouts

    def explain(self, s: State) -> Explanation:
        explanation = super().explain(s)
        tried = [move for move in s.legal_moves if not np.isnan(self.risk[move])]
        risks = ", ".join(f"{NAMES[move]} {self.risk[move]:.0%}" for move in tried)
        risky = f"Deaths in imagined games, which can overrule the sums: {risks}."
        explanation.note = risky if tried else "No ghost is near, so it imagines no games."
        return explanation
