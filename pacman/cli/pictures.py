"""--picture, --gif, --view, --theme and --update. Nothing graphical loads until one is given."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pacman import limits
from pacman.api import GridRun, MazeRun
from pacman.cli import steps
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.errors import InputError
from pacman.experiments.curves import Curves
from pacman.maze.world import MazeWorld
from pacman.ui.grid.palette import Palette, palette_named
from pacman.ui.grid.snapshot import VALUES, Snapshot, view_named

if TYPE_CHECKING:
    from pacman.ui.grid.lab import Lab


def _style(task: Task) -> tuple[str, Palette]:
    view, theme = VALUES if task.view is None else task.view, task.theme
    return view_named(view), palette_named("dark" if theme is None else theme)


def check_for_grid(run: GridRun, task: Task) -> None:
    """Before any training."""
    _style(task)
    if not (task.picture or task.gif):
        task.refuse("theme", "it colours a figure, so give --picture or --gif too")
        if task.headless:
            task.refuse("view", "with no window, --picture or --gif, nothing is drawn")
    if task.gif:
        from pacman.ui.grid.figures import check_animation

        check_animation(run, run.episodes + (task.episodes or 0))


def write_grid(run: GridRun, task: Task, terminal: Terminal) -> None:
    if not (task.picture or task.gif):
        return
    from pacman.ui.grid import figures

    if task.picture:
        figures.save_picture(Snapshot.of(run), task.picture, *_style(task))
        _report_picture(task, terminal)
    if task.gif:
        figures.save_gif(run, task.gif, *_style(task))
        terminal.say(f"\nThe animation is in {task.gif}")


def open_grid(run: GridRun, history: Curves, task: Task) -> None:
    from pacman.ui import windows
    from pacman.ui.grid.lab import Lab

    windows.grid_lab(lambda: Lab(run, history), _style(task)[0])


def check_for_update(task: Task) -> None:
    """Before the run is made, which for --update is a new one with no training of its own."""
    limits.whole("--update", task.update, 1, limits.COUNT)
    reason = "--update starts a new run, and stops it at that move"
    task.refuse("episodes games load save plot runs cells gif", reason)
    task.episodes = 0


def show_update(run: GridRun, task: Task, terminal: Terminal) -> None:
    """Train up to that move, and show what it taught."""
    from pacman.ui.grid.lab import Lab

    if not run.learns:
        raise InputError(f"--update doesn't apply: {run.agent_name} has no `learn` method")
    check_for_grid(run, task)
    steps.announce(run, task, terminal)
    lab = Lab(run)
    lab.hurry((task.update or 1) - 1)
    lab.step()
    _report_update(lab, task, terminal)
    view, palette = _style(task)
    if task.picture:
        from pacman.ui.grid import figures

        figures.save_picture(lab.shown, task.picture, view, palette, lab.note)
        _report_picture(task, terminal)
    if steps.window_opens(task, terminal):
        from pacman.ui import windows

        windows.grid_lab(lambda: lab, view)


def _report_update(lab: Lab, task: Task, terminal: Terminal) -> None:
    assert lab.note and lab.lesson
    terminal.say(f"\nTraining move {task.update:,} ({lab.progress})\n{lab.note.heading}")
    terminal.say(lab.note.formula, style="bold")
    if lab.lesson.others:
        terminal.say(lab.shown.marks.others_in_words)
    update: dict[str, object] = {
        "move": task.update,
        "heading": lab.note.heading,
        "formula": lab.note.formula,
    }
    if lab.lesson.update:
        update |= {"old": lab.lesson.update.old, "new": lab.lesson.update.new}
    terminal.json |= {"seed": lab.run.seed, "update": update}


def check_for_maze(task: Task) -> None:
    if task.view is not None or task.theme is not None:
        from pacman.ui.pictures import check_maze_style

        check_maze_style(task.view, "dark" if task.theme is None else task.theme)


def write_maze(run: MazeRun | None, task: Task, terminal: Terminal, game: int = 0) -> None:
    """With no run, it is the maze as a person's game starts."""
    if task.picture:
        from pacman.ui.pictures import save_maze_picture

        subject = run or MazeWorld.of(MazeWorld.option_class.of(task.options)).new_state()
        save_maze_picture(subject, task.picture, game)
        _report_picture(task, terminal)


def _report_picture(task: Task, terminal: Terminal) -> None:
    terminal.say(f"\nThe picture is in {task.picture}")
