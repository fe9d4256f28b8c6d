"""What a notebook's cells show."""

import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image
from support import IS_WINE, ROOT

import pacman
from pacman.notebook.player import TILE, player


@pytest.mark.skipif(IS_WINE, reason="Wine lacks a DLL that nbformat needs")
def test_the_example_runs_in_a_real_kernel(monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", 4)
    slow = "import time\nclass Slow(MyQ):\n    def finish(self, s):\n        time.sleep(0.1)\n"
    notebook.cells.append(nbformat.v4.new_code_cell(f"{slow}_ = pacman.train(Slow, episodes=9)"))
    NotebookClient(notebook, timeout=300).execute()
    *cells, last = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    for outputs in cells:
        shown = outputs[-1].data
        assert "image/png" in shown or "<img" in shown["text/html"]
        assert len(shown["text/plain"]) < 200
    assert re.search(r"wins (9\d|100)%", cells[-1][-2].text)
    assert last[0].data["text/plain"] == "Training episodes: 9 of 9"


def test_the_players_tiles_give_back_every_frame():
    luck = np.random.default_rng(0)
    frames = [np.zeros((40, 50, 3), np.uint8)]
    for _ in range(5):
        frames.append(frames[-1].copy())
        frames[-1][luck.integers(40), luck.integers(50) :] = 255 * luck.integers(2, size=3)
    html = player(map(Image.fromarray, frames), "", 100)
    encoded = re.search(r'atlas.src = "[^,]*,(.*?)"', html)[1]
    atlas = np.array(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"))
    canvas = np.full((3 * TILE, 4 * TILE, 3), 9, np.uint8)

    def tile(pixels, number):
        row, column = divmod(number, pixels.shape[1] // TILE)
        return pixels[row * TILE :, column * TILE :][:TILE, :TILE]

    changes = json.loads(re.search(r"changes = (\[.*\]),", html)[1])
    for frame, change in zip(frames, changes, strict=True):
        for place, number in zip(change[::2], change[1::2], strict=True):
            tile(canvas, place)[:] = tile(atlas, number)
        assert np.array_equal(canvas[:40, :50], frame)


def test_a_name_stays_text():
    replay = pacman.record(pacman.train("random", "tiny"))
    replay.title = '"><script>alert(1)</script>'
    assert "alert(1)</script>" not in replay._repr_html_()


@pytest.mark.parametrize(
    "make",
    [
        lambda: pacman.load_grid("windy"),
        lambda: pacman.train("keyboard"),
        lambda: pacman.train_gym("value", "FrozenLake-v1"),
    ],
)
def test_other_things_show_themselves(make):
    assert "data:image/png" in make()._repr_html_()


def test_a_bare_table_is_listed():
    assert "<td>2.0</td>" in pacman.train_gym("value", [[[(1, 0, 2, True)]]])._repr_html_()


def test_a_sweep_takes_classes_and_functions_and_each_run_starts_afresh():
    class Mine(pacman.LinearAgent):
        seen = []  # noqa: RUF012

        def learn(self, s, a, reward, s_next):
            self.seen.append(a)
            self.weights[-1] = -len(self.seen)

    def hunger(state, move):
        return state.distance_to_dot(state.next_cell(move)) / 20

    options = {"layout": "tiny", "episodes": 2, "games": 9}
    sweep = pacman.compare(Mine, features=[["classic", [hunger]]], seeds=2, workers=1, **options)
    assert (list(sweep.groups()), Mine.seen) == (["Mine"], [])
    assert sweep.rows[1].labels["features"] == "classic,hunger"
    alone = pacman.train(Mine, "tiny", features=["classic", hunger], episodes=2, seed=1)
    assert sweep.rows[1].measures["mean_score"] == alone.evaluate(9).mean_score
