from pacman import STOP, Agent, Observation, compiled


class Keyboard(Agent):
    """You, with the arrow keys or WASD."""

    is_human = True
    default_layout = "arcade"

    @compiled
    def act(self, s: Observation) -> int:
        # The window makes your moves in the agent's place. Without one, it stands still.
        return STOP
