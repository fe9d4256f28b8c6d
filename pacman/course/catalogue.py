"""Finds exercises, ours by their names and a teacher's by their paths, and hands them out."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pacman.core import files
from pacman.core.plugins import load_module
from pacman.course.exercise import Exercise
from pacman.errors import InputError

ExerciseChoice = files.PathLike | Exercise
RESERVED = ("student", "total")  # the other columns of the grades


def find_exercise(choice: ExerciseChoice) -> Exercise:
    if isinstance(choice, Exercise):
        return choice
    path = files.locate("exercise", choice, "exercises", ".py")
    exercise = getattr(load_module(path), "exercise", None)
    if not isinstance(exercise, Exercise):
        raise InputError(
            f"{path} defines no `exercise`. Give a bundled exercise's name without .py, or a "
            "teacher's file, and not an answer"
        )
    return replace(exercise, path=path.resolve())


def course(choices: Iterable[ExerciseChoice] | None = None) -> list[Exercise]:
    """Those exercises, or all the bundled ones, in their order. A folder stands for its files."""
    found: dict[str, Exercise] = {}
    given = [choices] if isinstance(choices, str | Path) else choices
    for choice in given or files.bundled("exercises", ".py"):
        for exercise in map(find_exercise, _within(choice)):
            if found.setdefault(exercise.name, exercise).path != exercise.path:
                raise InputError(f"two exercises are named {exercise.name}")
            if not exercise.name:
                raise InputError("an exercise is named by its file, so give that file's path")
            if exercise.name in RESERVED:
                raise InputError(f"an exercise can't be named {exercise.name}: rename its file")
    return sorted(found.values(), key=lambda exercise: exercise.order)


def _within(choice: ExerciseChoice) -> list[ExerciseChoice]:
    is_ours = isinstance(choice, Exercise) or choice in files.bundled("exercises", ".py")
    if is_ours or not (folder := Path(str(choice))).is_dir():
        return [choice]
    if not (paths := sorted(folder.glob("[!_.]*.py"))):
        raise InputError(f"{folder} holds no exercise")
    return list(paths)


def write_exercises(
    folder: files.PathLike, exercises: Iterable[ExerciseChoice] | None = None
) -> dict[Path, bool]:
    """Write the starters that aren't there yet. Says for each file whether it is new."""
    if Path(folder).exists() and not Path(folder).is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the exercises")
    written = {}
    for exercise in course(exercises):
        path = Path(folder, exercise.file_name)
        written[path] = not (path.exists() or path.is_symlink())
        if written[path]:
            files.write_text(path, exercise.starter)
    return written
