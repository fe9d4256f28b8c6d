"""Grades a class, and writes the table, each student's feedback and Gradescope's results."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pacman import limits
from pacman.core import files
from pacman.course.catalogue import ExerciseChoice, course
from pacman.course.handins import HandIn, is_stray
from pacman.course.isolation import Job, Limits, check_apart
from pacman.course.verdict import Verdict, total
from pacman.errors import InputError

Progress = Callable[[int, int], object]  # the answers done, and all


@dataclass(frozen=True)
class Grades:
    exercises: list[str]
    students: dict[str, list[Verdict]]  # in the order of the exercises
    seed: int

    def slips(self) -> dict[str, Counter[str]]:
        """For each exercise that had any, how many students made each."""
        counts = {name: Counter[str]() for name in self.exercises}
        for verdict in (v for verdicts in self.students.values() for v in verdicts if v.slip):
            counts[verdict.exercise][str(verdict.slip)] += 1
        return {name: found for name, found in counts.items() if found}

    def write_csv(self, path: files.PathLike) -> None:
        text = io.StringIO()
        csv.writer(text).writerow(["student", *self.exercises, "total"])
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        for student, verdicts in self.students.items():
            # A spreadsheet would run such a name as a formula.
            name = "'" * student.lstrip().startswith(("=", "+", "-", "@")) + student
            points = [*(v.points for v in verdicts), total(verdicts)[0]]
            writer.writerow([name, *(p if p % 1 else int(p) for p in points)])
        _write(path, text.getvalue())

    def write_feedback(self, folder: files.PathLike) -> None:
        """For each student, a folder with feedback.txt and Gradescope's results.json."""
        for student, verdicts in self.students.items():
            parts = [f"{student}: {self._summary(student)}", *map(repr, verdicts)]
            _write(Path(folder, student, "feedback.txt"), "\n\n".join(parts) + "\n")
            self.write_gradescope(student, Path(folder, student, "results.json"))

    def write_gradescope(self, student: str, path: files.PathLike) -> None:
        verdicts = self.students[student]
        tests = [
            {
                "name": f"{verdict.exercise}.py",
                "number": str(number),
                "score": verdict.points,
                "max_score": verdict.possible,
                "output": verdict.feedback or "Passed.",
                "visibility": "visible",
            }
            for number, verdict in enumerate(verdicts, 1)
        ]
        results = {"score": total(verdicts)[0], "output": self._summary(student), "tests": tests}
        _write(path, json.dumps(results, indent=2) + "\n")

    def _summary(self, student: str) -> str:
        points, possible = total(self.students[student])
        return f"{points:g} of {possible:g} points, on the worlds of --seed {self.seed}"


def _write(path: files.PathLike, text: str) -> None:
    """A folder's name, or what an answer printed, need not be valid Unicode."""
    files.write_text(path, text.encode(errors="backslashreplace").decode())


def students_in(folder: Path, but: Path | None = None) -> dict[str, Path]:
    try:
        inside = [path for path in sorted(folder.iterdir()) if not is_stray(path.name)]
    except OSError as error:
        raise InputError(f"can't read {folder}: {error.strerror}") from None
    skipped = but and but.resolve()
    if not (found := {p.name: p for p in inside if p.is_dir() and p.resolve() != skipped}):
        raise InputError(f"{folder} must hold a folder for each student, and holds none")
    return found


def grade(
    students: files.PathLike | Mapping[str, Path],
    exercises: Iterable[ExerciseChoice] | None = None,
    *,
    seed: int = 0,
    seconds: float | None = None,
    megabytes: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Grades:
    """Check a folder that has a folder for each student. This runs their code, in no sandbox."""
    folders = students if isinstance(students, Mapping) else students_in(Path(students))
    chosen, seed = course(exercises), limits.whole("seed", seed, 0, limits.SEED)
    bounds = Limits.of(seconds, megabytes, workers)
    verdicts: dict[tuple[str, str], Verdict] = {}
    jobs: dict[tuple[str, str], Job] = {}
    for student, folder in folders.items():
        hand_in = HandIn(folder.resolve())
        for exercise in chosen:
            if len(found := hand_in.candidates(exercise.file_name)) == 1:
                # It runs in its own folder, so that the feedback names no path of the teacher's.
                place = hand_in.folder / found[0].parent
                jobs[student, exercise.name] = Job(exercise, Path(found[0].name), place)
            else:
                trouble = hand_in.trouble(exercise.file_name)
                verdicts[student, exercise.name] = exercise.verdict(0, trouble)
    for exercise in chosen:
        exercise.rehearse(seed, in_full=True)
    keys = list(jobs)
    outcomes = check_apart(list(jobs.values()), seed, bounds, is_rehearsed=True)
    for done, (index, verdict) in enumerate(outcomes, 1):
        verdicts[keys[index]] = verdict
        if progress:
            progress(done, len(jobs))
    names = [exercise.name for exercise in chosen]
    return Grades(names, {s: [verdicts[s, name] for name in names] for s in folders}, seed)
