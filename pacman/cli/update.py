"""`--update N` in the maze: train up to that move, and show what it taught."""

from pacman.api import MazeRun
from pacman.cli import steps
from pacman.cli.steps import Task
from pacman.cli.terminal import Terminal
from pacman.ui.maze.tutor import WEIGHT_RULE, Lesson, Tutor


def show(run: MazeRun, task: Task, terminal: Terminal) -> None:
    task.refuse("record game show_learning", "--update stops a new run at that move")
    tutor = Tutor(run)
    steps.announce(run, task, terminal)
    tutor.hurry((task.update or 1) - 1)
    tutor.step()
    lesson = tutor.lesson
    assert lesson
    terminal.say(f"\nTraining move {task.update:,} ({tutor.progress})\n{lesson.heading}")
    terminal.say(lesson.rule)
    terminal.say(lesson.formula, style="bold")
    update = {"move": task.update, "heading": lesson.heading, "formula": lesson.formula}
    numbers = {name: getattr(lesson.update, name) for name in ("old", "new", "difference")}
    weights = _report_weights(lesson, terminal)
    terminal.json |= {"seed": run.seed, "update": {**update, **numbers, "weights": weights}}
    if task.picture:
        from pacman.ui.pictures import save_update_picture

        save_update_picture(tutor, task.picture)
        terminal.say(f"\nThe picture is in {task.picture}")
    if steps.window_opens(task, terminal):
        from pacman.ui import windows

        windows.show_updates(tutor)


def _report_weights(lesson: Lesson, terminal: Terminal) -> dict[str, dict[str, float]]:
    """Returns them for the JSON."""
    if (changes := lesson.changes) is None:
        return {}
    columns = {"f": changes.features, "alpha": changes.alphas}
    columns |= {"old": changes.before, "new": changes.after}
    weights = {
        name: {title: float(values[i]) for title, values in columns.items() if values is not None}
        for i, name in enumerate(changes.names)
    }
    moved = [
        [name, *(f"{value:.4f}" for value in row.values())]
        for name, row in weights.items()
        if row["old"] != row["new"]
    ]
    if moved:
        terminal.say(f"\n{'The weights that moved:' if changes.alphas is None else WEIGHT_RULE}")
        terminal.table(["feature", *weights[changes.names[0]]], moved)
    return weights
