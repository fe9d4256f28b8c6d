"""Command lines, as they are printed for the user to paste."""

import shlex


def command(*words: object) -> str:
    """A command line to paste, in which every word stays one word."""
    return "python -m pacman " + shlex.join(map(str, words))
