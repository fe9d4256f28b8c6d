"""Which of our keys was meant, on a keyboard that isn't American."""

from collections.abc import Container

import pygame

_SIGNS = {"MINUS": "-", "EQUALS": "=", "LEFTBRACKET": "[", "RIGHTBRACKET": "]"}
_SIGNS |= {"COMMA": ",", "PERIOD": ".", **{c: c.lower() for c in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}}
# What each physical key is on an American keyboard.
PLACES = {getattr(pygame, f"KSCAN_{name}"): ord(sign) for name, sign in _SIGNS.items()}
# Text input is off, lest it wake an input method, so a key doesn't say what it would have typed.
WITH_ALT_GR = {pygame.KSCAN_8: "[", pygame.KSCAN_9: "]"}  # German
WITH_ALT_GR |= {pygame.KSCAN_5: "[", pygame.KSCAN_MINUS: "]"}  # French
ALT_GR = pygame.KMOD_MODE | pygame.KMOD_RALT


def meant(event: pygame.Event, known: Container[int]) -> int:
    """The sign that was typed if that is known, and else the one at that place in America."""
    key, place, held = int(event.key), event.dict.get("scancode"), event.dict.get("mod", 0)
    if held & ALT_GR and place in WITH_ALT_GR:
        return ord(WITH_ALT_GR[place])
    if key == pygame.K_SEMICOLON and place == pygame.KSCAN_COMMA:  # French: with Shift, a full stop
        return pygame.K_PERIOD
    if key in known:
        return key
    american = pygame.K_MINUS if place == pygame.KSCAN_6 else PLACES.get(place, key)  # French again
    return american if american in known else key
