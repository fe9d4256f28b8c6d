"""One run of a sweep, as plain data that any worker, here or on a cluster, can carry out."""

import hashlib
import json
import pickle
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, cast

from pacman import limits
from pacman.api import make_run
from pacman.core import files
from pacman.errors import InputError
from pacman.experiments import curves
from pacman.experiments.reads import recording_reads
from pacman.jit.cache import SOURCE_DIGEST
from pacman.learning.loader import AgentChoice
from pacman.learning.run import AnyRun
from pacman.learning.table import TableFull
from pacman.worlds import WORLDS

Result = dict[str, Any]  # its measures, curves, note and the files read; or else an error
_USERS_CODE = threading.Lock()


@dataclass(frozen=True)
class Job:
    world: str
    agent: str
    layout: list[str]  # its rows
    options: dict[str, object]
    episodes: int | None
    games: int | None
    seed: int = 0
    sources: dict[str, str] = field(default_factory=dict)  # users' files, by their full paths
    live: bytes = b""  # options that are a notebook's classes or functions; never written to a file
    folder: str = field(default_factory=lambda: str(Path.cwd()))

    @property
    def has_users_code(self) -> bool:
        return bool(self.sources or self.live)

    @property
    def digest(self) -> str:
        """Changes with anything known to change the result, the code included."""
        parts = vars(self) | {"folder": "", "sources": sorted(self.sources.values())}
        text = json.dumps([SOURCE_DIGEST, parts], sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:20]


def read_source(path: files.PathLike) -> str:
    return files.read_text(path, limits.MAZE_FILE_BYTES)


def carry_out(job: Job) -> tuple[Job, Result]:
    try:
        with _for_users_code(job) as (local, reads):
            options, world = dict(job.options), WORLDS[job.world]
            if "features" in options:
                options["features"] = ",".join(map(local, str(options["features"]).split(",")))
            options["layout"] = world.option_class.parse_layout(job.layout, job.world)
            options |= pickle.loads(job.live) if job.live else {}
            agent = cast(AgentChoice, options.pop("agent", None) or local(job.agent))
            run = make_run(world, agent, job.seed, threads=1, **options)
            result = _measure(run, job)
        return job, result | {"read": reads}
    except (Exception, SystemExit) as error:  # one run's failure must not end the sweep
        return job, {"error": str(error) if isinstance(error, InputError) else repr(error)}


@contextmanager
def _for_users_code(job: Job) -> Iterator[tuple[Callable[[str], str], dict[str, str]]]:
    """Gives a function from a name to where that file is here, and what the run goes on to read.

    The files are used in place if they are the same, and else copied. Users' code shares the
    folder and the imported modules, so a worker's threads must take turns.
    """
    if not job.has_users_code:
        yield str, {}
        return
    is_here = all(Path(p).is_file() and read_source(p) == text for p, text in job.sources.items())
    with _USERS_CODE, redirect_stdout(sys.stderr), tempfile.TemporaryDirectory() as root:

        def place(path: str) -> Path:
            return Path(path) if is_here else Path(root, *Path(path).parts[1:])

        def local(name: str) -> str:
            is_moved = name.lower().endswith(".py") and Path(name.strip()).is_absolute()
            return str(place(name.strip())) if is_moved else name

        for path, text in job.sources.items() if not is_here else ():
            files.write_text(place(path), text)
        place(job.folder).mkdir(parents=True, exist_ok=True)
        with chdir(place(job.folder)), recording_reads(Path(root)) as reads:
            yield local, reads


def _measure(run: AnyRun, job: Job) -> Result:
    learning, measures, note = curves.Curves(), {}, ""
    try:
        curves.train_and_measure(run, learning, job.episodes if run.learns else None)
    except TableFull as full:  # as on the command line, it plays with what it has
        note = f"stopped training early, since {full}"
    if not note and job.episodes is None and run.episodes < run.default_episodes:
        note = "used up the moves of a default training: give --train"
    if run.world.is_measured:
        measures = {"rms_error": run.rms_error(), "policy_loss": run.policy_loss()}
    if run.training.games:
        measures["mean_return"] = run.training.mean_score
    if job.games or (job.games is None and not run.world.is_measured):
        results = run.evaluate(job.games)
        measures |= {
            name: getattr(results, name)
            for name in ("games", "win_rate", "mean_score", "timeouts", "mean_moves")
        }
    return {
        "measures": {"episodes": run.episodes} | measures,
        "curves": asdict(learning),
        "note": note,
    }
