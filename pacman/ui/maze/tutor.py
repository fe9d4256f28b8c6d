"""A learner in the maze, one update at a time, apart from how it looks."""

from dataclasses import dataclass

from pacman.api import MazeRun
from pacman.core.moves import NAMES
from pacman.errors import InputError
from pacman.learning.loop import Loop
from pacman.learning.updates import Update, WeightChanges, advance_and_watch_weights, shows_updates
from pacman.ui.theme import number, signed, term

DIFFERENCE = "difference = r + γ · max Q(s′, a′) − Q(s, a)"
OTHER_DIFFERENCE = "difference = r + γ · (what it expects of s′) − Q(s, a)"
WEIGHT_RULE = "w ← w + α · difference · f"
MOVES_AT_ONCE = 10_000  # Ctrl-C gets through between these


@dataclass(frozen=True)
class Lesson:
    heading: str
    update: Update
    changes: WeightChanges | None

    @property
    def rule(self) -> str:
        update = self.update
        if update.difference is not None:
            return DIFFERENCE if update.is_greedy else OTHER_DIFFERENCE
        if update.old == update.new:
            return "This move left its own Q value as it was"
        return "This rule is not the lecture's, so here is what it did"

    @property
    def formula(self) -> str:
        update = self.update
        if update.future is None or update.difference is None:
            return f"{self.effect}, after a reward of {number(update.reward, 2)}"
        target = f"{number(update.reward, 2)} + {update.gamma:g} × {term(update.future)}"
        return f"{target} − {term(update.old)} = {number(update.difference, 2)}"

    @property
    def effect(self) -> str:
        return f"Q(s, a): {number(self.update.old, 2)} → {number(self.update.new, 2)}"


class Tutor:
    def __init__(self, run: MazeRun) -> None:
        if not run.learns or not shows_updates(run.agent):
            raise InputError(
                f"{run.agent_name} doesn't learn Q values, so it has no updates to show"
            )
        self.run, self.loop = run, run.loop(learning=True)
        self.lesson: Lesson | None = None
        self.loop.begin()
        run.world.compile_rules()
        self.loop.compile(Loop._decide, Loop._step, Loop._digest)  # so the first step is prompt

    @property
    def episode(self) -> int:
        return self.loop.episode + self.loop.playing

    @property
    def progress(self) -> str:
        return f"episode {self.episode:,}, move {self.loop.state.moves:,}"

    def begin(self) -> None:
        self.loop.begin()
        self.lesson = None

    def step(self, move: int | None = None) -> None:
        """The agent's own move, or a legal one that is given. It learns from either alike."""
        loop = self.loop
        if not loop.playing:
            loop.begin()
        if move is not None:
            loop.choice = move
        went = f"{'It' if move is None else 'You'} went {NAMES[loop.next_move()]}"
        update, changes = advance_and_watch_weights(loop)
        fate = " and won" if loop.state.won else " and got caught" if loop.state.died else ""
        heading = f"{went}{fate}, for {signed(loop.reward)}"
        if update.reward != loop.reward:
            heading += f", which it counts as {signed(update.reward)}"
        self.lesson = Lesson(heading, update, changes)

    def hurry(self, moves: int, last_episode: int = 2**62) -> None:
        """Learn unwatched."""
        end, self.lesson = self.loop.moves + moves, None
        while self.loop.moves < end and self.loop.episode < last_episode:
            self.loop.advance(min(end - self.loop.moves, MOVES_AT_ONCE), last_episode)
