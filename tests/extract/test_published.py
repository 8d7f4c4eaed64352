"""The measures, the two trees and Block Fusion, against cases worked by hand."""

import pytest

from genretui.extract.document import parse
from genretui.extract.fusion import segments_of
from genretui.extract.main_text import extract
from genretui.extract.measures import measure


def words(count):
    return " ".join(["word"] * count)


def block(count, linked=0):
    return f"<p>{words(count - linked)} <a href=x>{words(linked)}</a></p>"


def kept(method, *blocks):
    return [b.kept for b in extract("".join(blocks).encode(), "text/html", method).blocks]


@pytest.mark.parametrize(
    ("text", "count", "density"),
    [
        (words(5), 5, 5),
        (words(16), 16, 16),
        (words(17), 17, 16),
        (words(40), 40, 16),
        ("AC/DC - live | loud", 3, 3),
        ("夜明けの電車", 3, 3),
        ("x" * 200, 1, 1),
        ("* * *", 0, 0),
    ],
)
def test_words_and_text_density(text, count, density):
    assert (measure(text).words, measure(text).text_density) == (count, density)


def test_added_blocks_are_not_wrapped_again():
    total = measure(words(40), words(10)) + measure(words(10))
    assert (total.words, total.link_density, total.text_density) == (50, 0.2, 14)


@pytest.mark.parametrize(
    ("method", "before", "middle", "after", "expected"),
    [
        ("words", block(20), block(30, 10), block(20), False),
        ("words", block(20), block(31, 10), block(20), True),
        ("words", block(4, 4), block(41), block(1), True),
        ("words", block(4, 4), block(40), block(17), False),
        ("words", block(4, 4), block(1), block(18), True),
        ("words", block(4), block(16), block(15), False),
        ("words", block(4), block(17), block(1), True),
        ("words", block(4), block(1), block(16), True),
        ("words", block(5), block(1), block(1), True),
        ("density", block(20), block(30, 10), block(20), False),
        ("density", block(4, 4), block(40), block(11), False),
        ("density", block(4, 4), block(1), block(12), True),
        ("density", block(4), block(9), block(10), False),
        ("density", block(4), block(9), block(11), True),
        ("density", block(5), block(9), block(1), True),
        ("density", block(1), block(10), block(1), True),
        ("density", block(20), block(40), "", False),
    ],
)
def test_each_branch_of_the_trees(method, before, middle, after, expected):
    assert kept(method, before, middle, after)[1] is expected


@pytest.mark.parametrize(
    ("html", "sizes"),
    [
        (block(10) + block(8) + block(2), [2, 1]),
        (block(10) + block(4), [2]),
        (block(10) + "<hr>" + block(10), [1, 1]),
        (block(10) + f"<h2>{words(10)}</h2>" + block(10), [1, 1, 1]),
        (f"<p>{words(16)}<br>word</p>", [2]),
        # 4 and 12 are too unlike, until 12 has fused with 5.
        (block(4) + block(12) + block(5), [3]),
    ],
)
def test_fusion_segments(html, sizes):
    assert [len(segment.blocks) for segment in segments_of(parse(html).outline)] == sizes


def test_fusion_keeps_the_longest_segment_and_other_prose():
    blocks = (block(90, 90), block(60), block(30), block(29), block(3))
    assert kept("fusion", "<hr>".join(blocks)) == [False, True, True, False, False]
    assert kept("fusion", block(2), "<hr>", block(3)) == [False, True]
