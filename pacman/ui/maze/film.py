"""One state after another as an array of pixels. Only what has changed is drawn again."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from pacman.maze.state import State
from pacman.ui.canvas import new_surface
from pacman.ui.maze.stage import Stage
from pacman.ui.maze.view import Mark, MazeView

MOST_POSES = 50_000


class Film:
    """The pictures that `view` draws of states at rest."""

    def __init__(self, view: MazeView, first: State) -> None:
        self._view, self._stage = view, Stage(first)
        self._surface = new_surface(view.area.size)  # pygame blends quickly only in 32 bits
        self._pixels = np.zeros((view.area.h, view.area.w, 3), np.uint8)
        self._print = pygame.image.frombuffer(self._pixels.data, view.area.size, "RGB")
        self._level, self._items = 0, b""
        self._floor = self._surface
        self._capsules: list[Mark] = []
        self._covered: list[Rect] = []
        self._poses: dict[object, list[Mark]] = {}

    def pixels(self, state: State) -> NDArray[np.uint8]:
        """The next call overwrites the array."""
        self._stage.show(state)
        stale = self._covered + self._renew_floor(state)
        marks = self._capsules + self._figures(state)
        self._covered = [box for _, box in marks]
        self._surface.blits([(self._floor, box, box) for box in stale], False)
        self._surface.fblits(marks)
        self._print.blits([(self._surface, box, box) for box in stale + self._covered], False)
        return self._pixels

    def _renew_floor(self, state: State) -> list[Rect]:
        """Returns the parts that have changed."""
        view, level, items = self._view, state.level, state.items.tobytes()
        if level == self._level and items == self._items:
            return []
        self._floor, changed = view.floor(level, state.items)
        capsules = slice(view.maze.dot_count, None)
        if items[capsules] != self._items[capsules]:
            self._capsules = view.capsule_marks(state.items, self._stage.time)
        self._level, self._items = level, items
        return changed

    def _figures(self, state: State) -> list[Mark]:
        """Working out a figure's look and place takes longer than drawing it, so they are kept."""
        view, stage, poses = self._view, self._stage, self._poses
        if len(poses) > MOST_POSES:
            poses.clear()
        pose: object = "Pacman", state.pacman, state.heading
        if pose not in poses:
            poses[pose] = view.pacman_marks(stage)
        marks = view.fruit_marks(stage) + poses[pose]
        for index, ghost in enumerate(state.ghosts):
            if (pose := (index, bytes(ghost))) not in poses:
                poses[pose] = view.ghost_marks(stage, index)
            marks += poses[pose]
        return marks
