"""The results of a sweep: a row for each run, and summaries over the seeds."""

from __future__ import annotations

import csv
import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pacman.core import files
from pacman.core.cells import as_html
from pacman.experiments import plots
from pacman.experiments.curves import Curves
from pacman.experiments.jobs import Result
from pacman.experiments.statistics import Estimate, mean_interval

if TYPE_CHECKING:
    from pacman.experiments.figure import Plot

FORMATS = {
    "win_rate": ".1%",
    "mean_score": ",.1f",
    "mean_return": ",.2f",
    "timeouts": ",.1f",
    "rms_error": ".4f",
    "policy_loss": ".4f",
}


@dataclass(frozen=True)
class Row:
    labels: dict[str, object]  # the agent, the layout and the options given
    seed: int
    measures: dict[str, float]
    curves: Curves
    error: str = ""
    note: str = ""  # about a run that finished, but not as it was asked to

    @classmethod
    def of(cls, labels: dict[str, object], seed: int, result: Result) -> Row:
        if "error" in result:
            return cls(labels, seed, {}, Curves(), result["error"])
        return cls(
            labels, seed, dict(result["measures"]), Curves(**result["curves"]), "", result["note"]
        )


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]
    folder: Path
    identity: str
    resumed: int  # runs that an earlier call had finished

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<comparison of {len(self.rows):,} runs: {', '.join(self.groups())}>"

    @property
    def failures(self) -> list[Row]:
        return [row for row in self.rows if row.error]

    def groups(self) -> dict[str, list[Row]]:
        """The finished runs of each combination, named by what sets it apart."""
        varying = [
            name
            for name in self._label_names
            if name == "agent"
            or len({row.labels[name] for row in self.rows if name in row.labels}) > 1
        ]
        groups: dict[str, list[Row]] = {}
        for row in self.rows:
            parts = [
                f"{name}={value}" if name not in ("agent", "layout", "features") else str(value)
                for name in varying
                if (value := row.labels.get(name)) is not None
            ]
            groups.setdefault(" ".join(parts), []).extend([] if row.error else [row])
        return groups

    def summary(self) -> dict[str, dict[str, Estimate]]:
        """Each combination's means over its seeds, with 95% confidence intervals."""
        return {
            label: {
                name: _bounded(name, mean_interval([row.measures[name] for row in rows]))
                for name in FORMATS
                if rows and name in rows[0].measures
            }
            for label, rows in self.groups().items()
        }

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The summary in words: the headings, and the rows."""
        summary, groups = self.summary(), self.groups()
        names = [name for name in FORMATS if any(name in row for row in summary.values())]
        rows = [
            [label, str(len(groups[label])), *(_entry(name, row.get(name)) for name in names)]
            for label, row in summary.items()
        ]
        return ["", "seeds", *(name.replace("_", " ") for name in names)], rows

    @property
    def _label_names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.labels))

    def default_names(self) -> tuple[Path, Path]:
        """For the CSV and the plot. Another sweep in the same folder gets other names."""
        return (
            self.folder / f"results-{self.identity}.csv",
            self.folder / f"curves-{self.identity}.png",
        )

    def write_csv(self, path: files.PathLike) -> None:
        """One row for each run."""
        measures = dict.fromkeys(name for row in self.rows for name in row.measures)
        text = io.StringIO()
        writer = csv.DictWriter(text, [*self._label_names, "seed", *measures, "error", "note"])
        writer.writeheader()
        for row in self.rows:
            cells = (
                row.labels
                | {"seed": row.seed}
                | row.measures
                | {"error": row.error, "note": row.note}
            )
            writer.writerow({name: _cell(value) for name, value in cells.items()})
        files.write_text(path, text.getvalue())

    def plot(self, path: files.PathLike | None = None, curves: str | None = None) -> Plot:
        """`curves` chooses the panels, as `--curves` does."""
        groups = {label: [row.curves for row in rows] for label, rows in self.groups().items()}
        return plots.plot_comparison(groups, path, curves)


def _bounded(name: str, estimate: Estimate) -> Estimate:
    low, high = (
        -math.inf if name in ("mean_score", "mean_return") else 0.0,
        1.0 if name == "win_rate" else math.inf,
    )
    return Estimate(estimate.centre, max(estimate.low, low), min(estimate.high, high))


def _cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return ""
    # A spreadsheet would run text that starts like a formula.
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def _entry(name: str, estimate: Estimate | None) -> str:
    if estimate is None or math.isnan(estimate.centre):
        return "-"
    mean, low, high = (format(value, FORMATS[name]) for value in estimate)
    return mean if math.isnan(estimate.low) or name == "timeouts" else f"{mean} ({low} to {high})"
