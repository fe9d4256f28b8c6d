"""Ways to turn a state into an observation."""

from typing import Annotated

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pacman import limits
from pacman.core.moves import DX, DY, REVERSE, STOP
from pacman.core.state import AnyState
from pacman.core.world import World
from pacman.envs.rendering import camera_for
from pacman.gridworld.world import GridState, GridWorld
from pacman.jit import Array, FloatCube, Indices, Struct, compiled, primitives, unchecked, virtual
from pacman.maze.arcade import MOST_DOUBLINGS, fruit_turns
from pacman.maze.board import Ghost
from pacman.maze.geometry import EMPTY
from pacman.maze.ghosts import CYCLE_TURNS
from pacman.maze.rules import SCARED_TURNS
from pacman.maze.state import State
from pacman.maze.world import MazeWorld

Rows = Annotated[NDArray[np.float32], Array(np.float32, 2)]  # one flat observation for each game
Row = Annotated[NDArray[np.float32], Array(np.float32)]
PICTURE_SIDE, SMALLEST_IMAGE = 336, 36
PLANE_COLORS = np.array(
    [[0, 0, 160], [0, 90, 0], [0, 150, 90], [160, 160, 0], [255, 0, 0], [0, 100, 255], [70, 0, 30]],
    np.float32,
)


class Observer(Struct):
    """Writes observations as rows of `length` numbers, which `shape` then puts in their form."""

    def __init__(self, world: World) -> None:
        self.space: spaces.Box | spaces.Discrete[np.int64]
        self.length = 0

    @classmethod
    def of(cls, world: World) -> "Observer":
        return cls(world)

    def _box(self, low: float, high: float, *shape: int) -> None:
        self.space, self.length = spaces.Box(low, high, shape, np.float32), int(np.prod(shape))

    @virtual
    def write(self, s: AnyState, rows: Rows, index: int) -> None:
        pass

    def shape(self, rows: Rows, states: list[AnyState]) -> NDArray[np.generic]:
        return rows.reshape(len(rows), *self.space.shape or ())


PACMAN_NUMBERS, GHOST_NUMBERS = 7, 5


class Compact(Observer):
    """Pacman, then each ghost, then a 1 for each dot and capsule that is still there."""

    # Looked up rather than computed: this is half the cost of a step.
    poses: Rows  # for each (cell, heading, halfway): x, y, and the heading's x and y
    per_life: float
    per_level: float

    def __init__(self, world: MazeWorld) -> None:
        start, maze = world.first, world.first.maze
        cell, heading, halfway = np.indices((maze.cells, STOP + 1, 2)).reshape(3, -1)
        x = (maze.x[cell] + 0.5 + 0.5 * halfway * DX[heading]) / maze.width
        y = (maze.y[cell] + 0.5 + 0.5 * halfway * DY[heading]) / maze.height
        self.poses = np.column_stack([x, y, DX[heading], DY[heading]])
        self.per_life, self.per_level = 1 / start.lives, 1 / start.last_level
        items = maze.dot_count + maze.capsule_count
        self._box(-1, 1, PACMAN_NUMBERS + GHOST_NUMBERS * len(start.ghosts) + items)

    @classmethod
    def of(cls, world: World) -> Observer:
        assert isinstance(world, MazeWorld)
        return ArcadeCompact(world) if world.rules.is_arcade else cls(world)

    @unchecked
    def write_pose(self, row: Row, at: int, cell: int, heading: int, halfway: bool) -> None:
        pose = self.poses[np.uint64((cell * (STOP + 1) + heading) * 2 + halfway)]
        place = row[np.uint64(at) :]
        place[0], place[1], place[2], place[3] = pose[0], pose[1], pose[2], pose[3]

    @compiled
    def write(self, s: State, rows: Rows, index: int) -> None:
        self.write_board(s, rows[index])

    @unchecked
    def write_board(self, s: State, row: Row) -> None:
        self.write_pose(row, 0, s.pacman, s.heading, False)
        row[4], row[5] = s.lives * self.per_life, s.level * self.per_level
        row[6] = s.clock % CYCLE_TURNS * (1 / CYCLE_TURNS)
        at = PACMAN_NUMBERS
        for ghost in s.ghosts:
            self.write_pose(row, at, ghost.cell, ghost.heading, ghost.halfway)
            row[np.uint64(at + 4)] = ghost.scared * (1 / SCARED_TURNS)
            at += GHOST_NUMBERS
        present, items = row[at:], s.items
        for cell in range(len(present)):
            present[cell] = np.float32(min(items[cell], np.uint8(1)))


class ArcadeCompact(Compact):
    """A ghost's wait is a negative scared time. At the end come the fruit and the meals."""

    per_fruit_turn: float

    def __init__(self, world: MazeWorld) -> None:
        super().__init__(world)
        self.per_life = 1 / (world.first.lives + 1)
        self.per_fruit_turn = 1 / fruit_turns(limits.LEVELS)
        self._box(-1, 1, self.length + 2)

    @compiled
    def write(self, s: State, rows: Rows, index: int) -> None:
        row = rows[index]
        self.write_board(s, row[:-2])
        for i in range(len(s.ghosts)):
            row[PACMAN_NUMBERS + GHOST_NUMBERS * i + 4] -= wait_share(s.ghosts[i])
        row[-2], row[-1] = s.fruit * self.per_fruit_turn, s.meals / (MOST_DOUBLINGS + 1)


@unchecked
def wait_share(ghost: Ghost) -> float:
    return min(ghost.waiting / SCARED_TURNS, 1.0)


WALLS, DOTS, CAPSULES, PACMAN, GHOSTS, SCARED_GHOSTS, GHOST_TRAILS, WAITING_GHOSTS, FRUIT = range(9)


class Planes(Observer):
    """(plane, row from the top, column). The background is copied, then the rest is marked."""

    background: Row  # without the zeros at its end
    width: int
    height: int

    def _set_background(self, planes: FloatCube) -> None:
        _, self.height, self.width = planes.shape
        self.background = np.trim_zeros(planes.ravel(), "b").astype(np.float32)
        self._box(-1 if planes.min() < 0 else 0, 1, *planes.shape)

    @unchecked
    def clear(self, row: Row) -> None:
        background = self.background
        primitives.clear(row[len(background) :])
        for i in range(len(background)):
            row[i] = background[i]

    @unchecked
    def at(self, plane: int, x: int, y: int) -> int:
        return (plane * self.height + self.height - 1 - y) * self.width + x


class MazePlanes(Planes):
    item_places: Indices  # in a row, for each dot and capsule

    def __init__(self, world: MazeWorld) -> None:
        last, house = FRUIT if world.rules.is_arcade else GHOST_TRAILS, world.first.maze.house
        planes = np.zeros((last + 1, world.layout.height, world.layout.width))
        planes[WALLS] = [[symbol == "%" for symbol in row] for row in world.layout.rows]
        for x, y in house.door if house else ():
            planes[WALLS, -1 - y, x] = 1
        self._set_background(planes)
        maze = world.first.maze
        kinds = np.repeat([DOTS, CAPSULES], [maze.dot_count, maze.capsule_count])
        place = kinds, maze.height - 1 - maze.y[: len(kinds)], maze.x[: len(kinds)]
        self.item_places = np.ravel_multi_index(place, planes.shape).astype(np.int32)

    @compiled
    def write(self, s: State, rows: Rows, index: int) -> None:
        row, maze, items = rows[index], s.maze, s.items
        x, y, places = maze.x, maze.y, self.item_places
        self.clear(row)
        for cell in range(len(places)):
            row[np.uint64(places[cell])] = items[cell] != EMPTY
        row[self.at(PACMAN, x[s.pacman], y[s.pacman])] = 1
        if s.fruit:
            row[self.at(FRUIT, x[s.fruit_cell], y[s.fruit_cell])] = s.fruit / fruit_turns(s.level)
        for ghost in s.ghosts:
            if ghost.waiting:
                row[self.at(WAITING_GHOSTS, x[ghost.cell], y[ghost.cell])] = wait_share(ghost)
                continue
            plane = SCARED_GHOSTS if ghost.scared else GHOSTS
            level = ghost.scared / SCARED_TURNS if ghost.scared else 1.0
            row[self.at(plane, x[ghost.cell], y[ghost.cell])] = level
            behind = maze.neighbor[ghost.cell, REVERSE[ghost.heading]]
            row[self.at(GHOST_TRAILS, x[behind], y[behind])] = 1


class GridPlanes(Planes):
    """The walls, the exits' rewards scaled to ±1, and the agent."""

    def __init__(self, world: GridWorld) -> None:
        cells = world.layout.cells
        rewards = np.nan_to_num(cells, posinf=0.0)
        rewards /= max(np.abs(rewards).max(), 1e-9)
        self._set_background(np.array([np.isinf(cells), rewards, np.zeros_like(cells)]))

    @compiled
    def write(self, s: GridState, rows: Rows, index: int) -> None:
        self.clear(rows[index])
        rows[index, self.at(2, s.x - 1, s.y - 1)] = 1


class Image:
    """The planes in colour, a square for each cell: what a network made for Atari takes."""

    def _set_background(self, planes: FloatCube) -> None:
        super()._set_background(planes)  # type: ignore[misc]
        self._planes, self._zoom = planes.shape, -(-SMALLEST_IMAGE // min(planes.shape[1:]))
        sides = (side * self._zoom for side in planes.shape[1:])
        self.space: spaces.Box | spaces.Discrete[np.int64] = spaces.Box(
            0, 255, (*sides, 3), np.uint8
        )

    def shape(self, rows: Rows, states: list[AnyState]) -> NDArray[np.generic]:
        planes = rows.reshape(len(rows), *self._planes).transpose(0, 2, 3, 1)
        colors = np.resize(PLANE_COLORS, (planes.shape[3], 3))
        cells = np.maximum(planes, 0) @ colors + np.maximum(-planes, 0) @ (255 - colors)
        return np.minimum(cells, 255).astype(np.uint8).repeat(self._zoom, 1).repeat(self._zoom, 2)


class MazeImage(Image, MazePlanes):
    pass


class GridImage(Image, GridPlanes):
    pass


class CellNumber(Observer):
    """Row by row from the top left, walls included, as in Gymnasium's toy-text environments."""

    width: int
    height: int

    def __init__(self, world: GridWorld) -> None:
        self.height, self.width = world.layout.cells.shape
        self.space, self.length = spaces.Discrete(self.width * self.height), 1

    @compiled
    def write(self, s: GridState, rows: Rows, index: int) -> None:
        rows[index, 0] = (self.height - s.y) * self.width + s.x - 1

    def shape(self, rows: Rows, states: list[AnyState]) -> NDArray[np.generic]:
        return rows[:, 0].astype(np.int64)


class Features(Observer):
    """(move, feature). A blocked move's row, and all of a terminal state, is 0."""

    def __init__(self, world: World) -> None:
        # Of the bundled features, only classic's count of ghosts can pass 1, with over ten.
        largest = float(np.finfo(np.float32).max) if world.user_functions else 4.0
        self._box(-largest, largest, 4, len(world.feature_names))

    @compiled
    def write(self, s: AnyState, rows: Rows, index: int) -> None:
        s.observe()
        count = s.features.shape[1]
        for a in range(4):
            for i in range(count):
                rows[index, a * count + i] = s.features[a, i]


class Pixels(Observer):
    def __init__(self, world: World) -> None:
        self.world, self.camera, self.length = world, camera_for(world, PICTURE_SIDE), 0
        self.space = spaces.Box(0, 255, self.camera.pixels(world.new_state()).shape, np.uint8)

    def __reduce__(self) -> tuple[type, tuple[World]]:
        return Pixels, (self.world,)

    def shape(self, rows: Rows, states: list[AnyState]) -> NDArray[np.generic]:
        pictures = np.empty((len(states), *(self.space.shape or ())), np.uint8)
        for index, state in enumerate(states):
            pictures[index] = self.camera.pixels(state)
        return pictures


OBSERVERS: dict[type[World], dict[str, type[Observer]]] = {
    MazeWorld: {
        "compact": Compact,
        "planes": MazePlanes,
        "image": MazeImage,
        "features": Features,
        "pixels": Pixels,
    },
    GridWorld: {
        "compact": CellNumber,
        "planes": GridPlanes,
        "image": GridImage,
        "features": Features,
        "pixels": Pixels,
    },
}
