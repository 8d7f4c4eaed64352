"""The pass that all methods share, seen through `all`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genretui.core.errors import OptionError
from genretui.extract.main_text import extract
from tests.extract.pages import PROSE, lines, magazine, paragraphs

METHODS = ("auto", "all", "fusion", "density", "words")
ENGLISH = PROSE["en"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><b>M</b>otör<i>head</i>'s <a href=x>guitar</a>s</p>", ["Motörhead's guitars"]),
        ("<p><span>Q</span><span>uill</span><wbr>fi&shy;re</p>", ["Quillfire"]),
        ("<p><b>Mc</b>Cartney, 1<sup>st</sup></p>", ["McCartney, 1st"]),
        ("<p>Moto\u0308rhead</p>", ["Motörhead"]),
        ("<p>夜明けの<b>電車</b></p>", ["夜明けの電車"]),
        ("<p><ruby>演歌<rp>(</rp><rt>えんか</rt><rp>)</rp></ruby>です</p>", ["演歌です"]),
        ("<div>one<p>two</p>three<br>four</div>", ["one", "two", "three", "four"]),
        ("<table><tr><td>one<td>two<tr><th>three</table>", ["one", "two", "three"]),
        ("<ul><li>one<ul><li>two</ul><li>three</ul>", ["one", "two", "three"]),
        ("<a href=x>one<div>two</div></a>three", ["one", "two", "three"]),
        ("<p><a href=x>folk</a><a href=y>rock</a></p>", ["folk rock"]),
        ("<p><b>Mc</b><i>Cartney</i></p>", ["McCartney"]),
        ("<p><span>Genre</span><span>Folk</span></p>", ["Genre Folk"]),
        ("<p>one<img>two<svg><text>no</text></svg>three</p>", ["one two three"]),
        ("<p>one \n\t&nbsp;two</p><p>&nbsp;</p><p>\u200b</p>", ["one two"]),
        ("<p>one<sup><a href=#1>[1]</a></sup> two</p>", ["one two"]),
        ("<p>guitars<sup><a href=#fn1>1</a></sup> in 9 m<sup>2</sup></p>", ["guitars in 9 m2"]),
        ("<p><a href=x>東京</a><a href=y>公演</a></p>", ["東京公演"]),
    ],
)
def test_words_are_neither_glued_nor_split(html, expected):
    assert lines(html, "all") == expected


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>no</script>",
        "<style>no</style>",
        "<!-- no -->",
        "<noscript>no</noscript>",
        "<template><p>no</p></template>",
        "<select><option>no</select>",
        "<iframe>no</iframe>",
        "<p hidden>no</p>",
        '<div style="DISPLAY: none"><p>no</p></div>',
        '<span class="sr-only">no</span>',
    ],
)
def test_what_a_reader_never_sees_is_left_out(unseen):
    assert lines(f"<p>yes</p>{unseen}", "all") == ["yes"]


@pytest.mark.parametrize("tag", ["noscript", "div hidden", "div style='display:none'"])
def test_a_page_that_waits_for_a_script_is_read(tag):
    assert lines(f"<p>Loading</p><{tag}>{paragraphs(ENGLISH)}", "all") == ["Loading", *ENGLISH]


def test_xhtml_that_closes_a_script_in_its_start_tag_is_read():
    assert lines('<head><script src="a.js"/></head><body><p>yes</p></body>') == ["yes"]


def test_a_closed_tab_is_read():
    assert lines("<p>one</p><div role=tabpanel hidden>two</div>", "all") == ["one", "two"]


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title> Ink &amp;\n Ashes </title><h1>Other</h1>", "Ink & Ashes"),
        ("<svg><title>Logo</title></svg><h1>Ink</h1>", "Ink"),
        ("<p>Text</p>", ""),
    ],
)
def test_title(html, title):
    assert extract(html.encode(), "text/html").title == title


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b'<meta charset="windows-1252"><p>Mot\xf6rhead', "text/html"),
        (b"<p>Mot\xf6rhead", "TEXT/HTML; charset=latin-1"),
        ('<meta charset="windows-1252"><p>Motörhead'.encode(), "text/html; charset=utf-8"),
        ("<p>Motörhead".encode("utf-16"), "text/html"),
        ('<?xml version="1.0" encoding="UTF-8"?><p>Motörhead'.encode(), "application/xhtml+xml"),
        (b"Mot\xf6rhead", "text/plain"),
    ],
)
def test_encodings(body, content_type):
    assert extract(body, content_type).text == "Motörhead"


def test_plain_text_gives_itself_and_other_types_nothing():
    assert extract(b"a <b>\n\n  c", "text/plain").text == "a <b>\n\n  c"
    assert extract(b"<p>text</p>", "application/pdf").blocks == ()


def test_an_unknown_method_is_refused():
    with pytest.raises(OptionError, match="fusion"):
        extract(b"", "text/html", "fussion")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("html", ["", " ", "<frameset><frame src=a></frameset>", "<p><img></p>"])
def test_a_page_without_text_has_no_blocks(html, method):
    assert extract(html.encode(), "text/html", method).blocks == ()


def test_a_truncated_page_keeps_what_arrived():
    html = magazine(paragraphs(ENGLISH))
    assert lines(html[: html.index(ENGLISH[2])] + '<a href="/ne') == ENGLISH[:2]


@pytest.mark.parametrize("tags", ["<div>", "<b>", "<table><tr><td>", "<a href=x><div>", "<nav>"])
def test_text_under_100_000_nested_tags_is_found(tags):
    assert lines(tags * 100_000 + ENGLISH[0]) == ENGLISH[:1]


def test_a_page_of_ten_megabytes_is_read_to_its_end():
    texts = [f"{ENGLISH[number % 3]} That was take {number}." for number in range(56_000)]
    html = magazine(paragraphs(texts))
    assert len(html) > 10_000_000
    assert lines(html) == texts


TAGS = ("a", "b", "br", "div", "figcaption", "h1", "img", "li", "nav", "p", "table", "td", "ul")
SOUP = st.lists(
    st.sampled_from(
        [*(f"<{tag}>" for tag in TAGS), *(f"</{tag}>" for tag in TAGS), *["word"] * 12]
    ),
    max_size=60,
)


@given(SOUP)
def test_any_tag_soup_gives_each_word_once(parts):
    parts = [f" w{place} " if part == "word" else part for place, part in enumerate(parts)]
    words = sorted(part.strip() for part in parts if part.startswith(" "))
    for method in METHODS:
        page = extract("".join(parts).encode(), "text/html", method)
        assert sorted(word for block in page.blocks for word in block.text.split()) == words
        if method in ("auto", "all"):
            assert bool(page.text) == bool(words)


@given(st.binary(max_size=200))
def test_any_bytes_are_read(noise):
    assert "Quillfire" in " ".join(lines(paragraphs(ENGLISH) + noise.decode("latin-1"), "auto"))
