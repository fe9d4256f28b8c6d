"""Pieces of HTML. Users' text stays text."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

from PIL import Image


def data_uri(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def png_of(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def picture(png: bytes, description: str) -> str:
    return f'<img src="{data_uri(png)}" alt="{escape(description)}" style="max-width:100%">'


def captioned(caption: str, *parts: str) -> str:
    return f"<div><p><b>{escape(caption)}</b></p>{''.join(f'<div>{p}</div>' for p in parts)}</div>"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line(row, "td") for row in rows)
    return f"<table><thead>{line(headings, 'th')}</thead><tbody>{body}</tbody></table>"
