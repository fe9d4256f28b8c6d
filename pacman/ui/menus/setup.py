"""What has been chosen on the title screen, and the scenes that come of it."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pacman import limits
from pacman.api import MazeRun, train_grid
from pacman.learning import settings
from pacman.learning.agent import Agent, learns
from pacman.learning.loader import bundled_agents
from pacman.learning.request import Request, applies
from pacman.learning.run import Run
from pacman.maze import options as maze_options
from pacman.maze.layout import Layout
from pacman.maze.options import MazeOptions
from pacman.maze.world import MazeWorld
from pacman.storage import saves
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.scene import GridScene
from pacman.ui.maze.learning import LearningScene
from pacman.ui.maze.play import PlayScene, keyboard_run
from pacman.ui.maze.tutor import Tutor
from pacman.ui.maze.updating import UpdateScene
from pacman.ui.maze.watch import WatchScene
from pacman.ui.scene import Scene

EPISODES, SEED, FEATURES = "episodes", "seed", "features"
_NOT_OFFERED = *MazeOptions._not_plain_, "fresh_maze"  # training in the window keeps to one maze
GAME_OPTIONS = [name for name in MazeOptions.names() if name not in _NOT_OFFERED]
# An option that takes a name has a register beside it, as `ghosts` has GHOSTS.
NAMED_OPTIONS: dict[str, list[str]] = {
    name: list(register)
    for name in GAME_OPTIONS
    if isinstance(register := vars(maze_options).get(name.upper()), dict)
}


@cache
def maze_agents() -> dict[str, type[Agent]]:
    agents = bundled_agents().items()
    return {name: kind for name, kind in agents if applies(kind, MazeWorld) and not kind.is_human}


@dataclass
class Setup:
    """Whatever is missing from `game` and `training` has its default."""

    maze: str = "arcade"
    agent: str = "approxq"
    grid: str = "book"
    game: dict[str, object] = field(default_factory=lambda: {"ghosts": "arcade"})
    training: dict[str, object] = field(default_factory=dict)  # features, episodes and settings
    own_mazes: list[Path] = field(default_factory=list)  # those opened or saved in the editor

    @property
    def kind(self) -> type[Agent]:
        return maze_agents()[self.agent]

    @property
    def training_names(self) -> list[str]:
        """Those that apply to the chosen agent."""
        kind = self.kind
        general = [FEATURES] * kind.uses_features + [EPISODES] * learns(kind) + [SEED]
        return [*general, *settings.settings_of(kind)]

    def reset(self) -> None:
        self.game, self.training = Setup().game, {}

    def _request(self, layout: Layout | None = None) -> Request[MazeWorld]:
        given = {k: v for k, v in self.training.items() if k in self.training_names}
        given.pop(EPISODES, None)
        seed = limits.whole(SEED, given.pop(SEED), 0, limits.SEED) if SEED in given else None
        options = self.game | given | {"layout": layout or self.maze}
        return Request.of(MazeWorld, self.agent, seed, options)

    def in_effect(self) -> dict[str, object]:
        """What an agent would be trained with, defaults included."""
        request = self._request()
        world = MazeWorld.of(request.options)
        values: dict[str, object] = {**request.options.plain, FEATURES: world.feature_set}
        values["max_moves"] = world.max_moves
        values[EPISODES] = settings.tuned(request.kind, world)[EPISODES]
        return values | settings.resolved(request.kind, request.settings, {}, world)

    def play(self, layout: Layout | None = None) -> Scene:
        return PlayScene(keyboard_run(None, self.game | {"layout": layout or self.maze}))

    def train(self, layout: Layout | None = None) -> Scene:
        run: MazeRun = Run(self._request(layout))
        if not run.learns:
            run.train()  # a solver solves
            return WatchScene(run)

        def save() -> None:
            with scene.reporting():
                scene.app.notify(f"Saved to {saves.save(run)}")

        episodes = self.training.get(EPISODES, run.default_episodes)
        scene = LearningScene(run, limits.whole(EPISODES, episodes, 0, limits.COUNT), save)
        return scene

    def step_through(self) -> Scene:
        return UpdateScene(Tutor(Run(self._request())))

    def explore(self, grid: Path | None = None) -> Scene:
        return GridScene(Lab(train_grid("qlearn", grid or self.grid, episodes=0)))
