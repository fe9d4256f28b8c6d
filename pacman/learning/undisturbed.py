"""Lets an agent be questioned in the middle of a training episode."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from pacman.jit.cache import is_our_class
from pacman.jit.layout import layout_of
from pacman.learning.agent import Agent
from pacman.learning.belongings import is_data, own_places
from pacman.learning.reading import own_functions


@contextmanager
def undisturbed(agent: Agent) -> Iterator[None]:
    """Asking for a policy calls `begin` and `act`, where a user's rule may choose its next move or
    clear its traces. So they are given copies of its attributes, and it gets the originals back.
    """
    kind = type(agent)
    if is_our_class(kind) or not own_functions(kind).keys() & {"begin", "act"}:
        yield
        return
    fields = layout_of(kind).fields
    places = {
        name: place
        for name, place in own_places(agent).items()
        if is_data(place.get()) and not (name in fields and fields[name].is_ours)
    }
    originals = {name: place.get() for name, place in places.items()}
    # Compiled code holds an array's address, so that stays in place and gets its contents back.
    contents = {k: v.copy() for k, v in originals.items() if isinstance(v, np.ndarray)}
    for name in places.keys() - contents.keys() - fields.keys():
        with suppress(Exception):  # what can't be copied, such as a file, is shared
            places[name].set(copy.deepcopy(originals[name]))
    try:
        yield
    finally:
        for name, original in originals.items():
            if isinstance(original, np.ndarray) and original.flags.writeable:
                original[...] = contents[name]
            if places[name].get() is not original:
                places[name].set(original)
