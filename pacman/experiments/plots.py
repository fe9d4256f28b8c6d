"""Learning curves as image files. No display is needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pacman.core import files
from pacman.errors import InputError
from pacman.experiments import curves as names
from pacman.experiments.curves import Curves
from pacman.experiments.statistics import mean_interval, median_quartiles
from pacman.learning.run import AnyRun

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLORS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000"]
LINEAR_UP_TO = {"episodes": 30, "trials": 500}  # the lecture's plots of trials are linear
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with $ in it is only text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


def check_plot_path(path: files.PathLike) -> None:
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"can't plot to {path}: the name must end in {', '.join(FORMATS)}")
    files.check_writable(path)


def plot(run: AnyRun, path: files.PathLike, probes: Curves | None = None) -> None:
    """One run's win rate, score and weights over its training."""
    training, weights = names.training_curves(run), names.weight_curves(run)
    title = f"{run.agent_name} on {run.world.name}, seed {run.seed}"
    with _figure(path, 3 if weights.series else 2, title) as panels:
        for axes, name in zip(panels, (names.WIN_RATE, names.SCORE), strict=False):
            groups = {"exploration off": [probes or Curves()], "training episodes": [training]}
            lines = _lines(axes, name, groups, name)
            axes.legend(lines.values(), lines, loc="lower right")
        if weights.series:
            _series(panels[2], "weights", [weights], list(weights.series))


def plot_grid(
    runs: Sequence[Curves], exact: Mapping[str, float], title: str, path: files.PathLike
) -> None:
    """Error, policy loss and utilities over the trials. `exact` has the utilities' true values."""
    measures = [name for name in (names.RMS_ERROR, names.POLICY_LOSS) if _has(runs, name)]
    utilities = [name for name in exact if _has(runs, name)]
    with _figure(path, max(1, len(measures) + bool(utilities)), title) as panels:
        for axes, name in zip(panels, measures, strict=False):
            _lines(axes, name, {"": runs}, name, "trials")
        if utilities:
            _series(panels[-1], "utilities (dotted: exact)", runs, utilities, "trials")
            for index, name in enumerate(utilities):
                panels[-1].axhline(exact[name], color=_style(index)["color"], linestyle=":")


def plot_comparison(groups: Mapping[str, Sequence[Curves]], path: files.PathLike) -> None:
    everything = [curves for runs in groups.values() for curves in runs]
    candidates = (names.WIN_RATE, names.SCORE, names.RMS_ERROR, names.POLICY_LOSS)
    measures = [name for name in candidates if _has(everything, name)]
    with _figure(path, max(1, len(measures)), "Learning curves over seeds") as panels:
        for axes, name in zip(panels, measures, strict=False):
            lines = _lines(axes, name, groups, name)
            if name == measures[-1]:
                axes.legend(lines.values(), lines, loc="upper left", bbox_to_anchor=(1, 1))


@contextmanager
def _figure(path: files.PathLike, panels: int, title: str) -> Iterator[list[Axes]]:
    import matplotlib
    from matplotlib.figure import Figure

    check_plot_path(path)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(4.4 * panels + 1, 4), dpi=120)
        figure.suptitle(title)
        figure.subplots_adjust(wspace=0.28, top=0.84)
        yield list(figure.subplots(1, panels, squeeze=False)[0])
        with files.atomic_write(path) as file:
            figure.savefig(file, format=Path(path).suffix[1:].lower(), bbox_inches="tight")


def _has(runs: Sequence[Curves], name: str) -> bool:
    return any(not np.isnan(curves.series.get(name, np.nan)).all() for curves in runs)


def _style(index: int) -> dict[str, str]:
    round_, color = divmod(index, len(COLORS))
    return {"color": COLORS[color], "linestyle": ("-", "--", "-.", ":")[round_ % 4]}


def _lines(
    axes: Axes,
    title: str,
    groups: Mapping[str, Sequence[Curves]],
    name: str,
    unit: str = "episodes",
) -> dict[str, Line2D]:
    lines = {
        label: _band(axes, runs, name, _style(index))
        for index, (label, runs) in enumerate(groups.items())
        if _has(runs, name)
    }
    if any(len(runs) > 1 for runs in groups.values()):
        title += ": median, quartiles" if name == names.POLICY_LOSS else ": mean, 95% interval"
    if name == names.WIN_RATE:
        axes.set_ylim(-0.02, 1.02)
    _label(axes, title, unit)
    return lines


def _series(
    axes: Axes, title: str, runs: Sequence[Curves], shown: Sequence[str], unit: str = "episodes"
) -> None:
    lines = [_band(axes, runs, name, _style(index)) for index, name in enumerate(shown)]
    axes.legend(lines, shown, loc="upper left", bbox_to_anchor=(1, 1))
    _label(axes, title, unit)


def _band(axes: Axes, runs: Sequence[Curves], name: str, style: dict[str, str]) -> Line2D:
    summarise = median_quartiles if name == names.POLICY_LOSS else mean_interval
    points = zip(*(curves.series[name] for curves in runs), strict=False)
    centre, low, high = np.array([summarise(values) for values in points]).T
    episodes = runs[0].episodes[: len(centre)]
    axes.fill_between(episodes, low, high, color=style["color"], alpha=0.18, linewidth=0)
    return axes.plot(
        episodes, centre, style["linestyle"], marker="o" * (len(centre) < 5), c=style["color"]
    )[0]


def _label(axes: Axes, title: str, unit: str) -> None:
    axes.set_title(title, fontsize=11)
    axes.set_xlabel(unit)
    if axes.dataLim.x1 > LINEAR_UP_TO[unit]:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter("")
    axes.xaxis.set_major_formatter("{x:,.10g}")
