"""A grid as a spreadsheet saves it, where an empty field is an empty cell."""

import re

from pacman import limits
from pacman.errors import InputError

Sheet = dict[int, list[str]]  # each row's fields, by the number of its line


def fields(lines: list[tuple[int, str]], separator: str) -> Sheet | None:
    """If that separator is what divides the lines into cells."""
    lines = [line for line in lines if line[1].strip() or separator in line[1]]
    is_too_long = max(len(line) for _, line in lines) > 30 * limits.GRID_SIDE
    if is_too_long or not any(separator in line for _, line in lines):
        return None
    sheet = {number: [field.strip() for field in line.split(separator)] for number, line in lines}
    kinds = {field for row in sheet.values() for field in row}
    is_doubtful = separator == "," and len(lines) == 1 and re.search(r"\d,\d", lines[0][1])
    if is_doubtful or not any(kinds) or any(len(field.split()) > 1 for field in kinds):
        return None
    if not kinds & {".", "_"}:
        return sheet
    return _unpadded(sheet) if len({len(row) for row in sheet.values()}) == 1 else None


def _unpadded(sheet: Sheet) -> Sheet:
    """Where every empty cell is spelled out, wholly empty rows and columns are padding."""
    used = [column for column, cells in enumerate(zip(*sheet.values(), strict=True)) if any(cells)]
    inner = {number: [row[i] for i in used] for number, row in sheet.items() if any(row)}
    return inner if all(map(all, inner.values())) else sheet


def grid_rows(sheet: Sheet, source: str) -> list[tuple[int, str]]:
    """With spaces between the cells. An edge that may be no part of the grid is refused."""
    top, bottom = min(sheet), max(sheet)
    left, right = ([row[side] for row in sheet.values()] for side in (0, -1))
    margin = "may be a margin or a part of the grid. Delete it, or put a . in it"
    exits = "or hold exits. Delete it, or write one of them with its sign, as +1"
    for is_doubtful, number, cause in (
        (not any(sheet[top]), top, f"this empty row {margin}"),
        (not any(sheet[bottom]), bottom, f"this empty row {margin}"),
        (not any(left), top, f"the empty first column {margin}"),
        (not any(right), top, f"the empty last column {margin}"),
        (_counts(sheet[top]), top, f"this row may number the columns {exits}"),
        (_counts(sheet[bottom]), bottom, f"this row may number the columns {exits}"),
        (_counts(left), top, f"the first column may number the rows {exits}"),
    ):
        if is_doubtful:
            raise InputError(f"{source}, line {number}: {cause}")
    return [(number, " ".join(field or "." for field in row)) for number, row in sheet.items()]


def _counts(edge: list[str]) -> bool:
    """It counts up or down, with at most an empty corner."""
    filled = [field for field in edge if field]
    runs = [[str(first + i) for i in range(len(filled))] for first in (0, 1)]
    return len(filled) >= max(3, len(edge) - 1) and (filled in runs or filled[::-1] in runs)
