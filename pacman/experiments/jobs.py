"""One run of a sweep, as plain data that any worker, here or on a cluster, can carry out."""

import hashlib
import json
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pacman import limits
from pacman.core import files, plugins
from pacman.errors import InputError
from pacman.experiments import curves
from pacman.gridworld.grid import parse_grid
from pacman.jit.cache import SOURCE_DIGEST
from pacman.learning.gridrun import GridRun
from pacman.learning.run import Run
from pacman.learning.setup import make_run
from pacman.learning.table import TableFull
from pacman.maze.layout import parse_layout

_USERS_CODE = threading.Lock()


@dataclass(frozen=True)
class Job:
    world: str
    agent: str
    layout: str  # its text
    options: dict[str, Any]
    episodes: int | None
    games: int | None
    seed: int = 0
    sources: dict[str, str] = field(default_factory=dict)  # users' files, by path

    @property
    def digest(self) -> str:
        """Changes with anything that could change the result, the code included."""
        text = json.dumps([SOURCE_DIGEST, vars(self)], sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:20]


def plugin_paths(agent: str, features: str | None) -> list[str]:
    parts = [agent, *(part.strip() for part in (features or "").split(","))]
    return [part for part in parts if part.lower().endswith(".py")]


def read_sources(paths: list[str]) -> dict[str, str]:
    """The text of these loaded files, and of the files beside them that they import."""
    helpers = [
        str(Path(path).with_name(helper.name))
        for path in paths
        for helper in plugins.helper_files(Path(path))
    ]
    return {path: _source(path) for path in paths + helpers}


def _source(path: str) -> str:
    return files.read_text(path, limits.MAZE_FILE_BYTES)


def carry_out(job: Job) -> tuple[Job, dict[str, Any]]:
    """The job's measures and curves, or the error that stopped it."""
    try:
        with _for_users_code() if job.sources else nullcontext(), _local_files(job) as local:
            options = dict(job.options)
            if "features" in options:
                parts = (part.strip() for part in options["features"].split(","))
                options["features"] = ",".join(local.get(part, part) for part in parts)
            layout = parse_layout(job.layout) if job.world == "maze" else parse_grid(job.layout)
            agent = local.get(job.agent, job.agent)
            return job, _measure(
                make_run(job.world, agent, job.seed, layout=layout, **options), job
            )
    except (Exception, SystemExit) as error:  # one run's failure must not end the sweep
        return job, {"error": str(error) if isinstance(error, InputError) else repr(error)}


@contextmanager
def _for_users_code() -> Iterator[None]:
    """It shares `random` and the imported modules, so a worker's threads must take turns."""
    with _USERS_CODE, redirect_stdout(sys.stderr):
        yield


@contextmanager
def _local_files(job: Job) -> Iterator[dict[str, str]]:
    """Where the job's files are on this machine: in place if they are the same, or else copied."""
    if all(Path(path).is_file() and _source(path) == text for path, text in job.sources.items()):
        yield {}
        return
    folders = sorted({Path(path).parent for path in job.sources})
    with tempfile.TemporaryDirectory() as root:
        local = {
            path: str(Path(root, str(folders.index(Path(path).parent)), Path(path).name))
            for path in job.sources
        }
        for path, text in job.sources.items():
            files.write_text(local[path], text)
        yield local


def _measure(run: Run, job: Job) -> dict[str, Any]:
    episodes = job.episodes if run.agent.learns() else None
    learning, measures = curves.Curves(), {}
    with suppress(TableFull):  # as on the command line, it plays with what it has
        curves.train_and_measure(run, learning, episodes)
    if isinstance(run, GridRun):
        measures = {"rms_error": run.rms_error(), "policy_loss": run.policy_loss()}
    if job.games or (job.world == "maze" and job.games is None):
        results = run.evaluate(job.games)
        measures |= {
            name: getattr(results, name)
            for name in ("games", "win_rate", "mean_score", "timeouts", "mean_moves")
        }
    return {"measures": {"episodes": run.episodes} | measures, "curves": asdict(learning)}
