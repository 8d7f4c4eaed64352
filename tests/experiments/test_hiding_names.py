import pytest

from genretui import api
from tests.helpers import make_library

ROWS = [
    ("Billy Idol", "punk", "billy idol sneers idols loud riff"),
    ("Kelly Ash", "pop", "kelly won idol with a ballad"),
    ("Tin Choir", "punk", "tin choir plays a loud riff"),
    ("Odd Hours", "pop", "odd hours sing a ballad for billy"),
]


def terms_of(analysis, name):
    data = analysis.dataset
    return {data.terms[column] for column in data.counts[[data.names.index(name)]].indices}


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({}, {"sneers", "idols", "loud", "riff"}),
        ({"stem": "porter"}, {"sneer", "loud", "riff"}),
        ({"stem": "porter", "word_ngrams": 2}, {"sneer", "loud", "riff", "loud riff"}),
    ],
)
def test_an_artist_loses_its_own_name_and_no_other(tmp_path, options, left):
    with make_library(tmp_path / "l.db", ROWS) as library:
        settings = api.Settings(text=api.TextOptions(hide_names=True, **options))
        analysis = api.Analysis(library, settings)
        assert terms_of(analysis, "Billy Idol") == left
        assert "idol" in terms_of(analysis, "Kelly Ash")
        assert [n.artist for n in analysis.neighbours("Billy Idol").neighbours] == ["Tin Choir"]
