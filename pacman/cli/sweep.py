"""`compare`: run a sweep and report it."""

from collections import Counter

from pacman.cli.gym import environment
from pacman.cli.options import Given
from pacman.cli.status import SOME_FAILED
from pacman.cli.terminal import Terminal
from pacman.core import files
from pacman.errors import InputError
from pacman.experiments import plots
from pacman.experiments.comparison import Comparison
from pacman.experiments.curves import named
from pacman.experiments.sweep import compare
from pacman.gym.options import DEFAULT_ID
from pacman.gym.world import GymWorld
from pacman.worlds import WORLDS


def run(given: Given) -> int:
    csv, plot, as_json = given.pop("csv", None), given.pop("plot", None), given.pop("as_json")
    del given["headless"]  # it never opens a window
    given["world"] = next(w.kind for w in WORLDS.values() if given["world"] in (w.kind, w.command))
    files.check_outputs([csv, plot], [*given.get("agent", ()), *given.get("layout", ())])
    if plot:
        plots.check_plot_path(plot)
    named(shown := given.pop("curves", None))
    with Terminal(as_json).open() as terminal:
        if (assignments := given.pop("env")) and given["world"] != GymWorld.kind:
            raise InputError("--env is for `compare gym`")
        if assignments:
            ids = given.get("layout", [DEFAULT_ID])
            given["layout"] = [environment(id_, assignments) for id_ in ids]
        try:
            with terminal.bar("Runs", None) as update:
                comparison = compare(progress=update, **given)
        except KeyboardInterrupt:
            terminal.note("Interrupted. The finished runs are kept: the same command resumes.")
            raise
        usual_csv, usual_plot = comparison.default_names()
        csv, plot = csv or usual_csv, plot or usual_plot
        comparison.write_csv(csv)
        comparison.plot(plot, shown)
        _report(comparison, terminal)
        terminal.say(f"\nEach run is in {csv}, and the curves are in {plot}")
        terminal.json |= {"csv": str(csv), "plot": str(plot), "failed": len(comparison.failures)}
        for error, count in Counter(row.error for row in comparison.failures).items():
            terminal.note(f"{count} of the runs failed: {error}")
        for note, count in Counter(row.note for row in comparison.rows if row.note).items():
            terminal.note(f"{count} of the runs {note}.")
    return SOME_FAILED if comparison.failures else 0


def _report(comparison: Comparison, terminal: Terminal) -> None:
    summary = comparison.summary()
    terminal.json["summary"] = {
        label: {name: dict(zip(("mean", "low", "high"), e, strict=True)) for name, e in row.items()}
        for label, row in summary.items()
    }
    if comparison.resumed:
        terminal.say(f"{comparison.resumed:,} runs had already finished.")
    terminal.say("Means over the seeds, with 95% confidence intervals:\n")
    terminal.table(*comparison.table())
