"""Agents, the episode loop that drives them in either world, and runs that train them."""
