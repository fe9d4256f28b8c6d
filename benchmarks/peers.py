"""Other libraries at the same work. Install them with the `peers` extra."""

from functools import partial

import numpy as np

import pacman
from benchmarks.cases import stepping
from benchmarks.inputs import open_grid
from benchmarks.measuring import case, maze, rate, seconds
from pacman.planning.solvers import transition_matrix

MEASURED_SEPARATELY = """\
Measured separately, on a machine where the FrozenLake yardstick ran 180k steps/s:
CS188 trains approxq at 1,956 moves/s and qlearn at 5,620, and takes 5.0 s for 50 + 10 games;
PufferLib's C Pacman does 6.6M steps/s; pacai runs a random agent at 22,600 moves/s."""


@case("peer: NumPy Q-learning on FrozenLake (the yardstick)", "steps/s")
def _() -> float:
    import gymnasium

    env, q, luck = gymnasium.make("FrozenLake-v1"), np.zeros((16, 4)), np.random.default_rng(0)

    def learn() -> pacman.Results:
        s, _ = env.reset(seed=0)
        for _step in range(30_000):
            a = int(luck.integers(4) if luck.random() < 0.1 else q[s].argmax())
            s_next, reward, terminated, truncated, _ = env.step(a)
            q[s, a] += 0.1 * (float(reward) + 0.99 * q[s_next].max() * (not terminated) - q[s, a])
            s = env.reset()[0] if terminated or truncated else s_next
        return pacman.Results(moves=30_000)

    return rate(learn)


case("peer: FrozenLake through `gymnasium.make`", "steps/s")(
    partial(stepping, "FrozenLake-v1", 0, 50_000)
)


@case("peer: Jumanji's PacMan, 1,024 games", "steps/s", needs="jumanji")
def _() -> float:
    import jax
    import jumanji
    from jumanji.wrappers import VmapAutoResetWrapper

    env, luck = VmapAutoResetWrapper(jumanji.make("PacMan-v1")), np.random.default_rng(0)
    state, _ = env.reset(jax.random.split(jax.random.PRNGKey(0), 1024))
    step = jax.jit(env.step)

    def many() -> pacman.Results:
        nonlocal state
        for _ in range(20):
            state, _timestep = jax.block_until_ready(step(state, luck.integers(4, size=1024)))
        return pacman.Results(moves=20 * 1024)

    return rate(many)


def learning_with(method: str) -> float:
    """With its default settings and one environment."""
    import gymnasium
    import stable_baselines3
    import torch

    torch.set_num_threads(1)
    env = gymnasium.make("pacman.envs:Pacman-v0", layout=maze("mediumClassic"))
    model = getattr(stable_baselines3, method)("MlpPolicy", env, seed=0, device="cpu")
    return rate(lambda: pacman.Results(moves=model.learn(4096).num_timesteps))


for method in "PPO", "DQN":
    case(f"peer: Stable-Baselines3's {method}", "steps/s", needs="stable_baselines3")(
        partial(learning_with, method)
    )


@case("peer: ALE's Ms. Pac-Man, pixels, one frame a step", "steps/s", needs="ale_py")
def _() -> float:
    return stepping("ale_py:ALE/MsPacman-v5", 0, 5000, frameskip=1)


@case("peer: QuantEcon on the 300x300 grid, solving only", "s", needs="quantecon")
def _() -> float:
    from quantecon.markov import DiscreteDP
    from scipy import sparse

    mdp = pacman.GridWorld.make(open_grid(300), gamma=0.99).mdp
    states, moves = np.divmod(np.arange(4 * mdp.size, dtype=np.int32), np.int32(4))
    chances, rewards = transition_matrix(mdp, states, np.eye(4)[moves])
    stays = sparse.csr_array(([1.0] * 4, (range(len(states) - 4, len(states)), [mdp.cells] * 4)))
    chances = sparse.csr_matrix(chances + stays)  # its rows must add up to 1, the end's too
    problem = DiscreteDP(rewards, chances, mdp.gamma, states, moves)
    solve = partial(problem.solve, "modified_policy_iteration", epsilon=1e-6, max_iter=10_000)
    ours = pacman.train_grid("value", mdp.grid, gamma=0.99).measures.optimal
    np.testing.assert_allclose(solve().v, ours, atol=2e-6)
    return seconds(solve)
