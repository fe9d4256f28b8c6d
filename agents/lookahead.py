import math
from typing import TYPE_CHECKING, Annotated

from pacman import FAR, Explanation, MazeWorld, State, compiled, find_agent, setting, tuning
from pacman.core.moves import NAMES, REVERSE
from pacman.jit import Array, inlined, primitives, virtual
from pacman.maze.memory import NOT_FOUND, SearchMemory

if TYPE_CHECKING:
    from agents.rollout import Rollout
else:
    Rollout = find_agent("rollout")

DEEPEST = 200
FEW_GAMES = 8  # a line that fewer games take is too rare for its detours to matter
NEGLIGIBLE = 0.05  # deaths, among all the games that reach a state
PATIENCE = 100  # turns without a dot, after which a detour costs double
LATER = 0.995  # what happens a turn later counts for this much


class _Recursive(Rollout):
    """Compiled methods can call each other in a circle only by way of a virtual one."""

    @virtual
    def state_cost(self, ply: int, first: int, games: int, turns: int, bound: float) -> float:
        return 0.0

    @inlined
    def deeper(self, ply: int, first: int, games: int, turns: int, bound: float) -> float:
        return self.state_cost(ply + 1, first, games, turns, bound)


class Lookahead(_Recursive, tuning=tuning.search):
    """Learns as policysearch does, then searches for the move that is least likely to kill it.

    Expectimax, on the real rules and the ghosts' true chances. A death costs 1.

        cost(s) = min cost(s, a)        cost(s, a) = detour + Σ P(s' | s, a) · cost(s')

    There are too many s' to try. So a few hundred imagined games start together, and each turn
    shares them out among its outcomes by their chances: likely futures are searched in detail.
    Of the moves within `margin` of the cheapest, the learned policy chooses.
    """

    search: bool = setting(True, "if false, it plays as the agent rollout does")
    detour: float = setting(0.0006, "the cost of a step away from the next dot; a death is 1", 0, 1)
    tail: int = setting(24, "the most turns for which a lone imagined game goes on", 1, DEEPEST)
    effort: int = setting(
        100, "turns imagined for each game, after which a state gets only one move", 1, 100_000
    )

    futures: Annotated[list[State], Array(State)]  # the line being searched, from the present on
    memory: SearchMemory
    luck: int = 0
    toll: float = 0.0  # what a detour costs in this search
    turns_to_spare: int = 0

    def setup(self, world: MazeWorld) -> None:
        self.futures = [world.new_state() for _ in range(min(self.depth, DEEPEST) + 1)]
        self.memory = SearchMemory()

    @compiled
    def act(self, s: State) -> int:
        if s.moves == 0 and not self.learning:  # so that no game depends on an earlier one
            self.memory.forget()
        best = self.best_move(s)
        if not self.is_in_doubt(s, best):
            return best
        return self.searched(s, best) if self.search else self.rolled_out(s, best)

    @compiled
    def searched(self, s: State, favourite: int) -> int:
        primitives.overwrite(self.futures[0], s)
        self.luck = self.new_luck()
        # Hunger makes it bolder, or it would circle a risky dot for ever. A hunt is no detour.
        toll = min(self.detour * (1 + (s.hunger / PATIENCE) ** 2), 0.9 / self.depth)
        self.toll = toll if s.prospect(favourite).prey == FAR else 0.0

        lowest = self.appraise(favourite, math.inf)
        if lowest <= self.margin:
            return favourite
        for move in s.legal_moves:
            if move != favourite:
                lowest = min(lowest, self.appraise(move, lowest + self.margin + 1e-9))
        best, preference = favourite, -math.inf
        for move in s.legal_moves:
            if self.risk[move] <= lowest + self.margin and self.q(s, move) > preference:
                best, preference = move, self.q(s, move)
        return best

    @compiled
    def appraise(self, move: int, bound: float) -> float:
        games, turns = self.rollouts * self.rounds, min(self.depth, len(self.futures) - 1)
        self.turns_to_spare = self.effort * games
        self.risk[move] = self.move_cost(0, move, 0, games, turns, bound)
        return float(self.risk[move])

    @compiled
    def move_cost(
        self, ply: int, move: int, first: int, games: int, turns: int, bound: float
    ) -> float:
        """cost(s, a) in `futures[ply]`, by the imagined games numbered from `first` on.

        It gives up on reaching `bound`, since another move is then known to be cheaper.
        """
        s, s_next = self.futures[ply], self.futures[ply + 1]
        self.random.restart(self.luck, first, ply)  # each move meets the same luck: a fair contest
        offset = self.random.uniform()
        cost, done = self.toll * (self.seeks_dot(s, games) and s.approach(move) < 0), 0
        while done < games and cost < bound:
            # The games lie evenly from 0 to 1, and each outcome takes those along its stretch.
            primitives.overwrite(s_next, s)
            end = s_next.imagine_at(move, (done + offset) / games)
            share = max(1, min(games, math.ceil(end * games - offset)) - done)
            self.turns_to_spare -= 1
            if s_next.died:
                cost += share / games
            elif not s_next.terminal:
                weight = LATER * share / games
                left = turns - 1 if share > 1 else min(turns - 1, self.tail)
                cost += weight * self.deeper(
                    ply, first + done, share, left, (bound - cost) / weight
                )
            done += share
        return cost

    @compiled
    def state_cost(self, ply: int, first: int, games: int, turns: int, bound: float) -> float:
        """cost(s) for `futures[ply]`, over that many more turns; or `bound`, if that is less."""
        s = self.futures[ply]
        if turns == 0:
            return 0.0
        seeks_dot = self.seeks_dot(s, games)
        key = self.memory.key(s, seeks_dot)
        cost = self.memory.recall(key, bound, games, turns)
        if cost != NOT_FOUND:
            return cost
        cost, untried = bound, s.legal
        while untried and (untried == s.legal or cost * games > NEGLIGIBLE):
            move = self.most_promising(s, untried, seeks_dot)
            cost = min(cost, self.move_cost(ply, move, first, games, turns, cost))
            untried = untried & ~(1 << move) if self.turns_to_spare > 0 else 0
        self.memory.note(key, cost, bound, games, turns)
        return cost

    @compiled
    def seeks_dot(self, s: State, games: int) -> bool:
        """Detours count until the line has eaten a dot. From then on, it need only survive."""
        is_hungry = s.dots_left == self.futures[0].dots_left
        return is_hungry and self.toll > 0 and games >= min(FEW_GAMES, self.rollouts)

    @compiled
    def most_promising(self, s: State, untried: int, seeks_dot: bool) -> int:
        """A guess that only saves time: once a move costs nothing, the rest needn't be tried."""
        best, highest = 0, -math.inf
        for move in s.legal_moves:
            if untried >> move & 1:
                cell = s.next_cell(move)
                room = min(s.distance_to_ghost(cell), 8)
                promise = room - 3.0 * (room > 3 and s.in_dead_end(cell))
                if room > 1:
                    promise += 2.5 * (move != REVERSE[s.heading])
                    promise += 10 * (seeks_dot and s.approach(move) > 0)
                if promise > highest:
                    best, highest = move, promise
        return best

    def explain(self, s: State) -> Explanation:
        explanation = super().explain(s)
        costs = {a: self.risk[a] for a in s.legal_moves if not math.isnan(self.risk[a])}
        if self.search and costs:
            enough = min(costs.values()) + self.margin  # past this, it gave up on a move
            shown = (
                f"{NAMES[a]} {'≥' * int(cost > enough)}{cost:.1%}" for a, cost in costs.items()
            )
            explanation.note = (
                f"Deaths and detours foreseen, which overrule the sums: {', '.join(shown)}."
            )
        return explanation
