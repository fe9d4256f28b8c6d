"""The textbook grid world: its files, its MDP and the exact solvers."""
