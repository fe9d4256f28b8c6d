import shlex
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from support import python, write

from pacman import limits


def test_json_has_the_documented_shape(cli):
    result = cli("--agent approxq --features classic --train 50 --games 100 --seed 1 --json").json
    assert result["seed"] == 1
    assert set(result["train"]) == {"episodes", "moves", "seconds", "mean_return"}
    evaluation = result["eval"]
    assert evaluation["win_rate"] == evaluation["wins"] / 100
    assert evaluation["mean_moves"] == evaluation["moves"] / 100
    assert {"timeouts", "mean_score", "seconds"} < set(evaluation)
    assert "bias" in result["weights"]
    assert cli("--agent approxq --train 0 --games 0 --json").json["eval"]["win_rate"] is None


def test_gridworld_json_and_text(cli):
    result = cli("gridworld --json").json
    assert result["policy"] == [["E", "E", "E", None], ["N", None, "N", None], ["N", "W", "W", "W"]]
    assert result["values"][1][1] is None
    assert cli("gridworld --agent qlearn --train 0 --json").json["rms_error"] is None
    assert cli("gridworld --agent evaluate --policy S --json").json["policy_loss"] is None
    assert "0.7053 ↑  0.6553 ←" in cli("gridworld --headless").out


@pytest.mark.parametrize(
    ("options", "error", "loss"),
    [
        ("--agent value", 0, 0),
        ("--agent value --iterations 2", 1.92 / 2**0.5, 0),  # V is −0.9 and 1.9
        ("--agent policy --policy W --iterations 1", ((3.52**2 + 4.4**2) / 2) ** 0.5, 3.52),
        ("--agent evaluate --policy W", 0, 3.52),
    ],
)
def test_a_solvers_error_and_loss_are_measured(cli, options, error, loss):
    # The two cells are worth 1.02 and 1.9 at best, and −0.5 / (1 − 0.8) = −2.5 going west.
    grid = write("row.grid", "S . +3")
    command = f"gridworld -l {grid} --gamma 0.8 --living-reward -0.5 --noise 0 {options}"
    result = cli(f"{command} --json").json
    assert (result["rms_error"], result["policy_loss"]) == pytest.approx((error, loss), abs=1e-6)
    assert f"RMS error    {error:.4f}\nPolicy loss  {loss:.4f}" in cli(f"{command} --headless").out


def test_with_no_display_a_run_still_saves_and_prints_a_command_that_works(cli):
    write("my maze; $x.lay", "%%%%%\n%P..%\n%%%%%")
    outcome = cli(["--agent", "approxq", "--train", "9", "-l", "my maze; $x.lay"])
    assert (outcome.status, "no display" in outcome.err) == (0, True)
    assert "95% interval" in outcome.out
    words = shlex.split(outcome.out.splitlines()[-1])
    assert words[:4] == ["python", "-m", "pacman", "watch"]
    assert cli([*words[3:], "--json"]).json["eval"]["win_rate"] == 1


def test_no_default_overwrites_an_earlier_result(cli):
    saved = {cli("--agent qlearn --train 3 --seed 1 --json").json["saved"] for _ in range(3)}
    assert len(saved) == len(list(Path("runs").iterdir())) == 3


def test_load_trains_on_as_one_unbroken_run(cli):
    whole = cli("--agent approxq --train 20 --seed 4 --games 9 --json").json
    cli("--agent approxq --train 5 --seed 4 --games 0 --save a.agent --json")
    resumed = cli("--load a.agent --train 15 --save a.agent --games 9 --json").json
    assert resumed["weights"] == whole["weights"]
    assert resumed["eval"]["mean_score"] == whole["eval"]["mean_score"]


def test_record_gif_and_plot_need_no_display(cli):
    outputs = "--record out/a.json --gif a.gif --plot a.png"
    result = cli(f"--agent approxq -l tiny --train 30 --games 1 --seed 0 {outputs} --json").json
    assert cli("replay out/a.json --json").json["score"] == result["eval"]["mean_score"]
    assert Image.open("a.gif").n_frames > result["eval"]["moves"]
    assert Image.open("a.png").width > 1000
    cli("--agent approxq --train 30 --seed 0 --ghosts chase --game lost --record b.json --json")
    assert cli("replay b.json --json").json["outcome"] == "loss"


def test_list_names_everything(cli):
    out = cli("list").out
    assert all(name in out for name in ("lookahead", "passive-adp", "trapped", "chase", "cliff"))
    assert "alpha_halflife" in cli("list td").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("--agent aproxq", "Did you mean approxq"),
        ("--agent approxq -l medum", "Did you mean medium"),
        ("--agent approxq --ghosts chace", "Did you mean chase"),
        ("--agent approxq --alhpa 1", "--alpha"),
        ("gridwrld", "Did you mean gridworld"),
        ("--agent qlearn --features classic", "features don't apply to qlearn"),
        ("--agent random --alpha 0.1", "alpha doesn't apply to random"),
        ("--agent random --train 5", "--train doesn't apply"),
        ("--agent policysearch --epsilon 0.1", "epsilon doesn't apply"),
        ("--agent qlearn --r-plus 5", "give ne too"),
        ("--agent td", "gridworld"),
        ("--alpha 0.1", "--alpha doesn't apply"),
        ("--agent keyboard --json", "needs a window"),
        ("", "needs a display"),
        ("--agent approxq --noise 0.1", "--noise"),
        ("--agent approxq --set sigma", "NAME=VALUE"),
        ("--agent approxq --game last --record a", "number or `lost`"),
        ("--agent approxq --plot a.doc", "must end in"),
        ("--agent approxq --save .", "folder"),
        ("--agent approxq --save a --record a", "something else"),
        ("gridworld --agent lookahead", "not an agent for the grid"),
        ("gridworld --epsilon 0.1", "epsilon doesn't apply to value"),
        ("gridworld --agent qlearn --iterations 3", "iterations doesn't apply"),
        ("gridworld --agent td --runs 3", "give --plot"),
        ("gridworld --agent td --policy NN/NN", "2 rows"),
        ("gridworld --agent passive-adp --policy=", "the policy is empty"),
        ("gridworld --living-reward 0.1", "unbounded"),
        ("gridworld --reward-on enter", "Did you mean entry"),
        ("compare --agent random --alpha 0.1", "alpha doesn't apply"),
        ("compare --seeds 100000 --alpha 0.1,0.2", "over the limit"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing_behind(cli, command, message):
    outcome = cli(command)
    assert message in outcome.refusal
    assert not outcome.out
    assert not list(Path().iterdir())


MAZE_OPTIONS = (
    "alpha gamma epsilon alpha-halflife train games seed lives levels max-moves num-ghosts"
)
NUMBERS = [("--agent approxq", option) for option in MAZE_OPTIONS.split()] + [
    *(
        ("gridworld --agent explorer", name)
        for name in ("noise", "gamma", "living-reward", "ne", "r-plus")
    ),
    ("gridworld", "iterations"),
    *(("compare", name) for name in ("seeds", "workers", "alpha", "train")),
]


@pytest.mark.parametrize(("command", "option"), NUMBERS)
def test_every_number_is_checked(cli, command, option):
    for value in ("-10000000", "nan", "inf", "1" + "0" * 30, "x"):
        message = cli(f"{command} --{option} {value} --json").refusal.replace("_", "-")
        assert option in message or "episodes" in message


def test_an_unwritable_output_is_found_before_the_training(cli):
    Path("file").touch()
    for option in ("save", "record", "gif", "plot"):
        assert (
            "can't write" in cli(f"--agent approxq --train 999999999 --{option} file/a.png").refusal
        )


def test_an_output_never_replaces_an_input(cli):
    write("mine.lay", "P.")
    assert "something else" in cli("--agent qlearn -l mine.lay --save mine.lay").refusal


LOADED = (
    "import sys; from pacman.cli.main import main; main({}); print(*sys.modules, file=sys.stderr)"
)


@pytest.mark.parametrize("words", [["--help"], ["list"], ["--alhpa"], ["--agent", "aproxq"]])
def test_quick_answers_load_nothing_heavy(words):
    assert not {"numba", "scipy", "pygame", "matplotlib"} & set(
        python("-c", LOADED.format(words)).stderr.split()
    )


def test_headless_work_touches_neither_display_nor_sound():
    words = ["--agent", "qlearn", "--train", "5", "--headless"]
    loaded = python("-c", LOADED.format(words)).stderr.split()
    assert "numba" in loaded
    assert "pygame" not in loaded


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
def test_input_past_each_limit_is_refused_under_a_cap_on_memory_and_time():
    write("wide.lay", ("%" * 900 + "\n") * 900)
    write("wide.grid", "S" + " ." * 3_000_000)
    write("deep.json", "[" * 1_000_000)
    write(
        "long.json",
        '{"format": "pacman-replay", "version": 1, "turns": [' + '"X",' * 200_000 + '"X"]}',
    )
    with Path("huge").open("wb") as file:
        file.truncate(10**10)
    with zipfile.ZipFile("bomb.agent", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("agent.json", bytes(limits.SAVE_HEADER_BYTES + 1))
    commands = [
        *(f"--agent random -l {name}" for name in ("wide.lay", "huge", "/dev/zero")),
        *(f"gridworld -l {name}" for name in ("wide.grid", "huge")),
        *(f"replay {name}" for name in ("long.json", "huge")),
        "watch bomb.agent",
        "--agent qlearn --set max_states=1e9",
        "replay deep.json",
    ]
    code = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from pacman.cli.main import main
print([main(command.split()) for command in {commands}])"""
    result = python("-c", code, OPENBLAS_NUM_THREADS="1")
    assert result.stdout.strip() == str([2] * len(commands)), result.stderr
    assert result.stderr.count("limit") == len(commands) - 2


def test_the_watch_command_repeats_what_the_file_does_not_hold(cli):
    cli("--agent approxq --train 2 --games 0 --save a.agent --json")
    out = cli("watch a.agent --ghosts chase -l small --games 1 --headless").out
    assert out.strip().endswith("watch a.agent --layout small --ghosts chase")


@pytest.mark.parametrize("command", ["--agent random -l mine.lay", "watch mine", "replay mine"])
def test_a_file_with_one_more_suffix_is_suggested(cli, tmp_path, command):
    (tmp_path / "mine.lay.txt").touch()
    assert "Did you mean mine.lay.txt?" in cli(f"{command} --json").refusal
