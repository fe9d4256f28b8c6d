import io
import json
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, python

import pacman
from pacman import InputError
from pacman.core import files
from pacman.jit import put
from pacman.maze.world import MazeWorld
from pacman.storage import scores
from pacman.storage.replays import parse_replay

FIXTURES = ROOT / "tests/fixtures/v1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())


PLAYED = {
    f"{folder.name}/{name}": games
    for folder in sorted(FIXTURES.parent.glob("v*"))
    for name, games in json.loads((folder / "played.json").read_text()).items()
}


OWN_AGENTS = {
    "user-dictionary": str(FIXTURES / "dictionary.py"),
    "user-collector": str(FIXTURES.parent / "v2/collector.py"),
}


@pytest.mark.parametrize("name", PLAYED)
def test_agents_saved_in_each_format_open_whole_and_play_as_they_did(name):
    agent = OWN_AGENTS.get(Path(name).stem)
    old, expected = pacman.load(FIXTURES.parent / name, agent), PLAYED[name]
    for run in (old, pacman.load(pacman.save(old), agent)):
        results = run.evaluate(expected["games"])
        assert (run.episodes, results.moves) == (expected["episodes"], expected["moves"])
        assert results.total_score == pytest.approx(expected["score"])
        assert sum(run.weights.values()) == pytest.approx(expected["weights"])
        if "values" in expected:
            then, now = (np.array(rows, float) for rows in (expected["values"], run.values))
            assert now[~np.isnan(then)] == pytest.approx(then[~np.isnan(then)])
    assert not old.learns or old.train(1).games == 1


def test_a_replay_and_scores_saved_in_format_1_open_whole():
    replay = pacman.load_replay(FIXTURES / "replay.json")
    assert replay.play().scores == EXPECTED["scores"]
    assert len(replay.explanations) == len(replay.turns)
    Path("data").mkdir()
    Path("data/scores.json").write_bytes((FIXTURES / "scores.json").read_bytes())
    assert scores.high_score(MazeWorld.make(replay.layout)) == 1234


def test_a_save_holds_its_maze_and_ghosts():
    Path("mine.lay").write_text("%%%%%%%\n%P..G %\n% %%% %\n%     %\n%%%%%%%")
    run = pacman.train("qlearn", "mine.lay", episodes=50, ghosts="chase", lives=2)
    path = pacman.save(run)
    Path("mine.lay").unlink()
    assert pacman.load(path).evaluate(50).total_score == run.evaluate(50).total_score


def test_weights_carry_over_to_another_maze_but_a_table_does_not():
    path = pacman.save(pacman.train("approxq", episodes=300, seed=0))
    assert pacman.load(path, layout="rings").evaluate(50).win_rate > 0.7
    with pytest.raises(InputError, match="other features"):
        pacman.load(path, features="classic")
    with pytest.raises(InputError, match="its own maze"):
        pacman.load(pacman.save(pacman.train("qlearn", episodes=1)), layout="small")
    with pytest.raises(InputError, match="its own grid"):
        pacman.load(pacman.save(pacman.train_grid("td", episodes=1)), layout="cliff")


def test_a_replay_keeps_its_explanations_and_leaves_out_unused_ghosts():
    run = pacman.train("approxq", episodes=20, seed=0, num_ghosts=1, lives=2, levels=2)
    replay = pacman.record(run)
    assert pacman.load_replay(replay.save("game.json")) == replay
    assert replay.play().score == run.evaluate(1).total_score


def rewritten(path, change, members=None):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(contents["agent.json"])
    change(document)
    with zipfile.ZipFile("changed.agent", "w") as archive:
        for name, data in (
            contents | {"agent.json": json.dumps(document)} | (members or {})
        ).items():
            archive.writestr(name, data)
    return "changed.agent"


def test_the_wrong_file_is_named_for_what_it_is(cli):
    save, replay = FIXTURES / "maze-approxq.agent", FIXTURES / "replay.json"
    Path("cut.agent").write_bytes(save.read_bytes()[:-30])
    Path("cut.json").write_bytes(replay.read_bytes()[:-30])
    Path("later.json").write_text(replay.read_text().replace('"version":1', '"version":3'))
    for command, path, message in [
        ("watch", replay, "this is a replay"),
        ("replay", save, "this is a saved agent"),
        ("watch", "cut.agent", "cut short"),
        ("replay", "cut.json", "cut short"),
        ("watch", rewritten(save, lambda d: d.update(version=3)), "version 3"),
        ("replay", "later.json", "version 3"),
        ("watch", "missing", "No such file"),
    ]:
        assert message in cli([command, str(path), "--json"]).refusal


def test_loading_never_runs_code():
    Path("trap.py").write_text("open('ran', 'w')")
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], object))
    save = FIXTURES / "maze-approxq.agent"
    for change, members in [
        (lambda d: d.update(agent="trap.py"), None),
        (lambda d: d.update(features=["trap.py"]), None),
        (lambda d: d["options"].update(features="trap.py", ghosts="trap.py"), None),
        (lambda d: None, {"extra.npy": pickled.getvalue()}),
    ]:
        with pytest.raises(InputError):
            pacman.load(rewritten(save, change, members))
    assert not Path("ran").exists()


def test_a_model_that_points_outside_its_grid_is_refused():
    run = pacman.train_grid("greedy", episodes=3)
    put(run.agent.model, successor=run.agent.model.successor + 10**6)
    with pytest.raises(InputError, match="doesn't have"):
        pacman.load(pacman.save(run))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["array", "N", "dict"]), inner)
    ),
    max_leaves=4,
)


def damage(data, document):
    """Replace or remove something at any depth."""
    while True:
        key = data.draw(
            st.sampled_from(list(document if isinstance(document, dict) else range(len(document))))
        )
        if not (
            isinstance(document[key], dict | list) and document[key] and data.draw(st.booleans())
        ):
            break
        document = document[key]
    if data.draw(st.booleans()):
        document[key] = data.draw(JSON)
    else:
        del document[key]


def damaged_array(data, path):
    """One of a save's arrays, with another shape, type or number."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        name = data.draw(st.sampled_from(names or ["array0.npy"]))
        array = np.load(archive.open(name)) if names else np.zeros(1)
    changed = array.copy()
    if array.size:
        number = np.array(data.draw(st.sampled_from([-1, 0, 10**6, 2**62])))
        changed.flat[data.draw(st.integers(0, array.size - 1))] = number.astype(array.dtype)
    others = [array[:-1], array[..., None], array.astype(np.float64), array.astype(bool)]
    np.save(file := io.BytesIO(), ([changed] * 4 + others)[data.draw(st.integers(0, 7))])
    return {name: file.getvalue()}


@pytest.mark.filterwarnings("ignore::pacman.Notice")
@given(st.sampled_from(sorted(PLAYED)), st.sampled_from(["all", "learned", "array"]), st.data())
def test_any_damaged_save_is_refused_or_runs(name, part, data):
    def change(document):
        if part != "array":
            damage(data, document.get(part) or document)

    path = FIXTURES.parent / name
    changed = rewritten(path, change, damaged_array(data, path) if part == "array" else None)
    with suppress(InputError):
        run = pacman.load(changed, OWN_AGENTS.get(path.stem))
        run.loop(learning=True).advance(200)


@given(st.data())
def test_a_save_with_any_byte_changed_is_refused_or_the_same(data):
    original = FIXTURES / "maze-qlearn.agent"
    content = bytearray(original.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    Path("changed.agent").write_bytes(content)
    with suppress(InputError):
        assert np.array_equal(pacman.load("changed.agent").agent.Q, pacman.load(original).agent.Q)


@given(st.sampled_from(["v1/replay.json", "v2/replay.json", "v2/replay-network.json"]), st.data())
def test_any_damaged_replay_is_refused_or_plays(name, data):
    document = json.loads((FIXTURES.parent / name).read_text())
    damage(data, document)
    with suppress(InputError):
        replay = parse_replay(json.dumps(document))
        assert len(replay.play().scores) == len(replay.turns)


@cache
def arcade_world():
    return MazeWorld.make("arcade", rules="arcade", ghosts="arcade")


@given(st.sampled_from(["v1", "v2"]), st.data())
def test_any_damaged_score_list_is_refused_or_takes_a_score(version, data):
    document = json.loads((FIXTURES.parent / version / "scores.json").read_text())
    damage(data, document)
    files.write_text("data/scores.json", json.dumps(document))
    world = arcade_world()
    with suppress(InputError):
        place = scores.submit(world, 1000, 2, "ME")
        assert scores.table(world)[place] == scores.Entry(1000, 2, "ME")


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_earlier_file_whole(monkeypatch, failure):
    run = pacman.train("qlearn", episodes=5)
    before = pacman.save(run, "mine.agent").read_bytes()
    run.train(5)

    def fail(_):
        raise failure

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        pacman.save(run, "mine.agent")
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("mine.agent", before)]


def test_a_kill_during_a_write_leaves_the_earlier_file_whole():
    Path("mine").write_text("earlier")
    code = """
import os
from pacman.core.files import atomic_write
with atomic_write("mine") as file:
    file.write(b"later"); file.flush(); os._exit(9)"""
    assert python("-c", code).returncode == 9
    assert Path("mine").read_text() == "earlier"


def test_high_scores_only_rise_and_a_damaged_list_is_left_alone():
    world = MazeWorld.make("small")
    scores.submit(world, 50)
    scores.submit(world, 20)
    assert (scores.high_score(world), scores.high_score(MazeWorld.make("tiny"))) == (50, 0)
    Path("data/scores.json").write_text("{oops")
    with pytest.raises(InputError):
        scores.submit(world, 99)
    assert Path("data/scores.json").read_text() == "{oops"
