"""A maze with its ghosts and options, as a world for agents."""

from typing import Any

from pacman import limits
from pacman.core.files import PathLike
from pacman.core.moves import STOP
from pacman.core.world import World
from pacman.errors import unknown
from pacman.jit import allocate, compiled, primitives
from pacman.maze import rules
from pacman.maze.danger import Workspace
from pacman.maze.features import SETS, FeatureChoice, choose_features, linked
from pacman.maze.geometry import Maze
from pacman.maze.ghosts import GHOSTS, GhostPolicy
from pacman.maze.layout import Layout, load_layout
from pacman.maze.state import State, code_length


class MazeWorld(World):
    kind = "maze"
    can_stop = True

    start: State
    ghost_policy: GhostPolicy

    def __init__(
        self,
        layout: PathLike | Layout = "medium",
        ghosts: str = "random",
        num_ghosts: int | None = None,
        lives: int = 1,
        levels: int = 1,
        max_moves: int | None = None,
        features: FeatureChoice | None = None,
    ) -> None:
        self.layout = load_layout(layout)
        if (ghost_kind := str(ghosts).lower()) not in GHOSTS:
            raise unknown("kind of ghost", ghosts, GHOSTS)
        homes = self.layout.ghost_starts
        if num_ghosts is not None:  # at most as many as the maze has, as in CS188
            homes = homes[: limits.whole("num_ghosts", num_ghosts, 0, limits.GHOSTS)]
        lives = limits.whole("lives", lives, 1, limits.LIVES)
        levels = limits.whole("levels", levels, 1, limits.LEVELS)
        # As given, so that a default is worked out anew on another maze.
        self.options: dict[str, Any] = {
            "ghosts": ghost_kind,
            "num_ghosts": num_ghosts and int(num_ghosts),
            "lives": lives,
            "levels": levels,
            "max_moves": max_moves and limits.whole("max_moves", max_moves, 1, limits.COUNT),
        }
        self.features = {} if features is None else choose_features(features)
        self.feature_names = tuple(self.features)
        # The first bundled set that is there whole decides a learner's default settings.
        chosen = set(self.features.values())
        self.feature_set = next((name for name in SETS if chosen >= set(SETS[name])), "")
        self.user_functions = [f.function for f in self.features.values() if f.group == "user"]
        maze = Maze(self.layout)
        if max_moves is None:
            max_moves = max(2000, 15 * maze.cells) * levels
        super().__init__(limits.whole("max_moves", max_moves, 1, limits.COUNT))
        self.ghost_policy = GHOSTS[ghost_kind](self.random)

        start = State()
        allocate(
            start,
            ghosts=(len(homes),),
            items=maze.items.shape,
            code=(code_length(len(homes), maze.dot_count + maze.capsule_count),),
            prospects=(STOP + 1,),
            features=(STOP + 1, len(self.features)),
        )
        start.maze, start.workspace = maze, Workspace(maze)
        start.imagined_ghosts = GHOSTS[ghost_kind](self.agent_random)
        start.feature_functions = linked(self.features.values())
        start.lives, start.level, start.last_level, start.move = lives, 1, levels, STOP
        for ghost, home in zip(start.ghosts, homes, strict=True):
            ghost.start = maze.cell_at[home]
        rules.refill(start)
        rules.take_places(start)
        self.start = start

    @property
    def size(self) -> int:
        return self.start.maze.cells

    @property
    def name(self) -> str:
        return self.layout.name

    def twin(self) -> "MazeWorld":
        """The same world again, sharing nothing with this one."""
        return MazeWorld(self.layout, features=list(self.features.values()) or None, **self.options)

    def new_state(self) -> State:
        return self.start.copy()

    @compiled
    def reset(self, s: State) -> None:
        primitives.overwrite(s, self.start)

    @compiled
    def step(self, s: State, a: int, s_next: State) -> float:
        primitives.overwrite(s_next, s)
        return rules.step(s_next, a, self.ghost_policy)
