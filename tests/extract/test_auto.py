import numpy as np
import pytest

from genretui.extract.auto import WEIGHTS
from genretui.extract.main_text import extract, extract_many
from tests.extract.pages import (
    CLUTTER,
    COMMENT,
    MENU,
    PROSE,
    fan_site,
    lines,
    magazine,
    paragraphs,
    plain_divs,
)

ENGLISH = PROSE["en"]
LAYOUTS = {
    "magazine": lambda texts: magazine(paragraphs(texts)),
    "fan site": fan_site,
    "plain divs": plain_divs,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("language", PROSE)
@pytest.mark.parametrize("count", [1, 3])
def test_prose_is_kept_and_clutter_dropped(layout, language, count):
    texts = PROSE[language][:count]
    found = lines(LAYOUTS[layout](texts))
    assert [line for line in found if line in texts] == texts
    assert [word for word in CLUTTER if word in " ".join(found)] == []


def test_news_loses_its_headline_byline_captions_and_pointers():
    article = f"""<p>{ENGLISH[0]}</p>
    <figure><img src=a.jpg><figcaption>The band on the pier, a week before the storm took the
    boathouse and most of their amplifiers.</figcaption></figure><p>{ENGLISH[1]}</p>
    <p><b>Read more:</b> <a href=/x>Why every band now wants a boathouse</a></p>
    <p><span class="photo-credit">All pictures are by courtesy of the label.</span></p>
    <p>{ENGLISH[2]}</p>"""
    assert lines(magazine(article)) == ENGLISH


def test_captions_stay_where_they_are_the_text():
    figures = "".join(f"<figure><img><figcaption>{t}</figcaption></figure>" for t in ENGLISH)
    assert set(ENGLISH) <= set(lines(magazine(figures)))


def test_an_interview_keeps_its_short_questions_and_answers():
    turns = ["Why a boathouse?", ENGLISH[0], "Was it cold?", "Very.", "And then?", ENGLISH[1]]
    assert lines(magazine(paragraphs([ENGLISH[2], *turns]))) == [ENGLISH[2], *turns]


def test_a_long_thread_of_comments_does_not_displace_a_short_post():
    thread = "".join(f"<li><p>{number}. {COMMENT}</p></li>" for number in range(60))
    html = f"<article><p>{ENGLISH[0]}</p></article><ol class=comment-list>{thread}</ol>"
    assert lines(html) == ENGLISH[:1]


def test_teasers_after_an_article_are_dropped():
    teasers = "".join(
        f"<article><h3><a href=/{n}>Story {n}</a></h3><p>Another band did something quite"
        f" remarkable this week, and did it {n} times over.</p></article>"
        for n in range(2, 5)
    )
    story = f"<article><h1>Quillfire</h1>{paragraphs(ENGLISH)}</article>"
    assert lines(f"<main>{story}<section><h2>More</h2>{teasers}</section></main>") == ENGLISH


def test_a_list_of_albums_is_kept_to_its_end():
    albums = ["Ink and Ashes (1990)", "Slow Hall (1991)", "North Road (1992)"]
    items = "".join(f"<li>{album}</li>" for album in albums)
    html = f"""<nav><ul>{MENU}</ul></nav><main><h1>Quillfire</h1>{paragraphs(ENGLISH[:2])}
    <h2>Albums</h2><ul>{items}</ul></main><footer><p>© 2021. All rights reserved.</p></footer>"""
    assert lines(html)[-3:] == albums


def test_a_pull_quote_of_part_of_a_paragraph_is_dropped():
    pull_quote = f"<blockquote><p>“{' '.join(ENGLISH[1].split()[:12])}…”</p></blockquote>"
    assert lines(magazine(f"<p>{ENGLISH[0]}</p>{pull_quote}{paragraphs(ENGLISH[1:])}")) == ENGLISH


def test_no_sentence_comes_out_twice():
    pull_quote = f"<blockquote><p>{ENGLISH[0]}</p></blockquote>"
    assert lines(magazine(paragraphs(ENGLISH) + pull_quote)) == ENGLISH


@pytest.mark.parametrize(
    "html",
    [
        "A jazz trio.",
        "<p>A jazz trio.</p>",
        "<h1>Quillfire</h1><p>A jazz trio.</p>",
        "<h1>A jazz trio.</h1>",
        "<footer>A jazz trio.</footer>",
        "<form><div class=sidebar>A jazz trio.</div></form>",
        f"<nav><ul>{MENU}</ul></nav><p>A jazz trio.</p><footer>© 2021</footer>",
        f"<ul>{MENU}</ul><h1>Quillfire</h1><div>A jazz trio.</div>",
    ],
)
def test_a_short_page_is_never_empty(html):
    assert "A jazz trio." in lines(html)


def test_a_menu_that_is_never_closed_does_not_swallow_the_article():
    assert set(ENGLISH) <= set(lines(f"<nav><ul>{MENU}</ul><div>{paragraphs(ENGLISH)}</div>"))


def test_dropped_blocks_are_listed_too():
    page = extract(magazine(paragraphs(ENGLISH)).encode(), "text/html")
    assert page.title == "Quillfire: Ink and Ashes | The Stylus"
    dropped = [block.text for block in page.blocks if not block.kept]
    assert "Home Reviews Interviews Tickets Shop Contact" in dropped
    assert COMMENT in dropped


def test_a_result_does_not_depend_on_its_batch():
    pages = [(fan_site(texts).encode(), "text/html") for texts in PROSE.values()]
    assert extract_many(pages) == [extract(*page) for page in pages]


def test_the_weights_are_a_small_file_of_numbers():
    assert len(WEIGHTS.read_bytes()) < 200_000
    with WEIGHTS.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} == {"f", "i"}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("last", ["Amen.", "Recommended.", "8/10", "Fin"])
@pytest.mark.parametrize("count", [1, 3])
def test_a_very_short_last_line_is_kept(layout, last, count):
    assert lines(LAYOUTS[layout]([*ENGLISH[:count], last]))[-1] == last
