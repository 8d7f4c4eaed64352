import socket
import sys

import pytest

from genretui.core.errors import GenretuiError
from genretui.extract.main_text import extract_many
from genretui.extract.vips.browser import BROWSER_VARIABLE, find_chromium
from genretui.extract.vips.layout import TEXT, Box, Layout, Node, box_around
from genretui.extract.vips.segmentation import (
    DOWN,
    VisualBlock,
    segments_of,
    separators,
    visual_blocks,
)
from tests.extract.pages import COMMENT, MENU, PROSE, lines, paragraphs

ENGLISH = PROSE["en"]


def leaf(number, box, tag="p", **style):
    blocks = range(number, number + 1)
    run = Node(TEXT, Box(*box), blocks, inline=True, **style)
    return Node(tag, Box(*box), blocks, children=[run], **style)


def parent(tag, *children):
    blocks = range(children[0].blocks.start, children[-1].blocks.stop)
    return Node(tag, box_around(c.box for c in children), blocks, children=list(children))


@pytest.mark.parametrize(
    ("top", "style", "rules", "weight"),
    [
        (108, {}, [], 2),
        (116, {}, [], 5),
        (160, {}, [], 13),
        (108, {}, [104], 4),
        (108, {"background": "red"}, [], 4),
        (108, {"font_size": 12}, [], 4),
        (108, {"font_size": 24, "tag": "h2"}, [], 8),
    ],
)
def test_separator_weights(top, style, rules, weight):
    nodes = leaf(0, (0, 0, 500, 100)), leaf(1, (0, top, 500, 300), **style)
    [found] = separators([VisualBlock(node, 10) for node in nodes], DOWN, rules)
    assert found.weight == weight


def test_a_tall_block_covers_the_gaps_beside_it():
    nodes = leaf(0, (0, 0, 90, 500)), leaf(1, (100, 0, 500, 90)), leaf(2, (100, 200, 500, 300))
    assert separators([VisualBlock(node, 10) for node in nodes], DOWN, []) == []


def test_a_small_node_stays_whole_until_a_later_round():
    panel = parent("div", leaf(0, (0, 0, 100, 20)), leaf(1, (0, 30, 100, 50)))
    body = parent("body", panel, leaf(2, (0, 100, 900, 500)))
    assert [(b.node.tag, b.coherence) for b in visual_blocks(body, 5000)] == [("div", 8), ("p", 10)]
    assert [b.node.tag for b in visual_blocks(body, 100)] == ["p", "p", "p"]


def test_close_paragraphs_are_one_segment_apart_from_a_column_and_a_footer():
    article = parent("div", leaf(1, (260, 0, 990, 300)), leaf(2, (260, 308, 990, 600)))
    body = parent("body", leaf(0, (0, 0, 200, 600)), article, leaf(3, (0, 700, 990, 720)))
    assert [s.blocks for s in segments_of(Layout(body, 1000, []))] == [[0], [1, 2], [3]]


def test_a_missing_browser_is_explained(monkeypatch):
    monkeypatch.delenv(BROWSER_VARIABLE, raising=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GenretuiError, match=f"needs Chromium.*{BROWSER_VARIABLE}"):
        lines("<p>text</p>", "vips")
    assert extract_many([(b"text", "text/plain")], "vips")[0].text == "text"


def test_a_missing_extra_is_explained(monkeypatch):
    monkeypatch.setenv(BROWSER_VARIABLE, sys.executable)
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(GenretuiError, match="`vips` extra"):
        lines("<p>text</p>", "vips")


@pytest.fixture
def _browser():
    pytest.importorskip("playwright")
    try:
        find_chromium()
    except GenretuiError as error:
        pytest.skip(str(error))


def columns(extra=""):
    """Only the layout tells the sidebar from the article."""
    return f"""<style>.a {{ float: left; width: 180px }} .b {{ margin-left: 260px }}
    .c {{ display: none }}</style>{extra}<ul>{MENU}</ul><div class=a><p>{COMMENT}</p></div>
    <div class=b>{ENGLISH[0]}{paragraphs(ENGLISH[1:])}<p class=c>Hidden by a style sheet.</p>
    <table class=infobox><tr><td>Sludgegaze</table></div>"""


@pytest.mark.chromium
@pytest.mark.usefixtures("_browser")
def test_the_main_column_is_found_by_its_layout():
    pages = [columns(), "", "A jazz trio.", "<div>" * 2000 + "Deep."]
    found = extract_many([(html.encode(), "text/html") for html in pages], "vips")
    assert [page.text.splitlines() for page in found] == [ENGLISH, [], ["A jazz trio."], ["Deep."]]


@pytest.mark.chromium
@pytest.mark.usefixtures("_browser")
def test_scripts_and_the_network_stay_off():
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        active = f"""<style>@import "{url}"; body {{ background: url({url}) }}</style>
        <img src="{url}" onerror="document.body.remove()"><script>document.body.remove()</script>
        <link rel=preconnect href="{url}"><link rel=stylesheet href="{url}">
        <iframe src="{url}"></iframe><meta http-equiv=refresh content="0;url={url}">"""
        assert lines(columns(active), "vips") == ENGLISH
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
