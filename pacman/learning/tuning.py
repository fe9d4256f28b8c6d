"""Every tuned default. An agent's class names one of these: `class Mine(..., tuning=table)`."""

import math

from pacman.core.finite import ONE_HOT, FiniteWorld
from pacman.core.world import World
from pacman.maze import rules
from pacman.maze.world import MazeWorld

Defaults = dict[str, float]
PLAIN_MOVES = 8_000_000  # in a large world, for a rule in plain Python
LEARNABLE = 100_000  # states; a table needs minutes to learn more


def _within(low: int, count: int, high: int) -> int:
    return max(low, min(count, high))


def _searches_each_move(world: World) -> bool:
    """It asks for far distances, in a maze whose table of them is too large to keep."""
    if not isinstance(world, MazeWorld) or world.first.maze.keeps_all_distances:
        return False
    has_far_features = world.feature_names and world.feature_set not in (
        "lean",
        "strong",
        "classic",
    )
    return bool(has_far_features or world.user_functions or world.options.ghosts == "arcade")


def _moves(world: World, cost: float = 1.0) -> Defaults:
    """What a default training may take in a large world: some 20 s, for moves of that cost.

    Moves are counted, and not seconds, so that a seed gives the same result on any machine.
    """
    if isinstance(world, FiniteWorld):
        is_large, most = world.size > 1000, 300e6 / (1 + math.isqrt(world.size) / 250)
    else:
        is_large, most = world.size > 500, 25e6 / (1 + world.size / 1000)
        cost *= 10 if _searches_each_move(world) else 1
    return {"moves": int(most / cost) if is_large else math.inf}


def any_agent(world: World) -> Defaults:
    fewest = 10 if isinstance(world, FiniteWorld) else 3
    games = 1 if _searches_each_move(world) else _within(fewest, 150_000 // world.size, 1000)
    return {"episodes": 1000, "games": games} | _moves(world)


def _episodes(world: World, count: int) -> Defaults:
    """Where none can end, each lasts until the time-out."""
    is_endless = isinstance(world, FiniteWorld) and not world.can_end
    return {"episodes": max(10, 10 * count // world.max_moves) if is_endless else count}


def _is_arcade(world: World) -> bool:
    return isinstance(world, MazeWorld) and world.rules.is_arcade


def learner(world: World) -> Defaults:
    """The arcade's score counts neither deaths nor wins, so learners are given CS188's rewards."""
    stakes: Defaults = {"death_cost": rules.DEATH_COST, "win_bonus": rules.WIN_POINTS}
    return stakes if _is_arcade(world) else {}


def _counted_rates(world: World) -> Defaults:
    """α = 5/(4+N) on the book's grid. On a larger one, values have further to travel."""
    return {
        "alpha": 1.0,
        "alpha_halflife": _within(5, world.size // 2, max(30, math.isqrt(world.size))),
    }


def optimist(world: World) -> Defaults:
    return {"r_plus": world.optimism} if isinstance(world, FiniteWorld) else {}


def _exploring(world: World) -> Defaults:
    """In a large world, each move can be tried only a few times."""
    assert isinstance(world, FiniteWorld)
    boredom = min(max(0.03, world.size / 5000), 1.0)
    return {"epsilon": 0.5, "curiosity": world.optimism, "boredom": boredom}


def table(world: World) -> Defaults:
    episodes = 50_000 if world.size < 100 else max(10, 5_000_000 // world.size)
    if isinstance(world, FiniteWorld):
        # A larger grid needs as many episodes, though each takes longer, until it is hopeless.
        episodes = max(episodes, 30_000 * (world.size <= LEARNABLE))
        return (
            _episodes(world, episodes) | _counted_rates(world) | optimist(world) | _exploring(world)
        )
    rates = {"alpha": 0.5, "alpha_halflife": 20, "epsilon": 0.1, "epsilon_halflife": 500}
    return {"episodes": episodes} | rates


def on_policy(world: World) -> Defaults:
    """Its values approach the best policy's only if exploration fades, and is then forgotten."""
    if not isinstance(world, FiniteWorld):
        return {}
    usual = table(world)
    return {
        "episodes": 3 * usual["episodes"],
        "epsilon_halflife": usual["episodes"] / 20,
        "alpha": 0.5,
        "alpha_halflife": _within(10, 3 * world.size, max(150, math.isqrt(world.size))),
        "curiosity": usual["curiosity"] / 2,
        "boredom": max(usual["boredom"], 0.2),
    }


def monte_carlo(world: World) -> Defaults:
    """A whole return is far noisier than one reward."""
    slow = {"alpha": 0.1, "alpha_halflife": _within(10, world.size, 100)}
    return on_policy(world) | (slow if isinstance(world, FiniteWorld) else {})


def traces(world: World) -> Defaults:
    """Each move updates many values, so it needs fewer and smaller steps."""
    if not isinstance(world, FiniteWorld):
        return {}
    return _moves(world, 4) | {
        "episodes": 2 * table(world)["episodes"],
        "alpha_halflife": _within(10, world.size, 100),
    }


def dyna(world: World) -> Defaults:
    cost = 16 if isinstance(world, FiniteWorld) else 2
    return _moves(world, cost) | {"episodes": max(10, table(world)["episodes"] // 10)}


def thorough(world: World) -> Defaults:
    """Five tries do on the book's grid. On a longer way, more of them can mislead."""
    tries = _within(5, min(world.size**3 // 260, 10_000 // world.size), 120)
    episodes = max(few_trials(world)["episodes"], tries * world.size * (tries > 5))
    return optimist(world) | {"ne": tries, "episodes": episodes}


# The right step size depends on the scale of the features, so each set has its own.
_LINEAR: dict[str, Defaults] = {
    "strong": {"alpha": 0.014, "gamma": 0.958, "epsilon": 0.07},
    "lean": {"alpha": 0.011, "gamma": 0.957, "epsilon": 0.05},
    "lecture": {"alpha": 0.02, "gamma": 0.8},
    "classic": {"alpha": 0.2, "gamma": 0.8},  # CS188's
    "landmarks": {"alpha": 0.1, "epsilon": 0.3},
    "both": {"alpha": 0.001, "epsilon": 0.5},
    "coordinates": {"alpha": 0.05, "epsilon": 0.3},
}


def linear(world: World) -> Defaults:
    """The textbook's: the game's own rewards, and a constant α unless the features are a table."""
    if world.feature_set == "landmarks":  # a move costs the same on any grid
        episodes = _episodes(world, 5000)
    elif isinstance(
        world, FiniteWorld
    ):  # episodes grow with the size, and one-hot moves get dearer
        episodes = _episodes(world, _within(10, 200_000_000 // world.size**2, 20_000))
    else:
        episodes = {"episodes": _within(20, 250_000 // world.size, 3000)}
    if world.feature_set == ONE_HOT:
        return episodes | _counted_rates(world) | _exploring(world)
    return episodes | _LINEAR.get(world.feature_set, _LINEAR["strong"])


def approximate_q(world: World) -> Defaults:
    if world.feature_set in (ONE_HOT, "classic"):
        return {}
    if world.feature_set == "landmarks":
        return {"alpha_halflife": 300 * math.isqrt(world.size)}
    # Uncapped, the 200 points for a ghost and the 500 for a win drown out the risk of dying.
    # While moves cost points, weights of 0 are optimistic, and far from food it never gets going.
    shaping: Defaults = {"reward_cap": 105 if world.feature_set == "lean" else 90, "move_bonus": 1}
    # With no ghost to stir it, a step's small gain is lost in the error of the fit, and it dithers.
    if world.feature_set and isinstance(world, MazeWorld) and not world.is_haunted:
        shaping |= {"approach_bonus": 10, "gamma": 0.5}
    elif world.feature_set not in ("lean", "strong", ""):
        shaping = {}
    if shaping and _is_arcade(world):  # where moves are free, and the cap doesn't reach a win
        shaping |= {"move_bonus": 0, "win_bonus": 80}
    return {"alpha_halflife": 1000, **shaping}


def network(world: World) -> Defaults:
    """In a small maze it meets every danger often, so it can look far ahead and be careful."""
    size = world.size
    most = _within(150_000, 15_000_000 // size, 400_000)
    episodes = _within(5, 50_000_000 // size if size < 400 else 4 * 10**9 // size**2, most)
    episodes //= 2 if world.feature_names else 1  # they take as long as all the rest
    horizon, cost = _within(20, 700_000 // size**2, 500), _within(3, 1300 // size, 16)
    # Among wanderers, waiting costs nothing. Among hunters, too much care ends in a corner.
    if world.options.plain.get("ghosts") == "random":
        care: Defaults = {"risk_cost": max(cost, 12)}
    else:
        care = {"risk_cost": 8, "daring": 0.5} if horizon > 100 else {"risk_cost": cost}
    return care | {
        "episodes": episodes,
        "cooling": episodes,
        "epsilon": min(0.02 + 60 / size**2, 0.3),
        "epsilon_halflife": episodes / 5,
        "risk_gamma": 1 - 1 / horizon,
        "death_cost": 0,  # its own rewards are the same under any rules
        "win_bonus": 0,
    }


def policy_search(world: World) -> Defaults:
    if isinstance(world, FiniteWorld):
        episodes = _within(20, 200_000_000 // (world.size * len(world.feature_names)), 60_000)
        return _episodes(world, episodes) | {"alpha": 0.02, "decay": 0.01}
    affordable = min(_moves(world)["moves"] / 3, 12_000_000)  # a game has some 3 moves for a cell
    episodes = _within(10, int(affordable) // world.size, 50_000)
    batch = _within(1, episodes // 300, 32)
    return {
        "episodes": episodes,
        "batch": batch,
        "alpha_halflife": 2000,
        "gamma": 1,
        "win_bonus": 30_000,
    }


def rollouts(world: World) -> Defaults:
    """Rollouts catch the rare deaths, so the policy can afford to care more about the score."""
    games = min(2500 // world.size, 20)
    return {"games": games, "alpha": 0.05, "alpha_halflife": 10_000, "win_bonus": 5000}


def search(world: World) -> Defaults:
    """Traps close from afar, and a search can tell far smaller risks apart than rollouts can."""
    return {"alert": 25, "margin": 0.0001}


def few_trials(world: World) -> Defaults:
    typed = len(world.trials) if isinstance(world, FiniteWorld) else 0
    return {"episodes": typed or _within(1, 1_000_000 // world.size, 500)}


def planning(world: World) -> Defaults:
    return few_trials(world) | _moves(world, 60)


def passive(world: World) -> Defaults:
    return few_trials(world) | _counted_rates(world)


def plain_mean(world: World) -> Defaults:
    """α = 1/N"""
    return {"alpha": 1.0, "alpha_halflife": 1.0}
