import pickle

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils import estimator_checks

from genretui import api
from genretui.core.settings import MODELS
from tests.helpers import topical_rows

_, GENRES, TEXTS = map(list, zip(*topical_rows(90), strict=True))


@pytest.mark.parametrize("model", MODELS)
def test_fit_and_predict(model):
    classifier = api.Classifier(model).fit(TEXTS[:75], GENRES[:75])
    assert classifier.classes_.tolist() == ["folk", "jazz", "punk"]
    assert classifier.score(TEXTS[75:], GENRES[75:]) >= 0.8
    assert classifier.predict_proba(TEXTS[75:]).shape == (15, 3)


def test_scikit_learn_can_drive_it_with_numbers_for_labels():
    numbers = [{"folk": 10, "jazz": 2, "punk": 7}[genre] for genre in GENRES]
    assert cross_val_score(api.Classifier("nb"), TEXTS, numbers, cv=3).mean() > 0.9
    search = GridSearchCV(api.Classifier(), {"model": ["knn1", "auto"]}, cv=3, scoring="f1_macro")
    assert search.fit(TEXTS, numbers).best_score_ > 0.9


def test_several_genres_a_text():
    texts = [*TEXTS, *(f"{a} {b}" for a, b in zip(TEXTS[:-1:3], TEXTS[1::3], strict=True))]
    genres = [[genre] for genre in GENRES] + [["folk", "jazz"]] * 30
    classifier = api.Classifier(multi_label=True).fit(texts[:-1], genres[:-1])
    assert classifier.predict([texts[-1], TEXTS[2]]) == [["folk", "jazz"], ["punk"]]


def test_misuse_is_named():
    with pytest.raises(api.GenretuiError, match="fit before predict"):
        api.Classifier().predict(TEXTS)
    with pytest.raises(NotFittedError):
        api.Classifier().predict_proba(TEXTS)
    with pytest.raises(api.GenretuiError, match="multi_label=True"):
        api.Classifier().fit(TEXTS[:2], [["folk", "jazz"], ["punk"]])
    with pytest.raises(api.GenretuiError, match="two genres"):
        api.Classifier().fit(TEXTS[:2], ["folk", "folk"])


MIXED = [*TEXTS, *(f"{a} {b}" for a, b in zip(TEXTS[::3], TEXTS[1::3], strict=True))]
LISTS = [[genre] for genre in GENRES] + [["folk", "jazz"]] * 30
SHUFFLED = np.random.default_rng(0).permutation(len(MIXED))
MIXED, LISTS = [MIXED[at] for at in SHUFFLED], [LISTS[at] for at in SHUFFLED]


@pytest.mark.parametrize("form", [np.asarray, csr_array, np.ndarray.tolist])
def test_an_indicator_matrix_gives_the_same_answers_as_lists(form):
    binariser = MultiLabelBinarizer().fit(LISTS)
    matrix = form(binariser.transform(LISTS[:100]))
    by_matrix = api.Classifier("sigmoid", multi_label=True).fit(MIXED[:100], matrix)
    by_lists = api.Classifier("sigmoid", multi_label=True).fit(MIXED[:100], LISTS[:100])
    expected = binariser.transform(by_lists.predict(MIXED[100:]))
    assert by_matrix.predict(MIXED[100:]).tolist() == expected.tolist()
    assert by_matrix.classes_.tolist() == [0, 1, 2]


def test_several_genres_a_text_can_be_cross_validated():
    classifier = api.Classifier(multi_label=True)
    matrix = MultiLabelBinarizer().fit_transform(LISTS)
    assert cross_val_score(classifier, MIXED, LISTS, cv=3).mean() > 0.8
    for scoring in ("f1_micro", "average_precision"):
        assert cross_val_score(classifier, MIXED, matrix, cv=3, scoring=scoring).mean() > 0.9


def test_a_search_sets_text_options_one_at_a_time():
    texts = [f"{word}{ending}" for word in ("walk", "jump") for ending in ("ed", "ing", "s", "")]
    genres = ["folk"] * 4 + ["punk"] * 4
    grid = {"text__stem": [None, "porter"], "text__stop_words": [["the"], "none"]}
    search = GridSearchCV(api.Classifier("knn1"), grid, cv=2).fit(texts, genres)
    assert (search.best_params_["text__stem"], search.best_score_) == ("porter", 1)
    assert repr(clone(search.best_estimator_)) == (
        "Classifier(model='knn1', text__stop_words=('the',), text__stem='porter')"
    )


@pytest.mark.parametrize("model", MODELS)
def test_a_fitted_classifier_survives_pickling(model):
    classifier = api.Classifier(model).fit(TEXTS[:30], GENRES[:30])
    expected = classifier.predict_proba(TEXTS[30:40])
    copied = pickle.loads(pickle.dumps(classifier))
    assert copied.predict_proba(TEXTS[30:40]) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:.*(inherit from|Can't test)")
def test_scikit_learns_own_checks():
    """It runs few by itself on an estimator of texts, so the others that need no numbers follow."""
    estimator_checks.check_estimator(api.Classifier())
    for check in (
        estimator_checks.check_estimator_repr,
        estimator_checks.check_estimators_unfitted,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_set_params,
        estimator_checks.check_valid_tag_types,
    ):
        check("Classifier", api.Classifier())
