"""Learning curves as image files. No display is needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pacman.core import files
from pacman.errors import InputError
from pacman.experiments import curves as names
from pacman.experiments.curves import Curves
from pacman.experiments.statistics import mean_interval, median_quartiles
from pacman.learning.run import AnyRun, Run
from pacman.learning.solver import Solver

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

    from pacman.experiments.figure import Plot

FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLORS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000"]
LINEAR_UP_TO = 500  # episodes, as in the textbooks' plots
STYLE: dict[Any, object] = {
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


def plot(run: AnyRun, path: files.PathLike | None = None, probes: Curves | None = None) -> Plot:
    """One run's win rate, score and weights over its training; or a solver's convergence.

    Returns Matplotlib's figure, and saves it if there is a path.
    """
    if not isinstance(run, Run):
        raise InputError(
            f"plot takes one run, as train returns it, not a {type(run).__name__}. "
            "For several agents or settings in one figure, use pacman.compare(...).plot()"
        )
    if isinstance(run.agent, Solver):
        return _plot_convergence(run, path)
    training, weights = names.training_curves(run), names.weight_curves(run)
    title = f"{run.agent_name} on {run.world.name}, seed {run.seed}"
    with _figure(path, 3 if weights.series else 2, title) as panels:
        for axes, name in zip(panels, (names.WIN_RATE, names.SCORE), strict=False):
            groups = {"exploration off": [probes or Curves()], "training episodes": [training]}
            lines = _lines(axes, name, groups, name)
            axes.legend(lines.values(), lines, loc="lower right")
        if weights.series:
            _series(panels[2], "weights", [weights], list(weights.series))
    return cast("Plot", panels[0].figure)


def _plot_convergence(run: AnyRun, path: files.PathLike | None) -> Plot:
    sweeps = names.convergence(run)
    shown = [n for n in (names.CHANGE, names.RMS_ERROR, names.POLICY_LOSS) if _has([sweeps], n)]
    with _figure(path, max(1, len(shown)), f"{run.agent_name} on {run.world.name}") as panels:
        for axes, name in zip(panels, shown, strict=False):
            _lines(axes, name, {"": [sweeps]}, name, "sweeps")
            sizes = np.array(sweeps.series[name])
            if name != names.POLICY_LOSS and (sizes[np.isfinite(sizes)] > 0).sum() > 5:
                axes.set_yscale("log")
                axes.yaxis.set_major_formatter("{x:g}")
                axes.yaxis.set_minor_formatter("")
    return cast("Plot", panels[0].figure)


def plot_seeds(
    runs: Sequence[Curves],
    exact: Mapping[str, float],
    title: str,
    path: files.PathLike,
    curves: str | None = None,
) -> None:
    """One agent's curves over the trials. `exact` has the true values of some utilities."""
    utilities = [name for name in exact if _has(runs, name)]
    shown = _panels(runs, curves, [names.VALUES] * bool(utilities))
    with _figure(path, max(1, len(shown)), title) as panels:
        for axes, name in zip(panels, shown, strict=False):
            if name != names.VALUES:
                _lines(axes, name, {"": runs}, name)
                continue
            _series(axes, "utilities (dotted: exact)", runs, utilities)
            for index, utility in enumerate(utilities):
                axes.axhline(exact[utility], color=_style(index)["color"], linestyle=":")


def plot_comparison(
    groups: Mapping[str, Sequence[Curves]], path: files.PathLike | None, curves: str | None = None
) -> Plot:
    shown = _panels([one for runs in groups.values() for one in runs], curves, [])
    with _figure(path, max(1, len(shown)), "Learning curves over seeds") as panels:
        for axes, name in zip(panels, shown, strict=False):
            lines = _lines(axes, name, groups, name)
            if name == shown[-1]:
                axes.legend(lines.values(), lines, loc="upper left", bbox_to_anchor=(1, 1))
    return cast("Plot", panels[0].figure)


def _panels(runs: Sequence[Curves], curves: str | None, more: list[str]) -> list[str]:
    """Those that were asked for, or else the usual ones, as far as they were measured."""
    usual = [names.WIN_RATE, names.SCORE, names.RETURN, names.RMS_ERROR, names.POLICY_LOSS, *more]
    if _has(runs, names.RMS_ERROR) and not _has(runs, names.POLICY_LOSS):
        usual.remove(names.RETURN)  # a passive learner's doesn't improve
    asked = names.named(curves) or usual
    return [n for n in asked if n in more or _has(runs, names.MOVES if n == names.EPISODES else n)]


@contextmanager
def _figure(path: files.PathLike | None, panels: int, title: str) -> Iterator[list[Axes]]:
    import matplotlib

    from pacman.experiments.figure import Plot

    if path is not None:
        check_plot_path(path)
    with matplotlib.rc_context(STYLE):
        figure = Plot(figsize=(4.4 * panels + 1, 4), dpi=120)
        figure.suptitle(title)
        figure.subplots_adjust(wspace=0.28, top=0.84)
        yield list(figure.subplots(1, panels, squeeze=False)[0])
        if path is not None:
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
    if name == names.EPISODES:
        return _episodes_against_moves(axes, groups)
    lines = {
        label: _band(axes, runs, name, _style(index))
        for index, (label, runs) in enumerate(groups.items())
        if _has(runs, name)
    }
    if any(len(runs) > 1 for runs in groups.values()):
        title += ": median, quartiles" if name == names.POLICY_LOSS else ": mean, 95% interval"
    if name == names.WIN_RATE:
        axes.set_ylim(-0.02, 1.02)
    if name in (names.RETURN, names.MOVES):
        _look_past_the_start(axes, list(lines.values()))
    _label(axes, title, unit)
    return lines


def _look_past_the_start(axes: Axes, lines: Sequence[Line2D]) -> None:
    """The first few episodes can be so bad that all the rest would be one flat line."""
    points = np.concatenate([np.asarray(line.get_xydata()) for line in lines])
    later = points[points[:, 0] > min(points[:, 0].max(), LINEAR_UP_TO) / 20, 1]
    margin, (low, high) = np.ptp(later) / 2, axes.get_ylim()
    if margin > 0:
        axes.set_ylim(max(low, later.min() - margin), min(high, later.max() + margin))


def _episodes_against_moves(
    axes: Axes, groups: Mapping[str, Sequence[Curves]]
) -> dict[str, Line2D]:
    """The steeper it is, the shorter the episodes have become."""
    lines = {}
    for index, (label, runs) in enumerate(groups.items()):
        if _has(runs, names.MOVES):
            each = np.mean([*zip(*(run.series[names.MOVES] for run in runs), strict=False)], axis=1)
            episodes, style = np.append(0, runs[0].episodes[: len(each)]), _style(index)
            moves = np.append(0, np.cumsum(each * np.diff(episodes)))
            (lines[label],) = axes.plot(moves, episodes, style["linestyle"], c=style["color"])
    axes.set_title(names.EPISODES, fontsize=11)
    axes.set_xlabel("moves")
    axes.xaxis.set_major_formatter("{x:,.10g}")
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
    if axes.dataLim.x1 > LINEAR_UP_TO:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter("")
    axes.xaxis.set_major_formatter("{x:,.10g}")
