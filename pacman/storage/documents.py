"""Versioned JSON documents, and checks on what they hold."""

import json
from types import UnionType
from typing import Any

from pacman.errors import InputError

KINDS = {
    "pacman-agent": "a saved agent",
    "pacman-replay": "a replay",
    "pacman-scores": "a score list",
}
_OPENED_BY = {"pacman-agent": "watch", "pacman-replay": "replay"}


def wrong_kind(found: str, wanted: str) -> InputError:
    hint = f": open it with `python -m pacman {_OPENED_BY[found]}`" if found in _OPENED_BY else ""
    return InputError(f"this is {KINDS[found]}, not {KINDS[wanted]}{hint}")


def parse(text: str | bytes, kind: str, version: int) -> dict[str, Any]:
    """The document, if it is of this kind and of a version that this release can read."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not {KINDS[kind]}, or it is cut short ({error})") from None
    found = str(document.get("format")) if isinstance(document, dict) else ""
    if found != kind:
        raise (
            wrong_kind(found, kind) if found in KINDS else InputError(f"this is not {KINDS[kind]}")
        )
    if not 1 <= (written := field(document, "version", int)) <= version:
        raise InputError(
            f"it has format version {written}, and this release reads up to {version}: upgrade"
        )
    return dict(document)


def field(
    document: object, key: str, kind: type | UnionType, items: type | UnionType = object
) -> Any:
    """The value under `key`, which must be of that kind, as must the items that it holds."""
    value = document.get(key) if isinstance(document, dict) else None
    members = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    )
    if not isinstance(value, kind) or not all(isinstance(member, items) for member in members):
        raise InputError(f"its {key!r} is missing or damaged")
    return value
