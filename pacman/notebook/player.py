"""Frames that play in a cell, with pause and a scrubber.

They are cut into tiles, and each different tile is stored once, so a game is a few hundred KB.
"""

import json
import secrets
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template

import numpy as np
from PIL import Image

from pacman.notebook.html import data_uri, png_of

TILE, ATLAS_COLUMNS = 16, 128


def player(frames: Iterable[Image.Image], description: str, frame_ms: int) -> str:
    numbers: dict[bytes, int] = {}
    changes: list[list[int]] = []  # for each frame: a place, its new tile, a place...
    first, before = None, np.zeros((0, 0), np.uint8)
    for frame in frames:
        first = first or frame
        columns, rows = (-(-side // TILE) for side in first.size)
        pixels = np.array(frame.convert("RGB").crop((0, 0, columns * TILE, rows * TILE)))
        tiles = pixels.reshape(rows, TILE, columns, -1).swapaxes(1, 2).reshape(rows * columns, -1)
        differs = (tiles != before).any(axis=1) if changes else np.ones(len(tiles), bool)
        changes.append([])
        for place in np.flatnonzero(differs).tolist():
            changes[-1] += place, numbers.setdefault(tiles[place].tobytes(), len(numbers))
        before = tiles
    assert first
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.substitute(
        id=f"game-{secrets.token_hex(6)}",
        description=escape(description),
        poster=data_uri(png_of(_reduced(first))),
        atlas=data_uri(png_of(_reduced(_atlas(numbers)))),
        changes=json.dumps(changes, separators=(",", ":")),
        width=first.width,
        height=first.height,
        tile=TILE,
        frame_ms=frame_ms,
    )


def _atlas(tiles: Iterable[bytes]) -> Image.Image:
    joined = np.frombuffer(b"".join(tiles), np.uint8)
    row = ATLAS_COLUMNS * TILE * TILE * 3
    pixels = np.pad(joined, (0, -len(joined) % row)).reshape(-1, ATLAS_COLUMNS, TILE, TILE, 3)
    return Image.fromarray(pixels.swapaxes(1, 2).reshape(-1, ATLAS_COLUMNS * TILE, 3))


def _reduced(image: Image.Image) -> Image.Image:
    return image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
