"""Every path that users take. Work is in moves, steps or seconds; each case has its own process."""

import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import pacman
from benchmarks.inputs import open_grid, random_maze
from benchmarks.measuring import Work, case, command, maze, on_two_threads, rate, seconds, speed_up
from pacman import State

# Training and evaluation


def training(
    agent: Any, layout: Callable[[], Any], episodes: int, **options: Any
) -> Callable[[], float]:
    def measure() -> float:
        run = pacman.train(agent, layout(), episodes=0, seed=0, threads=1, **options)
        return rate(lambda: run.train(episodes) if run.learns else run.evaluate(episodes))

    return measure


def near_ghost(state: State, move: int) -> float:
    return 1 / (1 + state.distance_to_ghost(state.next_cell(move)))


class Wanderer(pacman.Agent):
    def act(self, s: State) -> int:
        return random.choice(s.legal_moves)


class PlainQ(pacman.TableAgent):
    def learn(self, s: State, a: int, reward: float, s_next: State) -> None:
        self.Q[s, a] += self.alpha * (reward + self.gamma * self.value(s_next) - self.Q[s, a])


class DictionaryQ(pacman.GreedyAgent):
    def setup(self, world: pacman.World) -> None:
        self.Q = defaultdict[tuple[State, int], float](float)

    def q(self, s: State, a: int) -> float:
        return self.Q[s, a]

    def learn(self, s: State, a: int, reward: float, s_next: State) -> None:
        self.Q[s, a] += 0.2 * (reward + 0.9 * self.value(s_next) - self.Q[s, a])


class ExpectedSarsa(pacman.LinearAgent):
    """The tutorial's."""

    def learn(self, s: State, a: int, reward: float, s_next: State) -> None:
        future = self.value(s_next)
        if not s_next.terminal:
            values = [self.q(s_next, move) for move in s_next.legal_moves]
            future += self.epsilon * (sum(values) / len(values) - future)
        difference = reward + self.gamma * future - self.q(s, a)
        self.weights += self.alpha * difference * s.features[a]


MEDIUM, TINY = partial(maze, "mediumClassic"), partial(maze, "smallGrid")
HUGE = partial(random_maze, 100, 8)
for name, measure in [
    ("approxq, classic features", training("approxq", MEDIUM, 10_000, features="classic")),
    ("approxq, lecture features", training("approxq", MEDIUM, 4000, features="lecture")),
    ("approxq, default features", training("approxq", MEDIUM, 2000)),
    ("approxq, 28x31 maze", training("approxq", lambda: "arcade", 500)),
    ("approxq, 100x100 maze, 8 ghosts", training("approxq", HUGE, 30)),
    ("approxq, 200x200 maze, 32 ghosts", training("approxq", partial(random_maze, 200, 32), 5)),
    ("neural", training("neural", MEDIUM, 10_000)),
    ("policysearch", training("policysearch", MEDIUM, 2000)),
    ("qlearn, smallest maze", training("qlearn", TINY, 200_000)),
    ("sarsa, smallest maze", training("sarsa", TINY, 200_000)),
    ("qlearn, ten million episodes in all", training("qlearn", TINY, 2_500_000)),
    ("random, evaluation", training("random", MEDIUM, 50_000)),
    ("Q-learning in plain Python", training(PlainQ, TINY, 10_000)),
    ("the same with a dictionary", training(DictionaryQ, TINY, 2000)),
    (
        "expected SARSA in plain Python, classic features",
        training(ExpectedSarsa, MEDIUM, 500, features="classic"),
    ),
    ("a plain-Python agent", training(Wanderer, MEDIUM, 1000)),
    (
        "approxq and a plain-Python feature",
        training("approxq", MEDIUM, 100, features=["strong", near_ghost]),
    ),
    (
        "the same feature, `@compiled`",
        training("approxq", MEDIUM, 2000, features=["strong", pacman.compiled(near_ghost)]),
    ),
]:
    case(f"maze: {name}", "moves/s")(measure)


@case("maze: approxq, evaluation", "moves/s")
def _() -> float:
    run = pacman.train("approxq", MEDIUM(), seed=0, threads=1)
    return rate(lambda: run.evaluate(2000))


@case("maze: lookahead, chase ghosts", "ms/move")
def _() -> float:
    run = pacman.train("lookahead", MEDIUM(), seed=0, ghosts="chase", episodes=5000, threads=1)
    return 1000 / rate(lambda: run.evaluate(10))


def grid_training(agent: str, side: int, episodes: int) -> float:
    run = pacman.train_grid(agent, open_grid(side) if side else "book", episodes=0, seed=0)
    return rate(lambda: run.train(episodes))


for agent in (
    "qlearn",
    "sarsa",
    "sarsa-lambda",
    "montecarlo",
    "dyna",
    "td",
    "direct",
    "approxq",
    "policysearch",
    "passive-adp",
    "utility",
    "greedy",
    "explorer",
):
    episodes = 500_000 if agent in ("qlearn", "sarsa", "td", "direct") else 20_000
    case(f"4x3 grid: {agent}", "moves/s")(partial(grid_training, agent, 0, episodes))
case("1000x1000 grid: qlearn", "moves/s")(partial(grid_training, "qlearn", 1000, 1))


def gym_training(name: str, episodes: int) -> float:
    run = pacman.train_gym("qlearn", name, episodes=0, seed=0)
    return rate(lambda: run.train(episodes))


for name in ("FrozenLake-v1", "Taxi-v4"):
    case(f"gym: qlearn on {name}", "moves/s")(partial(gym_training, name, 300_000))


def solving(agent: str, side: int) -> float:
    grid = open_grid(side)
    return seconds(lambda: pacman.train_grid(agent, grid, gamma=0.99), 3 if side < 1000 else 1)


for agent, side in itertools.product(("value", "policy"), (300, 1000)):
    case(f"{side}x{side} grid: build and solve, {agent}", "s")(partial(solving, agent, side))


# Gymnasium


def stepper(name: str, count: int, steps: int, **options: Any) -> Callable[[], pacman.Results]:
    """Random actions, observations and resets included. A count of 0 is `gymnasium.make`."""
    import gymnasium

    luck = np.random.default_rng(0)
    env: Any = (
        gymnasium.make_vec(name, count, **options) if count else gymnasium.make(name, **options)
    )
    env.reset(seed=0)

    def many() -> pacman.Results:
        for _ in range(steps):
            env.step(luck.integers(4, size=count))
        return pacman.Results(moves=steps * count)

    def one() -> pacman.Results:
        for action in luck.integers(4, size=steps).tolist():
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return pacman.Results(moves=steps)

    return many if count else one


def stepping(name: str, count: int, steps: int, **options: Any) -> float:
    return rate(stepper(name, count, steps, **options | ({"threads": 1} if count else {})))


PACMAN, GRID = "pacman.envs:Pacman-v0", "pacman.envs:GridWorld-v0"
for observation, steps in (("compact", 2000), ("planes", 50), ("features", 200)):
    case(f"gymnasium: 1,024 games of `arcade`, {observation}", "steps/s")(
        partial(stepping, PACMAN, 1024, steps, layout="arcade", observation=observation)
    )
for observation, steps in (
    ("compact", 200_000),
    ("planes", 50_000),
    ("features", 50_000),
    ("pixels", 10_000),
):
    case(f"gymnasium: one game of `arcade`, {observation}", "steps/s")(
        partial(stepping, PACMAN, 0, steps, layout="arcade", observation=observation)
    )
case("gymnasium: 1,024 grids", "steps/s")(partial(stepping, GRID, 1024, 5000))
case("gymnasium: one grid", "steps/s")(partial(stepping, GRID, 0, 200_000))


# Threads


def evaluator(agent: str, games: int, threads: int) -> Callable[[], pacman.Results]:
    run = pacman.train(agent, MEDIUM(), episodes=3000, seed=0, ghosts="chase", threads=threads)
    return lambda: run.evaluate(games)


def searcher(threads: int) -> Callable[[], pacman.Results]:
    run = pacman.train("policysearch", MEDIUM(), episodes=0, seed=0, threads=threads)
    return lambda: run.train(15_000)


SHARED: dict[str, Callable[..., Work]] = {
    "evaluation": partial(evaluator, "approxq", 15_000),
    "policysearch": searcher,
    "rollout": partial(evaluator, "rollout", 100),
    "lookahead": partial(evaluator, "lookahead", 30),
    **{
        f"1,024 games, {kind}": partial(
            stepper, PACMAN, 1024, steps, layout="arcade", observation=kind
        )
        for kind, steps in (("compact", 5000), ("planes", 300))
    },
}
for name, make in SHARED.items():
    case(f"two threads against one: {name}", "times")(partial(speed_up, make))
    if "games" in name:
        case(f"gymnasium: {name}, two threads", "steps/s")(partial(on_two_threads, make))


# Whole processes

SHORT_RUN = "--agent approxq --features classic --train 50 --games 10 --headless"
for name, words in [
    ("`--help`", "--help"),
    ("`list`", "list"),
    ("a mistyped option", "--alhpa 1"),
    ("50 training and 10 test games", SHORT_RUN),
    ("`--agent approxq --headless`", "--agent approxq --headless"),
    ("`--agent policysearch --headless`", "--agent policysearch --headless"),
    ("`gridworld --headless`", "gridworld --headless"),
]:
    case(f"process: {name}", "s")(partial(seconds, partial(command, words)))


def cold(work: Callable[..., object]) -> float:
    started = time.perf_counter()
    work(NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=Path.cwd()))
    return time.perf_counter() - started


case("process: 50 training and 10 test games, first run", "s")(
    partial(cold, partial(command, SHORT_RUN))
)
case("process: `--agent approxq --headless`, first run", "s")(
    partial(cold, partial(command, "--agent approxq --headless"))
)


@case("process: one episode on the 100x100 maze", "s")
def _() -> float:
    Path("huge.lay").write_text("\n".join(HUGE().rows))
    return seconds(partial(command, "--agent approxq -l huge.lay --train 1 --games 0 --json"))


@case("process: `compare`, 2 settings × 10 seeds × 500 episodes", "s")
def _() -> float:
    sweep = "compare --alpha 0.01,0.02 --train 500 --games 100 --out"
    return seconds(lambda: command(f"{sweep} {tempfile.mkdtemp(dir=Path.cwd())}"), 1)


PLAYABLE = """
import os, pygame
from pacman.cli.main import main
from pacman.ui import display
from pacman.ui.maze.play import PlayScene
display.has_display = lambda: True
PlayScene.update = lambda scene, seconds: os._exit(0)
PlayScene.animating = True
main(["--agent", "keyboard"])
"""


def until_playable(**environment: str) -> None:
    subprocess.run([sys.executable, "-c", PLAYABLE], env=os.environ | environment, check=True)


case("window: from the command to a playable game", "s")(partial(seconds, until_playable))
case("window: the same, first run", "s")(partial(cold, until_playable))


def frame_ms(layout: Callable[[], Any]) -> float:
    """The mean over ten seconds of watching: the turns, the maze and the panel, at 1080p."""
    from pacman.ui.app import App
    from pacman.ui.canvas import new_surface
    from pacman.ui.maze.watch import WatchScene

    app = App(WatchScene(pacman.train("approxq", layout(), episodes=20, seed=0)))
    surface = new_surface((1920, 1080))

    def frames() -> None:
        for _ in range(600):
            app.scene.update(1 / 60)
            app.draw(surface)

    return seconds(frames, 1) / 600 * 1000


case("window: a frame of `arcade` with its panel", "ms")(partial(frame_ms, lambda: "arcade"))
case("window: a frame of the 100x100 maze", "ms")(partial(frame_ms, HUGE))


# Files


def saving_and_loading(agent: str, episodes: int) -> float:
    run = pacman.train(agent, "medium", episodes=episodes, seed=0)
    return seconds(lambda: pacman.load(pacman.save(run, "saved.agent")), 1)


case("files: save and load approxq", "s")(partial(saving_and_loading, "approxq", 1000))
case("files: save and load a table of a million states", "s")(
    partial(saving_and_loading, "qlearn", 20_000)
)


@case("files: load and check a replay", "turns/s")
def _() -> float:
    replay = pacman.record(
        pacman.train("approxq", "arcade", episodes=200, seed=0, levels=9, lives=9)
    )
    replay.save("game.json")
    return len(replay.turns) / seconds(lambda: pacman.load_replay("game.json").play())


@case("files: a GIF of one game, with the panel", "s")
def _() -> float:
    replay = pacman.record(pacman.train("approxq", episodes=500, seed=0))
    return seconds(lambda: pacman.save_gif(replay, "game.gif"), 1)
