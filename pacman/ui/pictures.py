"""Frames and animations, which need no display; and a bare window for Gymnasium."""

from collections.abc import Iterator
from typing import cast

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image
from pygame import Surface

from pacman import limits
from pacman.api import GridRun, GymRun
from pacman.core import files
from pacman.core.moves import EAST, LETTERS
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.errors import InputError
from pacman.experiments.plots import check_plot_path
from pacman.gridworld.world import GridWorld
from pacman.gym.world import GymWorld, SteppedWorld
from pacman.learning.measures import Estimates
from pacman.learning.run import AnyRun, Run
from pacman.maze.geometry import Maze
from pacman.maze.state import State
from pacman.maze.world import MazeWorld
from pacman.storage.replays import Replay
from pacman.ui import environment, sprites
from pacman.ui.animation import image_of, save_image, write_gif
from pacman.ui.app import open_window
from pacman.ui.canvas import Canvas, new_surface
from pacman.ui.display import has_display
from pacman.ui.grid import figures
from pacman.ui.grid.cells import Cells
from pacman.ui.grid.frame import Frame, margins
from pacman.ui.grid.palette import DARK, palette_named
from pacman.ui.grid.snapshot import VALUES, Snapshot, view_named
from pacman.ui.grid.terrain import draw_terrain
from pacman.ui.grid.view import draw_view
from pacman.ui.maze.screen import MazeScreen
from pacman.ui.maze.stage import Stage
from pacman.ui.maze.tutor import Tutor
from pacman.ui.maze.updating import UpdateScene
from pacman.ui.maze.view import MazeView
from pacman.ui.pen import ScreenPen
from pacman.ui.theme import BACKGROUND

GIF_SIZE, GIF_SIZE_WITH_PANEL = (560, 480), (880, 480)
GIF_FRAMES = 900  # a longer game is shown faster, which bounds the time and the memory
FRAME_MS = 60
STILL_SIZE, STILL_SIZE_WITH_PANEL = (1280, 1080), (1920, 1080)


class Camera:
    """Pictures of a world's states, whose longer side is about `side` pixels."""

    def __init__(self, world: World | Maze, side: int) -> None:
        assert isinstance(world, GridWorld | MazeWorld | Maze)
        layout = world.layout
        cell = max(1, side // max(layout.width, layout.height))
        left, top, bottom = margins(world.layout) if isinstance(world, GridWorld) else (0, 0, 0)
        size = cell * layout.width + left, cell * layout.height + top + bottom
        self.canvas = Canvas(new_surface(size), 1.0)
        self.view: Frame | MazeView
        if isinstance(world, GridWorld):
            pen, self.view = ScreenPen(self.canvas), Frame(self.canvas.area, world.mdp, 1.0)
            limit = float(np.abs(world.mdp.payoffs).max(initial=0.1))
            blank = Estimates(np.full(world.rows, np.nan), None, None)
            cells = Cells(pen, self.view, DARK, limit)
            cells.values(blank)
            draw_terrain(pen, self.view, DARK, cells.grounds)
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
        return np.array(image_of(self.shoot(state)))


class Monitor:
    """A window that shows what it is given. With no display it shows nothing."""

    def __init__(self, world: World, side: int, fps: int) -> None:
        self.camera, self.fps, self.clock = Camera(world, side), fps, pygame.Clock()
        self.window = open_window(self.camera.canvas.area.size) if has_display() else None

    def show(self, state: AnyState) -> None:
        if self.window and not pygame.display.get_init():  # another environment has quit pygame
            self.window = open_window(self.camera.canvas.area.size)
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
        canvas = Camera(subject.world, size).canvas
        canvas.surface.fill(BACKGROUND)
        draw_view(ScreenPen(canvas), canvas.area, Snapshot.of(cast(GridRun, subject)), VALUES, DARK)
        return image_of(canvas.surface)
    state = subject.world.new_state() if isinstance(subject, Run) else subject
    if not isinstance(state, State):
        raise InputError(f"draw takes a run or a maze state, not a {type(subject).__name__}")
    return image_of(Camera(state.maze, size).shoot(state))


def check_maze_style(view: str | None, theme: str) -> None:
    if view is not None or palette_named(theme) is not DARK:
        raise InputError("views and the light theme are for grids: a maze is drawn in one way")


def save_picture(
    subject: AnyRun | State, path: files.PathLike, view: str | None = None, theme: str = "dark"
) -> None:
    """A grid run in one of the window's views, a maze state, or a maze run's first position.

    The name says whether it is PNG, SVG or PDF.
    """
    check_plot_path(path)
    if isinstance(subject, Run) and isinstance(subject.world, GridWorld):
        style = view_named(VALUES if view is None else view), palette_named(theme)
        return figures.save_picture(Snapshot.of(cast(GridRun, subject)), path, *style)
    if not isinstance(subject, Run | State):
        kind = type(subject).__name__
        raise InputError(f"save_picture takes a run or a maze state, not a {kind}")
    check_maze_style(view, theme)
    if isinstance(subject, Run) and isinstance(subject.world, GymWorld | SteppedWorld):
        return environment.save_picture(cast(GymRun, subject), path)
    save_maze_picture(subject, path)


def save_maze_picture(subject: AnyRun | State, path: files.PathLike, game: int = 0) -> None:
    """Its glow is made of pixels, so an SVG or a PDF holds it as an image."""
    if isinstance(subject, Run) and isinstance(subject.world, MazeWorld):
        save_image(_opening(subject, game), path)
    else:
        save_image(draw(subject, max(STILL_SIZE)), path)


def save_update_picture(tutor: Tutor, path: files.PathLike) -> None:
    canvas = Canvas(new_surface(STILL_SIZE_WITH_PANEL), 1.5)
    UpdateScene(tutor).draw(canvas, canvas.inset(canvas.area, 10))
    save_image(image_of(canvas.surface), path)


def _opening(run: AnyRun, game: int) -> Image.Image:
    loop = run.loop()
    loop.episode = game
    loop.begin()
    screen = MazeScreen(loop.state.copy())
    screen.chosen, screen.explanation = loop.next_move(), loop.explain()
    screen.explaining, screen.close_up = screen.explanation is not None, False
    canvas = Canvas(new_surface(STILL_SIZE_WITH_PANEL if screen.explaining else STILL_SIZE), 1.5)
    screen.draw(canvas, canvas.inset(canvas.area, 10), {}, f"{run.agent_name} on {run.world.name}")
    return image_of(canvas.surface)


def save_gif(
    subject: Replay | AnyRun, path: files.PathLike, view: str | None = None, theme: str = "dark"
) -> None:
    """A recorded game, with the agent's explanation if it has one; or how a grid run's values
    came about, sweep by sweep or over its training.
    """
    files.check_writable(path)
    if isinstance(subject, Run) and isinstance(subject.world, GridWorld):
        style = view_named(VALUES if view is None else view), palette_named(theme)
        return figures.save_gif(cast(GridRun, subject), path, *style)
    if isinstance(subject, Run) and isinstance(subject.world, GymWorld | SteppedWorld):
        check_maze_style(view, theme)
        return environment.save_gif(cast(GymRun, subject), path)
    if not isinstance(subject, Replay):
        raise InputError("save_gif takes a game from pacman.record(run), or a run outside the maze")
    check_maze_style(view, theme)
    write_gif(path, replay_frames(subject, GIF_FRAMES), replay_frames(subject, 12), FRAME_MS)


def replay_frames(replay: Replay, most: int) -> Iterator[Image.Image]:
    playback, turns = replay.play(), len(replay.turns)
    screen = MazeScreen(playback.state_at(0))
    screen.explaining, screen.close_up = any(replay.explanations), False
    canvas = Canvas(new_surface(GIF_SIZE_WITH_PANEL if screen.explaining else GIF_SIZE), 0.8)
    turn_seconds = FRAME_MS / 1000 * (2 if 2 * turns <= most else 1)

    def shoot(position: int) -> Image.Image:
        screen.explanation = replay.explanation_at(position)
        screen.chosen = LETTERS.index(replay.turns[position][0]) if position < turns else None
        canvas.surface.fill(BACKGROUND)
        screen.draw(canvas, canvas.inset(canvas.area, 10), {"TURN": str(position)}, replay.title)
        return image_of(canvas.surface)

    yield shoot(0)
    stride = max(1, -(-turns // most))
    for position in reversed(range(turns, 0, -stride)):
        if stride > 1:
            screen.stage.show(playback.state_at(position - 1))
        screen.stage.play(playback.state_at(position))
        while not screen.stage.idle:
            screen.stage.advance(FRAME_MS / 1000 + 1e-9, turn_seconds)
            yield shoot(position)
