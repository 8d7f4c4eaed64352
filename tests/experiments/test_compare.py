import csv
import json
from pathlib import Path
from statistics import fmean, stdev
from xml.etree import ElementTree

import pandas as pd
import pytest

from genretui import api
from genretui.core.errors import NotEnoughDataError
from genretui.core.pages import Origin, Outcome, Page
from tests.helpers import make_library, run, run_json, topical_rows, word

GRID = ("--model", "knn7,nb", "--stem", "none,porter", "--stop-words", "default,5")


def test_each_run_is_what_evaluate_gives(library):
    found = run_json("compare", *GRID)
    assert (len(found["runs"]), len(found["comparisons"])) == (8, 28)
    for each in found["runs"]:
        settings = each["settings"]
        options = ["--stem", settings["stem"] or "none"]
        options += ["--stop-words", settings["stop_words"]] if settings["stop_words"] else []
        [result] = run_json("evaluate", "--model", each["model"], *options)["results"]
        assert all(each[key] == result[key] for key in ("protocol", "accuracy", "macro_f1"))
    assert len({each["accuracy"] for each in found["runs"]}) > 1


def test_paired_tests_use_one_protocol(library):
    models = ("--model", "knn1,softmax")
    [pair] = run_json("compare", *models)["comparisons"]
    assert [pair] == run_json("evaluate", *models)["comparisons"]
    assert pair["protocol"] == "10-fold"


def test_repeats_give_the_mean_and_spread_of_the_seeds(library):
    alone = [
        run_json("evaluate", "--model", "knn1", "--folds", 10, "--seed", seed)["results"][0]
        for seed in (4, 5, 6)
    ]
    accuracies = [result["accuracy"] for result in alone]
    options = ("--model", "knn1", "--seed", 4, "--repeats", 3)
    [compared] = run_json("compare", *options)["runs"]
    [evaluated] = run_json("evaluate", *options)["results"]
    for figures in (compared, evaluated["over_repeats"]):
        assert (figures["accuracy"], figures["accuracy_sd"]) == (
            fmean(accuracies),
            stdev(accuracies),
        )
    folds = {p["artist"]: p["fold"] for p in alone[1]["predictions"]}
    assert compared["repeats"][1]["folds"] == folds != compared["repeats"][0]["folds"]
    assert set(folds.values()) == set(range(1, 11))
    assert " ± " in run("evaluate", *options).stdout


def test_a_learning_curve_tests_the_artists_that_it_does_not_learn_from(library):
    experiment = api.Analysis(library).compare("knn7,auto", 2, labels=[1, 10, "all"])
    table = pd.DataFrame(experiment.records()).query("model == 'knn7'")
    assert table["artists"].tolist() == [42, 15, 45]
    assert table["accuracy"].iloc[0] < table["accuracy"].iloc[1]
    tested = [{p.artist for p in result.predictions} for result in experiment.runs[0].repeats]
    assert tested[0] != tested[1]
    assert len(repr(experiment)) < 100


def test_pages_can_be_chosen_by_number_and_origin():
    with api.Library("l.db", create=True) as library:
        for number, genre in enumerate(["jazz", "punk"] * 3):
            artist = library.artists.add(f"Act {number}", [genre])
            # The link comes first, and only it gives the genre away.
            texts = {
                Origin.LINK: f"{genre} {genre} x{number}",
                Origin.ARTICLE: f"pair{number // 2} y{number}",
            }
            for origin, text in texts.items():
                page = library.pages.store(Page(body=text.encode(), content_type="text/plain"))
                library.pages.link(artist, page, origin, Outcome.KEPT)
        analysis = api.Analysis(library)
        for lists, expected in [
            ({"pages": [1, 2]}, [0, 1]),
            ({"origin": ["article", "link", "all", "article+search"]}, [0, 1, 1, 0]),
        ]:
            runs = analysis.compare("knn1", **lists).runs
            assert [each.mean("accuracy") for each in runs] == expected


def test_the_table_in_every_format(library):
    outputs = [word for name in ("t.csv", "t.md", "t.tex", "t.svg") for word in ("-o", name)]
    printed = run("compare", *GRID, "--repeats", 2, *outputs).stdout
    assert "45 of 45 artists" in printed and printed.count("10-fold") == 8
    for kind, name in [("csv", "t.csv"), ("markdown", "t.md"), ("latex", "t.tex")]:
        text = run("compare", *GRID, "--repeats", 2, f"--{kind}").stdout
        assert text == Path(name).read_text(encoding="utf-8")
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert [row["stem"] for row in rows] == ["none"] * 4 + ["porter"] * 4
    latex = Path("t.tex").read_text()
    assert latex.count(r"\\") == 9 and r"\% $\pm$" in latex and latex.isascii()
    assert "stem porter, stop words 5" in "".join(ElementTree.parse("t.svg").getroot().itertext())
    run("compare", *GRID, *outputs)  # Its own outputs may be replaced.


@pytest.mark.parametrize("name", ["paper.md", "paper.tex", "paper.csv", "paper.svg"])
def test_no_other_file_is_replaced(library, name):
    Path(name).write_text("My thesis")
    assert "--force" in run("compare", "--model", "nb", "-o", name, status=1).output
    assert Path(name).read_text() == "My thesis"


@pytest.mark.parametrize(
    "options",
    ["--stem none,klingon", "--min-df 1,x", "--labels 0", "--origin moon", "-o a.docx", "--rate 1"],
)
def test_a_wrong_value_is_a_usage_error(library, options):
    assert "Error" in run("compare", "--model", "nb", *options.split(), status=2).output


def test_a_test_set_is_scored_as_classify_would(library):
    rows = [(f"New {n}", g.upper(), text) for n, g, text in topical_rows(9, seed=1, length=25)]
    rows.append(("Lone", "polka", rows[0][2]))
    lines = (json.dumps({"artist": n, "genres": [g], "content": text}) for n, g, text in rows)
    Path("test.jsonl").write_text("\n".join(lines))
    revision = library.revision
    found = run_json("evaluate", "--test", "test.jsonl", "--model", "knn7,nb,auto")
    assert library.revision == revision
    assert {result["protocol"] for result in found["results"]} == {"test set"}
    for result in found["results"][:2]:
        answers = api.Analysis(library).classify_texts({n: t for n, _, t in rows}, result["model"])
        expected = {answer.artist: answer.predicted[0] for answer in answers}
        assert {p["artist"]: p["predicted"] for p in result["predictions"]} == expected
        assert result["genres"] == ["folk", "jazz", "polka", "punk"]
        assert result["accuracy"] == fmean(expected[n] == g.lower() for n, g, _ in rows)


def test_a_test_artist_is_never_learnt_from(library):
    name, _, text = topical_rows(length=25)[0]
    library.artists.relabel(name, ["polka"])
    Path("test.jsonl").write_text(json.dumps({"artist": name, "genre": "polka", "content": text}))
    [result] = run_json("evaluate", "--test", "test.jsonl", "--model", "knn1")["results"]
    assert result["accuracy"] == 0
    assert "not learnt from: 1" in result["notes"][-1]


@pytest.mark.parametrize("options", ["--min-df 2", "--stop-words 20"])
def test_a_test_set_has_no_say_in_the_vocabulary(library, options):
    text = " ".join(word(2000 + number) for number in range(20))
    Path("test.jsonl").write_text(json.dumps({"artist": "New", "genre": "jazz", "content": text}))
    found = run_json("evaluate", "--test", "test.jsonl", "--model", "knn1", *options.split())
    assert (found["evaluated"], found["results"][0]["accuracy"]) == (1, 1)


def test_a_test_set_gets_the_same_word_test(tmp_path):
    rows = [("A", "jazz", "cafe cafe"), ("B", "punk", "loud fast")]
    ours = make_library(tmp_path / "a.db", rows)
    theirs = make_library(tmp_path / "b.db", [("C", "punk", "café café café loud")])
    settings = api.Settings(text=api.TextOptions(words="ascii", stop_words="none"))
    assert api.Analysis(ours, settings).evaluate_on(theirs, "nb").results[0].accuracy == 1


def test_too_little_to_learn_from_is_blamed_on_its_cause(library):
    analysis = api.Analysis(library)
    with pytest.raises(NotEnoughDataError, match="With origin release: It takes"):
        analysis.compare("nb", origin=["all", "release"])
    with pytest.raises(NotEnoughDataError, match="never learnt from"):
        analysis.evaluate_on(library, "nb")
