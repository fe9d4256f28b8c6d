"""Exact answers for any MDP: the yardstick, and the quick way to the end of a solver's sweeps."""
