"""Saved agents: a zip of one JSON document and NumPy arrays."""

import json
import zipfile
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from pacman import limits
from pacman.core import files
from pacman.errors import InputError, PluginError
from pacman.gridworld.grid import Grid, load_grid, parse_grid
from pacman.learning.gridrun import GridRun
from pacman.learning.loader import AgentChoice, agent_name, bundled_name, find_agent
from pacman.learning.run import Checkpoint, Run, check_applies
from pacman.learning.setup import WORLD_OPTIONS, make_run
from pacman.learning.table import TableAgent
from pacman.maze import features
from pacman.maze.layout import Layout, parse_layout
from pacman.storage import documents, plain
from pacman.storage.documents import field

FORMAT, VERSION, SUFFIX = "pacman-agent", 1, ".agent"
DOCUMENT = "agent.json"


def save(run: Run, path: files.PathLike | None = None) -> Path:
    """Write all that is needed to watch, evaluate or train on; by default, into runs/."""
    target = Path(path) if path is not None else default_name(run)
    document, arrays = describe(run)
    with (
        files.atomic_write(target) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(DOCUMENT, json.dumps(document))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return target


def default_name(run: Run) -> Path:
    return files.new_name(f"{run.agent_name}-{run.world.name}", SUFFIX)


def describe(run: Run) -> tuple[dict[str, Any], dict[str, Any]]:
    """The document and the arrays. It fails if the agent holds something that can't be saved."""
    world, arrays, learned = run.world, {}, {}
    run.agent.check()
    if is_grid := isinstance(run, GridRun):
        arrays["visits"] = world.visits
    for name, value in run.agent.export().items():
        try:
            learned[name] = plain.encode(value, arrays)
        except (TypeError, RecursionError) as error:
            raise PluginError(
                f"{run.agent_name}'s attribute {name} holds a {error}, which can't be saved. Keep "
                f"numbers, text, arrays, lists and dictionaries in it, or rename it _{name}"
            ) from None
    document = {
        "format": FORMAT,
        "version": VERSION,
        "world": world.kind,
        "agent": run.agent_name,
        "bundled": bundled_name(type(run.agent)) is not None,
        "layout_name": world.name,
        "layout": str(world.layout).splitlines() if is_grid else list(world.layout.rows),
        "options": world.options,
        "features": _feature_names(run),
        "settings": run.settings,
        "seed": run.seed,
        "episodes": run.episodes,
        "curve": [astuple(point) for point in run.curve],
        "learned": learned,
    }
    return document, arrays


def _feature_names(run: Run) -> list[str]:
    if isinstance(run, GridRun):
        return [run.world.feature_set] if run.world.feature_set else []
    return [feature.full_name for feature in run.world.features.values()]


def load(path: files.PathLike, agent: AgentChoice | None = None, **changes: Any) -> Run:
    """A saved agent, in its own world or with options changed, such as `layout` or `ghosts`.

    A save names a user's agent and features but never runs them: give `agent` and `features`.
    """
    try:
        document, arrays = _read(Path(path))
        given = {name: value for name, value in changes.items() if value is not None}
        return _rebuild(document, arrays, agent, given)
    except PluginError:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        with path.open("rb") as file:
            if b'"pacman-replay"' in file.read(200):
                raise documents.wrong_kind("pacman-replay", FORMAT)
    except OSError as error:
        raise InputError(f"it can't be read: {error.strerror}") from None
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            header = archive.getinfo(DOCUMENT).file_size
            if unpacked > limits.SAVE_FILE_BYTES or header > limits.SAVE_HEADER_BYTES:
                raise InputError("unpacked, it is over the size limit for a saved agent")
            document = documents.parse(archive.read(DOCUMENT), FORMAT, VERSION)
            return document, {
                name.removesuffix(".npy"): np.lib.format.read_array(
                    archive.open(name), allow_pickle=False
                )
                for name in archive.namelist()
                if name.endswith(".npy")
            }
    except InputError:
        raise
    except Exception as error:  # the zip and array readers have a dozen ways to say "damaged"
        raise InputError("this is not a saved agent, or it is damaged or cut short") from error


def _rebuild(
    document: dict[str, Any],
    arrays: dict[str, Any],
    agent: AgentChoice | None,
    given: dict[str, Any],
) -> Run:
    if (world := field(document, "world", str)) not in WORLD_OPTIONS:
        raise InputError("its 'world' is missing or damaged")
    kind = _agent_class(document, agent)
    saved_features = field(document, "features", list, str)
    if saved_features and "features" not in given:
        given["features"] = _bundled_features(saved_features, world)
    layout = _layout(document, world)
    saved_options = field(document, "options", dict, str | int | float | None)
    options = {
        name: saved_options.get(name)
        for name in WORLD_OPTIONS[world]
        if name not in ("layout", "features", "trials")
    }
    seed = given.pop("seed", field(document, "seed", int))
    changed = {name: given.pop(name) for name in list(given) if name not in WORLD_OPTIONS[world]}
    check_applies(kind, agent_name(kind), world, changed)
    settings = {
        name: value
        for name, value in field(document, "settings", dict).items()
        if name in kind.settings and name not in WORLD_OPTIONS[world]
    } | kind.check_settings(changed)
    if "policy" in settings and "policy" not in changed:  # as text: a save names no file to read
        settings["policy"] = f"{str(settings['policy']).rstrip()}\n" if settings["policy"] else ""
    run = make_run(world, kind, seed, **options | settings | {"layout": layout} | given)

    if _feature_names(run) != saved_features:
        names = ", ".join(name.removeprefix("user.") for name in saved_features)
        raise InputError(f"it was trained with other features: {names or 'none'}")
    if isinstance(layout, Grid):
        if str(load_grid(given.get("layout", layout))) != str(layout):
            raise InputError("what it learned belongs to its own grid, and fits no other")
    elif isinstance(run.agent, TableAgent) and (
        run.world.layout != layout or run.world.options["num_ghosts"] != options["num_ghosts"]
    ):
        raise InputError(
            "a table belongs to its own maze and number of ghosts; approxq's weights don't"
        )
    _restore(run, document, arrays)
    return run


def _agent_class(document: dict[str, Any], agent: AgentChoice | None) -> Any:
    name, bundled = field(document, "agent", str), field(document, "bundled", bool)
    if agent is not None:
        kind = find_agent(agent)
        if bundled_name(kind) != (name if bundled else None):
            raise InputError(f"it holds a {name} agent, not {agent_name(kind)}")
        return kind
    if not bundled or name not in files.bundled("agents", ".py"):
        raise InputError(
            f"it holds your own agent {name!r}, and loading never runs code by itself: "
            "name that agent's file with --agent"
        )
    return find_agent(name)


def _bundled_features(names: list[str], world: str) -> Any:
    if world == "grid":
        return names[0]
    if own := [name.removeprefix("user.") for name in names if name not in features.BY_NAME]:
        raise InputError(
            f"it uses your own features ({', '.join(own)}), and loading never runs code by "
            "itself: give --features as you did for training"
        )
    return [features.BY_NAME[name] for name in names]


def _layout(document: dict[str, Any], world: str) -> Layout | Grid:
    text = "\n".join(field(document, "layout", list, str))
    name = "".join(
        c if c.isprintable() and c not in "/\\" else "_"
        for c in field(document, "layout_name", str)
    )[:80]
    if world == "maze":
        return Layout(parse_layout(text, "its maze").rows, name)
    grid = parse_grid(text, "its grid")
    return Grid(grid.cells, grid.start, name)


def _restore(run: Run, document: dict[str, Any], arrays: dict[str, Any]) -> None:
    encoded, curve = field(document, "learned", dict), field(document, "curve", list, list)
    try:
        learned = {name: plain.decode(value, arrays) for name, value in encoded.items() if name}
        run.curve = [
            Checkpoint(
                limits.whole("episodes", n, 1, limits.COUNT),
                float(wins),
                float(score),
                [*map(float, weights)],
            )
            for n, wins, score, weights in curve
        ]
        if isinstance(run, GridRun):
            run.world.visits[:] = arrays["visits"]
    except (TypeError, ValueError, LookupError, OverflowError, RecursionError) as error:
        raise InputError("what it learned is damaged") from error
    run.agent.restore(learned)
    run.agent.episodes = limits.whole("its episodes", document.get("episodes"), 0, limits.COUNT)
    run.agent.check()
    if isinstance(run, GridRun) and run.is_solver:
        run.train()
