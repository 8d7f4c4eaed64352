"""Each answer is worked out again from `explain --json` alone, as a student would."""

import math
import os
from collections import Counter

import pytest

from genretui import api
from genretui.core.settings import MODELS
from tests.engine import slow
from tests.helpers import make_library, run, run_json, topical_rows, word

ROWS = topical_rows(30)
NEW = topical_rows(2, seed=9)[1][2] + " 1959 unheard unheard"


@pytest.fixture(autouse=True)
def library():
    with make_library(os.environ["GENRETUI_LIBRARY"], [*ROWS, ("New", None, NEW)]) as library:
        yield library


@pytest.fixture(params=["held out", "unlabelled", "file"])
def query(request, tmp_path):
    (tmp_path / "page.txt").write_text(f"{NEW} " + "novel " * 40)
    return {
        "held out": ["Artist 001"],
        "unlabelled": ["New"],
        "file": ["--file", tmp_path / "page.txt"],
    }[request.param]


@pytest.fixture(params=[[], ["--all-terms"], ["--term", word(2001), "--term", "absent"]])
def explain(request, query):
    def explained(model, *options):
        found = run_json("explain", *query, "--model", model, *options, *request.param)
        [answer] = run_json("classify", *query, "--model", model, *options)
        assert found["answer"]["scores"] == answer["scores"]
        return found["arithmetic"], found["answer"]

    return explained


def normalised(log_scores):
    odds = {
        genre: math.exp(score - max(log_scores.values())) for genre, score in log_scores.items()
    }
    return {genre: odd / sum(odds.values()) for genre, odd in odds.items()}


def test_knn(explain):
    numbers, answer = explain("knn5")

    def idf(term):
        return math.log(numbers["collection_size"] / term["df"]) if term["df"] else 0

    def length(document):
        squares = sum((term["tf"] * idf(term)) ** 2 for term in document["terms"])
        return math.sqrt(squares + document["other_terms"]["squared_weights"])

    votes, summed = Counter(), Counter()
    for other in numbers["neighbours"]:
        dot = sum(term["query_tf"] * term["tf"] * idf(term) ** 2 for term in other["terms"])
        cosine = (dot + other["other_terms"]["products"]) / length(other) / length(numbers["query"])
        assert cosine == pytest.approx(other["cosine"], abs=1e-9)
        votes[other["genre"]] += 1
        summed[other["genre"]] += cosine
    assert {v["genre"]: v["summed_cosine"] for v in numbers["votes"]} == pytest.approx(summed)
    winner = max(votes, key=lambda genre: (votes[genre], summed[genre]))
    assert ([winner], votes[winner] / 5) == (answer["predicted"], answer["confidence"])


def test_naive_bayes(explain):
    numbers, answer = explain("nb")
    scores = {}
    for row in numbers["genres"]:
        genre, denominator = row["genre"], row["total_words"] + numbers["vocabulary_size"]
        scores[genre] = (
            math.log(row["artists"] / numbers["collection_size"])
            + numbers["other_terms"]["addends"][genre]
            + sum(
                term["tf"] * math.log((term["counts"][genre] + 1) / denominator)
                for term in numbers["terms"]
                if "left_out" not in term
            )
        )
        assert scores[genre] == pytest.approx(row["log_score"], abs=1e-8)
    assert normalised(scores) == pytest.approx(answer["scores"], abs=1e-8)


@pytest.mark.parametrize("model", ["softmax", "sigmoid", "perceptron"])
def test_linear_models(explain, model):
    numbers, answer = explain(model, "--epochs", 5)
    z = {
        r["genre"]: r["bias"] + numbers["other_terms"]["addends"][r["genre"]]
        for r in numbers["genres"]
    }
    for term in numbers["terms"]:
        x = (1 + math.log(term["tf"])) * term["idf"] / numbers["length"] if term["tf"] else 0
        z = {genre: total + term["weights"][genre] * x for genre, total in z.items()}
    if numbers["activation"] == "sigmoid":
        scores = {genre: 1 / (1 + math.exp(-value)) for genre, value in z.items()}
    else:
        scores = normalised(z)
    assert scores == pytest.approx(answer["scores"], abs=1e-8)


@pytest.mark.parametrize("model", ["knn1", "nb", "softmax"])
def test_all_terms_leaves_no_subtotal(model):
    numbers = run_json("explain", "New", "--model", model, "--all-terms")["arithmetic"]
    sides = [numbers["query"], *numbers["neighbours"]] if model == "knn1" else [numbers]
    assert all(side["other_terms"]["count"] == 0 for side in sides)


def test_against_an_artist_that_is_no_neighbour():
    collection = slow.collection_of(ROWS)
    others, (_, query) = slow.without(collection, "Artist 001"), collection["Artist 001"]
    farthest, cosine = slow.neighbours(others, query)[-1]
    explain = ("explain", "Artist 001", "--against", farthest, "--model")
    against = run_json(*explain, "knn1")["arithmetic"]["against"]
    assert (against["artist"], against["cosine"]) == (farthest, pytest.approx(cosine, abs=1e-9))
    assert f"Against {farthest}: cosine" in run(*explain, "knn1").stdout
    assert "knn7" in run(*explain, "nb", status=2).stderr


def test_a_term_is_read_as_the_model_reads_it_and_says_why_it_is_left_out():
    typed = ["--term", "Unheards", "--term", "1959", "--term", word(1), "--term", "absent"]
    explain = ("explain", "New", "--model", "nb", "--stem", "porter", *typed)
    terms = run_json(*explain)["arithmetic"]["terms"]
    assert [(term["term"], term.get("left_out")) for term in terms] == [
        ("unheard", None),
        ("1959", "it has a digit"),
        (word(1), "it is a stop word"),
        ("absent", "no document has it"),
    ]
    assert "it is a stop word" in run(*explain).stdout


@pytest.mark.parametrize("model", ["knn30", "nb", "softmax", "auto"])
def test_terms_of_another_genre_are_against_the_answer(library, model):
    folk = [word(1000 + number) for number in range(150)]
    text = " ".join([*folk[:40], *(word(2000 + number) for number in range(150))] * 2)
    settings = api.Settings(text=api.TextOptions(stop_words="none"))
    found = api.Analysis(library, settings).explain("Mixed", model, text=text)
    answer_is_jazz = found.answer.predicted == ("jazz",)
    assert all(term.weight < 0 for term in found.terms_against)
    assert (found.terms_against[0].name in folk) == answer_is_jazz


@pytest.mark.parametrize("folds", [None, 4])
@pytest.mark.parametrize("model", MODELS)
def test_the_evaluation_classify_and_explain_give_one_answer(tmp_path, model, folds):
    rows, settings = topical_rows(21, length=12), api.Settings(folds=folds)
    library = make_library(tmp_path / "short.db", rows)
    fresh = api.Analysis(library, settings)
    explained = [fresh.explain(name, model).answer for name, _, _ in rows[:4]]
    analysis = api.Analysis(library, settings)
    evaluated = analysis.evaluate(model).results[0].predictions
    classified = analysis.classify([name for name, _, _ in rows], model)
    for answers in (explained, classified):
        pairs = [pair for pair in zip(answers, evaluated, strict=False) if pair[0].predicted]
        assert len(pairs) >= 3
        for answer, expected in pairs:
            assert (answer.predicted, answer.correct) == (expected.predicted, expected.correct)
            assert answer.confidence == pytest.approx(expected.confidence, abs=1e-6)
