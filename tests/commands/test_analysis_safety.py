"""No wrong figure, ignored option or overwritten file, and no page that stops an evaluation."""

import csv
import os
from pathlib import Path

import pytest

from genretui import api
from genretui.analysis import evaluation
from genretui.report.sheets import figure, fraction, percent
from tests.helpers import add_page, make_library, run, run_json, topical_rows

ROWS = topical_rows(24)


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [*ROWS, ("Björk", None, topical_rows(2, seed=9)[1][2])]
    with make_library(os.environ["GENRETUI_LIBRARY"], rows) as library:
        yield library


def test_a_half_rounds_up_on_the_exact_fraction():
    assert [fraction(51, 80), fraction(63, 80)] == ["63.8% (51 of 80)", "78.8% (63 of 80)"]
    assert (percent(1 / 8, 0), figure(5 / 16), percent(0), percent(1)) == (
        "13%",
        "0.313",
        "0.0%",
        "100.0%",
    )
    for total in (80, 400, 2000):
        for count in range(total + 1):
            tenths = (2000 * count + total) // (2 * total)
            assert percent(count / total) == f"{tenths // 10}.{tenths % 10}%"


def test_multi_label_figures_are_named():
    shown = run("evaluate", "--multi-label", "--model", "knn7", "--by-k").stdout
    report = run("export", "-", "--multi-label", "--model", "knn7").stdout
    for text in (shown, report):
        assert "Accuracy" not in text
        assert "Micro-F1" in text
        assert text.count("All genres right") == 2


def test_a_paired_test_uses_one_protocol(library, monkeypatch):
    models = ("evaluate", "--model", "knn1,softmax")
    mixed, alike = run_json(*models), run_json(*models, "--folds", 10)
    assert [result["protocol"] for result in mixed["results"]] == ["leave-one-out", "10-fold"]
    assert mixed["comparisons"] == alike["comparisons"]
    assert mixed["comparisons"][0]["protocol"] == "10-fold"
    monkeypatch.setattr(evaluation, "_MOST_TO_RUN_AGAIN", 10)
    assert run_json(*models)["comparisons"] == []
    assert "Give --folds" in run(*models).stdout


@pytest.mark.parametrize("model", ["nb", "knn1", "softmax"])
def test_only_a_calibrated_confidence_drives_an_action_or_a_doubt(library, model):
    assert "Use auto" in run("doubts", "--model", model, status=2).stderr
    assert "Use auto" in run("classify", "--accept", "--model", model, status=2).stderr
    assert not any(artist.accepted for artist in library.artists.all())
    with pytest.raises(api.GenretuiError, match="Use auto"):
        api.Analysis(library).doubts(model)


def test_naive_bayes_with_no_vocabulary_gives_the_reason_and_the_cure():
    rows = [("A", "x", "horn"), ("B", "x", "horn reed"), ("C", "y", "amp"), ("Q", None, "amp")]
    make_library("tiny.db", rows).close()
    classify = ("--library", "tiny.db", "classify", "Q", "A", "--model", "nb")
    for answer in run_json(*classify):
        assert "the prior decides" in answer["reason"]
        assert "--stop-words none" in answer["reason"]
    assert [answer["reason"] for answer in run_json(*classify, "--stop-words", "none")] == [
        None
    ] * 2


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("classify --model-file m.npz --model nb", "--model"),
        ("classify --model-file m.npz --stem klingon", "--stem"),
        ("classify --model nb --optimiser adam", "--optimiser"),
        ("classify --min-confidence 0.5", "--min-confidence"),
        ("evaluate --model nb,knn1 --rate 0.1", "--rate"),
        ("evaluate --layout artist", "--layout"),
        ("explain Björk --epochs 3", "--epochs"),
        ("doubts --loss mse", "--loss"),
        ("export r.md --penalty 1", "--penalty"),
        ("export r.csv --model nb", "--model"),
        ("terms --folds 3", "--folds"),
        ("train --folds 3", "--folds"),
    ],
)
def test_an_option_that_would_have_no_effect_is_a_usage_error(command, flag):
    assert flag in run(*command.split(), status=2).stderr


def test_export_writes_the_format_that_the_name_says():
    run("export", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        genres = {row["artist"]: row["genre"] for row in csv.DictReader(file)}
    assert genres == {name: genre for name, genre, _ in ROWS} | {"Björk": ""}
    run("--library", "copy.db", "import", "out.csv")
    assert len(run_json("--library", "copy.db", "list")) == len(genres)
    for name in ("out.tex", "out.html", "out.docx"):
        assert ".md file" in run("export", name, status=2).stderr
        assert not Path(name).exists()


@pytest.mark.parametrize(
    "command", ["export --model nb README.md", "export list.csv", "train -o thesis.docx"]
)
def test_only_an_earlier_output_is_replaced_unasked(command):
    *_, name = words = command.split()
    Path(name).write_text("artist,genre\nMy own work")
    assert "--force" in run(*words, status=1).stderr
    assert Path(name).read_text().endswith("My own work")
    run(*words, "--force")
    run(*words)
    assert b"My own work" not in Path(name).read_bytes()


def test_an_unreadable_page_is_skipped_and_named(library):
    before = run_json("evaluate")["results"]
    add_page(library, "Artist 001", "a<br>" * 300_000, "text/html")
    add_page(library, "Damaged", "soon to be lost")
    library.artists.relabel("Damaged", ["folk"])
    library.database.rows(
        "UPDATE bodies SET zstd = x'00' WHERE digest = (SELECT digest FROM pages ORDER BY id DESC)"
    )
    for _ in ("read", "cached"):
        found = run_json("evaluate")
        assert found["results"] == before
        assert [(page["artist"], page["page"]) for page in found["unreadable"]] == [
            ("Artist 001", "page 2"),
            ("Damaged", "page 1"),
        ]
    assert {"artist": "Damaged", "reason": "none of its pages can be read"} in found["skipped"]
    assert "Skipped page 2, a page of Artist 001: it has" in run("explain", "Artist 001").stderr
    assert "its stored copy is damaged" in run("export", "-", "--model", "nb").stdout


def test_a_long_table_keeps_every_row_as_text():
    name = "Loud [/b] \x1b[31m Club"
    rows = [(f"{name} {number}", None, None) for number in range(250)]
    make_library(os.environ["GENRETUI_LIBRARY"], rows).close()
    lines = run("classify", "--model", "knn1").stdout.splitlines()
    assert lines[0].split()[:2] == ["Artist", "Predicted"]
    assert sum(line.startswith("Loud [/b] \ufffd[31m Club") for line in lines) == 250
