"""Ctrl-C at a safe moment."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupt(patient: bool = False) -> Iterator[threading.Event]:
    """Hold Ctrl-C back until the block ends. The event says whether it was pressed.

    Unless it is `patient`, a second Ctrl-C gets through, for a user's function that never returns.
    """
    pressed = threading.Event()
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pressed
        return

    def hold(*_: object) -> None:
        if pressed.is_set() and not patient:
            raise KeyboardInterrupt
        pressed.set()

    signal.signal(signal.SIGINT, hold)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed.is_set():
        raise KeyboardInterrupt
