import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from genretui.demo import NOTICE
from tests.helpers import run

Terminal = pytest.importorskip("tests.ui.terminal", reason="needs a pseudo-terminal").Terminal
GENRETUI = (sys.executable, "-m", "genretui")


def workers_of(terminal):
    workers = psutil.Process(terminal.process.pid).children(recursive=True)
    assert len(workers) >= 3
    return workers


def still_running(workers, patience):
    alive = psutil.wait_procs(workers, timeout=patience)[1]
    return [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE]


def test_the_demo_exports_and_quits_in_mid_crawl_leaving_nothing(tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with Terminal(*GENRETUI, "demo") as terminal:
        terminal.wait_for(NOTICE)
        terminal.wait_for(r"knn7 +\d+\.\d%")
        terminal.send("T/beck\r")
        terminal.wait_for("Neighbours of Beck")
        workers = workers_of(terminal)
        terminal.send("e\rq")
        assert terminal.wait_for_exit() == 0, terminal.drawn[-3000:]
    assert NOTICE in (tmp_path / "genretui-report.md").read_text()
    assert not still_running(workers, 0)
    assert not list(scratch.iterdir())
    assert not list(Path(os.environ["HOME"]).iterdir())


def test_a_letter_close_behind_escape_is_two_keys(band):
    with Terminal(*GENRETUI, "--library", band) as terminal:
        terminal.wait_for("Amp Army")
        terminal.send("d")
        terminal.wait_for("Remove Amp Army")
        terminal.send("\x1bq")
        assert terminal.wait_for_exit() == 0


def test_alt_and_a_letter_does_nothing_while_typing(band):
    with Terminal(*GENRETUI, "--library", band) as terminal:
        terminal.wait_for("Amp Army")
        terminal.send("a")
        terminal.wait_for("Add an artist")
        for keys in ("Ze", "\x1bd", "\x1bu", "\x1bq", "d\r"):
            terminal.send(keys)
            terminal.idle(0.5)
        terminal.wait_for("Added “Zed”")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal_and_leaves_nothing(number, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with Terminal(*GENRETUI, "demo") as terminal:
        terminal.wait_for(r"knn7 +\d+\.\d%")
        workers = workers_of(terminal)
        terminal.process.send_signal(number)
        assert terminal.wait_for_exit() == 128 + number
        terminal.idle(0)
        assert b"\x1b[?1049l" in terminal.output  # It has left the alternate screen.
    assert not still_running(workers, 0)
    assert not list(scratch.iterdir())


def test_no_worker_outlives_a_killed_app(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Terminal(*GENRETUI) as terminal:
        terminal.wait_for("Watch the demo")
        terminal.send("d")
        terminal.wait_for(r"knn7 +\d+\.\d%")
        workers = workers_of(terminal)
        terminal.process.kill()
        assert not still_running(workers, 5)


def test_with_no_terminal_the_demo_prints_its_report():
    done = subprocess.run([*GENRETUI, "demo"], capture_output=True, check=True, encoding="utf-8")
    assert NOTICE in done.stdout
    assert "80 of 80 artists evaluated" in done.stdout
    assert done.stderr == ""


def test_the_demo_can_keep_its_library_but_only_in_a_new_file(tmp_path):
    kept = tmp_path / "demo.db"
    assert str(kept) in run("demo", "--keep", kept).stderr
    assert "80 of 80 artists" in run("--library", kept, "evaluate", "--model", "knn1").stdout
    before = kept.read_bytes()
    assert "exists already" in run("demo", "--keep", kept, status=1).stderr
    assert kept.read_bytes() == before
    assert not Path(os.environ["GENRETUI_LIBRARY"]).exists()


def test_with_no_terminal_the_bare_command_points_to_the_others():
    assert "genretui --help" in run(status=1).stderr
    assert not Path(os.environ["GENRETUI_LIBRARY"]).exists()
