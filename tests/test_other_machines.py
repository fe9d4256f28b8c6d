"""Other shells, keyboards and installations."""

import os
import shlex

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, python, write

from pacman.core.commands import command
from pacman.ui.keyboard import meant


@given(st.text(st.characters(exclude_characters='\\"' * (os.sep != "/") + "\0")))
def test_a_printed_word_stays_one_word(word):
    assert shlex.split(command("watch", word))[3:] == ["watch", word]


def test_a_printed_command_has_only_quotes_that_every_shell_knows(monkeypatch):
    monkeypatch.setattr(os, "sep", "\\")
    printed = command("watch", r"my runs\it's.agent", "--features", "a,b", "-k", 2)
    assert printed == """python -m pacman watch "my runs/it's.agent" --features "a,b" -k 2"""


def test_redirected_output_keeps_its_greek_and_arrows():
    done = python(
        "-m",
        "pacman",
        "gridworld",
        "--headless",
        LC_ALL="C",
        PYTHONCOERCECLOCALE="0",
        PYTHONUTF8="0",
    )
    assert "γ 1" in done.stdout
    assert "→" in done.stdout


def test_the_original_pygame_is_explained():
    write(
        "start.py",
        "import pygame, runpy\ndel pygame.IS_CE\nrunpy.run_module('pacman', run_name='__main__')",
    )
    done = python("start.py", "gridworld", "--picture", "a.png", "--headless", PYTHONPATH=str(ROOT))
    assert (done.returncode, "pip uninstall" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("sign", "place", "held", "expected"),
    [
        ("т", "N", 0, "n"),  # Russian
        ("ю", "PERIOD", 0, "."),
        ("ü", "LEFTBRACKET", 0, "["),  # German
        ("8", "8", pygame.KMOD_RALT, "["),
        ("-", "SLASH", 0, "-"),
        ("z", "Y", 0, "z"),
        (";", "COMMA", pygame.KMOD_LSHIFT, "."),  # French
        ("6", "6", 0, "-"),
        (",", "M", 0, ","),
        ("q", "Q", 0, "q"),
    ],
)
def test_other_keyboards(sign, place, held, expected):
    scancode = getattr(pygame, f"KSCAN_{place}")
    event = pygame.Event(pygame.KEYDOWN, key=ord(sign), scancode=scancode, mod=held)
    assert meant(event, [*map(ord, "nmyz.,[]-")]) == ord(expected)
