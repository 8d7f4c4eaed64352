import csv
import io
import os
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.engine import slow
from tests.helpers import ASSETS, make_library, run, run_json, topical_rows

ROWS = topical_rows(45)
NEW_JAZZ = topical_rows(2, seed=9)[1][2]


def fill(rows):
    make_library(os.environ["GENRETUI_LIBRARY"], rows).close()


@pytest.fixture
def library():
    fill([*ROWS, ("New", None, NEW_JAZZ), ("Silent", None, None), ("Unread", "folk", None)])


def test_evaluate_keeps_the_contract(library):
    found = run_json("evaluate", "--model", "knn3,nb")
    assert [result["model"] for result in found["results"]] == ["knn3", "nb"]
    for result in found["results"]:
        assert (result["protocol"], result["genres"]) == ("leave-one-out", ["folk", "jazz", "punk"])
        cells = Counter((p["genres"][0], p["predicted"]) for p in result["predictions"])
        assert result["confusion"] == [
            [cells[a, b] for b in result["genres"]] for a in result["genres"]
        ]
        assert result["accuracy"] == sum(cells[g, g] for g in result["genres"]) / 45
    assert found["skipped"] == [
        {"artist": "New", "reason": "no genre"},
        {"artist": "Silent", "reason": "no genre"},
        {"artist": "Unread", "reason": "no text pages"},
    ]


def test_evaluate_shows_protocol_scope_and_baseline(library):
    shown = run("evaluate", "--folds", 5, "--by-k")
    for expected in ("5-fold", "45 of 48 artists", "33.3%", "95% interval", "McNemar", "against k"):
        assert expected in shown.stdout
    assert shown.stderr == ""


def test_multi_label_replaces_accuracy_and_confusion():
    fill([(name, [genre, "live"], text) for name, genre, text in ROWS])
    [result] = run_json("evaluate", "--multi-label", "--model", "knn7")["results"]
    assert not {"accuracy", "confusion"} & result.keys()
    assert result["micro_f1"] > 0.9
    assert sorted(result["predictions"][0]["predicted"]) == ["folk", "live"]


def test_from_takes_several_paths_and_leaves_the_library_alone(tmp_path):
    (tmp_path / "more.txt").write_text("Nobody\n")
    sources = ("--from", ASSETS / "exercise", tmp_path / "more.txt")
    found = run_json("evaluate", *sources)
    assert (found["evaluated"], found["total"]) == (12, 13)
    run("export", *sources, tmp_path / "out.md")
    assert "12 of 13 artists" in (tmp_path / "out.md").read_text(encoding="utf-8")
    assert not os.path.lexists(os.environ["GENRETUI_LIBRARY"])


def test_texts_with_no_usable_words():
    fill([("A", "x", "the of and"), ("B", "y", "? !"), ("C", "x", "")])
    assert "no usable words" in run("evaluate", "--stop-words", "english", status=1).stderr
    fill(ROWS[:4])
    found = run_json("evaluate", "--stop-words", "english")
    assert [skipped["artist"] for skipped in found["skipped"]] == ["A", "B", "C"]
    assert found["evaluated"] == 4


def test_one_genre_is_too_few():
    fill([("A", "x", "one"), ("B", "x", "two")])
    assert "two genres" in run("evaluate", status=1).stderr


@pytest.mark.parametrize(
    ("args", "status", "hint"),
    [
        (("evaluate", "--model", "sofmax"), 2, "“softmax”"),
        (("neighbours", "Silnet"), 1, "“Silent”"),
        (("explain", "Unraed"), 1, "“Unread”"),
        (("evalute",), 2, "“evaluate”"),
    ],
)
def test_did_you_mean(library, args, status, hint):
    assert f"Did you mean {hint}" in run(*args, status=status).stderr


def test_neighbours_are_labelled_unless_all_are_asked_for(library):
    fill([("Twin", None, ROWS[0][2] + " more")])
    labelled = run_json("neighbors", "artist 000", "-k", 3)
    assert [list(near) for near in labelled] == [["artist", "genres", "similarity", "terms"]] * 3
    assert all(near["genres"] for near in labelled)
    assert run_json("neighbours", "Artist 000", "--all")[0]["artist"] == "Twin"
    assert "Vote: folk" in run("neighbours", "Artist 000").stdout


def test_neighbours_in_a_library_with_no_labels():
    fill([(name, None, text) for name, _, text in ROWS])
    assert len(run_json("neighbours", "Artist 000")) == 7


def test_classify_answers_for_the_unlabelled(library):
    new, silent = run_json("classify")
    assert (new["predicted"], new["reason"]) == ("jazz", None)
    assert new["confidence"] == new["scores"]["jazz"]
    assert (silent["predicted"], silent["reason"]) == (None, "no text pages")
    assert "`genretui crawl`" in run("classify").stderr
    assert "crawl" not in run("classify", "New").stderr
    rows = list(csv.DictReader(io.StringIO(run("classify", "--csv").stdout.lstrip("\ufeff"))))
    assert [(row["artist"], row["predicted"]) for row in rows] == [("New", "jazz"), ("Silent", "")]


def test_classify_says_when_there_is_little_or_nothing_to_go_on(library):
    fill([("Brief", None, NEW_JAZZ[:60]), ("Foreign", None, "ganz andere Wörter")])
    brief, foreign = run_json("classify", "Brief", "Foreign")
    assert "too little text" in brief["reason"]
    assert foreign["predicted"] is None


@pytest.mark.parametrize("model", ["knn7", "nb", "auto"])
def test_a_labelled_artist_gets_its_leave_one_out_answer(library, model):
    [result] = run_json("evaluate", "--model", model)["results"]
    [answer] = run_json("classify", "Artist 000", "--model", model)
    assert answer["predicted"] == result["predictions"][0]["predicted"]
    assert answer["confidence"] == pytest.approx(result["predictions"][0]["confidence"])


def test_classify_files_and_urls(library, tmp_path):
    (tmp_path / "page.html").write_text(f"<html><body><p>{NEW_JAZZ}</p>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/page.html"
        answers = run_json("classify", "--file", tmp_path / "page.html", "--url", url)
        assert "404" in run("classify", "--url", f"{url}x", status=1).stderr
        server.shutdown()
    assert [answer["predicted"] for answer in answers] == ["jazz", "jazz"]
    assert len(run_json("list")) == 48


def test_a_saved_model_classifies_with_or_without_a_library(library, tmp_path):
    (tmp_path / "page.txt").write_text(NEW_JAZZ)
    run("train", "--output", tmp_path / "model.npz")
    classify = ("classify", "--model-file", tmp_path / "model.npz")
    assert run_json(*classify)[0]["predicted"] == "jazz"
    [answer] = run_json(
        "--library", tmp_path / "none.db", *classify, "--file", tmp_path / "page.txt"
    )
    assert answer["predicted"] == "jazz"


def test_accept_tags_only_the_confident_and_unlabelled(library):
    fill([("Mislabelled", "punk", topical_rows(2, seed=8)[1][2])])
    run("classify", "--accept", "--min-confidence", 1)
    assert {row["artist"]: row["genres"] for row in run_json("list")}["New"] == []
    said = run("classify", "New", "Mislabelled", "--accept", "--min-confidence", 0.6).stderr
    assert "precision" in said
    assert "coverage" in said
    genres = {row["artist"]: row["genres"] for row in run_json("list")}
    assert (genres["New"], genres["Mislabelled"]) == (["jazz"], ["punk"])


def test_explain_shows_the_folds_own_arithmetic(library):
    collection = slow.collection_of(ROWS)
    others, (_, query) = slow.without(collection, "Artist 001"), collection["Artist 001"]
    scores, _, stop_words, *_ = run_json("explain", "Artist 001", "--model", "nb")["workings"]
    size = len(slow.vocabulary(counts for _, counts in collection.values()))
    assert f"|V| = {size}," in scores["title"]
    assert [row[1] for row in scores["rows"]] == ["15/44", "14/44", "15/44"]
    assert {r[0]: r[4] for r in scores["rows"]} == pytest.approx(slow.bayes_scores(others, query))
    assert stop_words["title"] == "Stop words (200)"
    voters = run_json("explain", "Artist 001", "--model", "knn3")["workings"][0]["rows"]
    assert {r[0]: r[2] for r in voters} == pytest.approx(dict(slow.neighbours(others, query)[:3]))


@pytest.mark.parametrize("model", ["knn7", "nb", "softmax", "auto"])
def test_explain_names_the_terms_and_pages(library, model):
    fill([("New", None, "words that nobody else has")])
    found = run_json("explain", "New", "--model", model)
    assert any(
        term["name"].startswith("wc") and len(term["name"]) == 5 for term in found["terms"][:5]
    )
    telling, idle = found["pages"]
    assert telling["weight"] > 20 * abs(idle["weight"])
    assert f"{model} predicts jazz for New" in run("explain", "New", "--model", model).stdout


def test_telling_terms_and_doubts():
    rows = [(name, genre, f"{text} {genre}ish") for name, genre, text in ROWS]
    fill([*rows, ("Wrong", "punk", NEW_JAZZ + " jazzish")])
    assert run_json("terms", "-n", 1) == [
        {"genre": g, "terms": [f"{g}ish"]} for g in ("folk", "jazz", "punk")
    ]
    assert [(d["artist"], d["predicted"]) for d in run_json("doubts")] == [("Wrong", "jazz")]


def test_names_stay_text_in_the_terminal():
    name = "Loud [/b] \x1b[31m:smile: Club"
    fill([*ROWS, (name, "[red]x", ROWS[0][2] + " too")])
    shown = run("neighbours", "Artist 000").stdout + run("evaluate", "--model", "nb").stdout
    assert "Loud [/b] \ufffd[31m:smile: Club" in shown
    assert "[red]x" in shown
    assert "\x1b" not in shown
