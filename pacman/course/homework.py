"""Checks a student's own files, just as they will be graded."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pacman import limits
from pacman.core import files
from pacman.course.catalogue import course, find_exercise
from pacman.course.exercise import Exercise
from pacman.course.handins import HandIn
from pacman.course.isolation import Job, Limits, check_apart
from pacman.course.verdict import Verdict
from pacman.errors import InputError, unknown


def check_files(
    paths: Iterable[str], own: Sequence[str], seed: int, bounds: Limits
) -> list[tuple[Path, Verdict]]:
    """`own` names exercises that are known as well as the bundled ones, or in place of one."""
    seed = limits.whole("seed", seed, 0, limits.SEED)
    known = {exercise.name: exercise for exercise in course(own)} if own else {}
    answers = {answer: exercise for path in paths for answer, exercise in _answers(path, known)}
    jobs = [Job(exercise, answer, Path.cwd()) for answer, exercise in answers.items()]
    verdicts = dict(check_apart(jobs, seed, bounds))
    for index, job in enumerate(jobs):
        _save_grids(verdicts[index], job.answer.parent / "grids")
    return [(job.answer, verdicts[index]) for index, job in enumerate(jobs)]


def _answers(given: str, own: dict[str, Exercise]) -> list[tuple[Path, Exercise]]:
    path, names = Path(given), [*own, *files.bundled("exercises", ".py")]
    if path.is_dir():
        hand_in = HandIn([path])
        found = {name: hand_in.candidates(f"{name}.py") for name in names}
        for name in (name for name in names if len(found[name]) > 1):
            raise InputError(f"{path}: {hand_in.trouble(f'{name}.py', found[name])}")
        answers = {name: path / found[name][0] for name in names if found[name]}
        if not answers:
            raise InputError(f"{path} holds no answer. Their names are {'.py, '.join(names)}.py")
    elif not path.is_file():
        hint = f". Did you mean {given}.py?" if Path(f"{given}.py").is_file() else ""
        raise InputError(f"there is no file or folder {given}{hint}")
    elif path.suffix.lower() != ".py" or path.stem.lower() not in names:
        error = unknown("exercise", path.name, [f"{name}.py" for name in names])
        raise InputError(f"{error} (a file's name says which it is; --exercise adds a teacher's)")
    else:
        answers = {path.stem.lower(): path}
    pairs = [(answer, own.get(name) or find_exercise(name)) for name, answer in answers.items()]
    return sorted(pairs, key=lambda pair: pair[1].order)


def _save_grids(verdict: Verdict, folder: Path) -> None:
    """Write the grids that its command needs, so that the command runs as it is."""
    for name, drawing in list(verdict.unsaved.items()):
        path = folder / name
        with suppress(InputError):  # the feedback then says what to save
            if not path.exists():
                files.write_text(path, drawing)
            if files.read_text(path, limits.GRID_FILE_BYTES).split() == drawing.split():
                verdict.window = [str(path) if word == name else word for word in verdict.window]
                del verdict.unsaved[name]
