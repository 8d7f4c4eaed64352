from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genretui.analysis.vocabulary import count_texts, prepare
from genretui.core.errors import OptionError
from genretui.core.settings import Settings, TextOptions
from genretui.text import chunks
from genretui.text.tokens import tokens
from tests.engine import slow


def terms(*texts, genre="x", **options):
    """Those of the first text."""
    settings = Settings(text=TextOptions(**options))
    counted = count_texts(texts, settings.text)
    counted = prepare(counted, texts, [[genre]] * len(texts), settings).counted
    row = counted.counts[[0]]
    return {
        counted.terms[column]: count for column, count in zip(row.indices, row.data, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AC/DC's 2nd a_b", "ac dc s 2nd a b"),
        ("Motörhead Moto\u0308rhead STRAẞE İstanbul", "motorhead motorhead strasse istanbul"),
        ("ＡＢＢＡ ﬁve x²", "abba five x2"),
        ("Цой हिन्दी 방탄소년단", "цой हिन्दी 방탄소년단"),
        ("夜明けの電車、歌 JPOP界", "夜明 明け けの の電 電車 歌 jpop 界"),
        ("ｷﾞﾀｰ ไทย", "ギタ ター ไท ทย"),
        ("? ! – 🎸", ""),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == slow.tokens(text) == expected.split()


@given(st.lists(st.text() | st.text("aZ9 <=>'\u0301\u0338\u00a0é–音かー\n") | st.text("ab ")))
def test_the_quick_count_is_the_count_of_the_tokens(texts):
    with patch.object(chunks, "_GROUP_BYTES", 20):
        counted = count_texts(texts, TextOptions())
    rows = [Counter(dict(zip(counted.terms, row, strict=True))) for row in counted.counts.toarray()]
    assert rows == [Counter(tokens(text)) for text in texts]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"stop_words": "english"}, "the song of songs", "song,songs"),
        ({"stop_words": "de"}, "das Lied", "lied"),
        ({"stop_words": "2"}, "c c b a d", "b,d"),
        ({"stop_words": "none"}, "the end", "the,end"),
        ({"numbers": "drop"}, "U2 sold 12 on 3 May 1991", "u2,sold,on"),
        (
            {"numbers": "fold"},
            "1991-05-03, May 3, 1991; 1984, 80s, 3rd may",
            "<date>,<date>,<year>,<decade>,<date>",
        ),
        ({"numbers": "fold"}, "we may sell 40", "we,may,sell,<number>"),
        ({"stem": "porter"}, "generously singing", "gener,sing"),
        ({"stem": "english"}, "generously singing", "generous,sing"),
        ({"lemmas": "en"}, "mice sang", "mouse,sing"),
        ({"word_ngrams": 2}, "new wave–band", "new,wave,band,new wave,wave band"),
        (
            {"word_ngrams": 2, "stop_words": "en", "stem": "porter"},
            "the rolling stones",
            "roll,stone,roll stone",
        ),
        ({"char_ngrams": 3}, "pop a", "_po,pop,op_,_a_"),
        ({"hide_genres": True, "genre": "Hip-Hop"}, "hip hop hiphop beats", "beats"),
        ({"hide_genres": True, "genre": "blues", "stem": "porter"}, "blue blues note", "note"),
    ],
)
def test_options(options, text, expected):
    assert terms(text, **options) == Counter(expected.split(","))


def test_minimum_document_frequency():
    assert terms("a a b", "b c", min_df=2) == {"b": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_stop_words_from_a_file_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "stop.txt").write_bytes("Café\r\nband\r\n".encode(encoding))
    assert terms("café band song", stop_words=str(tmp_path / "stop.txt")) == {"song": 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stop_words": "englsh"}, "Did you mean “english”"),
        ({"stem": "portr"}, "Did you mean “porter”"),
        ({"lemmas": "xx"}, "no lemmas"),
        ({"word_ngrams": 99}, "1 to 5"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(OptionError, match=message):
        terms("text", **options)
