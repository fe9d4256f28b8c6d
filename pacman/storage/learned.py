"""What an agent has learned, wherever it keeps it: taken out of one run, and put into another."""

import json
import warnings
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, field
from types import FunctionType
from typing import cast

import numpy as np

from pacman import limits
from pacman.errors import InputError, Notice
from pacman.jit import put
from pacman.jit.fields import array_of
from pacman.jit.layout import layout_of
from pacman.learning.belongings import (
    MISSING,
    Place,
    cached_results,
    is_data,
    is_reserved,
    is_users,
    own_places,
    shared_places,
)
from pacman.learning.kept import Kept
from pacman.learning.luck import Generators, PythonLuck
from pacman.learning.reading import mentions
from pacman.learning.results import Results
from pacman.learning.run import AnyRun, Progress
from pacman.learning.solver import Solver
from pacman.learning.table import TableAgent, with_rows
from pacman.storage.decoding import Decoder, merged
from pacman.storage.encoding import Arrays, Encoder, Node

Values = dict[str, object]
_SAVED_FIELDS = np.ndarray, dict, int, float
LUCK, CODES, CAPACITY, UPDATES = "run.luck", "codes", "capacity", "_updates_"


@dataclass
class Snapshot:
    document: Node
    arrays: Arrays
    losses: list[str] = field(default_factory=list)  # a sentence each


def _places(run: AnyRun) -> dict[str, Place]:
    agent = run.agent
    # Behind a user's dictionary lies our array, and that of N still sets the step sizes.
    hidden = [name for name in agent._dictionaries_ if isinstance(vars(agent)[name], dict)]
    arrays = {f"array.{name}": Place({name: array_of(agent, name)}, name) for name in hidden}
    return own_places(agent) | shared_places(type(agent)) | arrays


def _kept(run: AnyRun) -> dict[str, Kept]:
    return {name: value for name, value in vars(run.agent).items() if isinstance(value, Kept)}


def _named(run: AnyRun) -> dict[str, object]:
    """What a save may refer to by name, since whoever loads it has it too."""
    values = (place.get() for place in shared_places(type(run.agent)).values())
    # Of two with one name, the nearer counts: `dataclass(slots=True)` leaves a hidden twin.
    code = [value for value in values if isinstance(value, type | FunctionType)][::-1]
    named = {
        thing.__qualname__: thing
        for thing in code
        if "<lambda>" not in thing.__qualname__ and is_users(thing)
    }
    return named | {"the agent": run.agent, "the world": run.world, "its luck": run.agent._random_}


def _values(run: AnyRun, losses: list[str]) -> Values:
    agent, fields, values = run.agent, layout_of(type(run.agent)).fields, Values()
    for label, place in _places(run).items():
        value, is_ours = place.get(), label in fields and fields[label].is_ours
        if label in run.settings:
            values |= {} if np.array_equal(value, run.settings[label]) else {label: value}  # type: ignore[arg-type]
        elif any(isinstance(r, list | dict | np.ndarray) for r in cached_results(value)):
            losses.append(
                f"What {place.name} has cached isn't saved. If your code changes those results, "
                "keep them in a dictionary instead."
            )
        elif not is_data(value) or (is_ours and not isinstance(value, _SAVED_FIELDS)):
            continue
        elif place.name.startswith("_") and place.holder is agent:
            if run.baseline.has_changed(label, value) and run.baseline.knows(label):
                losses.append(
                    f"Training changes self.{label}, but a name that starts with _ isn't saved."
                )
        elif place.holder is agent or run.baseline.has_changed(label, value):
            values[label] = value  # a constant of the class or the file stays the file's to edit
    for label, part in _kept(run).items():
        own = {name: getattr(part, name) for name in layout_of(type(part)).fields}
        values |= {f"{label}.{name}": value for name, value in own.items() if is_data(value)}
    if UPDATES in fields:
        values[UPDATES] = getattr(agent, UPDATES)
    return values | ({LUCK: run.luck.state} if run.luck else {})


def take(run: AnyRun) -> Snapshot:
    """Its arrays may be the agent's own, so use it before training goes on."""
    losses: list[str] = []
    values = {} if isinstance(run.agent, Solver) else _values(run, losses)  # a solver solves again
    # Looking into a `defaultdict` calls its function, which may draw random numbers.
    with PythonLuck(False).in_use() if run.luck else nullcontext():
        while True:
            snapshot, sizes = _encoded(run, values)
            if sum(sizes.values()) < 0.95 * limits.SAVE_FILE_BYTES:
                break
            del values[largest := max(sizes, key=sizes.__getitem__)]
            losses.append(f"{_described(largest)} is too large to be saved. All the rest is.")
    snapshot.losses += losses
    return snapshot


def _encoded(run: AnyRun, values: Values) -> tuple[Snapshot, dict[str, float]]:
    encoder, agent = Encoder(run.world, _named(run)), run.agent
    document: Node = {"values": {}, "batches": encoder.batches, "local": []}
    if isinstance(agent, TableAgent) and run.world.space.is_indexed:
        index = run.world.space.index
        encoder.arrays[CODES], document[CAPACITY] = index.codes[: index.rows], len(index.codes)
        # One spare row shows what the rest hold.
        tables = array_of(agent, "Q"), array_of(agent, "N")
        encoder.substitutes = {id(table): table[: index.rows + 1] for table in tables}
    snapshot, sizes = Snapshot(document, encoder.arrays), dict[str, float]()
    header_weight = limits.SAVE_FILE_BYTES / limits.SAVE_HEADER_BYTES
    for label, value in values.items():
        arrays, batches = len(encoder.arrays), len(encoder.batches)
        document["values"][label] = encoder.encode(value)
        sizes[label] = sum(array.nbytes + 256 for array in [*encoder.arrays.values()][arrays:])
        sizes[label] += header_weight * len(
            json.dumps([document["values"][label], encoder.batches[batches:]])
        )
        is_untouched = run.baseline.knows(label) and not run.baseline.has_changed(label, value)
        if encoder.has_states or (is_untouched and label not in run.settings):
            document["local"].append(label)
        if encoder.lost and not is_untouched:
            kinds = " and a ".join(sorted(encoder.lost))
            snapshot.losses.append(
                f"{_described(label)} holds a {kinds}, which a save can't keep: after loading, "
                "that is as setup makes it. Numbers, text, arrays, states, collections and "
                "objects of classes at the top level of your file are kept."
            )
    return snapshot, sizes


def _described(label: str) -> str:
    where, _, name = label.rstrip("'").partition(".")
    return {"global": name, "class": f"The class's {name}"}.get(where, f"self.{label}")


def warn(snapshot: Snapshot) -> None:
    for loss in snapshot.losses:
        warnings.warn(Notice(loss), stacklevel=1)


def warning_of_losses(run: AnyRun, progress: Progress | None = None) -> Progress | None:
    """Says now what a save couldn't keep. Train with the result, and it looks again as soon as
    one episode has shown what the agent collects."""
    if run.luck is None or run.episodes:
        return progress
    warn(take(run))

    def look_again(so_far: Results, latest: Results) -> None:
        if so_far == latest:
            warn(take(run))
        if progress:
            progress(so_far, latest)

    return look_again


def decoded(run: AnyRun, snapshot: Snapshot, is_same_world: bool) -> Values:
    """In another world, what holds states stays behind, and so does what setup worked out."""
    document = snapshot.document
    decoder = Decoder(snapshot.arrays, run.world if is_same_world else None, _named(run))
    # Saved states need their rows, so the index comes first.
    if isinstance(run.agent, TableAgent) and run.world.space.is_indexed:
        restore_index(run, snapshot.arrays[CODES], document[CAPACITY])
    decoder.read_batches(document["batches"])
    values = {label: decoder.decode(node) for label, node in document["values"].items()}
    if is_same_world:
        return values
    for where, part in _kept(run).items():
        labels = [label for label in values if label.startswith(f"{where}.")]
        saved = {label.removeprefix(f"{where}."): values.pop(label) for label in labels}
        values |= {f"{where}.{name}": value for name, value in part.carried_over(saved).items()}
    return {k: v for k, v in values.items() if k not in document["local"]}


def restore_index(run: AnyRun, codes: object, capacity: object) -> None:
    index = run.world.space.index
    if (
        not isinstance(codes, np.ndarray)
        or codes.shape[1:] != index.codes.shape[1:]
        or codes.dtype != np.int64
    ):
        raise InputError("the saved table can't be used with this agent and world")
    most = 2 * len(codes) + 4096
    index.hold(
        codes,
        None
        if capacity is None
        else limits.whole("its table's size", capacity, max(len(codes), 1) + 1, most),
    )


def restore(run: AnyRun, values: Values, given: Collection[str] = ()) -> None:
    """The values may come from a damaged file. The `given` settings stay as they are."""
    agent, places, kept, done = run.agent, _places(run), _kept(run), dict[int, object]()
    if isinstance(agent, TableAgent) and run.world.space.is_indexed:
        for name in ("Q", "N"):
            table = np.asarray(saved := values.get(f"array.{name}", values[name]), float)
            if table.shape != (run.world.space.index.rows + 1, run.world.moves):
                raise InputError("the saved table can't be used with this agent and world")
            put(agent, **{name: with_rows(table, len(run.world.space.index.codes))})
            done[id(saved)] = array_of(agent, name)
        for part in kept.values():
            part.make_room(len(array_of(agent, "Q")))
    for label, value in values.items():
        where, _, name = label.partition(".")
        if _is_unused(run, label, places):
            problem = f"The save holds {_described(label)}, which the agent's file doesn't use."
            warnings.warn(Notice(f"{problem} If you renamed it, it starts afresh."), stacklevel=1)
        if label == LUCK and run.luck:
            run.luck.restore(list(cast(Generators, value)))
        elif where in kept:
            _restore_part(kept[where], name, value)
        elif label not in given and (place := _place_for(run, label, places)):
            is_set = place.get() is not MISSING
            place.set(merged(place.get() if is_set else None, value, done))
            if label not in run.settings and (
                not run.baseline.knows(label) or run.baseline.has_changed(label, place.get())
            ):
                run.baseline.forget(label)
    if not all(part.is_sound() for part in kept.values()):
        raise InputError("the saved model names states that the world doesn't have")


def _is_unused(run: AnyRun, label: str, places: dict[str, Place]) -> bool:
    where, _, name = label.rpartition(".")
    is_named = label in places or mentions(type(run.agent), name) or is_reserved(name)
    return bool(run.luck) and not is_named and where.startswith(("global", "class")) == bool(where)


def _place_for(run: AnyRun, label: str, places: dict[str, Place]) -> Place | None:
    """None where the agent's file now has code by that name, or no such variable."""
    where, _, name = label.rpartition(".")
    if not where:
        is_allowed = name == UPDATES or not (is_reserved(name) or name in ("setup", "explain"))
        return Place(run.agent, name) if is_allowed else None
    place = places.get(label)
    if place is None and where == "class" and not hasattr(type(run.agent), name) and run.luck:
        place = (
            Place(type(run.agent), name)
            if is_users(type(run.agent)) and not is_reserved(name)
            else None
        )
    return place if place and (place.get() is MISSING or is_data(place.get())) else None


def _restore_part(part: Kept, name: str, value: object) -> None:
    fresh = getattr(part, name)
    if not (np.size(fresh) and np.asarray(value).size):  # unused, by the settings of then or of now
        return
    if getattr(value, "shape", ()) != np.shape(fresh) or not is_data(fresh):
        raise InputError("the saved model can't be used with this agent and world")
    put(part, **{name: value})
