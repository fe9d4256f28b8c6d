"""What is known of an environment: its spaces, its model if it has one, and how to make it."""

from __future__ import annotations

import json
import math
import os
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from pacman import limits
from pacman.core.files import home_of_layout
from pacman.errors import InputError, Notice
from pacman.gym import sheet
from pacman.gym.names import Names, known
from pacman.gym.table import Table

if TYPE_CHECKING:
    import gymnasium

    Env = gymnasium.Env[object, object]

CHECKED_STEPS = 3000
SAMPLED_STARTS = 2000


@dataclass(frozen=True)
class Environment:
    """Two are equal if their states, moves and model are."""

    name: str = field(compare=False)
    parts: tuple[tuple[int, int], ...]  # each number of an observation: its lowest, and how many
    actions: tuple[int, int]  # likewise
    is_tuple: bool = False
    table: Table | None = None
    time_limit: int | None = field(default=None, compare=False)
    id: str | None = field(default=None, compare=False)
    keywords: Mapping[str, object] = field(default_factory=dict, compare=False)
    given: Env | None = field(default=None, compare=False)  # the user's own object
    is_stored: bool = field(default=False, compare=False)  # so its ID may not import anything

    def __str__(self) -> str:
        return self.name

    @property
    def states(self) -> int:
        return math.prod(count for _, count in self.parts)

    @property
    def is_own_code(self) -> bool:
        """Another process can't be sure of making it again from its `rows`."""
        if self.table or self.given is None:
            return False
        return not (self.id and type(self.given.unwrapped).__module__.startswith("gymnasium."))

    @property
    def names(self) -> Names | None:
        return self.table.names if self.table else None

    def number(self, observation: object) -> int:
        if self.names:
            return self.names.states.index(known(observation, self.names.states))
        values, number = np.ravel(np.asarray(observation)).tolist(), 0
        for value, (lowest, count) in zip(values, self.parts, strict=False):
            if len(values) != len(self.parts) or value not in range(lowest, lowest + count):
                raise InputError(f"{observation!r:.60} is outside {self.name}'s observation space")
            number = number * count + int(value) - lowest
        return number

    def observation(self, number: int) -> int | str | tuple[int, ...]:
        if self.names:
            return self.names.states[number]
        values = list[int]()
        for lowest, count in reversed(self.parts):
            number, value = divmod(number, count)
            values.insert(0, lowest + value)
        return tuple(values) if self.is_tuple else values[0]

    def make(self, **more: object) -> Env:
        import gymnasium

        if self.id is None or (self.is_stored and self.id not in gymnasium.registry):
            raise InputError(
                f"{self.name} isn't registered with Gymnasium here, and loading never runs code by "
                "itself: name the environment again, as you did for training"
            )
        return _made(self.id, {**self.keywords, **more})

    def is_model_of(self, env: Env) -> bool:
        P = getattr(env.unwrapped, "P", None)
        return self.table is None or (
            P is not None and Table.of(P, dict(self.table.starts)) == self.table
        )

    def rows(self) -> list[str]:
        """As lines of JSON. With a model, they make the world without Gymnasium."""
        head = {k: getattr(self, k) for k in ("parts", "actions", "is_tuple", "time_limit", "id")}
        head |= {"keywords": self.keywords, "starts": self.table and self.table.starts}
        head |= {"names": self.names} if self.names else {}
        return [json.dumps(part) for part in (head, *(self.table.P if self.table else ()))]

    @classmethod
    def parse(cls, rows: Sequence[str], name: str) -> Self:
        try:
            head, *P = map(json.loads, rows)
            *parts, actions = ((int(a), int(b)) for a, b in (*head["parts"], head["actions"]))
            names = Names(*(tuple(map(str, n)) for n in head["names"])) if "names" in head else None
            table = Table.of(P, dict(head["starts"]), names) if P else None
            limit = head["time_limit"] and limits.whole("", head["time_limit"], 1, limits.COUNT)
            found = cls(name, tuple(parts), actions, bool(head["is_tuple"]), table, limit)
            id_, keywords = head["id"] and str(head["id"]), dict(head["keywords"])
        except (TypeError, ValueError, LookupError, RecursionError, OverflowError):
            raise InputError("its environment is damaged") from None
        return replace(found, id=id_, keywords=keywords, is_stored=True).checked()

    def checked(self) -> Self:
        moves, shape = self.actions[1], self.table and (len(self.table.P), self.table.moves)
        is_empty = not self.parts or min(moves, *(count for _, count in self.parts)) < 1
        if is_empty or shape not in (None, (self.states, moves)):
            raise InputError(f"{self.name}'s P doesn't fit its spaces")
        if moves > limits.GYM_MOVES or self.states * moves > limits.GYM_PAIRS:
            raise InputError(
                f"{self.name} has {self.states:,} states and {moves:,} actions. The limits are "
                f"{limits.GYM_MOVES:,} actions, and {limits.GYM_PAIRS:,} states times actions"
            )
        return self


def from_gym(source: object, start: object = None, **keywords: object) -> Environment:
    """From an ID, an environment, a bare table `P` or a table's file.

    `keywords` go to `gymnasium.make`. `start` is for a table: a state, or each one's probability.
    """
    is_file = isinstance(source, os.PathLike) or (
        isinstance(source, str) and source.lower().endswith(sheet.SUFFIXES)
    )
    is_table = is_file or isinstance(source, Mapping | list | tuple | np.ndarray)
    if keywords and (is_file or not isinstance(source, str)):
        raise InputError(f"{next(iter(keywords))} doesn't apply: only an ID takes keywords")
    if start is not None and not is_table:
        raise InputError("start is for a bare table: an environment has its own")
    if isinstance(source, Environment):
        return source
    if is_table:
        path = Path(str(source)) if is_file else None
        table = Table.of(sheet.load_sheet(path) if path else source, start)
        return Environment(
            path.stem if path else "table", ((0, len(table.P)),), (0, table.moves), table=table
        )
    import gymnasium

    if not isinstance(source, str | gymnasium.Env):
        raise InputError(f"give a Gymnasium ID, an environment or a table P, not {source!r:.40}")
    env = _made(source, keywords) if isinstance(source, str) else source
    if env.render_mode == "human":
        raise InputError("train without render_mode='human', which would draw every move")
    return _described(env)


def _made(id_: str, keywords: Mapping[str, object]) -> Env:
    import gymnasium

    ids = {known.lower(): known for known in gymnasium.registry}
    try:
        with warnings.catch_warnings(action="ignore"):  # its advice is for a program's author
            return gymnasium.make(ids.get(id_.lower(), id_), **keywords)  # type: ignore[arg-type]
    except Exception as error:  # whatever the environment's own constructor raises
        cause = str(error).partition(" was raised from")[0]
        cause = (
            cause
            if isinstance(error, gymnasium.error.Error)
            else f"{type(error).__name__}: {cause}"
        )
        if id_.lower() not in ids and "-v" not in id_:
            cause = home_of_layout(id_) or cause
        raise InputError(f"Gymnasium can't make {id_}: {cause}") from error


def _described(env: Env) -> Environment:
    from gymnasium.spaces import Discrete

    spec, actions = env.spec, env.action_space
    name = spec.id if spec else type(env.unwrapped).__name__
    parts = _parts(env.observation_space)
    if parts is None or not isinstance(actions, Discrete):
        what = "observations" if parts is None else "actions"
        space = env.observation_space if parts is None else actions
        raise InputError(
            f"{name}'s {what} are a {type(space).__name__}, and these methods need a finite set of "
            "each. Wrap it so that they are Discrete, and give that to pacman.train_gym"
        )
    found = Environment(
        name,
        tuple(parts),
        (int(actions.start), int(actions.n)),
        not isinstance(env.observation_space, Discrete),
        time_limit=spec.max_episode_steps if spec else None,
        given=env,
    ).checked()
    if spec and not spec.additional_wrappers and (keywords := _as_json(spec.kwargs)) is not None:
        found = replace(found, id=spec.id, keywords=keywords)
    if hasattr(env.unwrapped, "P") and found.parts[0][0] == found.actions[0] == 0:
        return replace(found, table=_true_table(env, found))
    return found


def _parts(space: object) -> list[tuple[int, int]] | None:
    from gymnasium.spaces import Discrete, MultiBinary, MultiDiscrete, Tuple

    if isinstance(space, Discrete):
        return [(int(space.start), int(space.n))]
    if isinstance(space, MultiDiscrete):
        return list(zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True))
    if isinstance(space, MultiBinary):
        return [(0, 2)] * math.prod(space.shape)
    if isinstance(space, Tuple) and all(isinstance(part, Discrete) for part in space):
        return [pair for part in space for pair in _parts(part) or ()]
    return None


def _as_json(keywords: Mapping[str, object]) -> dict[str, object] | None:
    try:
        return {k: json.loads(json.dumps(v)) for k, v in keywords.items() if k != "render_mode"}
    except (TypeError, ValueError):
        return None


def _true_table(env: Env, found: Environment) -> Table | None:
    """A wrapper or an option may do what `P` doesn't say, so some real moves are held to it."""
    luck, (moves, inner) = np.random.default_rng(0), (found.actions[1], env.unwrapped)
    starts = getattr(inner, "initial_state_distrib", None)
    s = found.number(env.reset(seed=0)[0])
    if starts is None:
        counts = Counter(found.number(env.reset()[0]) for _ in range(SAMPLED_STARTS))
        starts = {s: count / SAMPLED_STARTS for s, count in counts.items()}
    try:
        table = Table.of(inner.P, starts)  # type: ignore[attr-defined]
        replace(found, table=table).checked()
    except InputError as error:
        return _without_model(f"{found.name}'s P can't be used: {error}")
    is_over = True
    for luck_of_move in luck.random(CHECKED_STEPS).tolist():
        if is_over and (s := found.number(env.reset()[0])) not in dict(table.starts):
            return _without_model(f"{found.name} starts where its model doesn't")
        open_moves = [a for a in range(moves) if table.P[s][a]]
        a = open_moves[int(luck_of_move * len(open_moves))]
        observation, reward, ended, is_cut, _ = env.step(a)
        seen, expected = found.number(observation), table.P[s][a]
        if not any(
            (to, ends) == (seen, ended) and math.isclose(r, float(reward), rel_tol=1e-6)
            for _, to, r, ends in expected
        ):
            return _without_model(f"{found.name} does things that its P doesn't list")
        s, is_over = seen, ended or is_cut or not any(table.P[seen])
    return table


def _without_model(cause: str) -> Table | None:
    warnings.warn(Notice(f"{cause}. It is stepped in Python, and can't be solved."), stacklevel=1)
    return None
