"""Parts of an agent that are ours and hold something learned."""

from pacman.jit import Frozen


class Kept(Frozen):
    """A save holds its numbers and arrays."""

    def make_room(self, rows: int) -> None:
        """The agent's table has grown to that many rows."""

    def carried_over(self, saved: dict[str, object]) -> dict[str, object]:
        """What to load into its fields, from a save that was made in another world."""
        return saved

    def is_sound(self) -> bool:
        """After loading. Compiled code doesn't check its indices."""
        return True
