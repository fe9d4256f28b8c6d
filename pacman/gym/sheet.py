"""An MDP as a spreadsheet or a text file: a heading, and then a row for each outcome."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from pacman import limits
from pacman.core import files
from pacman.errors import InputError, unknown

SUFFIXES = (".csv", ".tsv", ".txt")
NEEDED = ("state", "action", "next state", "probability", "reward")
_SPELLINGS = {
    "state": "state s from",
    "action": "action a move",
    "next state": "nextstate next snext s' state' to",
    "probability": "probability prob p chance t",
    "reward": "reward r",
    "terminated": "terminated terminal done",
    "notes": "notes note comments comment remarks",
}
_COLUMNS = {word: column for column, words in _SPELLINGS.items() for word in words.split()}
_TRUTHS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0", ""), False)
_HEADING_WITHIN = 100  # lines

NamedTable = dict[str, dict[str, list[tuple[float, str, float, bool]]]]


def load_sheet(path: files.PathLike) -> NamedTable:
    return parse_sheet(files.read_text(path, limits.GRID_FILE_BYTES), str(path))


def parse_sheet(text: str, source: str) -> NamedTable:
    """A name keeps the case that it first had."""
    P: NamedTable = {}
    states, actions = dict[str, str](), dict[str, str]()
    entered: dict[str, int] = {}  # the states in which play goes on, each with a line that says so
    for number, row in _rows(unicodedata.normalize("NFKC", text), source):
        try:
            for column in (column for column in NEEDED if not row[column]):
                raise InputError(f"the {column} is empty")
            if (ended := _TRUTHS.get(row.get("terminated", "").lower())) is None:
                raise InputError(f"terminated must be true or false, not {row['terminated']!r:.40}")
            chance = limits.number("the probability", _number("probability", row), 0, 1)
            reward = limits.reward("the reward", _number("reward", row))
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
        s, to = (states.setdefault(row[k].casefold(), row[k]) for k in ("state", "next state"))
        a = actions.setdefault(row["action"].casefold(), row["action"])
        P.setdefault(s, {}).setdefault(a, []).append((chance, to, reward, ended))
        if not ended:
            entered.setdefault(to, number)
    if not P:
        raise InputError(f"{source} has no rows under its heading")
    for s in (s for s in entered if s not in P):
        raise InputError(
            f"{source}, line {entered[s]}: {s!r:.40} has no rows. Mend its spelling, or if it ends "
            "the episode, put true in a column `terminated`"
        )
    return P


def _rows(text: str, source: str) -> Iterator[tuple[int, dict[str, str]]]:
    lines = files.numbered_rows(text)
    top, separator, columns = _heading(lines, source)
    for number, line in (line for line in lines if line[0] > top):
        fields = [] if line.lstrip().startswith(("# ", "```")) else _fields(line, separator)
        pairs = list(zip_longest(columns, fields, fillvalue=""))
        # The first column may be pandas' index, which has no heading.
        for stray in (field for column, field in pairs[1:] if field and not column):
            raise InputError(f"{source}, line {number}: {stray!r:.40} is under no heading")
        if any(field for column, field in pairs if column):
            yield number, dict(pairs)


def _heading(lines: list[tuple[int, str]], source: str) -> tuple[int, str, list[str]]:
    """Its line, the separator, and its columns. What is above it is a title."""
    for number, line in lines[:_HEADING_WITHIN]:
        joined = re.sub(r"next\s+state", "nextstate", line.lower().translate({0x2019: "'"}))
        for separator in ",;\t ":
            words = [re.sub(r"[\s_-]", "", field) for field in _fields(joined, separator)]
            columns = [_COLUMNS.get(word, "") for word in words]
            if not set(NEEDED) <= set(columns):
                continue
            for word, column in zip(words, columns, strict=True):
                if word and not column:
                    error = unknown("column", word, _SPELLINGS)
                    raise InputError(f"{source}, line {number}: {error}")
                if column and columns.count(column) > 1:
                    raise InputError(f"{source}, line {number}: two columns give the {column}")
            return number, separator, columns
    raise InputError(f"{source} needs a heading with the columns {', '.join(NEEDED)}")


def _fields(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a field of over 128 kB, which then is no number
        fields = [line]
    return [" ".join(field.split()) for field in fields]


def _number(column: str, row: dict[str, str]) -> float:
    text = row[column]
    if re.fullmatch(r"[-−+]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"{text!r} is ambiguous: write decimals with a point, and no other mark")
    with suppress(ValueError):
        number = limits.read_number(text.removesuffix("%").replace(",", "."))
        return number / 100 if text.endswith("%") else number
    raise InputError(f"the {column} {text!r:.40} is not a number")
