"""A method that one agent has in place of its class's."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from pacman.learning.agent import Agent

Maker = Callable[[type[Agent]], Callable[..., Any]]


class StandIn:
    """Like a bound method, which pickle would look up in the class and so lose."""

    def __init__(self, agent: Agent, make: Maker) -> None:
        self.__self__, self.make = agent, make

    @cached_property
    def _made(self) -> Callable[..., Any]:
        return self.make(type(self.__self__))

    @property
    def __func__(self) -> Callable[..., Any]:
        """What compiled code is linked to, each time that a loop takes charge."""
        return self._made

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return self._made(self.__self__, *arguments, **keywords)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.__self__, self.make)
