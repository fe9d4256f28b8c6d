"""Turns, which are instant, spread over time: where everyone is between two states."""

from dataclasses import dataclass

from pacman.core.moves import DX, DY, EAST, NORTH, SOUTH, STOP, WEST
from pacman.maze import arcade, rules
from pacman.maze.board import CLEARED, DIED, NOTHING, Ghost
from pacman.maze.geometry import CAPSULE, DOT, EMPTY
from pacman.maze.state import State
from pacman.ui import theme

Place = tuple[float, float]  # in cells; during a wrap-around it lies outside the maze
FINALE_SECONDS = 1.4
POPUP_SECONDS = 1.2
BITE = 0.6  # how far into a turn a dot is eaten


@dataclass(frozen=True)
class Popup:
    text: str
    color: theme.Color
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
        cell = before.next_cell(after.move)
        item, sounds = before.items[cell], []
        if item != EMPTY:
            sounds.append(("dot up", "dot down")[after.dots_left % 2] if item == DOT else "capsule")
        if before.fruit and cell == before.fruit_cell:
            sounds.append("fruit")
        if any(ghost.eaten for ghost in after.ghosts):
            sounds.append("ghost")
        place = self.pacman_place(1.0)
        if points := round(after.score - before.score) - _everyday_points(after, item):
            color = theme.GHOSTS[1] if "fruit" in sounds else theme.CYAN
            self.popups.append(
                Popup(f"{points:+}", theme.RED if points < 0 else color, place, self.time)
            )
        if after.lives + after.died > before.lives:
            self.popups.append(Popup("1UP", theme.GREEN, (place[0], place[1] + 1.2), self.time))
            sounds.append("extra life")
        return sounds + {DIED: ["death"], CLEARED: ["win"]}.get(after.event, [])

    @property
    def mood(self) -> str:
        """The name of the sound that goes on beneath the others."""
        state = self.after
        if any(is_eyes(ghost) for ghost in state.ghosts):
            return "eyes"
        if any(ghost.scared for ghost in state.ghosts):
            return "fright"
        return "tense" if 3 * state.dots_left < state.maze.dot_count else "calm"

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
    def setting(self) -> State:
        """Whose maze and ghosts to show. The next level may have others."""
        return self.after if self.settled else self.before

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
        if self.settled:
            return resting_place(self.after, index)
        x, y = resting_place(self.before, index)
        legs = self._legs(index)
        left = self.progress * sum(length for _, length in legs)
        for move, length in legs:
            gone = min(left, length)
            x, y, left = x + gone * DX[move], y + gone * DY[move], left - gone
        return x, y

    def _legs(self, index: int) -> list[tuple[int, float]]:
        """The way that a ghost went in this turn, as moves and their lengths in cells."""
        before, after = self.before, self.after
        if index >= after.ghosts_moved:
            return []
        old, new = before.ghosts[index], after.ghosts[index]
        if new.move == STOP or (new.eaten and not new.waiting):  # the latter is home at once
            return []
        if after.event != NOTHING:  # by now it is back at its start
            return [(new.move, 0.5 if old.scared or old.halfway else 1.0)]
        # Taken from the result: it may have snapped back, or gone two cells round a corner.
        (x, y), (to_x, to_y) = resting_place(before, index), resting_place(after, index)
        dx, dy = _shortest(to_x - x, after.maze.width), _shortest(to_y - y, after.maze.height)
        legs = [(EAST if dx > 0 else WEST, abs(dx)), (NORTH if dy > 0 else SOUTH, abs(dy))]
        return legs if DX[new.move] else legs[::-1]


def _shortest(difference: float, side: int) -> float:
    """It may have wrapped around."""
    return difference - side * round(difference / side) if abs(difference) > 2.5 else difference


def _everyday_points(state: State, item: int) -> int:
    """What a turn brings without any fuss being made of it."""
    points = rules.DOT_POINTS * int(item == DOT)
    if state.rules.is_arcade:
        return points + arcade.CAPSULE_POINTS * int(item == CAPSULE)
    return points - rules.MOVE_COST


def is_eyes(ghost: Ghost) -> bool:
    return ghost.waiting > 0 and ghost.cell != ghost.start


def resting_place(state: State, index: int) -> Place:
    ghost = state.ghosts[index]
    x, y = state.position(ghost.cell)
    ahead = 0.5 * ghost.halfway
    return x + ahead * DX.item(ghost.heading), y + ahead * DY.item(ghost.heading)
