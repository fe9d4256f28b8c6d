"""`exercises`, `check` and `grade`. What they need is imported when one runs, so help is quick."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from pacman.cli import options
from pacman.cli.status import SOME_FAILED
from pacman.errors import InputError

_STYLE = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def _choice(meaning: str) -> options.Decorator:
    def split(context: click.Context, parameter: click.Parameter, given: tuple[str]) -> list[str]:
        parts = ([text] if Path(text).exists() else text.split(",") for text in given)
        return [name.strip() for names in parts for name in names]

    return click.option(
        "--exercise", "chosen", multiple=True, callback=split, metavar="NAME|PATH", help=meaning
    )


_subset = _choice("Only these: bundled ones by name, your own by path.  [default: the course]")
_judging = options.together(
    click.option("--seed", type=int, default=0, metavar="N", help="Which worlds.  [default: 0]"),
    click.option(
        "--time-limit", "seconds", type=float, metavar="S", help="For an answer.  [default: 10]"
    ),
    click.option(
        "--memory-limit", "megabytes", type=int, metavar="MB", help="Likewise.  [default: 1000]"
    ),
    click.option("--workers", type=int, metavar="N", help="Processes.  [default: every core]"),
    options.as_json,
)


@click.command(context_settings=_STYLE)
@click.argument("folder", metavar="DIR")
@_subset
def exercises(folder: str, chosen: list[str]) -> int:
    """Write the course's starter files into DIR. No file is ever overwritten."""
    from pacman.cli.terminal import Terminal
    from pacman.core.commands import command
    from pacman.course.catalogue import course, write_exercises

    with Terminal(False).open() as terminal:
        found = course(chosen)
        written = write_exercises(folder, found)
        rows = [
            [str(path), exercise.title, "" if is_new else "already there, and left as it is"]
            for exercise, (path, is_new) in zip(found, written.items(), strict=True)
        ]
        terminal.table(["", "", ""], rows, left=3)
        own = [word for name in chosen if Path(name).exists() for word in ("--exercise", name)]
        terminal.say("\nEach file starts with its task. To check your answers:")
        terminal.say(f"  {command('check', folder, *own)}", style="bold cyan")
    return 0


@click.command(context_settings=_STYLE)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@_choice("A teacher's own exercise, or a folder of them.")
@_judging
def check(
    paths: Sequence[str],
    chosen: list[str],
    seed: int,
    seconds: float | None,
    megabytes: int | None,
    workers: int | None,
    as_json: bool,
) -> int:
    """Check answers: files, or folders of them. A file's name says which exercise it is.

    The exit status is 0 if all pass, and else 1.
    """
    from pacman.cli.terminal import Terminal
    from pacman.course.homework import check_files
    from pacman.course.isolation import Limits
    from pacman.course.verdict import total

    with Terminal(as_json).open() as terminal:
        checked = check_files(paths, chosen, seed, Limits.of(seconds, megabytes, workers))
        verdicts = [verdict for _, verdict in checked]
        for path, verdict in checked:
            heading = verdict.heading.replace(verdict.exercise, str(path), 1)
            terminal.say(heading, style="bold green" if verdict.passed else "bold red")
            for line in verdict.feedback.splitlines():
                terminal.say(f"  {line}")
            if verdict.feedback.count("\n"):
                terminal.say()
        (points, possible), passes = total(verdicts), sum(v.passed for v in verdicts)
        if len(verdicts) > 1:
            summary = f"{passes} of {len(verdicts)} passed: {points:g} of {possible:g} points"
            terminal.say(summary, style="bold")
        terminal.json = {"passed": passes == len(verdicts), "points": points, "possible": possible}
        terminal.json["seed"] = seed
        terminal.json["exercises"] = {
            # Two folders may each hold an answer to the same exercise.
            (v.exercise if [w.exercise for w in verdicts].count(v.exercise) == 1 else str(path)): {
                "file": str(path),
                "passed": v.passed,
                "points": v.points,
                "possible": v.possible,
                "feedback": v.feedback,
                "slip": v.slip,
                "command": v.command,
            }
            for path, v in checked
        }
    return 0 if passes == len(verdicts) else SOME_FAILED


@click.command(context_settings=_STYLE)
@click.argument("folder", metavar="DIR", type=click.Path(True, False, path_type=Path))
@click.option("--csv", "table", metavar="FILE", help="The grades.  [default: grades.csv]")
@click.option("--feedback", metavar="FOLDER", help="[default: named after the CSV, and beside it]")
@click.option(
    "--gradescope", metavar="FILE", help="DIR is one student's: write only this results.json."
)
@_subset
@_judging
def grade(
    folder: Path,
    table: str | None,
    feedback: str | None,
    gradescope: str | None,
    chosen: list[str],
    seed: int,
    seconds: float | None,
    megabytes: int | None,
    workers: int | None,
    as_json: bool,
) -> int:
    """Grade a class. DIR has a folder or a zip for each student, or Canvas's files.

    This runs the students' code with your rights. It is no sandbox: use an account, container or
    machine that has nothing to lose.
    """
    from pacman.cli.terminal import Terminal
    from pacman.core import files
    from pacman.course import grading
    from pacman.course.handins import Roster
    from pacman.course.verdict import total

    if gradescope is not None and (table or feedback):
        raise InputError("--gradescope grades one student, so --csv and --feedback don't apply")
    output = Path(gradescope or table or "grades.csv")
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"the grades are written as CSV, so {output} should end in .csv")
    files.check_writable(output)
    notes = Path(feedback or output.with_name(f"{output.stem}-feedback"))
    roster = Roster({folder.resolve().name: [folder]}) if gradescope else Roster.of(folder, notes)
    students = roster.students
    if not gradescope:
        files.check_outputs([output, *(notes / name / "feedback.txt" for name in students)])
    with Terminal(as_json).open() as terminal:
        terminal.note("This runs the students' code with your rights. It is no sandbox.")
        with terminal.bar("Grading", None) as progress:
            grades = grading.grade(
                roster,
                chosen,
                seed=seed,
                seconds=seconds,
                megabytes=megabytes,
                workers=workers,
                progress=progress,
            )
        rows = {
            name: {v.exercise: v.points for v in verdicts} | {"total": total(verdicts)[0]}
            for name, verdicts in grades.students.items()
        }
        if gradescope:
            grades.write_gradescope(next(iter(students)), output)
        else:
            grades.write_csv(output)
            grades.write_feedback(notes)
        cells = [[name, *(f"{p:g}" for p in row.values())] for name, row in rows.items()]
        terminal.table(["student", *grades.exercises, "total"], cells)
        for name, counts in grades.slips().items():
            often = ", ".join(f"{slip} ({count})" for slip, count in counts.most_common())
            terminal.say(f"Slips in {name}: {often}")
        if grades.doubts:
            terminal.say("\nLook at these yourself:", style="bold")
        for doubt in grades.doubts:
            terminal.say(f"  {doubt}")
        where = "" if gradescope else f", and each student's feedback in {notes}"
        terminal.say(f"\nThe grades are in {output}{where}")
        terminal.json = {"seed": seed, "students": rows, "doubts": grades.doubts}
    return 0


COMMANDS = exercises, check, grade
