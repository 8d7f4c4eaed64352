"""Rules that remove an article's headline, byline, captions and teasers.

The training sets disagree about these, so the network cannot learn them.
"""

import re
from math import inf

import numpy as np

from genretui.extract.document import ParsedPage
from genretui.extract.learned.characters import Array
from genretui.extract.outline import HEADINGS, Outline

_LEAD_IN = re.compile(r".{2,25}[:：»>|]\s*")
_FEW_BLOCKS = 4
_QUOTE_MARKS = "\"'“”„‘’«»「」.,… "
_SHORTEST_QUOTE = 20  # Characters.
_NEARBY = 12  # Blocks.
_SURE = 0.96
_SURE_SHARE = 0.7
_BODY_SHARE = 0.85


def trimmed(page: ParsedPage, kept: Array, chances: Array, sizes: Array, boxes: Array) -> Array:
    """`boxes` are the starts and stops of the page's containers, outermost first."""
    sizes = sizes * kept
    _remove(_teasers(page.outline), sizes)
    blocks = sizes.nonzero()[0].tolist()
    for unwanted in (
        _pull_quotes(page.outline, kept),
        _captions(page.outline, kept),
        _read_more_links(page.outline, blocks),
        _headline(page, blocks),
        _edge_links(page.outline, blocks),
        _outside_the_body(boxes, sizes, chances),
    ):
        _remove(unwanted, sizes)
    return sizes > 0


def _remove(unwanted: list[int], sizes: Array) -> None:
    """Unless they are half of the text, as a gallery's captions and a listing's links are."""
    if unwanted and 2 * sizes[unwanted].sum() < sizes.sum():
        sizes[unwanted] = 0


def _teasers(outline: Outline) -> list[int]:
    """The articles after the one that holds the headline, if they start with a link."""
    headline = next((start for _, start, _ in outline.landmarks("h1")), -1)
    articles = outline.landmarks("article")
    end = max((stop for _, start, stop in articles if start <= headline < stop), default=inf)
    later = (
        range(start, stop) for _, start, stop in articles if start >= end and outline.links[start]
    )
    return list(set().union(*later))


def _pull_quotes(outline: Outline, kept: Array) -> list[int]:
    """Quotations that repeat a part of a longer block nearby."""
    texts = outline.texts
    return [
        block
        for _, start, stop in outline.landmarks("blockquote")
        if stop - start <= _FEW_BLOCKS
        for block in range(start, stop)
        if kept[block] and len(quoted := texts[block].strip(_QUOTE_MARKS)) >= _SHORTEST_QUOTE
        if any(
            kept[near] and len(texts[near]) > len(texts[block]) and quoted in texts[near]
            for near in range(max(block - _NEARBY, 0), min(block + _NEARBY, len(texts)))
        )
    ]


def _captions(outline: Outline, kept: Array) -> list[int]:
    """Bylines too."""
    found: set[int] = set()
    labels = enumerate(outline.labels[0])
    captions = {
        number for number, (tag, _, _, classes) in labels if _is_caption(f"{tag} {classes}".lower())
    }
    for place in outline.labelled(captions):
        start, stop = outline.starts[place], outline.stops[place]
        if (
            kept[start]
            and stop - start <= _FEW_BLOCKS
            and 2 * len(outline.elements[place].text) > len(outline.texts[start])
        ):
            found.update(range(start, stop))
    return list(found)


def _is_caption(names: str) -> bool:
    return "caption" in names or "credit" in names or "byline" in names or "by-line" in names


def _read_more_links(outline: Outline, blocks: list[int]) -> list[int]:
    """Such as “Read more: the title of another article”."""
    return [
        block
        for block in blocks
        if (link := outline.links[block]).count(" ") >= 3
        and outline.texts[block].endswith(link)
        and _LEAD_IN.fullmatch(outline.texts[block].removesuffix(link))
    ]


def _headline(page: ParsedPage, blocks: list[int]) -> list[int]:
    """It is given as the title instead."""
    spans = page.outline.landmarks("h1")
    h1_texts = {page.outline.texts[start] for _, start, stop in spans if stop == start + 1}
    return [
        block
        for block in blocks[:_FEW_BLOCKS]
        if (text := page.outline.texts[block]) in h1_texts
        or (text in page.title and 3 * len(text) > len(page.title))
    ]


def _edge_links(outline: Outline, blocks: list[int]) -> list[int]:
    """Links before the first text, and links and headings after the last."""
    texts = [block for block in blocks if outline.texts[block] != outline.links[block]]
    titles = {start for _, start, _ in outline.landmarks(*HEADINGS)}
    last = next((block for block in reversed(texts) if block not in titles), None)
    return [] if last is None else [block for block in blocks if not texts[0] <= block <= last]


def _outside_the_body(boxes: Array, sizes: Array, chances: Array) -> list[int]:
    """Where an article is plain to see, the doubtful blocks outside the box that holds it."""
    sure = chances > _SURE
    if sizes @ sure < _SURE_SHARE * sizes.sum():
        return []
    starts, stops = boxes
    totals = np.concatenate(([0], sizes.cumsum(dtype=float)))
    body = (totals[stops] - totals[starts] >= _BODY_SHARE * totals[-1]).nonzero()[0][-1]
    doubtful = ~sure
    doubtful[starts[body] : stops[body]] = False
    outside: list[int] = doubtful.nonzero()[0].tolist()
    return outside
