"""Copies of a reused struct, for plain Python to keep or to change as it likes.

Making one takes as long as a whole learning rule does. So a copy is filled anew and lent again,
if its reference counts show that no part of it was kept.
"""

from sys import getrefcount
from typing import Any


class Lender:
    def __init__(self) -> None:
        self.twin: Any = None
        self.home: object = self  # no struct's
        self.attributes: dict[str, Any] = {}
        self.holders = 0

    def lend(self, source: Any) -> Any:
        if (
            self.home is source._home_
            and getrefcount(self.twin) + getrefcount(self.block) == self.holders
            and len(self.attributes) == self.size
            and (not self.views or self.signs_of_use() == self.unused)
        ):
            self.body[:] = source._body_
        else:
            self.renew(source)
            self.holders = getrefcount(self.twin) + getrefcount(self.block)
        return self.twin

    def renew(self, source: Any) -> None:
        """It gets the arrays that the last one was asked for, so that they can be watched too."""
        asked = [name for name in source._layout_.owned if name in self.attributes]
        self.twin, self.home = source.copy(), source._home_
        self.block: object = self.twin._block_
        self.body: memoryview = self.twin._body_
        self.views: list[Any] = [getattr(self.twin, name) for name in asked if name != "_body_"]
        self.lists = [view for view in self.views if type(view) is list]
        self.attributes = vars(self.twin)
        self.size: int = len(self.attributes)
        self.unused: list[object] = self.signs_of_use()

    def signs_of_use(self) -> list[object]:
        signs: list[object] = [*map(getrefcount, self.views)]
        for records in self.lists:  # which may also have been sorted
            signs += [*map(getrefcount, records), *map(id, records)]
        return signs
