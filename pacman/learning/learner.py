"""What surrounds a learning rule: its step size, the reward that it is given, and exploration."""

from typing import cast

from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import InputError
from pacman.jit import compiled, inlined, internal, primitives, unchecked, virtual
from pacman.learning import tuning
from pacman.learning.novelty import Novelty
from pacman.learning.rates import Rate, decayed
from pacman.learning.reading import is_bundled
from pacman.learning.settings import Setting, setting
from pacman.learning.values import GreedyAgent, argmax

NO_CAP = 1e9
CURIOSITY = Setting(
    0.0,
    "in training, an untried move looks this much better; 0 if epsilon or ne is given",
    0,
    1e9,
    yields_to=("epsilon", "ne"),
)
BOREDOM = Setting(0.05, "the share of that which one try uses up", 1e-6, 1, needs="curiosity")


class Learner(GreedyAgent, tuning=tuning.learner):
    """In `learn` and `finish`, `alpha` is the step size for that very update."""

    gamma: float = setting(0.9, "the discount", 0, 1)
    alpha: float = setting(0.1, "the step size", 0, 1)
    alpha_halflife: float = setting(0.0, "updates after which α is halved; 0 keeps it constant")
    reward_cap: float = setting(NO_CAP, "in training, a move's reward counts up to this", 0, NO_CAP)
    move_bonus: float = setting(0.0, "in training, this is added to each move's reward", 0, 1e9)
    win_bonus: float = setting(0.0, "in training, this is added to a winning move's reward", 0, 1e9)
    death_cost: float = setting(
        0.0, "in training, what losing a life or the game costs extra", 0, 1e9
    )

    _alpha_: Rate

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        self._alpha_ = Rate()

    def _enter_(self, learning: bool) -> None:
        self._alpha_.enter(self.alpha, self.alpha_halflife)

    def _leave_(self, learning: bool) -> None:
        self.alpha, self.alpha_halflife = self._alpha_.leave(
            self.alpha if learning else self._alpha_.latest
        )

    @inlined
    def _shaped_(self, reward: float, s_next: AnyState) -> float:
        reward = min(reward, self.reward_cap) + self.move_bonus
        if s_next.terminal | s_next.died:
            is_fatal = s_next.died | (not s_next.won)
            reward += self.win_bonus * s_next.won - self.death_cost * is_fatal
        return reward

    @internal
    def _lesson_(self, s: AnyState, a: int, reward: float, s_next: AnyState) -> None:
        self.learn(s, a, self._shaped_(reward, s_next), s_next)

    @unchecked
    def _finish_(self, s: AnyState) -> None:
        self.alpha = self._alpha_.advance(self._episodes_, self.alpha)
        self.finish(s)
        self._episodes_ += 1

    @internal
    def _conclude_(self, s: AnyState) -> None:
        self._finish_(s)


class ExploringLearner(Learner):
    """`epsilon` is the chance for this very episode, and so 0 in evaluation."""

    epsilon: float = setting(0.05, "the chance of a random move in training", 0, 1)
    epsilon_halflife: float = setting(0.0, "episodes after which ε is halved; 0 keeps it constant")
    curiosity: float = cast(float, CURIOSITY)
    boredom: float = cast(float, BOREDOM)

    _epsilon_: Rate
    _novelty_: Novelty
    _may_be_curious_: bool  # it is in training, and something may still be new
    _explores_own_way_: bool  # so it can't be relied on to stop in evaluation

    @virtual
    def explore(self, s: AnyState) -> int:
        """ε-greedy: now and then any move, and otherwise the best."""
        if self.random.uniform() < self.epsilon and self.learning:
            return int(s.legal_moves[self.random.below(len(s.legal_moves))])
        return self._curious_move_(s) if self._is_curious_(s) else self.best_move(s)

    @compiled
    def act(self, s: AnyState) -> int:
        is_skipped = self._explores_own_way_ and not self.learning
        return self.best_move(s) if is_skipped else self.explore(s)

    def _prepare_(self, world: World) -> None:
        super()._prepare_(world)
        if self.curiosity and not world.rows:
            raise InputError(
                f"curiosity needs states that can be listed, unlike the {world.kind}'s"
            )
        self._epsilon_, self._explores_own_way_ = Rate(), not is_bundled(type(self).explore)
        self._novelty_ = Novelty((world.rows or 0) if self.curiosity else 0, world.moves)

    @unchecked
    def _is_curious_(self, s: AnyState) -> bool:
        return self._may_be_curious_ and self._novelty_.most(s) * self.curiosity > 0

    @internal
    def _curious_move_(self, s: AnyState) -> int:
        moves = s.legal_moves
        appeal = primitives.scratch(len(moves))
        for i, a in enumerate(moves):
            appeal[i] = self.q(s, a) + self.curiosity * self._novelty_.of(s, a)
        return int(moves[argmax(appeal, self.random)])

    @unchecked
    def _note_try_(self, s: AnyState, a: int, s_next: AnyState) -> None:
        if self._is_curious_(s):
            self._novelty_.fade(s, a, s_next, self.boredom)

    def _enter_(self, learning: bool) -> None:
        super()._enter_(learning)
        self._may_be_curious_ = learning and not self._novelty_.is_spent(self._world_)
        self._epsilon_.enter(self.epsilon, self.epsilon_halflife)
        now = decayed.function(self.epsilon, self.epsilon_halflife, self._episodes_)  # type: ignore[attr-defined]
        self.epsilon = self._epsilon_.latest = now if learning else 0.0

    def _leave_(self, learning: bool) -> None:
        super()._leave_(learning)
        self._may_be_curious_ = False
        present = self.epsilon if learning else self._epsilon_.latest
        self.epsilon, self.epsilon_halflife = self._epsilon_.leave(present)

    @internal
    def _conclude_(self, s: AnyState) -> None:
        self._finish_(s)
        self.epsilon = self._epsilon_.advance(self._episodes_, self.epsilon)


def reshaping(agent: object) -> str:
    """How the reward that it learns from differs from the world's; empty if it doesn't."""
    if not isinstance(agent, Learner):
        return ""
    parts = [f"at most {agent.reward_cap:,g} a move (reward_cap)"] * (agent.reward_cap < NO_CAP)
    parts += [f"plus {agent.move_bonus:,g} a move (move_bonus)"] * bool(agent.move_bonus)
    parts += [f"plus {agent.win_bonus:,g} for a win (win_bonus)"] * bool(agent.win_bonus)
    parts += [f"less {agent.death_cost:,g} for a death (death_cost)"] * bool(agent.death_cost)
    if bonus := getattr(agent, "approach_bonus", 0):
        parts.append(f"plus or minus {bonus:,g} for a step to or from a dot (approach_bonus)")
    return ", ".join(parts)
