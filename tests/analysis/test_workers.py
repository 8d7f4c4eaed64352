import os
import subprocess
import sys

import pytest
from distributed import LocalCluster

from genretui import api
from genretui.analysis import corpus, workers
from genretui.engine import similarity
from genretui.parallel import processes
from tests.helpers import make_library, run_json, topical_rows

MODELS = ["knn1", "knn7", "nb", "softmax"]


@pytest.fixture
def many_batches(monkeypatch):
    monkeypatch.setattr(corpus, "_SECONDS_A_TEXT", 0.2)
    monkeypatch.setattr(similarity, "_BLOCK_ROWS", 8)


@pytest.fixture
def expected(tmp_path):
    library = make_library(tmp_path / "alone.db", topical_rows(120))
    return api.Analysis(library).evaluate(MODELS).results


@pytest.fixture
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as started:
        yield started


def test_processes_and_threads_give_the_same_results(tmp_path, expected, many_batches, monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(processes, "cores", lambda: 2)
    library = make_library(tmp_path / "l.db", topical_rows(120))
    assert api.Analysis(library).evaluate(MODELS).results == expected


def test_small_jobs_start_no_process_and_large_ones_do(monkeypatch):
    monkeypatch.setattr(processes, "cores", lambda: 2)

    def pids(seconds):
        return set(workers.Workers().map(lambda _: os.getpid(), range(4), seconds=seconds))

    assert pids(0.1) == {os.getpid()}
    assert os.getpid() not in pids(10)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from genretui.analysis.workers import Workers\n"
        "print('once', list(Workers().map(abs, [-1, -2], seconds=10)))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("once [1, 2]\n", "")


def test_the_command_gives_the_same_results_on_a_cluster(tmp_path, cluster):
    for name in ("here.db", "there.db"):
        make_library(tmp_path / name, topical_rows(60)).close()
    here = run_json("--library", tmp_path / "here.db", "evaluate")
    there = run_json(
        "--library", tmp_path / "there.db", "evaluate", "--cluster", cluster.scheduler_address
    )
    assert there == here
    assert cluster.scheduler.n_tasks > 0


@pytest.mark.parametrize("stage", ["Reading pages", "Comparing artists"])
def test_a_worker_may_die_midway(tmp_path, expected, many_batches, cluster, stage):
    alive = [cluster.workers[0].pid]

    def kill_one(progress):
        if progress.stage == stage and 0 < progress.done < progress.total and alive:
            os.kill(alive.pop(), 9)

    library = make_library(tmp_path / "l.db", topical_rows(120))
    analysis = api.Analysis(library, on_progress=kill_one, cluster=cluster.scheduler_address)
    assert analysis.evaluate(MODELS).results == expected
    assert not alive
