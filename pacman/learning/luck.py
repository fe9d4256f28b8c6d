"""Python's own random numbers, as users' code draws them: seeded by the run, and kept to it."""

import importlib
import random
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

Generators = list[Any]  # the state of `random`, of `np.random`, and of their compiled versions


def _numba() -> ModuleType:
    return importlib.import_module("numba._helperlib")  # the one way to its generators' states


class PythonLuck:
    def __init__(self, has_compiled_code: bool) -> None:
        self.has_compiled_code = has_compiled_code
        self.state: Generators = []

    def seed(self, *numbers: int) -> None:
        """Only while it is in use."""
        # Unlike that of text, the hash of whole numbers is the same in every process.
        random.seed(hash(numbers))
        np.random.seed(random.getrandbits(32))
        for place in self._compiled():
            _numba().rnd_seed(place, random.getrandbits(32))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        callers = self._read()
        try:
            self._write(self.state)
            yield
        finally:
            self.state = self._read()
            self._write(callers)

    def restore(self, state: Generators) -> None:
        """Raises an error if that isn't a state that it could have had."""
        places = state[1]["state"]["pos"], *(numbers[0] for numbers in state[2:])
        if not all(0 <= place <= 624 for place in places):
            raise ValueError("a generator's position is out of range")
        self.state = state
        with self.in_use():
            pass

    def _compiled(self) -> list[int]:
        places = _numba().rnd_get_py_state_ptr, _numba().rnd_get_np_state_ptr
        return [place() for place in places if self.has_compiled_code]

    def _read(self) -> Generators:
        compiled = map(_numba().rnd_get_state, self._compiled())
        return [random.getstate(), np.random.get_state(legacy=False), *compiled]

    def _write(self, state: Generators) -> None:
        if state:
            random.setstate(state[0])
            np.random.set_state(state[1])
        for place, numbers in zip(self._compiled(), state[2:], strict=False):
            _numba().rnd_set_state(place, numbers)
