"""What every exercise has, whatever way it judges an answer."""

import traceback
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from pacman.core.plugins import blame_users_files, is_users_file
from pacman.course.verdict import Verdict
from pacman.errors import InputError

Answer = Path | type  # a student's file, or a class from a notebook's cell


class ExerciseError(InputError):
    """The fault is the exercise's, so no student may lose points for it."""


@dataclass(kw_only=True)
class Exercise(ABC):
    starter: str  # the text of the file that students get. Its docstring states the task
    points: float = 10
    order: float = 100  # its place in a course
    seconds: float = 10  # the time limit
    path: Path = Path()  # the file that defines it, which gives it its name

    @property
    def name(self) -> str:
        return self.path.stem.lower()

    @property
    def file_name(self) -> str:
        return f"{self.name}.py"

    @property
    def title(self) -> str:
        return self.starter.lstrip("\"'#\n ").partition("\n")[0].strip("\"'. ")

    @abstractmethod
    def judge(self, answer: Answer, seed: int) -> Verdict:
        """An exception from it counts against the answer, unless it is an ExerciseError."""

    @abstractmethod
    def rehearse(self, seed: int, in_full: bool = False) -> None:
        """Run the reference, which compiles what an answer will need and finds what is amiss."""

    def verdict(self, share: float, *lines: str) -> Verdict:
        """For that share of the points. Only all of them is a pass."""
        points = self.points if share == 1 else int(10 * share * self.points + 1e-9) / 10
        return Verdict(self.name, self.points, points, share == 1, list(lines))

    def broken(self, error: BaseException) -> ExerciseError:
        return ExerciseError(f"the exercise {self.path} is broken: {blame_users_files(error)}")


def explained(error: BaseException) -> str:
    """Why an answer stopped, and where."""
    cause = error.__cause__ or error
    if isinstance(error, InputError) and not isinstance(cause, EOFError):
        return str(error)[:1000]
    problem = f"{type(cause).__name__}: {cause}"[:1000]
    if isinstance(cause, SystemExit):
        problem = "it calls sys.exit(), which ends the check too. Remove that"
    elif isinstance(cause, EOFError):
        problem = "it waits for input(), but no one types during a check. Remove that"
    frames = traceback.extract_tb(cause.__traceback__)
    own = [f for f in frames if is_users_file(f.filename) and "<compiled" not in f.filename]
    return f"{own[-1].filename}, line {own[-1].lineno}: {problem}" if own else problem
