"""Times `check` and `grade` as whole processes: python -m benchmarks.course --help"""

import csv
import re
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import click

from pacman.core import files
from pacman.course.catalogue import course, find_exercise
from pacman.course.questions import Questions

STUDENTS = 30
ACCIDENTS = [
    "if if",
    "while True: pass",
    "while True: print('more' * 99)",
    "import ctypes; ctypes.string_at(8)",
    "raise SystemExit",
    "input()",
    "hoard = [b'x' * 10**8 for _ in range(99)]",
]
# For the exercises that no bundled agent answers as it stands.
WRITTEN = {
    "epsilon": """
import random
from pacman import find_agent
class Mine(find_agent("qlearn")):
    def explore(self, s):
        return random.choice(s.legal_moves) if random.random() < self.epsilon else self.best_move(s)
""",
    "model": """
from pacman import PassiveAgent
class Mine(PassiveAgent):
    seen = {}
    def learn(self, s, a, reward, s_next):
        self.seen.setdefault((s, a), []).append((s_next.row, reward))
    def outcomes(self, s, a):
        rows = [row for row, _ in self.seen[s, a]]
        return {row: rows.count(row) / len(rows) for row in rows}
    def mean_reward(self, s, a):
        return sum(reward for _, reward in self.seen[s, a]) / len(self.seen[s, a])
""",
    "features": """
def bias(state, move):
    return 1.0
def danger(state, move):
    return float(state.distance_to_ghost(state.next_cell(move)) <= 1)
def food(state, move):
    return 1 / (1 + state.distance_to_dot(state.next_cell(move)))
""",
}


def right_answer(name: str, is_compiled: bool) -> str:
    if isinstance(exercise := find_exercise(name), Questions):
        return "".join(f"{q.name} = {q.reference}\n" for q in exercise.questions)
    text = WRITTEN.get(name) or files.bundled("agents", ".py")[name].read_text("utf-8")
    return text if is_compiled else re.sub(r" *@compiled\n", "", text)


def write_class(is_compiled: bool) -> None:
    """The first student is right. Every third leaves out γ, and some have an accident."""
    answers = {e.file_name: right_answer(e.name, is_compiled) for e in course()}
    for number in range(STUDENTS):
        own = dict(answers)
        if number % 3 == 2:
            own = {name: re.sub(r"(self\.)?gamma \* ", "", text) for name, text in own.items()}
        if 1 <= number <= len(ACCIDENTS):
            own["qlearn.py"] += ACCIDENTS[number - 1]
        if number == len(ACCIDENTS) + 1:
            del own["td.py"]
        for name, text in own.items():
            files.write_text(f"class/student-{number + 1:02}/{name}", text)


def seconds_for(words: str) -> float:
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "pacman", *words.split()], capture_output=True, check=True
    )
    return time.perf_counter() - started


@click.command()
@click.option("--compiled", is_flag=True, help="The copies of bundled agents keep @compiled.")
def main(compiled: bool) -> None:
    """Print a Markdown table. The first run compiles, if NUMBA_CACHE_DIR names an empty folder."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_class(compiled)
        print("| Work | Measured |\n|---|---|")
        first, *later = (seconds_for("check class/student-01") for _ in range(4))
        print(f"| `check` of the whole course, first run | {first:.1f} s |")
        print(f"| `check` of the whole course | {sorted(later)[1]:.1f} s |", flush=True)
        print(f"| `grade` of {STUDENTS} students | {seconds_for('grade class'):.0f} s |")
        with Path("grades.csv").open(encoding="utf-8", newline="") as file:
            print("\nTotals:", *(row["total"] for row in csv.DictReader(file)))


if __name__ == "__main__":
    main()
