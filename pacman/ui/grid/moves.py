"""One move on the grid, with all that befell it: a slip, a bump, the wind or a jump."""

from __future__ import annotations

from dataclasses import dataclass

from pacman.core.moves import EAST, NAMES
from pacman.gridworld.mdp import GridMDP
from pacman.gridworld.ways import Ways


@dataclass(frozen=True)
class Move:
    origin: int
    action: int
    direction: int  # the way it really went
    stepped: int  # where that led, wind aside
    reached: int  # where the wind left it
    to: int  # where a special cell then sent it
    reward: float
    leaps: bool = False  # the cell that it left sent it on, whatever the move

    @staticmethod
    def traced(ways: Ways, origin: int, action: int, way: int, to: int, reward: float) -> Move:
        if ways.neighbor[origin, way] != to:  # a typed trial goes where it says, not by chance
            leading = [other for other in (action, *range(4)) if ways.neighbor[origin, other] == to]
            if not leading:
                return Move(origin, action, action, to, to, to, reward)
            way = leading[0]
        if (special := ways.specials.get(origin)) and special.to and special.on_leaving:
            return Move(origin, action, action, origin, origin, to, reward, leaps=True)
        stepped, reached = int(ways.beside[origin, way]), int(ways.reached[origin, way])
        return Move(origin, action, way, stepped, reached, to, reward)

    @property
    def slipped(self) -> bool:
        return self.direction != self.action

    @property
    def jumped(self) -> bool:
        return self.to != self.reached

    @property
    def walk(self) -> list[int]:
        """The corners of its way, up to any jump. A step along the wind only adds to it."""
        corners = self.origin, self.stepped if self.direction >= EAST else self.origin, self.reached
        return list(dict.fromkeys(corners))

    def in_words(self, mdp: GridMDP) -> str:
        parts = [f"{mdp.label(self.origin)}: went {NAMES[self.action]}"]
        parts += [f"slipped {NAMES[self.direction]}"] * self.slipped
        if blown := int(mdp.row[self.reached] - mdp.row[self.stepped]):
            parts.append(f"was blown {abs(blown)} {'north' if blown > 0 else 'south'}")
        if self.jumped and not self.leaps:
            parts.append(f"entered {mdp.label(self.reached)}")
        if self.jumped or self.leaps:
            ending = "was sent to"
        elif self.to == self.origin:
            ending = "bumped, and stayed in" if self.stepped == self.origin else "stayed in"
        else:
            ending = "reached"
        return ", ".join([*parts, f"{ending} {mdp.label(self.to)}"])
