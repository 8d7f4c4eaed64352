"""1,000 genres on 2,500 artists, under a cap on memory and on time."""

import json
import os
import subprocess
import sys

import pytest

from genretui.genres.tree import builtin_tree
from tests.analysis.test_auto import BLAND
from tests.extract.test_limits import capped
from tests.helpers import make_library, topical_rows


def make_many_genres():
    genres = [*builtin_tree().names, *(f"mood {number}" for number in range(1000))][:1000]
    rows = [
        (name, genre if number < 2000 else None, f"{BLAND} {genre}. {text}")
        for number, (name, genre, text) in enumerate(topical_rows(2500, genres, length=100))
    ]
    make_library(os.environ["GENRETUI_LIBRARY"], rows).close()
    return genres, rows


def test_a_thousand_genres_fit_in_a_gigabyte():
    genres, rows = make_many_genres()
    evaluated, classified = capped("evaluate"), capped("classify", "--json")
    assert evaluated.returncode == 0, evaluated.stderr
    assert "auto" in evaluated.stdout
    assert classified.returncode == 0, classified.stderr
    answers = {answer["artist"]: answer["predicted"] for answer in json.loads(classified.stdout)}
    assert sum(answers[name] == genres[n] for n, (name, *_) in enumerate(rows[2000:])) > 250


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss has other units elsewhere")
def test_so_does_their_report_which_evaluates_twice_and_classifies(tmp_path):
    make_many_genres()
    command = [sys.executable, "-m", "genretui", "export", tmp_path / "report.md"]
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    assert usage.ru_maxrss * 1024 < 1000**3
