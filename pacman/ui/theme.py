"""Colours, and the way numbers are written."""

import math

Color = tuple[int, int, int]

BACKGROUND = (7, 9, 22)
CARD = (17, 22, 45)
RAISED = (33, 41, 76)
TEXT = (234, 238, 252)
MUTED = (150, 161, 198)
FAINT = (98, 108, 146)
YELLOW = (255, 214, 51)
CYAN = (86, 200, 245)
ORANGE = (255, 146, 64)
RED = (255, 92, 102)
GREEN = (92, 224, 160)
WHITE = (255, 255, 255)

DOT = (255, 218, 185)
GHOSTS = ((255, 72, 84), (255, 150, 214), (64, 224, 240), (255, 168, 66))
SCARED = (52, 74, 245)
WALLS = ((66, 112, 255), (40, 196, 170), (178, 104, 255), (255, 112, 140))  # by level


def mix(start: Color, end: Color, share: float) -> Color:
    r, g, b = (round(a + (z - a) * share) for a, z in zip(start, end, strict=True))
    return r, g, b


def number(value: float, decimals: int | None = None) -> str:
    """With a true minus sign, and by default as many decimals as its size deserves."""
    if not math.isfinite(value):
        return "?" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if decimals is None:
        decimals = 0 if abs(value) >= 1000 else 1 if abs(value) >= 10 else 2
    text = f"{value:.1e}" if abs(value) >= 1e7 else f"{value:z.{decimals}f}"
    return text.replace("-", "−")


def signed(reward: float) -> str:
    return f"{reward:+g}".replace("-", "−") if reward else "0"


def term(value: float, decimals: int = 2) -> str:
    """In brackets if negative, for use after an operator."""
    text = number(value, decimals)
    return f"({text})" if text.startswith("−") else text
