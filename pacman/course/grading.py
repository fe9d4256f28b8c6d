"""Grades a class, and writes the table, each student's feedback and Gradescope's results."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pacman import limits
from pacman.core import files
from pacman.course.catalogue import ExerciseChoice, course
from pacman.course.exercise import Exercise
from pacman.course.handins import HandIn, Roster
from pacman.course.isolation import Job, Limits, check_apart
from pacman.course.verdict import Verdict, total

Progress = Callable[[int, int], object]  # the answers done, and all


@dataclass(frozen=True)
class Grades:
    exercises: list[str]
    students: dict[str, list[Verdict]]  # in the order of the exercises
    seed: int
    doubts: list[str]  # about which file was meant, each after its student's name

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


def grade(
    students: files.PathLike | Mapping[str, Path] | Roster,
    exercises: Iterable[ExerciseChoice] | None = None,
    *,
    seed: int = 0,
    seconds: float | None = None,
    megabytes: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Grades:
    """Check a folder that has each student's hand-in. This runs their code, in no sandbox."""
    if isinstance(students, Mapping):
        students = Roster({student: [Path(path)] for student, path in students.items()})
    roster = students if isinstance(students, Roster) else Roster.of(Path(students))
    chosen, seed = course(exercises), limits.whole("seed", seed, 0, limits.SEED)
    bounds = Limits.of(seconds, megabytes, workers)
    for exercise in chosen:
        exercise.rehearse(seed, in_full=True)
    known = {exercise.file_name for exercise in chosen}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found: dict[tuple[str, str], _Answer] = {}
        for student, parts in roster.students.items():
            hand_in = HandIn((part.absolute() for part in parts), Path(scratch))
            found |= {(student, one.name): _Answer(hand_in, one, known) for one in chosen}
        jobs = {key: answer.job for key, answer in found.items() if answer.job}
        keys = list(jobs)
        outcomes = check_apart(list(jobs.values()), seed, bounds, is_rehearsed=True)
        for done, (index, verdict) in enumerate(outcomes, 1):
            found[keys[index]].take(verdict)
            if progress:
                progress(done, len(jobs))
    doubts = [
        f"{name}: not graded, since it is in no student's folder" for name in roster.unclaimed
    ]
    doubts += [f"{student}: {one.doubt}" for (student, _), one in found.items() if one.doubt]
    names = [exercise.name for exercise in chosen]
    verdicts = {s: [found[s, name].verdict for name in names] for s in roster.students}
    return Grades(names, verdicts, seed, doubts)


class _Answer:
    """Which file is a student's answer, and any doubt of that which the teacher should hear."""

    def __init__(self, hand_in: HandIn, exercise: Exercise, known: set[str]) -> None:
        name = exercise.file_name
        self._paths, self.job = hand_in.answers(name, known), None
        self._others = [path for path in hand_in.copies(name, known) if path not in self._paths]
        if len(self._paths) == 1:
            # It runs in its own folder, so that the feedback names no path of the teacher's.
            place = hand_in.files[self._paths[0]]
            self.job = Job(exercise, Path(place.name), place.parent)
            is_renamed = place.name.lower() != name
            self.doubt = f"{self._paths[0]} was graded as {name}." if is_renamed else None
        else:
            self.doubt = hand_in.trouble(name, self._paths)
        self.verdict = exercise.verdict(0, self.doubt or f"{name} is missing.")

    def take(self, verdict: Verdict) -> None:
        if self._others and not verdict.passed:
            self.doubt = f"{self._paths[0]} was graded, and not {self._others[0]}."
        verdict.lines += [self.doubt] if self.doubt else []
        self.verdict = verdict
