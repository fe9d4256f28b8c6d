"""Learn reinforcement learning by watching it work: Pacman, grid worlds and learning agents."""

import os

import lazy_loader

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

# `__init__.pyi` lists the public names. Each is imported at first use, so start-up stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
