"""Rates that fade: the step size α and the chance of exploring ε."""

from pacman.jit import Struct, inlined


@inlined
def decayed(start: float, halflife: float, count: float) -> float:
    """start · h / (h + count): half as much after h counts. With h = 0 it stays constant."""
    return start * halflife / (halflife + count) if halflife else start


class Rate(Struct):
    """While a loop runs, the agent's attribute holds the rate for now, and this holds its start.

    If the agent assigns the attribute itself, it has taken over, and the fading stops.
    """

    start: float
    halflife: float
    latest: float  # what was last put into the attribute

    def enter(self, start: float, halflife: float) -> None:
        self.start = self.latest = start
        self.halflife = halflife

    def leave(self, present: float) -> tuple[float, float]:
        """The rate and its half-life, as they are to be kept."""
        return (self.start, self.halflife) if present == self.latest else (present, 0.0)

    @inlined
    def after(self, count: float, present: float) -> float:
        if present != self.latest:
            self.start, self.halflife, self.latest = present, 0.0, present
        return decayed(self.start, self.halflife, count)

    @inlined
    def advance(self, count: float, present: float) -> float:
        """`after`, for putting into the attribute."""
        self.latest = self.after(count, present)
        return self.latest
