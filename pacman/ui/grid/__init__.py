"""The grid world on screen."""
