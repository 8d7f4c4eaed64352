import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score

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
    with pytest.raises(api.GenretuiError, match="two genres"):
        api.Classifier().fit(TEXTS[:2], ["folk", "folk"])
