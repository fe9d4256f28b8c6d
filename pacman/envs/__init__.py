"""Gymnasium environments. Importing this module registers `Pacman-v0` and `GridWorld-v0`."""

import gymnasium

for _id, _name in (("Pacman-v0", "Pacman"), ("GridWorld-v0", "GridWorld")):
    # The environments check their own actions and call order, so no wrapper has to.
    gymnasium.register(
        _id,
        entry_point=f"pacman.envs.single:{_name}Env",
        vector_entry_point=f"pacman.envs.vector:{_name}VectorEnv",
        order_enforce=False,
        disable_env_checker=True,
    )
