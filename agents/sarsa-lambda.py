from typing import TYPE_CHECKING

from pacman import Observation, Traces, World, compiled, find_agent, setting, tuning

if TYPE_CHECKING:
    from agents.sarsa import Sarsa
else:
    Sarsa = find_agent("sarsa")


class SarsaLambda(Sarsa, tuning=tuning.traces):
    """SARSA(λ): each surprise also corrects the moves that led up to it, the recent ones most.

    δ = r + γ · Q(s',a') − Q(s,a)
    e ← γ · λ · e for every state and move, and then e(s,a) ← 1
    Q ← Q + α · δ · e for every state and move

    It chooses its moves as `sarsa` does, and with λ = 0 it is `sarsa`.
    """

    lambda_: float = setting(0.8, "λ: how much of a trace is left after each move", 0, 1)

    traces: Traces

    def setup(self, world: World) -> None:
        self.traces = Traces(world)

    @compiled
    def learn(self, s: Observation, a: int, reward: float, s_next: Observation) -> None:
        Q, gamma, traces = self.Q, self.gamma, self.traces
        self.a_next = a_next = self.explore(s_next)
        delta = reward + gamma * Q[s_next, a_next] - Q[s, a]
        if s.moves == 0:
            traces.clear()
        traces.mark(s, a, gamma * self.lambda_)
        for i in range(traces.length):
            state, move, e = traces.trace(i)
            Q[state, move] += self.step_size(state, move) * delta * e
