"""Finds the places in a layout that the arcade rules care about. A maze file doesn't mark them."""

from collections.abc import Iterator
from dataclasses import dataclass

from pacman.maze.layout import Layout, Point

BARE = " G1234"  # all that a house may hold
WIDEST_DOOR, LARGEST_ROOM = 3, 100
LONGEST_PASSAGE = 6  # cells from its mouth


@dataclass(frozen=True)
class House:
    """A room with ghosts and nothing to eat, whose one opening is narrower than itself."""

    room: frozenset[Point]
    door: tuple[Point, ...]
    inwards: Point  # the step from the door into the room

    @property
    def cells(self) -> frozenset[Point]:
        return self.room | set(self.door)


def find_house(layout: Layout) -> House | None:
    """Of several, the one with the most ghosts; and of its possible doors, the innermost."""
    ghosts, reachable = set(layout.ghost_starts), layout.reachable()
    near = {point for start in ghosts & reachable for point in _bare_region(layout, start, ())}
    houses = [house for point in sorted(near) for house in _houses_behind(layout, point)]
    lived_in = (house for house in houses if house.room & ghosts)
    return min(lived_in, key=lambda h: (-len(h.room & ghosts), len(h.room)), default=None)


def _houses_behind(layout: Layout, point: Point) -> Iterator[House]:
    """Those whose door begins at that point, and runs east or north from wall to wall."""
    x, y = point
    for axis, (dx, dy) in enumerate([(1, 0), (0, 1)]):
        line = [(x + k * dx, y + k * dy) for k in range(-1, WIDEST_DOOR + 1)]
        symbols = "".join(layout.at(*place) for place in line)
        gap = symbols[1:].partition("%")[0]
        if not (symbols[0] == "%" and gap.isspace() and len(gap) <= WIDEST_DOOR):
            continue
        door = tuple(line[1 : 1 + len(gap)])
        for step in ((dy, dx), (-dy, -dx)):
            behind = {(x + step[0], y + step[1]) for x, y in door}
            if not all(layout.at(*place) in BARE for place in behind):
                continue
            room = _bare_region(layout, min(behind), door)
            around = {to for place in room for to in layout.neighbors(*place)}
            if around - room == set(door) and len({place[axis] for place in room}) > len(door):
                yield House(frozenset(room), door, step)


def _bare_region(layout: Layout, start: Point, door: tuple[Point, ...]) -> set[Point]:
    region, queue = {start}, [start]
    for point in queue:
        for to in layout.neighbors(*point):
            is_new = to not in region and to not in door
            if is_new and layout.at(*to) in BARE and len(region) < LARGEST_ROOM:
                region.add(to)
                queue.append(to)
    return region


def fruit_place(layout: Layout, house: House | None) -> Point:
    """Straight behind the house; failing that, where Pacman starts."""
    if house:
        (x, y), (dx, dy), outside = house.door[0], house.inwards, layout.reachable() - house.cells
        for k in range(max(layout.width, layout.height)):
            if (x + k * dx, y + k * dy) in outside:
                return x + k * dx, y + k * dy
    return layout.find("P")[0]


def passage_cells(layout: Layout) -> set[Point]:
    """Each mouth of a wrap-around passage, and the empty corridor that leads up to it."""

    def is_corridor(point: Point) -> bool:
        return layout.at(*point) == " " and len(set(layout.neighbors(*point)) - {point}) == 2

    cells = set(layout.find("="))
    for _ in range(LONGEST_PASSAGE - 1):
        cells |= {to for point in cells for to in layout.neighbors(*point) if is_corridor(to)}
    return cells
