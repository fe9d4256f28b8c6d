"""Grid files, as people type them and as spreadsheets save them."""

import difflib
import math
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pacman import limits
from pacman.core import files
from pacman.errors import InputError
from pacman.gridworld import sheets
from pacman.gridworld.grid import ALL_MOVES, EMPTY, WALL, Cell, Grid, Special

Line = tuple[int, str]  # with its number
Refusal = Callable[[int, int, str], InputError]
CELL = re.compile(r"[(\[]\s*([0-9]{1,9})\s*[,; ]\s*([0-9]{1,9})\s*[)\]]")
NUMERIC_SETTINGS = ("gamma", "noise", "living_reward", "bump_reward", "initial_value", "max_moves")
SETTINGS = (*NUMERIC_SETTINGS, "reward_on", "moves", "wind")

_START = -math.inf
_SYMBOLS = {".": EMPTY, "_": EMPTY, "#": WALL, "S": _START, "F": EMPTY, "H": 0.0, "G": 1.0}
_MARK = 2 * limits.REWARD  # specials are read as numbers from here up, which no exit can have
_PLAIN = str.maketrans('−–—‒"', "---- ")
_ALIASES = {"γ": "gamma", "discount": "gamma", "bump": "bump_reward"}
_NAMED = re.compile(r"([^\W\d]\w*(?:[ _-]\w+)?)\s*[:=][\s,;]*(.*)")
_IN_FIELDS = re.compile(r"([^\W\d_]{3,}[\w -]*?)\s*[,;\t][\s,;]*(.*)")
_SPACED = re.compile(
    r"(γ|[a-z]{3,}(?:[ _-][a-z]+)?)\s+([-+.\d][-+.,/%\d\s]*|(?<=on )e\w+|(?<=moves )[nsew ]+)",
    re.IGNORECASE,
)
_MENTION = re.compile(r"\b(γ|gamma|discount|noise|living.reward)(?: factor)?[\s:=]+[-+.]*\d")
_WORD = re.compile(r"[^\W\d_]{3,}")
_SPECIAL = re.compile(
    r"(?:(?:reward\s*)?(?P<reward>[-+.\d/e]+))?[\s,;]*(?:to\s*(?P<to>start|[(\[].*?[)\]]))?"
    r"[\s,;]*(?:on\s+(?P<when>leaving|entry))?"
)
# A comma separates cells, as a spreadsheet writes them, unless it might be a decimal comma.
_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")


def load_grid(name: files.PathLike | Grid) -> Grid:
    """A bundled grid by its name, or a grid file."""
    if isinstance(name, Grid):
        return name
    path = files.locate("grid", name, "layouts", ".grid")
    text = files.read_text(path, limits.GRID_FILE_BYTES)
    return replace(parse_grid(text, str(path)), name=path.stem)


def separate_cells(text: str) -> str:
    """The text with spaces for all separators and `-` for all dashes. Columns stay in place."""
    plain = text.translate(_PLAIN).replace(";", " ")
    return _COMMA.sub(" ", plain) if "," in plain else plain


def parse_grid(text: str, source: str = "grid") -> Grid:
    lines = list(enumerate(text.removeprefix("\ufeff").translate(_PLAIN).splitlines(), 1))
    lines = [line for line in lines if not line[1].lstrip().startswith("```")]
    named, lines = _take_out_named(lines, source)
    legend = [name for name in named if name not in SETTINGS]
    symbols = _SYMBOLS | {name: _MARK + index for index, name in enumerate(legend)}
    lines = _as_words(lines, symbols, source)
    if not lines:
        raise InputError(f"{source}: the grid is empty")

    def refuse(row: int, position: int, cause: str) -> InputError:
        number, line = lines[row]
        starts = (t.start() for i, t in enumerate(re.finditer(r"\S+", line)) if i == position)
        return InputError(f"{source}, line {number}, column {next(starts, len(line)) + 1}: {cause}")

    cells = _read_cells(lines, symbols, refuse)

    def holding(content: float) -> list[Cell]:
        return [(x + 1, len(cells) - y) for y, x in np.argwhere(cells == content).tolist()]

    if not (starts := holding(_START)):
        raise refuse(0, 0, "the grid has no start (S)")
    places = {name: holding(symbols[name]) for name in legend}
    cells[(cells == _START) | ((cells >= _MARK) & (cells < WALL))] = EMPTY
    grid = Grid(cells, tuple(starts))
    for name, (number, value) in named.items():
        try:
            grid = _with_line(grid, name, value, places.get(name, []))
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    return grid


def _take_out_named(lines: list[Line], source: str) -> tuple[dict[str, Line], list[Line]]:
    """Settings and the legend, by name; and the rows. A title and comments are dropped."""
    named: dict[str, Line] = {}
    rows: list[Line] = []
    titles: list[Line] = []
    for number, line in lines:
        head = line[:200].lstrip(" \t,;")
        is_wordy = bool(_WORD.search(head)) and not re.fullmatch(r"[SFHG\s]+", head.upper())
        match = _name_and_value(line) if is_wordy or re.search("[:=γ]", head) else None
        name = _setting(match[1]) if match else ""
        if match and name not in SETTINGS and re.fullmatch(r"[a-z]\d*", name) and name != "s":
            name = name.upper()
        elif match and name not in SETTINGS:
            if near := difflib.get_close_matches(name, SETTINGS, cutoff=0.7):
                cause = f"unknown setting {match[1]!r}. Did you mean {near[0]}?"
                raise InputError(f"{source}, line {number}: {cause}")
            if _number(match[2]) is not None and re.search("[:=]", head):
                raise InputError(
                    f"{source}, line {number}: {match[1]!r} is none of {', '.join(SETTINGS)}"
                )
            name = ""
        if name in named or len(named) > limits.GRID_LEGEND:
            cause = f"{name} is given twice" if name in named else "the legend is over the limit"
            raise InputError(f"{source}, line {number}: {cause}")
        if name and match:
            named[name] = number, match[2].lower()
        elif not (
            is_wordy
            and _is_remark(head, is_on_top=not any(row.strip(" \t,;") for _, row in rows[:20]))
        ):
            rows.append((number, line))
        elif not any(row.strip(" \t,;") for _, row in rows[:20]):
            rows.clear()
            titles += [] if head.startswith("#") else [(number, head)]
    for number, title in titles:
        for name in (_setting(word) for word in _MENTION.findall(title.lower())):
            if name not in named:
                cause = f"a title sets nothing. Add a line `{name}: VALUE`, or put # before this"
                raise InputError(f"{source}, line {number}: {cause}")
    return named, rows


def _name_and_value(line: str) -> re.Match[str] | None:
    line = line.partition("#")[0].strip(" \t\xa0,;")
    if re.search("[:=]", line):
        return _NAMED.fullmatch(line)
    return _SPACED.fullmatch(line) or _IN_FIELDS.fullmatch(line)


def _setting(words: str) -> str:
    name = re.sub("[ -]", "_", words.lower())
    return _ALIASES.get(name, name)


def _is_remark(line: str, is_on_top: bool) -> bool:
    first = separate_cells(line).split()[0]
    is_comment = bool(re.match(r"#+\s*[^\W\d_]{2}", line))
    return is_comment or (is_on_top and first.upper() not in _SYMBOLS and _number(first) is None)


def _as_words(lines: list[Line], symbols: dict[str, float], source: str) -> list[Line]:
    """The rows, with white space between their cells."""
    filled = [index for index, (_, line) in enumerate(lines) if line.strip()]
    if not filled:
        return []
    for separator in ";\t,":
        if table := sheets.fields(lines, separator):
            return sheets.grid_rows(table, source)
    rows = [(number, separate_cells(line)) for number, line in lines[filled[0] : filled[-1] + 1]]
    rows = [(number, line) for number, line in rows if line.strip()]
    # FrozenLake's maps have nothing between their letters.
    is_packed = all(set(line.strip().upper()) <= symbols.keys() for _, line in rows)
    return [(number, " ".join(line.strip())) for number, line in rows] if is_packed else rows


def _read_cells(
    lines: list[Line], symbols: dict[str, float], refuse: Refusal
) -> np.typing.NDArray[np.float64]:
    rows: list[list[float]] = []
    for row, (_, line) in enumerate(lines):
        tokens = line.split(maxsplit=limits.GRID_SIDE)
        if max(len(tokens), len(lines)) > limits.GRID_SIDE:
            side = f"{limits.GRID_SIDE:,}"
            raise refuse(row, 0, f"the grid is over the limit of {side} by {side} cells")
        contents: dict[str, float] = {}
        for token in dict.fromkeys(tokens):
            if (content := symbols.get(token.upper())) is None:
                if (content := _number(token)) is None:
                    raise refuse(row, tokens.index(token), _unknown_cell(token))
                if abs(content) > limits.REWARD:
                    cause = f"an exit's reward must be within ±{limits.REWARD:,.0f}"
                    raise refuse(row, tokens.index(token), cause)
            contents[token] = content
        if rows and len(tokens) != (width := len(rows[0])):
            cause = f"uneven row: it has {len(tokens)} cells, but the first row has {width}"
            raise refuse(row, width, cause)
        rows.append([contents[token] for token in tokens])
    return np.array(rows)


def _number(text: str) -> float | None:
    try:
        return limits.read_number(text)
    except ValueError:
        return None


def _unknown_cell(token: str) -> str:
    if "," in token:
        return f"{token[:20]!r} is ambiguous: write decimals with a point, and cells with spaces"
    legend = f". A letter needs a line such as `{token}: reward -5`" * bool(
        re.fullmatch(r"[A-Za-z]\d*", token)
    )
    return (
        f"unknown cell {token[:20]!r}: a grid holds . # S and numbers, separated by spaces{legend}"
    )


def _with_line(grid: Grid, name: str, value: str, places: list[Cell]) -> Grid:
    if name in NUMERIC_SETTINGS:
        low, high = (0, 1) if name in ("gamma", "noise") else (-limits.REWARD, limits.REWARD)
        number = limits.number(name, value if _number(value) is None else _number(value), low, high)
        return replace(grid, settings={**grid.settings, name: number})
    if name == "reward_on":
        return replace(grid, settings={**grid.settings, name: value})
    if name == "moves":
        letters = (
            {word[0] for word in _WORD.findall(value)}
            if re.search("[aort]", value)
            else set(re.sub(r"\W", "", value))
        )
        if not letters or not letters <= set(ALL_MOVES.lower()):
            raise InputError(f"moves must be some of N, S, E and W, not {value!r:.40}")
        return replace(grid, moves="".join(move for move in ALL_MOVES if move.lower() in letters))
    if name == "wind":
        words = re.split(r"[\s,;]+", value)
        if len(words) != grid.width or not all(
            re.fullmatch(r"[+-]?\d{1,4}", word) for word in words
        ):
            raise InputError(f"the wind needs a whole number for each of the {grid.width} columns")
        return replace(grid, wind=tuple(map(int, words)) if any(map(int, words)) else ())
    return replace(grid, specials={**grid.specials, **dict.fromkeys(places, _special(value, grid))})


def _special(text: str, grid: Grid) -> Special:
    match = _SPECIAL.fullmatch(text)
    place = match and CELL.fullmatch(match["to"] or "")
    if not (match and (match["reward"] or match["to"])) or (
        match["to"] not in (None, "start") and not place
    ):
        raise InputError(
            f"write a special cell as `reward 10, to (2,1), on leaving`, not {text!r:.60}"
        )
    reward = limits.reward("its reward", _number(match["reward"])) if match["reward"] else None
    to = (int(place[1]), int(place[2])) if place else grid.start if match["to"] else None
    return Special(reward, to, match["when"] == "leaving")
