"""From key presses to Pacman's moves."""

import pygame

from pacman.core.moves import STOP
from pacman.maze.state import State
from pacman.ui.scene import DIRECTION_KEYS

TAP_TURNS = 3  # how long a released key waits for its junction


class Steering:
    def __init__(self) -> None:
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
                self._tap, self._tap_turns = DIRECTION_KEYS[event.key], TAP_TURNS

    def move(self, state: State) -> int:
        """The latest wish that the walls allow; failing that, straight on."""
        tapped = [self._tap] if self._tap_turns else []
        self._tap_turns = max(0, self._tap_turns - 1)
        held = [DIRECTION_KEYS[key] for key in self._held[-1:]]
        move = next((m for m in (*tapped, *held, state.heading) if m in state.legal_moves), STOP)
        if move == self._tap:
            self._tap_turns = 0
        return move
