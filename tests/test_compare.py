import csv
from pathlib import Path

import pytest
from support import IS_WINE, write

import pacman
from pacman.experiments.jobs import Job, carry_out, read_source
from pacman.experiments.statistics import mean_interval

FEATURE = """
from helper import SCALE

def dot(state, move):
    return SCALE * state.has_dot(state.next_cell(move))
"""
SWEEP = {"layout": "tiny", "alpha": [0.1, 0.2], "seeds": 2, "episodes": 8, "games": 8}


def numbers(comparison):
    assert not comparison.failures
    return [(row.labels, row.seed, row.measures, row.curves) for row in comparison.rows]


@pytest.fixture
def sweep():
    write("helper.py", "SCALE = 0.1")
    return SWEEP | {"features": f"classic,{write('my.py', FEATURE)}"}


def test_results_are_those_of_single_runs_whatever_the_workers(sweep):
    one, two = (pacman.compare(workers=n, out=f"out{n}", **sweep) for n in (1, 2))
    assert numbers(one) == numbers(two)
    alone = pacman.train(
        "approxq", "tiny", episodes=8, seed=1, alpha=0.2, features=sweep["features"]
    )
    assert one.rows[-1].measures["mean_score"] == alone.evaluate(8).mean_score


@pytest.mark.skipif(IS_WINE, reason="Dask waits for ever for Wine's two clocks to agree")
def test_a_dask_cluster_gives_the_same_numbers_without_sharing_our_folder(
    sweep, tmp_path, monkeypatch
):
    from distributed import LocalCluster

    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        monkeypatch.chdir(tmp_path)
        remote = pacman.compare(cluster=cluster.scheduler_address, out="remote", **sweep)
    assert numbers(remote) == numbers(pacman.compare(workers=1, **sweep))


def test_a_job_carries_its_files(sweep):
    sources = {str(Path(name).resolve()): read_source(name) for name in ("my.py", "helper.py")}
    job = Job("maze", "approxq", ["P."], {"features": "my.py"}, 1, 1, sources=sources)
    for name in ("my.py", "helper.py"):
        Path(name).unlink()
    assert carry_out(job)[1]["measures"]["win_rate"] == 1


def test_an_interrupted_sweep_resumes_and_an_edit_starts_afresh(sweep):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pacman.compare(workers=1, progress=interrupt, **sweep)
    resumed = pacman.compare(workers=1, **sweep)
    assert resumed.resumed == 3
    assert numbers(resumed) == numbers(pacman.compare(workers=1, out="fresh", **sweep))
    write("helper.py", "SCALE = 0.2")
    assert pacman.compare(workers=1, **sweep).resumed == 0


@pytest.mark.parametrize(
    ("failure", "message"), [("1 / 0", "line 6"), ("__import__('os')._exit(1)", "died")]
)
def test_a_run_that_fails_costs_only_itself(cli, failure, message):
    source = f"""\
        from pacman import Agent, setting
        class Fragile(Agent):
            breaks: int = setting(0, "")
            def act(self, state):
                if self.breaks:
                    {failure}
                return state.legal_moves[0]"""
    write("my.py", source)
    outcome = cli(
        "compare --agent my.py --set breaks=1,0 --seeds 1 --games 2 --workers 2 --csv a.csv"
    )
    assert (outcome.status, message in outcome.err) == (1, True)
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert [(row["games"], bool(row["error"])) for row in rows] == [("", True), ("2", False)]


def test_the_grid_world_sweeps_and_names_stay_text(cli):
    write("=$a$.grid", "S . 1")
    command = (
        "compare gridworld --agent value,qlearn,td -l =$a$.grid,book --epsilon 0.3,0.6 --train 20"
    )
    result = cli(f"{command} --seeds 2 --workers 1 --json").json
    assert len(result["summary"]) == 2 + 4 + 2
    assert result["summary"]["value book"]["policy_loss"]["mean"] == 0
    assert ",'=$a$.grid," in Path(result["csv"]).read_text()
    assert Path(result["plot"]).stat().st_size > 10_000


def test_students_interval():
    assert mean_interval([1, 2, 3]) == pytest.approx((2, 2 - 2.4841, 2 + 2.4841), abs=1e-4)


@pytest.mark.skipif(IS_WINE, reason="Dask waits for ever for Wine's two clocks to agree")
def test_a_cluster_without_workers_is_refused(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr("pacman.experiments.sweep.WORKER_PATIENCE", 0.2)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        pytest.raises(pacman.InputError, match="no worker"),
    ):
        pacman.compare("random", seeds=1, games=1, cluster=cluster.scheduler_address)
