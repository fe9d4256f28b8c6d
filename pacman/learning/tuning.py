"""Every tuned default. An agent's class names one of these: `class Mine(..., tuning=table)`."""

from pacman.core.finite import ONE_HOT, FiniteWorld
from pacman.core.world import World

Defaults = dict[str, float]


def _within(low: int, count: int, high: int) -> int:
    return max(low, min(count, high))


def any_agent(world: World) -> Defaults:
    return {"episodes": 1000, "games": _within(10, 150_000 // world.size, 1000)}


def _counted_rates(world: World) -> Defaults:
    """α = 5/(4+N) on the book's grid. On a larger one, values have further to travel."""
    return {"alpha": 1.0, "alpha_halflife": max(5, world.size // 2)}


def optimist(world: World) -> Defaults:
    return {"r_plus": world.optimism} if isinstance(world, FiniteWorld) else {}


def table(world: World) -> Defaults:
    episodes = {"episodes": 50_000 if world.size < 100 else max(10, 5_000_000 // world.size)}
    if isinstance(world, FiniteWorld):
        return episodes | _counted_rates(world) | optimist(world) | {"epsilon": 0.5}
    return episodes | {"alpha": 0.5, "alpha_halflife": 20, "epsilon": 0.1, "epsilon_halflife": 500}


def on_policy(world: World) -> Defaults:
    """Its values approach the best policy's only if exploration fades."""
    return {"epsilon_halflife": 3000} if isinstance(world, FiniteWorld) else {}


def monte_carlo(world: World) -> Defaults:
    return on_policy(world)


def traces(world: World) -> Defaults:
    return {}


def dyna(world: World) -> Defaults:
    return {"episodes": table(world)["episodes"] // 5}


# The right step size depends on the scale of the features, so each set has its own.
_LINEAR: dict[str, Defaults] = {
    "strong": {"alpha": 0.014, "gamma": 0.958, "epsilon": 0.07},
    "lecture": {"alpha": 0.02, "gamma": 0.8},
    "classic": {"alpha": 0.2, "gamma": 0.8},  # CS188's
    "coordinates": {"alpha": 0.05, "epsilon": 0.3},
}


def linear(world: World) -> Defaults:
    """The textbook's: the game's own rewards, and a constant α unless the features are a table."""
    if isinstance(world, FiniteWorld):  # episodes grow with the size, and one-hot moves get dearer
        episodes = {"episodes": _within(10, 200_000_000 // world.size**2, 20_000)}
    else:
        episodes = {"episodes": _within(20, 250_000 // world.size, 3000)}
    if world.feature_set == ONE_HOT:
        return episodes | _counted_rates(world) | {"epsilon": 0.5}
    return episodes | _LINEAR[world.feature_set or "strong"]


def approximate_q(world: World) -> Defaults:
    if world.feature_set in (ONE_HOT, "classic"):
        return {}
    # Uncapped, the 200 points for a ghost and the 500 for a win drown out the risk of dying.
    # While moves cost points, weights of 0 are optimistic, and far from food it never gets going.
    shaping = {"reward_cap": 90, "move_bonus": 1} if world.feature_set in ("strong", "") else {}
    return {"alpha_halflife": 1000, **shaping}


def policy_search(world: World) -> Defaults:
    if isinstance(world, FiniteWorld):
        episodes = _within(20, 200_000_000 // (world.size * len(world.feature_names)), 150_000)
        return {"episodes": episodes, "alpha": 0.02, "decay": 0.01}
    episodes = _within(20, 12_000_000 // world.size, 50_000)
    return {"episodes": episodes, "alpha_halflife": 2000, "gamma": 1, "win_bonus": 30_000}


def rollouts(world: World) -> Defaults:
    """Rollouts catch the rare deaths, so the policy can afford to care more about the score."""
    games = _within(2, 2500 // world.size, 20)
    return {"games": games, "alpha": 0.05, "alpha_halflife": 10_000, "win_bonus": 5000}


def few_trials(world: World) -> Defaults:
    typed = len(world.trials) if isinstance(world, FiniteWorld) else 0
    return {"episodes": typed or _within(1, 1_000_000 // world.size, 500)}


def passive(world: World) -> Defaults:
    return few_trials(world) | _counted_rates(world)


def plain_mean(world: World) -> Defaults:
    """α = 1/N"""
    return {"alpha": 1.0, "alpha_halflife": 1.0}
