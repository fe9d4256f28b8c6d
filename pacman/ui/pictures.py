"""Frames and animations, which need no display; and a bare window for Gymnasium."""

from collections.abc import Iterator

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image
from pygame import Surface

from pacman import limits
from pacman.core import files
from pacman.core.moves import EAST, LETTERS
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import InputError
from pacman.gridworld.world import GridWorld
from pacman.learning.measures import Estimates
from pacman.learning.run import AnyRun, Run
from pacman.maze.geometry import Maze
from pacman.maze.state import State
from pacman.maze.world import MazeWorld
from pacman.storage.replays import Replay
from pacman.ui import theme
from pacman.ui.app import open_window
from pacman.ui.canvas import Canvas, new_surface
from pacman.ui.display import has_display
from pacman.ui.grid.view import GridView
from pacman.ui.maze import sprites
from pacman.ui.maze.screen import MazeScreen
from pacman.ui.maze.stage import Stage
from pacman.ui.maze.view import MazeView

GIF_SIZE, GIF_SIZE_WITH_PANEL = (560, 480), (880, 480)
GIF_FRAMES = 900  # a longer game is shown faster, which bounds the time and the memory
FRAME_MS = 60


def _image(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


class Camera:
    """Pictures of a world's states, whose longer side is about `side` pixels."""

    def __init__(self, world: World | Maze, side: int) -> None:
        assert isinstance(world, GridWorld | MazeWorld | Maze)
        is_grid, layout = isinstance(world, GridWorld), world.layout
        cell = max(1, side // max(layout.width, layout.height))
        size = cell * layout.width + 22 * is_grid, cell * layout.height + 18 * is_grid
        self.canvas = Canvas(new_surface(size), 1.0)
        self.view: GridView | MazeView
        if isinstance(world, GridWorld):
            self.view = GridView(self.canvas, self.canvas.area, world.mdp)
            blank = Estimates(np.full(world.rows, np.nan), None, None)
            self.view.draw_values(
                self.canvas, blank, float(np.abs(world.mdp.payoffs).max(initial=0.1))
            )
            self._background = self.canvas.surface.copy()
        else:
            self.view = MazeView(world if isinstance(world, Maze) else world.first.maze)
            self.view.fit(self.canvas.area)

    def shoot(self, state: AnyState) -> Surface:
        surface = self.canvas.surface
        if isinstance(self.view, MazeView):
            self.view.draw(self.canvas, Stage(state))
        else:
            surface.blit(self._background)
            agent = sprites.pacman(max(3, round(self.view.cell * 0.6)), EAST, 35)
            surface.blit(agent, agent.get_rect(center=self.view.centre(state.x, state.y)))
        return surface

    def pixels(self, state: AnyState) -> NDArray[np.uint8]:
        return np.array(_image(self.shoot(state)))


class Monitor:
    """A window that shows what it is given. With no display it shows nothing."""

    def __init__(self, world: World, side: int, fps: int) -> None:
        self.camera, self.fps, self.clock = Camera(world, side), fps, pygame.Clock()
        self.window = open_window(self.camera.canvas.area.size) if has_display() else None

    def show(self, state: AnyState) -> None:
        if self.window and any(
            e.type in (pygame.QUIT, pygame.WINDOWCLOSE) for e in pygame.event.get()
        ):
            self.close()
        if self.window:
            screen, picture = self.window.get_surface(), self.camera.shoot(state)
            place = picture.get_rect().fit(screen.get_rect())
            screen.fill("black")
            screen.blit(pygame.transform.smoothscale(picture, place.size), place)
            self.window.flip()
            self.clock.tick(self.fps)

    def close(self) -> None:
        if self.window:
            self.window.destroy()
        self.window = None


def draw(subject: AnyRun | State, size: int = 640) -> Image.Image:
    """A picture of a maze state, a maze run's start, or a grid run's values. Notebooks show it."""
    size = limits.whole("size", size, 50, 8000)
    if isinstance(subject, Run) and isinstance(subject.world, GridWorld):
        camera, estimates = Camera(subject.world, size), subject.measures.estimates()
        assert isinstance(camera.view, GridView)
        limit = float(np.abs(subject.world.mdp.payoffs).max(initial=0.1))
        camera.view.draw_values(camera.canvas, estimates, limit)
        return _image(camera.canvas.surface)
    state = subject.world.new_state() if isinstance(subject, Run) else subject
    if not isinstance(state, State):
        raise InputError(f"draw takes a run or a maze state, not a {type(subject).__name__}")
    return _image(Camera(state.maze, size).shoot(state))


def save_gif(replay: Replay, path: files.PathLike) -> None:
    """The recorded game as an animation, with the agent's explanation if it has one."""
    files.check_writable(path)
    # One palette for all frames: colours don't flicker, and only what changed is stored.
    samples = [np.array(frame)[::2, ::2] for frame in _frames(replay, 12)]
    palette = Image.fromarray(np.concatenate(samples)).quantize(128, Image.Quantize.FASTOCTREE)
    frames = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in _frames(replay, GIF_FRAMES)
    )
    with files.atomic_write(path) as file:
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=FRAME_MS, loop=0
        )


def _frames(replay: Replay, most: int) -> Iterator[Image.Image]:
    playback, turns = replay.play(), len(replay.turns)
    screen = MazeScreen(playback.state_at(0))
    screen.explaining, screen.close_up = any(replay.explanations), False
    canvas = Canvas(new_surface(GIF_SIZE_WITH_PANEL if screen.explaining else GIF_SIZE), 0.8)
    turn_seconds = FRAME_MS / 1000 * (2 if 2 * turns <= most else 1)

    def shoot(position: int) -> Image.Image:
        screen.explanation = replay.explanation_at(position)
        screen.chosen = LETTERS.index(replay.turns[position][0]) if position < turns else None
        canvas.surface.fill(theme.BACKGROUND)
        screen.draw(canvas, canvas.inset(canvas.area, 10), {"TURN": str(position)}, replay.title)
        return _image(canvas.surface)

    yield shoot(0)
    stride = max(1, -(-turns // most))
    for position in reversed(range(turns, 0, -stride)):
        if stride > 1:
            screen.stage.show(playback.state_at(position - 1))
        screen.stage.play(playback.state_at(position))
        while not screen.stage.idle:
            screen.stage.advance(FRAME_MS / 1000 + 1e-9, turn_seconds)
            yield shoot(position)
