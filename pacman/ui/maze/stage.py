"""Turns, which are instant, spread over time: where everyone is between two states."""

from dataclasses import dataclass

from pacman.core.moves import DX, DY, STOP
from pacman.maze import rules
from pacman.maze.board import CLEARED, DIED, NOTHING
from pacman.maze.geometry import CAPSULE, DOT
from pacman.maze.state import State

Place = tuple[float, float]  # in cells; during a wrap-around it lies outside the maze
FINALE_SECONDS = 1.4
POPUP_SECONDS = 1.0
BITE = 0.6  # how far into a turn a dot is eaten


@dataclass(frozen=True)
class Popup:
    text: str
    place: Place
    born: float


class Stage:
    def __init__(self, state: State) -> None:
        self.time = 0.0  # for everything that pulses and wiggles
        self.show(state)

    def show(self, state: State) -> None:
        """Jump to a state."""
        self.before = self.after = state
        self.progress = self.finale = 1.0
        self.popups: list[Popup] = []

    def play(self, after: State) -> list[str]:
        """Start the turn that leads to `after`. Returns the names of its sounds."""
        before = self.after
        self.before, self.after = before, after
        self.progress, self.finale = 0.0, 1.0 if after.event == NOTHING else 0.0
        item = before.items[before.next_cell(after.move)]
        sounds = [("dot up", "dot down")[after.dots_left % 2]] if item == DOT else []
        sounds += ["capsule"] * int(item == CAPSULE)
        place = self.pacman_place(1.0)
        if eaten := sum(ghost.eaten for ghost in after.ghosts):
            self.popups.append(Popup(f"+{eaten * rules.GHOST_POINTS}", place, self.time))
            sounds.append("ghost")
        elif after.event == CLEARED:
            self.popups.append(Popup(f"+{rules.WIN_POINTS}", place, self.time))
        elif after.event == DIED:
            self.popups.append(Popup(f"−{before.score - after.score:.0f}", place, self.time))
        return sounds + {DIED: ["death"], CLEARED: ["win"]}.get(after.event, [])

    @property
    def idle(self) -> bool:
        return self.progress == self.finale == 1

    def advance(self, seconds: float, turn_seconds: float, haste: float = 1.0) -> float:
        """Let time pass. Returns what is left over once the turn has been shown."""
        used = min(seconds, (1 - self.progress) * turn_seconds)
        self.progress = 1.0 if used < seconds else min(1.0, self.progress + used / turn_seconds)
        ending = min(seconds - used, (1 - self.finale) * FINALE_SECONDS / haste)
        is_over = ending < seconds - used
        self.finale = 1.0 if is_over else min(1.0, self.finale + ending * haste / FINALE_SECONDS)
        self.time += used + ending
        self.popups = [popup for popup in self.popups if self.time < popup.born + POPUP_SECONDS]
        return max(0.0, seconds - used - ending) if self.idle else 0.0

    @property
    def settled(self) -> bool:
        """Everyone stands where `after` has them, which after a lost life is at their start."""
        return self.idle or self.before is self.after

    @property
    def shown(self) -> State:
        """Whose score to show: it changes as the dot goes into his mouth."""
        return self.after if self.progress > BITE else self.before

    @property
    def pacman(self) -> Place:
        after = self.after
        return after.position(after.pacman) if self.settled else self.pacman_place(self.progress)

    def pacman_place(self, progress: float) -> Place:
        x, y = self.before.position(self.before.pacman)
        return x + progress * DX[self.after.move], y + progress * DY[self.after.move]

    def ghost_place(self, index: int) -> Place:
        old, new = self.before.ghosts[index], self.after.ghosts[index]
        if self.settled:
            return resting_place(self.after, index)
        x, y = resting_place(self.before, index)
        if index >= self.after.ghosts_moved or new.eaten or new.move == STOP:
            return x, y
        if self.after.event == NOTHING:
            # The way it went, taken from the result: a recovering ghost may have snapped back.
            to_x, to_y = resting_place(self.after, index)
            stride = abs(to_x - x) + abs(to_y - y)
            stride = stride if stride <= 1 else 0.5 if new.scared else 1.0  # it wrapped around
        else:
            stride = 0.5 if old.scared else 1.0
        return x + self.progress * stride * DX[new.move], y + self.progress * stride * DY[new.move]


def resting_place(state: State, index: int) -> Place:
    ghost = state.ghosts[index]
    x, y = state.position(ghost.cell)
    ahead = 0.5 * ghost.halfway
    return x + ahead * DX[ghost.heading], y + ahead * DY[ghost.heading]
