"""Agents whose Q value comes from networks."""

from typing import Annotated

import numpy as np

from pacman.core.moves import NAMES, STOP
from pacman.core.state import NO_SUCH_MOVE
from pacman.core.world import World
from pacman.errors import DivergenceError
from pacman.jit import Array, Floats, Indices, compiled, internal, primitives, unchecked
from pacman.learning import tuning
from pacman.learning.agent import Explanation
from pacman.learning.learner import ExploringLearner
from pacman.learning.reading import is_bundled
from pacman.learning.settings import setting
from pacman.learning.values import DIVERGED, argmax
from pacman.maze.board import CLEARED
from pacman.maze.state import State
from pacman.maze.world import MazeWorld
from pacman.network.active import Active
from pacman.network.footprints import Footprints
from pacman.network.influences import influences
from pacman.network.inputs import MOST_ON, NOBODY, Inputs
from pacman.network.memory import Memory
from pacman.network.network import FEATURES, Network

NEVER = -1
COLDEST = 0.05
GAIN_PACE = 0.3  # its targets are surer than the risk's, and need finer steps


class NetworkAgent(ExploringLearner, needs=MazeWorld, tuning=tuning.network):
    """Q(s, a) = gain − risk_cost · risk, each from a network that sees the move.

    The gain is the sum of the rewards to come, and the risk the chance of dying, both discounted.
    In one network, the rare deaths would drown out the dots. The rewards come from what happens,
    and not from the score, so they keep their scale under any rules.
    """

    uses_features, needs_features = True, False

    alpha_halflife: float = setting(0.0, "episodes after which α is halved; 0 keeps it constant")
    cooling: int = setting(0, "episodes over which the steps shrink to a twentieth; 0 for never")
    risk_gamma: float = setting(0.98, "the discount for deaths; gamma is for rewards", 0, 1)
    dot_reward: float = setting(0.05, "the reward for a dot", 0, 100)
    ghost_reward: float = setting(0.02, "the reward for eating a ghost", 0, 100)
    win_reward: float = setting(0.3, "the reward for clearing the maze", 0, 100)
    risk_cost: float = setting(10.0, "what a certain death takes from a move's value", 0, 10_000)
    daring: float = setting(0.75, "training ignores this share of that, to meet more deaths", 0, 1)
    restlessness: float = setting(
        1e-4, "a cell entered n times since the last dot looks n² times this much worse", 0, 100
    )
    portable: bool = setting(False, "see only what means the same in any maze")

    memory: Memory
    gain_network: Network
    risk_network: Network
    _inputs_: Inputs
    _footprints_: Footprints
    _asked_: Active  # for a single question about one move
    _has_own_q_: bool
    # For each move, kept from choosing one until learning from it
    _seen_: Annotated[list[Active], Array(Active)]
    _gains_: Floats
    _risks_: Floats
    _values_: Floats
    _appraised_at_: int

    # For a learning rule

    @compiled
    def outlook(self, s: State, a: int) -> tuple[float, float]:
        """The move's gain and its risk."""
        return self._outlook_(self._ask_(s, a, NOBODY), s.features[a])

    @compiled
    def best_outlook(self, s: State) -> tuple[float, float]:
        """Those of the move with the highest Q value. Nothing follows a terminal state."""
        if s.terminal:
            return 0.0, 0.0
        self._appraise_(s)
        best = self._best_appraised_(s)
        self._appraised_at_ = NEVER
        return float(self._gains_[best]), float(self._risks_[best])

    @compiled
    def fit(self, s: State, a: int, gain: float, risk: float) -> None:
        """Move the outlook a step towards these targets."""
        on = self._ask_(s, a, NOBODY)
        self._fit_(on.basic(), on.whole(), s.features[a], gain, risk)

    @compiled
    def refit(self, t: int, gain: float, risk: float) -> None:
        """`fit`, for move `t` of the memory."""
        memory = self.memory
        inputs = memory.inputs[memory.checked(t)]
        basic = primitives.front(inputs, memory.basic_counts[t])
        self._fit_(
            basic, primitives.front(inputs, memory.counts[t]), memory.features[t], gain, risk
        )

    # Playing

    @compiled
    def q(self, s: State, a: int) -> float:
        return self._q_without_(s, a, NOBODY)

    @compiled
    def act(self, s: State) -> int:
        self._footprints_.leave(s, self.learning)
        is_skipped = self._explores_own_way_ and not self.learning
        return self.best_move(s) if is_skipped else self.explore(s)

    @compiled
    def best_move(self, s: State) -> int:
        """The highest Q value wins, unless Pacman is going round in circles."""
        moves = s.legal_moves
        appeal = primitives.scratch(len(moves))
        self._appraise_(s)
        for i in range(len(moves)):
            visits = self._footprints_.count(s, s.next_cell(moves[i]), self.learning)
            appeal[i] = self._values_[moves[i]] - self.restlessness * visits**2
        return int(moves[argmax(appeal, self.random)])

    def explain(self, s: State) -> Explanation:
        explanation, seen = super().explain(s), self.observe(s.copy())
        risks = (f"{NAMES[a]} {self.outlook(seen, a)[1]:.1%}" for a in seen.legal_moves)
        explanation.note = f"Its estimate of dying soon: {', '.join(risks)}."
        explanation.influences = influences(seen, self._q_without_, self._world_.feature_names)
        return explanation

    # The engine's

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        features, inputs = len(world.feature_names), Inputs(world.new_state(), self.portable)
        self.gain_network = Network(features, inputs.basic_size, inputs.home, False, self.random)
        self.risk_network = Network(features, inputs.size, inputs.home, True, self.random)
        self.memory, self._footprints_ = Memory(MOST_ON, features), Footprints()
        self._inputs_, self._has_own_q_ = inputs, not is_bundled(type(self).q)
        self._asked_, self._seen_ = Active(MOST_ON), [Active(MOST_ON) for _ in range(STOP)]
        self._gains_, self._risks_, self._values_ = np.zeros((3, STOP))
        self._appraised_at_ = NEVER

    @internal
    def _ask_(self, s: State, a: int, hidden_ghost: int) -> Active:
        if not 0 <= a < STOP:
            raise IndexError(NO_SUCH_MOVE)
        self._inputs_.survey(s)
        self._inputs_.see(s, a, hidden_ghost, self._asked_)
        return self._asked_

    @unchecked
    def _outlook_(self, on: Active, features: Floats) -> tuple[float, float]:
        gain = self.gain_network.output(on.basic(), features)
        return gain, self.risk_network.output(on.whole(), features)

    @unchecked
    def _weighed_(self, gain: float, risk: float) -> float:
        return gain - self.risk_cost * (1 - self.daring * self.learning) * risk

    @compiled
    def _q_without_(self, s: State, a: int, hidden_ghost: int) -> float:
        return self._weighed_(*self._outlook_(self._ask_(s, a, hidden_ghost), s.features[a]))

    @unchecked
    def _fit_(
        self, basic: Indices, whole: Indices, features: Floats, gain: float, risk: float
    ) -> None:
        warmth = max(COLDEST, 1 - self._episodes_ / self.cooling) if self.cooling else 1.0
        self.gain_network.fit(basic, features, gain, self.alpha * warmth * GAIN_PACE)
        self.risk_network.fit(whole, features, min(max(risk, 0.0), 1.0), self.alpha * warmth)

    @internal
    def _appraise_(self, s: State) -> None:
        """`q` for every legal move. With all the inputs listed first, their rows load together."""
        self._inputs_.survey(s)
        for a in s.legal_moves:
            self._inputs_.see(s, a, NOBODY, self._seen_[a])
        for a in s.legal_moves:
            gain, risk = self._outlook_(self._seen_[a], s.features[a])
            self._gains_[a], self._risks_[a] = gain, risk
            self._values_[a] = self.q(s, a) if self._has_own_q_ else self._weighed_(gain, risk)
        self._appraised_at_ = s.moves

    @unchecked
    def _best_appraised_(self, s: State) -> int:
        best = s.legal_moves[0]
        for a in s.legal_moves:
            best = a if self._values_[a] > self._values_[best] else best
        return int(best)

    @unchecked
    def _reward_(self, s_next: State) -> float:
        reward = self.dot_reward * (s_next.hunger == 0)
        for ghost in s_next.ghosts:
            reward += self.ghost_reward * ghost.eaten
        return self._shaped_(reward + self.win_reward * (s_next.event == CLEARED), s_next)

    @internal
    def _lesson_(self, s: State, a: int, reward: float, s_next: State) -> None:
        if self._appraised_at_ != s.moves:  # it explored, or a person moved
            self._appraise_(s)
        if s.moves == 0:
            self.memory.length = 0
        reward, best = self._reward_(s_next), self._best_appraised_(s)
        self.memory.add_move(self._seen_[a], s.features[a], reward, s_next.died)
        self.memory.add_best(self._gains_[best], self._risks_[best], a != best)
        self.alpha = self._alpha_.advance(self._episodes_, self.alpha)
        self.learn(s, a, reward, s_next)
        self._appraised_at_ = NEVER

    def _check_(self) -> None:
        for network in self.gain_network, self.risk_network:
            if not np.abs(network.rows[:FEATURES]).max() < DIVERGED:  # every step moves these
                raise DivergenceError("the network diverged, so nothing was saved. Lower --alpha")
