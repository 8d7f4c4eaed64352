import random

import pytest

from genretui import api
from genretui.core.settings import MODELS
from tests.helpers import make_library, topical_rows


def evaluate(path, rows, model, **settings):
    with make_library(path, rows) as library:
        return api.Analysis(library, api.Settings(**settings)).evaluate([model]).results[0]


@pytest.mark.parametrize("multi_label", [False, True])
@pytest.mark.parametrize("folds", [0, 4])
@pytest.mark.parametrize("model", MODELS)
def test_an_artists_own_label_never_changes_its_prediction(tmp_path, model, folds, multi_label):
    (name, _, text), *others = topical_rows(13, length=60)
    first, *rest = (
        evaluate(
            tmp_path / f"{genre}.db",
            [(name, genre, text), *others],
            model,
            folds=folds,
            multi_label=multi_label,
        ).predictions[0]
        for genre in ("folk", "punk", "a genre of its own")
    )
    for prediction in rest:
        assert prediction.predicted == first.predicted
        assert prediction.confidence == pytest.approx(first.confidence, abs=1e-4)


@pytest.mark.parametrize("model", MODELS)
def test_true_labels_score_well_and_shuffled_ones_as_chance(tmp_path, model):
    rows = topical_rows(150)
    names, genres, texts = map(list, zip(*rows, strict=True))
    random.Random(1).shuffle(genres)
    assert evaluate(tmp_path / "true.db", rows, model).accuracy > 0.8
    assert (
        evaluate(tmp_path / "shuffled.db", zip(names, genres, texts, strict=True), model).accuracy
        < 0.45
    )


@pytest.mark.parametrize("model", MODELS)
def test_order_and_unlabelled_artists_have_no_effect(tmp_path, model):
    rows = topical_rows(24)
    extra = [(f"{name} too", None, f"{text} novel") for name, _, text in topical_rows(9, seed=5)]
    text = api.TextOptions(stop_words="20", min_df=2)
    alone = evaluate(tmp_path / "a.db", rows, model, text=text)
    assert alone == evaluate(tmp_path / "b.db", [*extra, *reversed(rows)], model, text=text)


def test_accepted_genres_are_never_trained_on_or_scored(tmp_path):
    library = make_library(tmp_path / "l.db", [*topical_rows(12), ("New", None, "wbaab wa wb")])
    before = api.Analysis(library).evaluate()
    library.artists.accept("New", ["polka"])
    after = api.Analysis(library).evaluate()
    assert after.results == before.results
    assert "accepted" in after.skipped[0].reason


def test_artists_that_share_a_page_are_named(tmp_path):
    rows = topical_rows(9)
    library = make_library(tmp_path / "l.db", [*rows, ("Copy", "folk", rows[0][2])])
    assert api.Analysis(library).evaluate(["nb"]).sharing == ("Artist 000", "Copy")
