"""What the lower layers need in order to appear in a notebook."""

import importlib
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

PATIENCE, REDRAW = 0.5, 0.2  # seconds


def as_html(thing: object) -> str | None:
    """For a class's `_repr_html_`. The drawing is far above it, and is loaded only now."""
    html: str | None = importlib.import_module("pacman.notebook.views").html_of(thing)
    return html


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int, str], None]]:
    """Under a notebook's cell, once the work has taken a moment. Elsewhere it shows nothing."""
    ipython = sys.modules.get("IPython")
    is_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
    handle, due, latest = None, time.monotonic() + PATIENCE, (0, 0, "")

    def draw() -> None:
        nonlocal handle, due
        done, total, status = latest
        text = f"{label}: {done:,} of {total:,}{', ' * bool(status)}{status}"
        bar = f'<progress value="{done}" max="{max(total, 1)}"></progress> {escape(text)}'
        content = {"text/html": bar, "text/plain": text}
        if handle is None:
            display = importlib.import_module("IPython.display").display
            handle = display(content, raw=True, display_id=True)
        else:
            handle.update(content, raw=True)
        due = time.monotonic() + REDRAW

    def update(done: int, total: int, status: str) -> None:
        nonlocal latest
        latest = done, total, status
        if is_notebook and time.monotonic() > due:
            draw()

    try:
        yield update
    finally:
        if handle is not None:
            draw()
