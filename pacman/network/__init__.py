"""A small neural network that sees the maze, for agents that learn their own features."""
