"""Times every path and its peers: python -m benchmarks.speed --help"""

import importlib.util
import multiprocessing
import os
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path

import click

from benchmarks.measuring import CASES
from benchmarks.peers import MEASURED_SEPARATELY  # importing it registers every case


def measure(index: int) -> tuple[float, float]:
    """The figure, and the peak megabytes of this process or of any that it ran."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        figure = CASES[index].measure()
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return figure, peak / (2**20 if sys.platform == "darwin" else 2**10)


def short(figure: float) -> str:
    scale, suffix = (1e6, "M") if figure >= 999_500 else (1e3, "k") if figure >= 999.5 else (1, "")
    return f"{figure / scale:.3g}{suffix}"


@click.command()
@click.argument("words", nargs=-1)
@click.option(
    "--mazes", type=click.Path(exists=True, path_type=Path), help="CS188's layouts folder."
)
def main(words: tuple[str, ...], mazes: Path | None) -> None:
    """Print a Markdown table of the cases whose names hold any of the WORDS, or of all."""
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    if mazes:
        os.environ["BENCHMARK_MAZES"] = str(mazes.resolve())
    print("| Work | Measured | Peak MB |\n|---|---|---|")
    for index, case in enumerate(CASES):
        if words and not any(word in case.name for word in words):
            continue
        if case.needs and not importlib.util.find_spec(case.needs):
            print(f"| {case.name} | not installed | |")
            continue
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            figure, peak = process.submit(measure, index).result()
        print(
            f"| {case.name} | {short(figure)} {case.unit} | {peak:.0f} |",
            flush=True,
        )
    print(f"\n{MEASURED_SEPARATELY}")


if __name__ == "__main__":
    main()
