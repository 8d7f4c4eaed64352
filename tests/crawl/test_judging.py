import pytest

from genretui.core.pages import Page
from genretui.crawl.names import Names
from genretui.crawl.quality.duplicates import is_near_copy, sketch_of
from genretui.crawl.quality.relevance import Topic, off_topic, read, soft_error
from tests.crawl.sites import HTML, prose

COOKIES = "We and our partners use cookies to store personal data. Accept all, or manage options."


def flaw(name, title, text, *, is_cited=True):
    html = f"<title>{title}</title><article><p>{text}</p></article>"
    reading = read(Page(body=html.encode(), content_type=HTML))
    topic = Topic(Names([name]), in_known_language=True)
    return soft_error(reading, topic.names) or off_topic(reading, topic, is_cited=is_cited)


@pytest.mark.parametrize(
    ("name", "title", "text"),
    [
        ("Quillfire", "Review", "Quillfire play thrash metal at full speed."),
        ("Quillfire", "Quillfire live", f"The band was on form. {prose(1)}"),
        ("Quillfire", "Quillfire", f"{COOKIES} Quillfire made an album. {prose(1)}"),
        ("Motörhead", "News", f"MOTORHEAD's tour starts. {prose(1)}"),
        ("Salt & Smoke", "News", f"Salt and Smoke are back. {prose(1)}"),
        ("The Beatles", "News", f"A Beatles song. {prose(1)}"),
        ("AC/DC", "News", f"AC-DC are on tour. {prose(1)}"),
        ("Bob Dylan", "News", f"{prose(1, 40)} Bob Dylan came. Dylan sang. {prose(2, 40)}"),
        ("!!!", "News", f"The band !!! is back. {prose(1)}"),
        ("404", "404 - a band", f"404 made an album. {prose(1)}"),
        ("Cookie Crew", "Cookie Crew", "Cookie Crew rap. Cookie Crew made two albums."),
        ("Quillfire", "Interview", f"“We couldn’t find a drummer,” say Quillfire. {prose(1, 3)}"),
        ("Quillfire", "Review", "Quillfire return with Privacy, an album about consent."),
        (
            "Quillfire",
            "Page Not Found",
            f"Page Not Found<p>Page Not Found is the new album by Quillfire, all riffs. {prose(1)}",
        ),
        ("Quillfire", "Review: Page Not Found", f"Quillfire have made an album. {prose(1, 30)}"),
        ("夜明けの電車", "記事", "新しいバンド夜明けの電車はアルバムを発表した。"),
    ],
)
def test_pages_that_count(name, title, text):
    assert flaw(name, title, text) is None


@pytest.mark.parametrize(
    ("title", "text", "reason"),
    [
        ("Low", "", "has no text"),
        ("low.test", "This domain may be for sale. Related: Low band, Low albums.", "parked"),
        ("404 | Low", f"Low is a band. {prose(1, 30)}", "not found"),
        ("Low", "Sorry, we couldn’t find that. Try other albums by Low.", "not found"),
        ("Low", f"Before you continue to Low and more music. {COOKIES * 20}", "wall"),
        ("Low", "The domain low.test may be for sale. Related: Low albums.", "parked"),
        ("Low", "This domain name has expired. Related: Low albums.", "parked"),
        ("Low", "The requested URL /music/Low was not found on this server.", "not found"),
        ("Low", "The page for the band Low could not be found.", "not found"),
        ("Low", f"Page not found<p>Try the band Low. {prose(1, 30)}", "not found"),
        ("Low", "Low in concert<p>Please log in or register to read this article.", "wall"),
        ("Low", "Low in concert<p>Let us and 842 vendors store data on your device.", "wall"),
        ("News", f"The band played low and slow, below par. {prose(1)}", "does not name"),
        ("News", f"{prose(1, 30)} Low opened the concert. {prose(2, 30)}", "in passing"),
        ("Low", f"A Low is a region of falling air pressure. {prose(1)}", "something else"),
    ],
)
def test_pages_that_do_not(title, text, reason):
    assert reason in flaw("Low", title, text)


def test_a_placeholder_does_not_count():
    assert flaw("Ink Hall", "Ink Hall", "Under construction. Please check back soon.")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("A Moth lays a single egg on a rock.", False),
        (f"A Moth flies at night. {prose(1, 100)} There is a song about one.", False),
        ("Moth have made a second album.", True),
        ("Moth recorded a folk rock single.", True),
    ],
)
def test_a_search_result_must_dwell_on_music(text, counts):
    assert (flaw("Moth", "Moth", text, is_cited=False) is None) is counts


@pytest.mark.parametrize("sentences", [6, 60, 600])
def test_near_copies(sentences):
    text = prose(1, sentences)
    words = text.split()
    edited = " ".join("changed" if place % 30 == 29 else word for place, word in enumerate(words))
    excerpt = " ".join(words[: len(words) // 3])
    quoting = f"{excerpt} {prose(2, sentences)}"
    verdicts = [
        is_near_copy(sketch_of(other), sketch_of(text))
        for other in (text.upper(), edited, excerpt, quoting, prose(2, sentences), "")
    ]
    assert verdicts == [True, True, True, False, False, False]
