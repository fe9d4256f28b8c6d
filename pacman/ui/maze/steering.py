"""From key presses to moves."""

import pygame

from pacman.core.moves import STOP
from pacman.maze.state import State
from pacman.ui.scene import DIRECTION_KEYS

TAP_TURNS = 3  # how long a released key waits for its junction


class Steering:
    def __init__(self, patience: int = TAP_TURNS) -> None:
        self._patience = patience
        self.release()

    def release(self) -> None:
        self._held: list[int] = []
        self._tap, self._tap_turns = STOP, 0

    @property
    def wants_to_move(self) -> bool:
        return bool(self._held or self._tap_turns)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.WINDOWFOCUSLOST:  # the key's release would go to another window
            self.release()
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in DIRECTION_KEYS:
            if event.type == pygame.KEYUP:
                self._held = [key for key in self._held if key != event.key]
            elif event.key not in self._held:
                self._held.append(event.key)
                self._tap, self._tap_turns = DIRECTION_KEYS[event.key], self._patience

    def wishes(self) -> tuple[int, int]:
        """The move tapped and the move held; STOP for none."""
        held = DIRECTION_KEYS[self._held[-1]] if self._held else STOP
        return self._tap if self._tap_turns else STOP, held

    def made(self, move: int) -> None:
        """A turn has passed."""
        self._tap_turns = 0 if move == self._tap else max(0, self._tap_turns - 1)

    def move(self, state: State) -> int:
        """Pacman's: the latest wish that the walls allow; failing that, straight on."""
        move = next((m for m in (*self.wishes(), state.heading) if m in state.legal_moves), STOP)
        self.made(move)
        return move
