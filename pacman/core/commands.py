"""Command lines, as they are printed for the user to paste."""

import os
import re
import shlex


def command(*words: object) -> str:
    """One in which every word stays one word, in PowerShell, cmd.exe and POSIX shells alike."""
    return " ".join(["python -m pacman", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    word = word.replace(os.sep, "/")  # Windows takes these too, and Git's shell no others
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    # cmd.exe knows only double quotes. Within those, POSIX shells still act on a few signs.
    is_plain = not re.search(r'["$`\\!\n]', word)
    return f'"{word}"' if is_plain or os.sep != "/" else shlex.quote(word)
