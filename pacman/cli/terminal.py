"""Progress on standard error; reports, or one JSON object, on standard output."""

import functools
import json
import math
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table

from pacman.errors import Notice
from pacman.jit.clock import compile_listeners
from pacman.learning.results import Results

RECENT_GAMES = 200  # behind the running win rate and score


def _console(file: TextIO) -> Console:
    # Users' names and paths are printed as they are, never read as markup.
    width = None if file.isatty() else 200
    return Console(
        file=file, markup=False, highlight=False, emoji=False, soft_wrap=True, width=width
    )


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.json: dict[str, object] = {}
        self._out, self._err = _console(sys.stdout), _console(sys.stderr)

    @contextmanager
    def open(self) -> Iterator["Terminal"]:
        """Under --json, whatever users' code prints goes to standard error."""

        def announce() -> None:
            compile_listeners.remove(announce)
            self.note("Compiling what has not run here before. This takes a few seconds, once.")

        compile_listeners.append(announce)
        try:
            with redirect_stdout(sys.stderr if self.as_json else sys.stdout), self._noting():
                yield self
        finally:
            compile_listeners[:] = [other for other in compile_listeners if other is not announce]
        if self.as_json:
            print(json.dumps(_without_nans(self.json)))

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """Our notices are plain sentences, each said once."""
        usual, note = warnings.showwarning, functools.cache(self.note)

        def show(
            message: Warning | str, category: type[Warning], *where: object, **more: object
        ) -> None:
            note(str(message)) if category is Notice else usual(message, category, *where, **more)  # type: ignore[arg-type]

        with warnings.catch_warnings(action="always", category=Notice):
            warnings.showwarning = show
            yield

    def say(self, *parts: object, style: str | None = None) -> None:
        if not self.as_json:
            self._out.print(*parts, style=style)

    def note(self, text: str) -> None:
        self._err.print(text, style="yellow")

    def table(self, headings: list[str], rows: list[list[str]], left: int = 1) -> None:
        table = Table(box=None, show_header=any(headings), header_style="bold", pad_edge=False)
        for index, heading in enumerate(headings):
            table.add_column(heading, justify="left" if index < left else "right", overflow="fold")
        for row in rows:
            table.add_row(*row)
        if not self.as_json:
            self._out.print(table, soft_wrap=False)

    @contextmanager
    def bar(self, label: str, total: int | None) -> Iterator[Callable[..., None]]:
        if not self._err.is_terminal:  # older versions of Rich would leave a blank line
            yield lambda *_, **__: None
            return
        columns = TextColumn(label), BarColumn(24), MofNCompleteColumn(), TimeRemainingColumn()
        status = TextColumn("{task.fields[status]}")
        # Drawn only from this thread and only between batches, so that a breakpoint is usable.
        with Progress(
            *columns,
            status,
            console=self._err,
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        ) as progress:
            task, drawn = progress.add_task("", total=total, status=""), -math.inf

            def update(done: int, total: int | None = None, status: str = "") -> None:
                nonlocal drawn
                if progress.get_time() > drawn + 0.1:
                    progress.update(task, completed=done, total=total, status=status, refresh=True)
                    drawn = progress.get_time()

            yield update

    @contextmanager
    def episodes(self, label: str, total: int) -> Iterator[Callable[[Results, Results], None]]:
        """A bar with the running win rate and score."""
        recent = Results()
        with self.bar(label, total) as update:

            def progress(so_far: Results, batch: Results) -> None:
                nonlocal recent
                recent = batch if recent.games >= RECENT_GAMES and batch.games else recent + batch
                status = f"wins {recent.win_rate:4.0%}  score {recent.mean_score:,.1f}"
                update(so_far.games, status=status if recent.games else "")

            yield progress


def _without_nans(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nans(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
