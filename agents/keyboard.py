from pacman.core.moves import STOP
from pacman.core.world import AnyState
from pacman.jit import compiled
from pacman.learning.agent import Agent


class Keyboard(Agent):
    """You, with the arrow keys or WASD."""

    default_layout = "arcade"

    @compiled
    def act(self, s: AnyState) -> int:
        # The window makes your moves in the agent's place. Without one, it stands still.
        return STOP
