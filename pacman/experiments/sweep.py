"""Every combination of agents, mazes and settings, over many seeds, on every core."""

import hashlib
import itertools
import json
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from pacman import limits
from pacman.core import files
from pacman.errors import InputError
from pacman.experiments.comparison import Comparison, Row
from pacman.experiments.jobs import Job, carry_out, plugin_paths, read_sources
from pacman.learning.loader import find_agent
from pacman.learning.setup import WORLD_OPTIONS, make_run

Variant = tuple[dict[str, Any], Job]  # what its rows are labelled with, and its job for seed 0


def compare(
    agent: str | Sequence[str] = "approxq",
    *,
    world: str = "maze",
    seeds: int = 10,
    seed: int = 0,
    episodes: int | None = None,
    games: int | None = None,
    out: files.PathLike | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Comparison:
    """Run each combination with the seeds `seed`, `seed` + 1 and so on.

    The agent and each option may be a list. An option goes to the agents that have it. Each
    finished run is kept in the folder `out`, so the same call resumes an interrupted sweep.
    """
    seeds = limits.whole("seeds", seeds, 1, limits.SWEEP_RUNS)
    seed = limits.whole("seed", seed, 0, limits.SEED - seeds)
    for name, count in (("episodes", episodes), ("games", games)):
        limits.whole(f"the number of {name}", count or 0, 0, limits.COUNT)
    if workers is not None:
        workers = limits.whole("workers", workers, 1, 1024)
        if cluster:
            raise InputError("workers doesn't apply on a cluster, which has its own")
    if world not in WORLD_OPTIONS:
        raise InputError(f"world must be maze or grid, not {world!r}")
    if games == 0 and world == "maze":
        raise InputError("comparing agents in a maze takes at least one game")
    axes = {name: _listed(value) for name, value in options.items() if value is not None}
    agents = _listed(agent)
    if seeds * len(agents) * math.prod(map(len, axes.values())) > limits.SWEEP_RUNS:
        raise InputError(f"the sweep is over the limit of {limits.SWEEP_RUNS:,} runs")

    variants = list(_variants(world, agents, axes, episodes, games))
    everything = repr([seed, seeds, *((labels, job.digest) for labels, job in variants)])
    identity = hashlib.sha256(everything.encode()).hexdigest()[:8]
    folder = Path("runs", "compare") if out is None else Path(out)
    files.check_writable(folder / "results.csv")
    runs = [
        (labels, replace(job, seed=number))
        for labels, job in variants
        for number in range(seed, seed + seeds)
    ]
    jobs = {job.digest: job for _, job in runs}
    results = {digest: kept for digest in jobs if (kept := _recall(folder, digest))}
    resumed = len(results)
    pending = [job for digest, job in jobs.items() if digest not in results]
    finishing = _on_cluster(pending, cluster) if cluster else _on_this_machine(pending, workers)
    for job, result in finishing:
        results[job.digest] = result
        if "error" not in result:
            document = {"format": "pacman-result", "version": 1} | result
            files.write_text(folder / "finished" / f"{job.digest}.json", json.dumps(document))
        if progress:
            progress(len(results), len(jobs))
    rows = [Row.of(labels, job.seed, results[job.digest]) for labels, job in runs]
    return Comparison(rows, folder, identity, resumed)


def _listed(value: Any) -> list[Any]:
    is_many = isinstance(value, list | tuple | range) or bool(getattr(value, "shape", ()))
    values = list(value) if is_many else [value]
    if not values or any(callable(item) for item in values):
        raise InputError("a sweep takes names, paths and numbers, which it can send to its workers")
    return list(dict.fromkeys(str(item) if isinstance(item, Path) else item for item in values))


def _variants(
    world: str,
    agents: list[str],
    axes: dict[str, list[Any]],
    episodes: int | None,
    games: int | None,
) -> Iterator[Variant]:
    kinds = {agent: find_agent(agent) for agent in agents}
    if "keyboard" in kinds or "trials" in axes:
        raise InputError("a sweep can't use the keyboard or typed trials")
    takes = {
        agent: {*WORLD_OPTIONS[world], *kind.settings}
        - (set() if kind.uses_features else {"features"})
        for agent, kind in kinds.items()
    }
    if unused := [name for name in axes if not any(name in names for names in takes.values())]:
        raise InputError(f"{unused[0]} doesn't apply to {' or '.join(agents)}")
    if episodes and not any(kind.learns() for kind in kinds.values()):
        raise InputError(f"training doesn't apply to {' or '.join(agents)}")
    if world == "maze":  # agents with different default mazes must still meet on one
        defaults = {kind.default_layout for kind in kinds.values()}
        axes = {"layout": ["tiny" if "tiny" in defaults else min(defaults)]} | axes
    for agent, kind in kinds.items():
        own = {name: values for name, values in axes.items() if name in takes[agent]}
        for values in itertools.product(*own.values()):
            options = dict(zip(own, values, strict=True))
            # This finds any bad option now, and compiles once for all the workers.
            run = make_run(world, kind, 0, **options)
            labels = {"agent": agent, "layout": run.world.name} | options
            sent = {name: run.settings.get(name, value) for name, value in options.items()}
            sent.pop("layout", None)
            layout = "\n".join(run.world.layout.rows) if world == "maze" else str(run.world.layout)
            sources = read_sources(plugin_paths(agent, options.get("features")))
            yield labels, Job(world, agent, layout, sent, episodes, games, sources=sources)


def _recall(folder: Path, digest: str) -> dict[str, Any] | None:
    try:
        result: dict[str, Any] = json.loads((folder / "finished" / f"{digest}.json").read_bytes())
        Row.of({}, 0, result)
    except (OSError, ValueError, TypeError, LookupError):  # missing or damaged: run it again
        return None
    return result


def _on_this_machine(jobs: list[Job], workers: int | None) -> Iterator[tuple[Job, dict[str, Any]]]:
    from joblib import Parallel, delayed

    waiting = {job.digest: job for job in jobs}
    try:
        parallel = Parallel(workers or -1, return_as="generator_unordered", batch_size=1)
        for job, result in parallel(delayed(carry_out)(job) for job in jobs):
            del waiting[job.digest]
            yield job, result
    except BrokenExecutor:  # a worker died; one job at a time shows whose fault it is
        for job in waiting.values():
            try:
                yield Parallel(2)([delayed(carry_out)(job)])[0]
            except BrokenExecutor:
                yield job, {"error": "its worker process died"}


def _on_cluster(jobs: list[Job], address: str) -> Iterator[tuple[Job, dict[str, Any]]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('a cluster needs the optional extra: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"can't reach the Dask scheduler at {address}: {error}") from None
    with client:
        sent = dict(zip(client.map(carry_out, jobs, pure=False), jobs, strict=True))
        for future in as_completed(sent):
            job = sent.pop(future)
            try:
                yield job, future.result()[1]
            except Exception as error:  # its worker died, or lacks this package
                yield job, {"error": repr(error)}
