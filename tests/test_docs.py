"""Runs the manual: each page's files are written, and its commands and code run, in order."""

import re
import shlex
from pathlib import Path

import pytest
from support import ROOT

from pacman.learning.agent import learns
from pacman.learning.loader import bundled_agents

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in found if block[1] or block[0] in ("bash", "python")]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_the_examples_run(page, cli):
    for language, title, text in blocks(page):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, str(page), "exec"), {})
        for line in text.splitlines() if language == "bash" else ():
            command = line.strip()  # the bare one needs a screen
            if command.startswith("python -m pacman "):
                command = re.sub(r"--(seeds|runs) \d+", r"--\1 2", command)  # more only take longer
                command = re.sub(r"--games \d{3,}", "--games 20", command)
                outcome = cli(shlex.split(command)[3:])
                assert outcome.status == 0, (line, outcome.err)


def test_the_readmes_main_command_learns_to_win(cli):
    command = re.search(r"python -m pacman (.*)", PAGES[0].read_text(encoding="utf-8"))[1]
    assert cli(f"{command} --seed 0 --json").json["eval"]["win_rate"] > 0.95


def test_the_tutorials_feature_pays_and_its_learning_rule_learns(cli):
    for _, title, text in blocks(ROOT / "docs/tutorial.md"):
        if title:
            Path(title).write_text(text, encoding="utf-8")

    def evaluation(options):
        return cli(f"{options} --train 100 --games 100 --seed 1 --json").json["eval"]

    without = evaluation("--agent approxq --features classic")["mean_score"]
    assert evaluation("--agent approxq --features classic,hunger.py")["mean_score"] > without + 100
    assert evaluation("--agent expected.py --features classic")["win_rate"] > 0.8


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_map_of_the_lectures_covers_every_learner():
    table = (ROOT / "docs/lectures.md").read_text(encoding="utf-8")
    assert [
        name
        for name, kind in bundled_agents().items()
        if learns(kind) and f"{name}.py" not in table
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_suit_powershell_and_cmd_too(page):
    lines = (line for kind, _, text in blocks(page) if kind == "bash" for line in text.splitlines())
    assert [line for line in lines if re.search(r"&&|[#';$]|\\$", line)] == []
