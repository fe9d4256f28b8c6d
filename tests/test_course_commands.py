"""`exercises`, `check` and `grade`, as a student and a teacher use them."""

import csv
import io
import json
import re
import shlex
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from answers.learners import qlearn, td
from answers.solvers import value
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write

import pacman
from pacman.course import grading, handins, isolation
from pacman.course.catalogue import find_exercise
from pacman.course.handins import HandIn

UNDISCOUNTED = td.wrong("no discount", "self.gamma * ", "")
IN_PLACE = value.wrong("sweeping in place", "self.V.copy()", "self.V")


def checked(cli, words):
    outcome = cli(f"check {words} --json")
    report = json.loads(outcome.out)
    assert outcome.status == (0 if report["passed"] else 1)
    return report


def grades(path="grades.csv"):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def feedback(student):
    return Path("grades-feedback", student, "feedback.txt").read_text(encoding="utf-8")


def test_starters_are_written_once_and_fail(cli):
    td.write("work")
    assert cli("exercises work").status == 0
    assert Path("work/td.py").read_text(encoding="utf-8") == td.text
    report = checked(cli, "work")
    assert (report["points"], report["possible"]) == (10, 110)
    assert [name for name, entry in report["exercises"].items() if entry["passed"]] == ["td"]
    assert "still the starter" in report["exercises"]["value"]["feedback"]


def test_the_commands_in_the_starters_run(cli):
    for path in pacman.write_exercises("."):
        for line in re.findall(r"python -m pacman (?!check)(.*)", path.read_text(encoding="utf-8")):
            brief = " --train 2 --games 2" * ("gridworld" not in line)
            assert cli(f"{line}{brief} --headless").status == 0, line


def test_the_arithmetic_adds_up_and_the_command_shows_that_sweep(cli):
    entry = checked(cli, IN_PLACE.write("work"))["exercises"]["value"]
    x, y, working, expected = re.search(
        r"expected  V\(\((\d),(\d)\)\) = .*: (.*) = (.*)", entry["feedback"]
    ).groups()
    got = float(re.search(r"got .* = (.*)", entry["feedback"])[1])
    assert eval(working.replace("×", "*")) == pytest.approx(float(expected))
    values = cli([*shlex.split(entry["command"])[3:], "--json"]).json["values"]
    assert values[-int(y)][int(x) - 1] == pytest.approx(got, abs=1e-4)


def test_the_command_makes_the_update_that_differs(cli):
    entry = checked(cli, UNDISCOUNTED.write())["exercises"]["td"]
    name, working, expected = re.search(r"expected  (.*) = (.*) = (.*)", entry["feedback"]).groups()
    got = float(re.search(r"got .* = (.*)", entry["feedback"])[1])
    sum_ = eval(working.replace("×", "*").replace("−", "-"))
    assert sum_ == pytest.approx(float(expected), abs=1e-5) != got
    update = cli([*shlex.split(entry["command"])[3:], "--json"]).json["update"]
    assert update["formula"].startswith(f"U{name[2:-1]}") and update["new"] == pytest.approx(
        got, abs=1e-5
    )


def test_a_users_file_with_the_grids_name_is_left_alone(cli):
    (name,) = pacman.check(IN_PLACE.write()).unsaved
    Path("grids").mkdir()
    mine = Path(write(f"grids/{name}", "S +1"))
    assert "save the grid above" in cli("check value.py").out
    assert mine.read_text() == "S +1"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("check qlearn", "Did you mean qlearn.py"),
        ("check qlaern.py", "Did you mean qlearn.py"),
        ("check empty", "holds no answer"),
        ("check qlearn.py --exercise qlearn.py", "defines no `exercise`"),
        ("check qlearn.py --time-limit 0", "time limit"),
        ("exercises qlearn.py", "is a file"),
        ("exercises work --exercise tdd", "Did you mean td"),
        ("grade empty", "a folder for each student"),
        ("grade nowhere", "does not exist"),
        ("grade . --csv empty", "it is a folder"),
        ("grade . --csv grades.xlsx", "end in .csv"),
        ("grade . --csv a.csv --gradescope b.json", "don't apply"),
    ],
)
def test_bad_input_gets_one_message(cli, words, cause):
    Path("empty").mkdir()
    write("qlaern.py", qlearn.write().read_text(encoding="utf-8"))
    assert cause in cli(words).refusal


FIRST = "        V, alpha ="
ACCIDENTS = {
    "syntax": ("if if", "td.py, line 7: SyntaxError"),
    "error": ("1 / 0", "td.py, line 7: ZeroDivisionError"),
    "endless": ("while True: print('more' * 999)", "time limit of 2 s, in td.py, line 7"),
    "chatty": ("print('more\\n' * 999); return", "began:\n +more"),
    "asleep": ("import time; time.sleep(99)", "time limit"),
    "exit": ("raise SystemExit(0)", "td.py, line 7: it calls sys.exit()"),
    "input": ("input()", "td.py, line 7: it waits for input()"),
    "vanishes": ("import os; os._exit(0)", "crashed"),
    "crash": ("import ctypes; ctypes.string_at(8)", "crash|access violation"),
    "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "nan": ("self.V[s] = math.nan", "NaN"),
}


def test_a_broken_answer_costs_that_answer_alone(cli):
    for name, (line, _) in ACCIDENTS.items():
        td.but(name, FIRST, f"        {line}\n{FIRST}").write(f"class/{name}")
    value.write("class/exit")
    td.but(
        "", FIRST, f"        import sys; sys.stdout.reconfigure(); print(s); breakpoint()\n{FIRST}"
    ).write("class/talkative")
    outcome = cli("grade class --csv grades.csv --exercise td,value --time-limit 2")
    assert outcome.status == 0 and "no sandbox" in outcome.err
    totals = {name: row["total"] for name, row in grades().items()}
    assert totals == dict.fromkeys(ACCIDENTS, "0") | {"exit": "10", "talkative": "10"}
    for name, (_, cause) in ACCIDENTS.items():
        assert re.search(cause.replace("()", r"\(\)"), feedback(name)), name
    assert 500 < len(feedback("chatty")) < 2000
    assert "value.py is missing" in feedback("error")


def test_memory_is_limited_and_nothing_outlives_an_answer(cli):
    start = """
        import subprocess, sys, time
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
        open("child", "w").write(str(child.pid))
        hoard = b"x" * 200_000_000
        time.sleep(60)
    """
    report = checked(cli, f"{write('td.py', start)} --memory-limit 100")
    assert "memory limit of 100 MB" in report["exercises"]["td"]["feedback"]
    pid = int(Path("child").read_text())
    if psutil.pid_exists(pid):
        _, alive = psutil.wait_procs([psutil.Process(pid)], timeout=0.5)
        assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_files_are_found_as_people_hand_them_in(cli):
    source = td.text.encode()
    handed_in = {
        "007/TD.PY": source,
        "=1+1/homework/week 2/td.py": b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n"),
        "=1+1/__MACOSX/td.py": b"\0",
        "=1+1/.ipynb_checkpoints/td.py": b"",
        "renamed/td (1).py": source,
        "notepad/td.py.txt": source,
        "twice/a/td.py": source,
        "twice/b/td.py": source,
        "utf-16/td.py": td.text.encode("utf-16"),
        "zipped, é/work.zip": b"",
        "__MACOSX/007/td.py": b"",
        "notes.txt": b"",
    }
    for name, content in handed_in.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_bytes(content)
    assert cli("grade class --exercise td").status == 0
    assert Path("grades.csv").read_text(encoding="utf-8").startswith('student,td,total\n"007",10,')
    causes = {"notepad": "td.py.txt", "twice": "several", "utf-16": "UTF-8", "zipped, é": "unpack"}
    points = {name: float(row["td"]) for name, row in grades().items()}
    assert points == {"007": 10, "'=1+1": 10, "renamed": 10} | dict.fromkeys(causes, 0)
    assert [name for name, cause in causes.items() if cause not in feedback(name)] == []


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def hand_in(contents, folder="class"):
    for name, content in contents.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)


@pytest.fixture
def marks_by_content(monkeypatch):
    """An answer is right if it says so, which spares a process for each."""

    def check_apart(jobs, *_, **__):
        for index, job in enumerate(jobs):
            is_right = (job.folder / job.answer).read_bytes() == b"right"
            yield index, job.exercise.verdict(int(is_right))

    monkeypatch.setattr(grading, "check_apart", check_apart)
    monkeypatch.setattr(type(find_exercise("td")), "rehearse", lambda *_, **__: None)


def test_zips_and_canvas_downloads_are_graded_and_nobody_is_dropped_unsaid(cli, marks_by_content):
    hand_in(
        {
            "a.zip": zipped({"hw/td.py": "right", "__MACOSX/td.py": ""}),
            "b/Work.ZIP": zipped({"hw\\td.py": "right"}),
            "c/hw/td.py": b"right",
            "c/older.zip": zipped({"td.py": ""}),
            "d_123_456_td-1.py": b"right",
            "d_123_457_notes.txt": b"",
            "e_LATE_124_458_hw.zip": zipped({"td.py": "right"}),
            "f/td.py": b"",
            "f/final/td.py": b"right",
            "g/test_td.py": b"right",
            "h/td.ipynb": b"",
            "i/student_i_td.py": b"right",
            "j.rar": b"",
            "whose_td.py": b"right",
            "index.html": b"",
        }
    )
    before = set(Path("class").rglob("*"))
    outcome = cli("grade class --exercise td")
    right = ["a", "b", "c", "d_123", "e_124", "i"]
    points = {name: row["td"] for name, row in grades().items()}
    assert points == dict.fromkeys(right, "10") | dict.fromkeys("fghj", "0")
    doubts = outcome.out.partition("Look at these")[2]
    assert re.findall(r"^  (\S+):", doubts, re.MULTILINE) == ["whose_td.py", "d_123", *"fghij"]
    assert f"and not {Path('final/td.py')}" in feedback("f")
    assert set(Path("class").rglob("*")) == before


def test_a_zip_over_the_limit_is_left_packed(marks_by_content, monkeypatch):
    monkeypatch.setattr(handins, "UNPACKED_BYTES", 4)
    hand_in({"a.zip": zipped({"td.py": "right"})})
    assert "unpack" in pacman.grade("class", ["td"]).students["a"][0].feedback


def test_another_exercises_answer_is_not_taken_for_a_renamed_one():
    hand_in({"double-td.py": b""})
    assert HandIn([Path("class")]).answers("td.py", ["td.py", "double-td.py"]) == []


TD = find_exercise("td")
NAMES = st.sampled_from(["td.py", "TD.PY", "td (1).py", "é", ".git", "td.py.txt", "x_1_2_td.py"])
PATHS = st.lists(NAMES, min_size=1, max_size=3).map("/".join)
ZIPS = st.dictionaries(PATHS, st.sampled_from(["right", ""]), max_size=3).map(zipped)


@st.composite
def damaged_zips(draw):
    data = bytearray(draw(ZIPS))
    for place in draw(st.lists(st.integers(0, len(data) - 1), max_size=2)):
        data[place] = draw(st.integers(0, 255))
    return bytes(data)


@settings(max_examples=settings().max_examples // 4)
@given(
    st.dictionaries(PATHS, st.sampled_from([b"right", b""]), max_size=3),
    st.dictionaries(st.sampled_from(["a.zip", "é/a.zip", "x_1_3_a.zip"]), damaged_zips()),
)
def test_any_folder_is_refused_or_graded(marks_by_content, loose, archives):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (loose | archives | {"sure/td.py": b"right"}).items():
            with suppress(OSError):  # a file is in the way
                hand_in({name: content}, folder)
        students = pacman.grade(folder, [TD]).students
    assert students["sure"][0].passed
    assert ("a" in students) == ("a.zip" in archives)
    assert all(verdict.points in (0, 10) for (verdict,) in students.values())


def test_gradescopes_results_have_its_format(cli):
    IN_PLACE.write("submission")
    assert cli("grade submission --gradescope out/results.json --exercise value,td").status == 0
    results = json.loads(Path("out/results.json").read_text(encoding="utf-8"))
    assert results["score"] == 3 and results.keys() == {"score", "output", "tests"}
    rows = [(test["name"], test["score"], test["max_score"]) for test in results["tests"]]
    assert rows == [("value.py", 3, 10), ("td.py", 0, 10)]
    assert "sweeping in place" in results["tests"][0]["output"]
    assert [path.name for path in Path("submission").iterdir()] == ["value.py"]


OWN = '''
from pacman import find_agent
from pacman.course import Updates, grid, one_step, random_grid

class OffPolicy(find_agent("qlearn")):
    """Q for SARSA: use the move that comes next."""

def worlds(random):
    yield grid(random_grid(random), gamma=0.9, alpha=0.3, epsilon=0.5)

exercise = Updates(
    starter='"""SARSA."""\\n', reference="sarsa", worlds=worlds, slips=[OffPolicy], points=4
)
'''
SARSA = """
import random
from pacman import TableAgent

class Sarsa(TableAgent):
    def begin(self, s):
        self.coming = random.choice(s.legal_moves)

    def act(self, s):
        return self.coming

    def learn(self, s, a, reward, s_next):
        self.begin(s_next)
        target = reward + self.gamma * self.Q[s_next, self.coming]
        self.Q[s, a] += self.alpha * (target - self.Q[s, a])
"""


def test_a_teachers_own_exercise_is_handed_out_checked_and_graded(cli):
    write("sarsa.py", OWN)
    for student, text in {"student-01": SARSA, "student-02": qlearn.text}.items():
        assert cli(f"exercises class/{student} --exercise sarsa.py").status == 0
        assert Path(f"class/{student}/sarsa.py").read_text() == '"""SARSA."""\n'
        write(f"class/{student}/sarsa.py", text)
    assert checked(cli, "class/student-01 --exercise sarsa.py")["points"] == 4
    assert "Q for SARSA (1)" in cli("grade class --exercise sarsa.py").out
    assert [row["sarsa"] for row in grades().values()] == ["4", "1.2"]


def test_a_broken_exercise_is_the_teachers_error(cli):
    write("sarsa.py", OWN.replace("alpha=", "alhpa="))
    Path("class/student-01").mkdir(parents=True)
    write("class/student-01/sarsa.py", SARSA)
    assert "is broken: alhpa" in cli("check class --exercise sarsa.py").refusal
    with pytest.raises(pacman.InputError, match="is broken: alhpa"):
        pacman.grade("class", ["sarsa.py"])


def test_it_works_without_fork(monkeypatch):
    monkeypatch.setattr(isolation, "START_METHOD", "spawn")
    job = isolation.Job(find_exercise("value"), IN_PLACE.write(), Path.cwd())
    ((_, verdict),) = isolation.check_apart([job], 0, isolation.Limits.of(None, None, None))
    assert verdict.slip == "sweeping in place"
