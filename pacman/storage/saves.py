"""Saved agents: a zip of one JSON document and NumPy arrays."""

import json
import zipfile
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from pacman import limits
from pacman.core import files
from pacman.core.world import World
from pacman.errors import InputError, PluginError
from pacman.jit import put
from pacman.learning.agent import Agent
from pacman.learning.curve import Checkpoint
from pacman.learning.interrupt import deferred_interrupt
from pacman.learning.loader import AgentChoice, agent_name, bundled_name, find_agent
from pacman.learning.request import Request
from pacman.learning.run import AnyRun
from pacman.learning.settings import Settings, settings_of
from pacman.learning.solver import Solver
from pacman.storage import documents, learned, migrations
from pacman.storage.documents import field
from pacman.storage.encoding import Arrays, Node
from pacman.storage.moving import new_run
from pacman.worlds import WORLDS

FORMAT, VERSION, SUFFIX = "pacman-agent", 2, ".agent"
DOCUMENT = "agent.json"
_DAMAGE = (
    TypeError,
    ValueError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    StopIteration,
)


def save(run: AnyRun, path: files.PathLike | None = None) -> Path:
    """Write all that is needed to watch, evaluate or train on; by default, into runs/.

    Ctrl-C waits until it is written.
    """
    target = Path(path) if path is not None else default_name(run)
    with deferred_interrupt(patient=True):
        run.agent._check_()
        snapshot = learned.take(run)
        with (
            files.atomic_write(target) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr(DOCUMENT, json.dumps(_describe(run) | {"learned": snapshot.document}))
            for name, array in (snapshot.arrays | run.world.records).items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
        learned.warn(snapshot)
    return target


def default_name(run: AnyRun) -> Path:
    return files.new_name(f"{run.agent_name}-{_harmless(run.world.name)}", SUFFIX)


def _harmless(name: str) -> str:
    return "".join(c if c.isprintable() and c not in "/\\:" else "_" for c in name)[:80]


def _describe(run: AnyRun) -> Node:
    options = run.world.options
    return {
        "format": FORMAT,
        "version": VERSION,
        "world": run.world.kind,
        "agent": run.agent_name,
        "bundled": bundled_name(type(run.agent)) is not None,
        "layout_name": options.layout_name,
        "layout": options.layout_rows,
        "options": options.plain,
        "features": options.feature_ids,
        "settings": run.settings,
        "seed": run.seed,
        "episodes": run.episodes,
        "curve": [astuple(point) for point in run.curve],
    }


def load(path: files.PathLike, agent: AgentChoice | None = None, **changes: object) -> AnyRun:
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


def _read(path: Path) -> tuple[Node, Arrays]:
    try:
        with path.open("rb") as file:
            if b'"pacman-replay"' in file.read(200):
                raise documents.wrong_kind("pacman-replay", FORMAT)
    except OSError as error:
        raise InputError(f"it can't be read: {files.why_unread(path, error)}") from None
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


def _rebuild(document: Node, arrays: Arrays, agent: AgentChoice | None, given: Node) -> AnyRun:
    if (world := WORLDS.get(field(document, "world", str))) is None:
        raise InputError("its 'world' is missing or damaged")
    kind, options = _agent_class(document, agent), _saved_options(document, world)
    own_world = world.option_class.of(options).identity
    features = field(document, "features", list, str)
    if features and "features" not in given:
        options["features"] = world.option_class.parse_features(features)
    seed = given.pop("seed", field(document, "seed", int))
    request = Request.of(world, kind, seed, options | given)
    if request.options.feature_ids != features:
        names = ", ".join(name.removeprefix("user.") for name in features)
        raise InputError(f"it was trained with other features: {names or 'none'}")
    is_same_world = request.options.identity == own_world
    if not (is_same_world or world.weights_carry_over):
        raise InputError(f"what it learned belongs to its own {world.kind}, and fits no other")
    run = new_run(replace(request, agent=agent or kind, saved=_saved_settings(document, kind)))
    if run.world.space.is_indexed and not is_same_world:
        raise InputError(
            "a table belongs to its own maze, rules and number of ghosts; approxq's weights don't"
        )
    _restore(run, document, arrays, is_same_world)
    return run


def _saved_options(document: Node, world: type[World]) -> Node:
    saved = field(document, "options", dict, str | int | float | None)
    names = set(world.option_class.names()) - set(world.option_class._not_plain_)
    rows, name = field(document, "layout", list, str), field(document, "layout_name", str)
    options = {name: value for name, value in saved.items() if name in names and value is not None}
    return options | {"layout": world.option_class.parse_layout(rows, _harmless(name))}


def _saved_settings(document: Node, kind: type[Agent]) -> Settings:
    saved, known = field(document, "settings", dict), settings_of(kind)
    if document["version"] == 1:
        saved = migrations.settings_from_1(kind, saved)
    # Text is taken as it stands: a save names no file to read.
    return {k: replace(known[k], read=str).check(k, v) for k, v in saved.items() if k in known}


def _agent_class(document: Node, agent: AgentChoice | None) -> type[Agent]:
    name, bundled = field(document, "agent", str), field(document, "bundled", bool)
    if agent is not None:
        kind = find_agent(agent)
        if bundled_name(kind) != (name if bundled else None):
            raise InputError(f"it holds a {name} agent, not {agent_name(kind)}")
        return kind
    if not bundled or name not in files.bundled("agents", ".py"):
        raise InputError(
            f"it holds your own agent {name!r}, and loading never runs code by itself: "
            "name that agent's file with --agent, or in Python give its class or file as agent="
        )
    return find_agent(name)


def _restore(run: AnyRun, document: Node, arrays: Arrays, is_same_world: bool) -> None:
    encoded, curve = field(document, "learned", dict), field(document, "curve", list, list)
    try:
        run.curve = [
            Checkpoint(
                limits.whole("episodes", n, 1, limits.COUNT),
                float(wins),
                float(score),
                [*map(float, weights)],
                *map(float, moves),
            )
            for n, wins, score, weights, *moves in curve
        ]
        if document["version"] == 1:
            values = migrations.values_from_1(run, encoded, arrays)
        else:
            values = learned.decoded(run, learned.Snapshot(encoded, arrays), is_same_world)
        learned.restore(run, values, run.request.settings)
        for name, counts in run.world.records.items():
            put(run.world, **{name: arrays[name].reshape(counts.shape)})
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("what it learned is damaged, or doesn't fit this agent") from error
    run.agent._episodes_ = limits.whole("its episodes", document.get("episodes"), 0, limits.COUNT)
    run.agent._check_()
    if isinstance(run.agent, Solver):
        run.train()
