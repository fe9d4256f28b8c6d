"""Every combination of agents, mazes and settings, over many seeds, on every core."""

import hashlib
import itertools
import json
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from pacman import limits
from pacman.api import make_run
from pacman.core import files, plugins
from pacman.core.cells import progress_bar
from pacman.core.world import World
from pacman.errors import InputError, unknown
from pacman.experiments.comparison import Comparison, Row
from pacman.experiments.jobs import Job, Result, carry_out, read_source
from pacman.experiments.reads import are_unchanged
from pacman.gym.options import GymOptions
from pacman.learning import pickling
from pacman.learning.agent import Agent, learns
from pacman.learning.loader import AgentChoice, agent_name, find_agent
from pacman.learning.request import wished_layout
from pacman.learning.settings import settings_of
from pacman.worlds import WORLDS

Variant = tuple[dict[str, object], Job]  # what its rows are labelled with, and its job for seed 0
WORKER_PATIENCE = 15  # seconds


def compare(
    agent: AgentChoice | Sequence[AgentChoice] = "approxq",
    *,
    world: str = "maze",
    seeds: int = 10,
    seed: int = 0,
    episodes: int | None = None,
    games: int | None = None,
    out: files.PathLike | None = None,
    workers: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: object,
) -> Comparison:
    """Run each combination with the seeds `seed`, `seed` + 1 and so on.

    The agent and each option may be a list. An option goes to the agents that have it. Each
    finished run is kept in the folder `out`, so the same call resumes an interrupted sweep.
    """
    seeds = limits.whole("seeds", seeds, 1, limits.SWEEP_RUNS)
    seed = limits.whole("seed", seed, 0, limits.SEED - seeds)
    for name, count in (("episodes", episodes), ("games", games)):
        limits.whole(f"the number of {name}", count or 0, 0, limits.COUNT)
    workers = threads if workers is None else workers  # each has one thread
    if workers is not None:
        workers = limits.whole("workers", workers, 1, 1024)
        if cluster:
            raise InputError("workers doesn't apply on a cluster, which has its own")
    if world not in WORLDS:
        raise unknown("world", world, WORLDS)
    if games == 0 and not WORLDS[world].is_measured:
        raise InputError(f"comparing agents in a {world} takes at least one game")
    axes = {name: _listed(value) for name, value in options.items() if value is not None}
    agents = cast(list[AgentChoice], _listed(agent))
    if seeds * len(agents) * math.prod(map(len, axes.values())) > limits.SWEEP_RUNS:
        raise InputError(f"the sweep is over the limit of {limits.SWEEP_RUNS:,} runs")

    variants = list(_variants(WORLDS[world], agents, axes, episodes, games))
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
    with progress_bar("Runs") as show:
        for job, result in finishing:
            results[job.digest] = result
            if "error" not in result:
                document = {"format": "pacman-result", "version": 1} | result
                files.write_text(folder / "finished" / f"{job.digest}.json", json.dumps(document))
            show(len(results), len(jobs), "")
            if progress:
                progress(len(results), len(jobs))
    rows = [Row.of(labels, job.seed, results[job.digest]) for labels, job in runs]
    return Comparison(rows, folder, identity, resumed)


def _listed(value: object) -> list[object]:
    """An item that is itself a list is a set of features."""
    is_many = isinstance(value, list | tuple | range) or bool(getattr(value, "shape", ()))
    values = list(value) if is_many and isinstance(value, Iterable) else [value]
    if not values:
        raise InputError("a sweep needs at least one value of each option that is given")
    items = [_flat(item) if isinstance(item, list | tuple) else item for item in values]
    if not all(isinstance(item, Hashable) for item in items):
        raise InputError("a sweep can't take a dictionary: give a table as pacman.from_gym(P)")
    return list(dict.fromkeys(str(item) if isinstance(item, Path) else item for item in items))


def _flat(features: Iterable[object]) -> object:
    parts: list[object] = []
    for part in features:
        inner = _flat(part) if isinstance(part, list | tuple) else part
        parts += inner if isinstance(inner, tuple) else [inner]
    return tuple(parts) if any(map(callable, parts)) else ",".join(map(str, parts))


def _is_live(value: object) -> bool:
    return callable(value) or isinstance(value, tuple)


def _label(value: object) -> object:
    if isinstance(value, tuple):
        return ",".join(str(_label(part)) for part in value)
    if isinstance(value, type) and issubclass(value, Agent):
        return agent_name(value)
    return getattr(value, "__name__", value)


def _variants(
    world: type[World],
    agents: list[AgentChoice],
    axes: dict[str, list[object]],
    episodes: int | None,
    games: int | None,
) -> Iterator[Variant]:
    kinds = {agent: find_agent(agent) for agent in agents}
    if any(kind.is_human for kind in kinds.values()) or "trials" in axes:
        raise InputError("a sweep can't use the keyboard or typed trials")
    takes = {
        agent: {*world.option_class.names(), *settings_of(kind)}
        - (set() if kind.uses_features else {"features"})
        for agent, kind in kinds.items()
    }
    names = " or ".join(str(_label(agent)) for agent in agents)
    if len({_label(agent) for agent in agents}) < len(agents):
        raise InputError(f"two of the agents have the same name: {names}")
    if unused := [name for name in axes if not any(name in own for own in takes.values())]:
        raise InputError(f"{unused[0]} doesn't apply to {names}")
    if episodes and not any(map(learns, kinds.values())):
        raise InputError(f"training doesn't apply to {names}")
    if wishes := [layout for kind in kinds.values() if (layout := wished_layout(kind, world))]:
        axes = {"layout": [max(wishes, key=wishes.count)], **axes}  # they must all meet on one
    for kind in kinds.values():  # likewise on the game that a borrowed policy was trained on
        axes = {name: [value] for name, value in kind._wishes_.items()} | axes
    for agent in kinds:
        own = {name: values for name, values in axes.items() if name in takes[agent]}
        for values in itertools.product(*own.values()):
            options = dict(zip(own, values, strict=True))
            plugins.loaded_files.clear()
            # This finds any bad option now, and compiles once for all the workers.
            run = make_run(world, agent, 0, **options)
            given = {"agent": agent, "layout": run.world.name} | options
            labels = {name: _label(value) for name, value in given.items()}
            live = {name: value for name, value in given.items() if _is_live(value)}
            if isinstance(made := run.world.options, GymOptions) and made.layout.is_own_code:
                live["layout"] = made.layout
            if not isinstance(labels["layout"], str):
                labels["layout"] = run.world.name
            sent = {
                name: run.settings.get(name, value)
                for name, value in options.items()
                if name not in live
            }
            sent.pop("layout", None)
            rows = run.world.options.layout_rows
            sources = {str(path): read_source(path) for path in plugins.loaded_files}
            job = Job(
                world.kind, str(labels["agent"]), rows, sent, episodes, games, sources=sources
            )
            yield labels, replace(job, live=pickling.dumps(live) if live else b"")


def _recall(folder: Path, digest: str) -> Result | None:
    try:
        result: Result = json.loads((folder / "finished" / f"{digest}.json").read_bytes())
        Row.of({}, 0, result)
        return result if are_unchanged(result["read"]) else None
    except (OSError, ValueError, TypeError, LookupError, AttributeError):
        return None  # it is missing or damaged: run it again


def _on_this_machine(jobs: list[Job], workers: int | None) -> Iterator[tuple[Job, Result]]:
    from joblib import Parallel, delayed, effective_n_jobs

    waiting = {job.digest: job for job in jobs}
    # One worker would be this very process, which users' code might end.
    if effective_n_jobs(workers or -1) > 1 or not any(job.has_users_code for job in jobs):
        with suppress(BrokenExecutor):  # a worker died; one job at a time shows whose fault it is
            parallel = Parallel(workers or -1, return_as="generator_unordered", batch_size=1)
            for job, result in parallel(delayed(carry_out)(job) for job in jobs):
                del waiting[job.digest]
                yield job, result
    for job in waiting.values():
        try:
            yield Parallel(2)([delayed(carry_out)(job)])[0]
        except BrokenExecutor:
            yield job, {"error": "its worker process died"}


def _on_cluster(jobs: list[Job], address: str) -> Iterator[tuple[Job, Result]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('a cluster needs the optional extra: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"can't reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_PATIENCE)
        except TimeoutError:
            problem = f"the Dask scheduler at {address} has had no worker for {WORKER_PATIENCE} s"
            raise InputError(f"{problem}: start one with `dask worker {address}`") from None
        sent = dict(zip(client.map(carry_out, jobs, pure=False), jobs, strict=True))
        for future in as_completed(sent):
            job = sent.pop(future)
            try:
                yield job, future.result()[1]
            except Exception as error:  # its worker died, or lacks this package
                yield job, {"error": repr(error)}
