import numpy as np
import pytest

from genretui import api
from genretui.core.errors import OptionError
from genretui.engine.likeness.naming import count_namings
from tests.helpers import add_page, make_library, topical_rows

ROWS = [
    ("Grave Idol", "Metal", "Grave Idol is a doom metal band from Umeå, like Slow Anvil."),
    ("Slow Anvil", None, "Slow Anvil is a doom metal band from Umeå with crushing riffs."),
    ("Iron Moor", None, "Iron Moor is a death metal band with crushing riffs and growls."),
    ("Ada Quill", "Pop", "Ada Quill is a pop singer who won Idol. The Idol jury loved her songs."),
    ("Bo Reed", None, "Bo Reed is a pop singer whose songs topped the charts after Idol."),
    ("Tin Trio", None, "Tin Trio is a jazz band that plays bebop on saxophone and piano."),
    ("Mute", "Jazz", None),
]


def analysis_of(tmp_path, rows=ROWS, name="l.db"):
    return api.Analysis(make_library(tmp_path / name, rows))


def test_artists_are_alike_by_their_music_and_not_by_their_names(tmp_path):
    found = analysis_of(tmp_path).similar("grave idol")
    assert [other.artist for other in found.similar[:2]] == ["Slow Anvil", "Iron Moor"]
    assert found.similar[0].reasons[0].startswith("both Doom Metal")
    assert found.similar[0].reasons[1] == "Grave Idol names them"
    assert "umea" in found.similar[0].reasons[2]
    assert found.similar[1].reasons[0] == "both Metal"
    assert not any("words" in r and "idol" in r for other in found.similar for r in other.reasons)
    scores = [other.score for other in found.similar]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1


def test_one_answer_is_the_same_alone_among_all_and_from_the_cache(tmp_path):
    analysis = analysis_of(tmp_path)
    together = list(analysis.similar_to_each())
    again = api.Analysis(analysis.library, lazy=True)
    assert [again.similar(each.artist) for each in together] == together
    assert again.similar("Mute").reason == "no text pages"


def test_labels_and_the_order_of_adding_play_no_part(tmp_path):
    def scores(analysis):
        return [[(s.artist, s.score) for s in each.similar] for each in analysis.similar_to_each()]

    unlabelled = [(name, None, text) for name, _, text in reversed(ROWS)]
    assert scores(analysis_of(tmp_path)) == scores(analysis_of(tmp_path, unlabelled, "other.db"))


def test_a_new_page_is_seen(tmp_path):
    analysis = analysis_of(tmp_path)
    assert not analysis.similar("Mute").similar
    add_page(analysis.library, "Mute", "Mute is a bebop quartet, led by a jazz saxophone player.")
    assert analysis.refreshed().similar("Mute").similar[0].artist == "Tin Trio"


def test_texts_that_are_not_about_music_are_alike_by_their_words(tmp_path):
    analysis = analysis_of(tmp_path, topical_rows())
    found = list(analysis.similar_to_each(k=5))
    assert np.mean([s.genres == each.genres for each in found for s in each.similar]) > 0.9
    assert not any(r.startswith("both") for each in found for s in each.similar for r in s.reasons)
    points = analysis.map()
    places = np.array([(point.x, point.y) for point in points])
    nearest = np.argsort(np.linalg.norm(places[:, None] - places, axis=2), axis=1)[:, 1]
    assert np.mean([p.genre == points[n].genre for p, n in zip(points, nearest, strict=True)]) > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("texts", [[], [None], ["jazz"], ["aa", "bb"], ["aa bb"] * 3, ["", "東京"]])
def test_tiny_libraries_get_answers(tmp_path, texts):
    analysis = analysis_of(tmp_path, [(f"Act {n}", None, text) for n, text in enumerate(texts)])
    found = list(analysis.similar_to_each())
    assert len(found) == len(texts)
    assert all(bool(each.similar) != bool(each.reason) for each in found)
    assert all(each.similar for each in found) == (texts in ([], ["aa bb"] * 3))
    assert len(analysis.map()) == sum(map(bool, texts))
    with pytest.raises(OptionError):
        analysis.similar_to_each(k=0)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("They toured with Lantern and the Glass Herons.", {"Lantern (band)", "The Glass Herons"}),
        ("She covered Björn & Bo's hit.", {"Bjorn and Bo"}),
        ("He lit a lantern. Lantern oil was dear.", set()),
        ("Born in Lantern, he read Green Lantern and Lantern Weekly.", set()),
        ('Her song "Paper, Lantern" said Yes to all.', set()),
    ],
)
def test_names_are_told_from_words_places_and_titles(text, named):
    names = ["Asker", "Lantern (band)", "The Glass Herons", "Bjorn and Bo", "Yes"]
    counts = count_namings([text, "", "", "", ""], names, common={"yes"})
    assert {names[column] for column in counts.indices} == named
