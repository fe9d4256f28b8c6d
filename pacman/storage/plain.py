"""Python data as JSON and back, with large arrays set aside. Only data, never code."""

from typing import Any

import numpy as np

from pacman.core.world import Observation

INLINE_ITEMS = 16
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}


def encode(value: Any, arrays: dict[str, Any], is_key: bool = False) -> Any:
    """Raises TypeError, with the type's name, for a value that isn't data."""
    if is_key and isinstance(value, Observation):
        value = value.key
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        if 0 < value.size <= INLINE_ITEMS:
            return {"numbers": [value.dtype.name, value.tolist()]}
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, dict):
        return {"dict": [[encode(k, arrays, True), encode(v, arrays)] for k, v in value.items()]}
    if isinstance(value, list):
        return [encode(item, arrays) for item in value]
    for tag, kind in _COLLECTIONS.items():
        if type(value) is kind:
            return {tag: [encode(item, arrays, is_key or kind is not tuple) for item in value]}
    raise TypeError(type(value).__name__)


def decode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, list):
        return [decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    if tag == "array":
        return arrays[content]
    if tag == "numbers":
        if (dtype := np.dtype(str(content[0]))).kind not in "biuf":
            raise TypeError(dtype)
        return np.array(content[1], dtype)
    if tag == "dict":
        return {decode(key, arrays): decode(item, arrays) for key, item in content}
    return _COLLECTIONS[tag](decode(content, arrays))
