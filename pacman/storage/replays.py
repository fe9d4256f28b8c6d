"""Replays: every move of a game, and what the agent thought before each."""

import json
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pacman import limits
from pacman.core import files
from pacman.core.cells import as_html
from pacman.core.moves import LETTERS
from pacman.errors import InputError
from pacman.learning.agent import Explanation, Influence
from pacman.learning.run import AnyRun
from pacman.maze.layout import Layout, parse_layout
from pacman.maze.playback import Playback
from pacman.maze.rules import Rules
from pacman.maze.world import MazeWorld
from pacman.storage import documents

FORMAT, VERSION, SUFFIX = "pacman-replay", 2, ".json"
EXPLAINED_TURNS = 50_000  # beyond these, the file would outgrow its limit


@dataclass
class Replay:
    layout: Layout
    lives: int = 1
    levels: int = 1
    title: str = ""
    turns: list[str] = field(default_factory=list)
    explanations: list[Explanation | None] = field(default_factory=list)  # before each turn
    rules: str = Rules.name
    mazes: dict[int, Layout] = field(default_factory=dict)  # later ones, by their first level

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<replay of {self.title or self.layout.name}, {len(self.turns):,} turns>"

    @classmethod
    def begin(cls, run: AnyRun) -> "Replay":
        """An empty recording of a game in that run's maze."""
        if not isinstance(world := run.world, MazeWorld):
            raise InputError("only games in the maze can be recorded")
        player = "you" if run.agent.is_human else run.agent_name
        options, title = world.options, f"{player} on {world.name}"
        return cls(options.played_layout, options.lives, options.levels, title, rules=options.rules)

    def add(self, turn: str, explanation: Explanation | None) -> None:
        if len(self.turns) < limits.REPLAY_TURNS:
            self.turns.append(turn)
        if len(self.explanations) < EXPLAINED_TURNS:
            self.explanations.append(explanation)

    def explanation_at(self, position: int) -> Explanation | None:
        return self.explanations[position] if position < len(self.explanations) else None

    def play(self) -> Playback:
        """Run it through the rules. An illegal move is an error."""
        world = MazeWorld.make(self.layout, rules=self.rules, lives=self.lives, levels=self.levels)
        return Playback(world, self.turns, self.mazes)

    def save(self, path: files.PathLike) -> Path:
        document: dict[str, Any] = {
            "format": FORMAT,
            "version": 1,  # which earlier releases open too
            "layout": self.layout.rows,
            "turns": self.turns,
            "lives": self.lives,
            "levels": self.levels,
            "title": self.title,
        }
        if self.rules != Rules.name or self.mazes:
            mazes = {level: layout.rows for level, layout in self.mazes.items()}
            document |= {"version": VERSION, "rules": self.rules, "mazes": mazes}
        if first := next(filter(None, self.explanations), None):
            document["weights"] = first.weights
            document["explanations"] = [e and _encode(e, first.weights) for e in self.explanations]
        files.write_text(path, json.dumps(document, separators=(",", ":"), default=float))
        return Path(path)


def record(run: AnyRun, game: int = 0) -> Replay:
    """Play one of the run's evaluation games, counted from 0, and record it."""
    replay, loop = Replay.begin(run), run.loop()
    loop.episode = limits.whole("the game's number", game, 0, limits.COUNT)
    loop.begin()
    while loop.playing and len(replay.turns) < limits.REPLAY_TURNS:
        loop.next_move()
        explanation = loop.explain()
        loop.advance()
        replay.add(loop.state.last_turn, explanation)
    return replay


def load_replay(path: files.PathLike) -> Replay:
    """Read a replay. Its moves are checked when it is played."""
    if Path(path).is_file() and zipfile.is_zipfile(path):
        raise InputError(f"{path}: {documents.wrong_kind('pacman-agent', FORMAT)}")
    text = files.read_text(path, limits.REPLAY_FILE_BYTES)
    try:
        return parse_replay(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_replay(text: str) -> Replay:
    document = {"lives": 1, "levels": 1, "title": "", "weights": {}, "explanations": []}
    document |= {"rules": Rules.name, "mazes": {}} | documents.parse(text, FORMAT, VERSION)
    turns = documents.field(document, "turns", list, str)
    if len(turns) > limits.REPLAY_TURNS:
        raise InputError(f"it is over the limit of {limits.REPLAY_TURNS:,} turns")
    weights = _numbers(document, "weights")
    explanations = documents.field(document, "explanations", list, dict | None)
    mazes = documents.field(document, "mazes", dict)
    return Replay(
        _maze(document, "layout", "its maze"),
        limits.whole("lives", document["lives"], 1, limits.LIVES),
        limits.whole("levels", document["levels"], 1, limits.LEVELS),
        documents.field(document, "title", str),
        [turn.upper() for turn in turns],
        [_decode(explanation, weights) if explanation else None for explanation in explanations],
        documents.field(document, "rules", str),
        {_level(key): _maze(mazes, key, f"its maze for level {key}") for key in mazes},
    )


def _maze(document: dict[str, Any], key: str, name: str) -> Layout:
    return parse_layout("\n".join(documents.field(document, key, list, str)), name)


def _level(key: str) -> int:
    is_number = key.isdecimal() and len(key) < 9
    return limits.whole("a later maze's level", int(key) if is_number else key, 2, limits.LEVELS)


def _encode(explanation: Explanation, usual_weights: dict[str, float]) -> dict[str, Any]:
    parts = {
        "label": explanation.label,
        "note": explanation.note,
        "values": {LETTERS[a]: value for a, value in explanation.values.items()},
        "visits": {LETTERS[a]: count for a, count in explanation.visits.items()},
        "features": {LETTERS[a]: values for a, values in explanation.features.items()},
        "weights": explanation.weights if explanation.weights != usual_weights else {},
        "influences": [_encode_influence(influence) for influence in explanation.influences],
    }
    return {key: part for key, part in parts.items() if part}


def _encode_influence(influence: Influence) -> dict[str, object]:
    amounts = {LETTERS[a]: round(amount, 5) for a, amount in influence.amounts.items()}
    return {"label": influence.label, "at": influence.position or [], "amounts": amounts}


def _decode_influence(given: dict[str, object]) -> Influence:
    at = documents.field(given, "at", list, int)
    if len(at) not in (0, 2) or not all(0 <= part < limits.MAZE_SIDE for part in at):
        raise InputError("its 'at' is missing or damaged")
    label, amounts = documents.field(given, "label", str), _by_move(_numbers(given, "amounts"))
    return Influence(label, (at[0], at[1]) if at else None, amounts)


def _decode(given: dict[str, Any], usual_weights: dict[str, float]) -> Explanation:
    given = {"label": "", "note": "", "values": {}, "visits": {}, "features": {}} | given
    influences = documents.field(given, "influences", list, dict) if "influences" in given else []
    weights = _numbers(given, "weights") if "weights" in given else usual_weights
    features = _by_move(documents.field(given, "features", dict, list))
    if not all(len(f) == len(weights) and _are_numbers(f) for f in features.values()):
        raise InputError("its 'features' is missing or damaged")
    return Explanation(
        _by_move(_numbers(given, "values")),
        documents.field(given, "label", str),
        weights,
        features,
        {a: int(count) for a, count in _by_move(_numbers(given, "visits")).items()},
        documents.field(given, "note", str),
        [_decode_influence(influence) for influence in influences],
    )


def _are_numbers(values: Collection[Any]) -> bool:
    return {*map(type, values)} <= {int, float} and all(map((1e100).__gt__, map(abs, values)))


def _numbers(document: dict[str, Any], key: str) -> dict[str, float]:
    numbers: dict[str, float] = documents.field(document, key, dict)
    if not _are_numbers(numbers.values()):
        raise InputError(f"its {key!r} is missing or damaged")
    return numbers


def _by_move(by_letter: dict[str, Any]) -> dict[int, Any]:
    return {a: by_letter[letter] for a, letter in enumerate(LETTERS) if letter in by_letter}
