"""The base of the scenes that drive the episode loop, and record as they go."""

from collections.abc import Callable
from dataclasses import replace

import pygame

from pacman.api import MazeRun
from pacman.storage.replays import Replay
from pacman.ui.busy import Busy
from pacman.ui.maze.glossary import Glossary
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.steering import Steering
from pacman.ui.maze.timed import TimedScene
from pacman.ui.scene import Key


class LiveScene(TimedScene):
    def __init__(self, run: MazeRun, game: int = 0) -> None:
        super().__init__(run.world.new_state())
        self.run, self.loop = run, run.loop()
        self.loop.compile()
        run.world.compile_rules()
        self.steering = Steering()
        self.by_hand = False
        self.screen.commentary.glossary = Glossary.of(run.world.options.features)
        self._last_with_death: Replay | None = None
        self.start(game)

    def start(self, game: int) -> None:
        self.game = self.loop.episode = game
        self.loop.begin()
        self.replay = Replay.begin(self.run)
        self.stage.show(self.loop.state.copy())
        self._think()

    def _think(self) -> None:
        playing = self.loop.playing
        self.screen.chosen = self.loop.next_move() if playing else None
        self.screen.explanation = self.loop.explain() if playing else None

    def next_turn(self) -> None:
        self.play_turn()
        self.show_turn(self.loop.state.copy())

    def play_turn(self) -> None:
        if self.by_hand:
            self.loop.choice = self.steering.move(self.loop.state)
        self.loop.advance()
        self.replay.add(self.loop.state.last_turn, self.screen.explanation)
        if self.loop.state.died:
            self._last_with_death = self.replay
        self._think()

    def handle(self, event: pygame.Event) -> None:
        self.steering.handle(event)

    @property
    def rewind_key(self) -> Key:
        return Key("B", "look back", {pygame.K_b: self.rewind})

    @property
    def mistake_key(self) -> Key:
        return Key("X", "where it went wrong", {pygame.K_x: self.find_mistake})

    def rewind(self) -> None:
        """Open this game so far as a replay, just before its last turn."""
        self._look_back(self.replay, lambda scene: scene.seek(scene.length - 1))

    def find_mistake(self) -> None:
        """That of the last life lost, even if another game has begun since."""
        if self._last_with_death is None:
            self.app.notify("No life has been lost yet.")
            return

        def inquire(scene: ReplayScene) -> None:
            scene.seek(scene.length)
            scene.find_mistake()

        self._look_back(self._last_with_death, inquire)

    def _look_back(self, replay: Replay, begin: Callable[[ReplayScene], None]) -> None:
        self.paused = True
        self.steering.release()
        replay = replace(replay)

        def make() -> ReplayScene:  # the first replay compiles
            scene = ReplayScene(replay, self.run.world.options.ghosts)
            scene.screen.commentary.glossary = self.screen.commentary.glossary
            begin(scene)
            return scene

        self.app.push(Busy(make))
