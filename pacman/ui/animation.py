"""Drawn frames as files: a still, or a GIF."""

from collections.abc import Iterable, Iterator

import numpy as np
import pygame
from PIL import Image
from pygame import Surface

from pacman.core import files
from pacman.ui.theme import BACKGROUND


def image_of(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


def save_image(image: Image.Image, path: files.PathLike) -> None:
    from pacman.ui.printing import printed

    area = pygame.Rect(0, 0, image.width // 2, image.height // 2)
    with printed(path, area.size, BACKGROUND) as pen:
        pen.mosaic(area, np.array(image)[: 2 * area.h, : 2 * area.w])


def write_gif(
    path: files.PathLike,
    frames: Iterator[Image.Image],
    samples: Iterable[Image.Image],
    frame_ms: int,
    colors: int = 128,
) -> None:
    """The samples give one palette to all frames: colours don't flicker, and only what changed is
    stored. A frame may name its own `info["duration"]`.
    """
    pixels = np.concatenate([np.array(sample)[::2, ::2] for sample in samples])
    palette = Image.fromarray(pixels).quantize(colors, Image.Quantize.FASTOCTREE)

    def reduced(frame: Image.Image) -> Image.Image:
        image = frame.quantize(palette=palette, dither=Image.Dither.NONE)
        image.info["duration"] = frame.info.get("duration", frame_ms)
        return image

    first = reduced(next(frames))
    with files.atomic_write(path) as file:
        first.save(file, "GIF", save_all=True, append_images=map(reduced, frames), loop=0)
