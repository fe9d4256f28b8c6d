"""Redraws the pictures in docs/images. It needs no display."""

import os
import tempfile
from contextlib import chdir
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

import pygame
from PIL import Image

import pacman
from pacman.api import make_run
from pacman.cli.main import main
from pacman.maze.hindsight import turning_point
from pacman.ui.app import App
from pacman.ui.canvas import new_surface
from pacman.ui.grid.lab import Lab
from pacman.ui.grid.scene import GridScene
from pacman.ui.maze.glossary import Glossary
from pacman.ui.maze.learning import LearningScene
from pacman.ui.maze.play import PlayScene, keyboard_run
from pacman.ui.maze.reasons import sentence
from pacman.ui.maze.replay import ReplayScene
from pacman.ui.maze.steering import Steering
from pacman.ui.maze.tutor import Tutor
from pacman.ui.maze.updating import UpdateScene
from pacman.ui.maze.watch import WatchScene
from pacman.ui.menus.document import Document
from pacman.ui.menus.editor import EditorScene
from pacman.ui.menus.setup import Setup
from pacman.ui.scene import Scene
from pacman.ui.title import TitleScene

IMAGES = Path(__file__).resolve().parent / "images"
PLOTS = {
    "td": "gridworld --agent td --cells (1,1)(1,3)(3,3) --seed 0",
    "greedy": "gridworld --agent greedy --runs 100 --seed 0",
    "explorer": "gridworld --agent explorer --train 100 --seed 0",
    "cliff": "compare gridworld -l cliffwalk --agent sarsa,qlearn --alpha 0.5 --epsilon 0.1 "
    "--train 500 --seeds 30 --curves return",
    "compare": "compare --features classic --features lecture --features strong "
    "--ghosts chase --train 300",
}


def shoot(name: str, scene: Scene, script: str) -> None:
    """The script holds key names, and numbers of frames to wait, marked with +."""
    app = App(scene)
    for word in script.split():
        if word.startswith("+"):
            for _ in range(int(word)):
                scene.update(1 / 60)
        else:
            key = pygame.key.key_code(word)
            app.frame([pygame.Event(kind, key=key) for kind in (pygame.KEYDOWN, pygame.KEYUP)], 0)
    app.draw(surface := new_surface((1280, 720)))
    image = Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))
    image.save(IMAGES / f"{name}.png", optimize=True)
    app.close()


class Autopilot(Steering):
    def __init__(self) -> None:
        super().__init__()
        self.run = pacman.train("approxq", "arcade", rules="arcade", ghosts="arcade", seed=0)

    def move(self, state: pacman.State) -> int:
        agent, seen = self.run.agent, self.run.world.adopt(state)
        assert isinstance(agent, pacman.LinearAgent)
        return max(seen.legal_moves, key=lambda move: agent.q(seen, move))


def draw_grids() -> None:
    learner = pacman.train_grid("qlearn", episodes=0, seed=1)
    shoot("grid-q", GridScene(Lab(learner)), "2 " + "n +1 " * 40 + ". . . . +30")
    rows = [
        ["#" if x % 8 == 5 and (y + 2 * x) % 15 > 4 else "." for x in range(30)] for y in range(30)
    ]
    rows[0][-1], rows[14][17], rows[-1][0] = "+3", "-3", "S"
    grid = pacman.parse_grid("\n".join(map(" ".join, rows)))
    learner = pacman.train_grid("qlearn", grid, episodes=0, seed=1)
    shoot("grid-beside", GridScene(Lab(learner)), "4 " + "= " * 7 + "space +200 space . +30")
    lab = Lab(
        pacman.train_grid("sarsa-lambda", "windy", episodes=0, seed=0, alpha=0.5, epsilon=0.1)
    )
    lab.hurry(10**6, episodes=150)
    shoot("grid-traces", GridScene(lab), ". " * 12 + "+90")
    solved = pacman.train_grid("value", "teleports")
    pacman.save_picture(solved, IMAGES / "teleports.svg", theme="light")


def draw_menus() -> None:
    shoot("title", TitleScene(), "+60")
    editor = EditorScene(Document.open("generated:7"), Setup())
    for cell in ((3, 1), (1, 3)):
        editor.editor.touch(cell)
        editor.editor.release()
    shoot("editor", editor, "")


def draw_insides() -> None:
    run = pacman.train(seed=1, ghosts="chase")
    watching = WatchScene(run)
    while not (
        (found := watching.screen.explanation)
        and len(found.values) > 2
        and watching.stage.after.moves > 30
        and "trap" in sentence(found, watching.screen.chosen, Glossary.guessed(found.weights))
    ):
        (watching.play_turn if watching.loop.playing else watching.next_game)()
        watching.stage.show(watching.loop.state.copy())
    shoot("watch", watching, "space")
    games = (pacman.record(run, game) for game in range(1000))
    for game in games:
        playback = game.play()
        if playback.deaths:
            verdict = turning_point(playback, playback.deaths[0], "chase")
            if verdict.is_mistake and verdict.chances[verdict.made] < 0.5:
                break
    scene = ReplayScene(game)
    scene.verdicts[verdict.death] = verdict
    shoot("mistake", scene, "x")
    tutor = Tutor(make_run(pacman.MazeWorld, "approxq", 1, layout="small"))
    tutor.hurry(299)
    tutor.step()
    shoot("update", UpdateScene(tutor), "")


def draw_network() -> None:
    run = pacman.train("neural", ghosts="chase", episodes=10_000, cooling=10_000, seed=1)
    shoot("network", WatchScene(run), "+130 space +20")


def draw_all() -> None:
    draw_menus()
    draw_insides()
    game = PlayScene(keyboard_run(1, {}))
    game.steering = Autopilot()
    shoot("play", game, "left +1391")
    shoot(
        "learning",
        LearningScene(make_run(pacman.MazeWorld, "approxq", 1), 2000, lambda: None),
        "+400 +200",
    )
    draw_network()
    draw_grids()
    for name, command in PLOTS.items():
        main([*command.split(), "--headless", "--plot", str(IMAGES / f"{name}.png")])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        draw_all()
