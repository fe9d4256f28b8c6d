"""What came of checking one answer, as plain data that another process can send."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Self

from pacman.core.commands import command


@dataclass
class Verdict:
    exercise: str
    possible: float
    points: float = 0.0
    passed: bool = False
    lines: list[str] = field(default_factory=list)  # what is wrong, or what was achieved
    slip: str | None = None  # the name of the well-known mistake that its numbers fit
    window: list[str] = field(default_factory=list)  # the words of the command that shows it
    unsaved: dict[str, str] = field(default_factory=dict)  # files that the command needs, by name
    printed: str = ""  # the start of the answer's own output

    @property
    def heading(self) -> str:
        outcome = "passed" if self.passed else "failed"
        return f"{self.exercise}: {outcome}, {self.points:g} of {self.possible:g} points"

    @property
    def command(self) -> str | None:
        return command(*self.window) if self.window else None

    @property
    def feedback(self) -> str:
        lines = list(self.lines)
        if self.printed:
            lines += ["Its output began:", *(f"  {line}" for line in self.printed.splitlines())]
        if self.window:
            saving = "".join(
                f", save the {'code' if name.endswith('.py') else 'grid'} above as {name} and run"
                for name in self.unsaved
            )
            lines += [f"To see it in the window{saving}:", f"  {self.command}"]
        return "\n".join(lines)

    def name_slip(self, description: str) -> None:
        """From the form "Its name: advice."."""
        name, colon, advice = " ".join(description.split()).partition(": ")
        is_symbol = not re.match(r"A |[A-Z][a-z]+\b", name)  # such as Q or SARSA
        self.slip = name if is_symbol else name[0].lower() + name[1:]
        self.lines.append(f"That fits a well-known slip, {self.slip}{colon}{advice}")

    def __repr__(self) -> str:
        return "\n".join([self.heading, *(f"  {line}" for line in self.feedback.splitlines())])

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))


def total(verdicts: list[Verdict]) -> tuple[float, float]:
    """The points, and the points possible."""
    return round(sum(v.points for v in verdicts), 2), sum(v.possible for v in verdicts)


def number(value: float) -> str:
    return f"{value:z.5g}"


def term(value: float) -> str:
    """A number as it stands after a sign."""
    return f"({number(value)})" if value < 0 else number(value)
