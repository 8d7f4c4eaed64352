"""What clings to an article without being part of it: headline, byline, captions and teasers.

The training sets disagree about these, so rules take them off after the scorer has chosen.
"""

import re
from functools import lru_cache
from itertools import compress

import numpy as np
from turbohtml import Element

from genretui.extract.document import ParsedPage
from genretui.extract.learned.characters import Array
from genretui.extract.learned.graph import Graph
from genretui.extract.outline import HEADINGS, Outline

_CAPTION = re.compile("caption|credit|by-?line")
_LEAD_IN = re.compile(r".{2,25}[:：»>|]\s*")
_HEADINGS = frozenset(HEADINGS)
_FEW_BLOCKS = 4
_SURE = 0.96
_SURE_SHARE = 0.7
_BODY_SHARE = 0.85


def trimmed(page: ParsedPage, graph: Graph, kept: Array, chances: Array) -> Array:
    sizes = graph.block_sizes[:, 0] * kept
    blocks = np.flatnonzero(kept).tolist()
    headings = list(compress(page.outline.elements, map(_HEADINGS.__contains__, page.outline.tags)))
    for unwanted in (
        _captions(page.outline, kept),
        _pointers(page.outline, blocks),
        _headline(page, headings, blocks),
        _loose_ends(page.outline, headings, blocks),
        _outside_the_body(graph, sizes, chances),
    ):
        # In a gallery the captions are the text, and in a listing the links are.
        if unwanted and 2 * sizes[unwanted].sum() < sizes.sum():
            sizes[unwanted] = 0
    return sizes > 0


def _captions(outline: Outline, kept: Array) -> list[int]:
    """Bylines too."""
    found: set[int] = set()
    for place in np.flatnonzero(kept[outline.starts]).tolist():
        start, stop = outline.starts[place], outline.stops[place]
        if (
            stop - start <= _FEW_BLOCKS
            and _is_caption(outline.tags[place], outline.classes[place])
            and 2 * len(outline.elements[place].text) > len(outline.texts[start])
        ):
            found.update(range(start, stop))
    return list(found)


@lru_cache(1024)
def _is_caption(tag: str, classes: str) -> bool:
    return bool(_CAPTION.search(f"{tag} {classes}".lower()))


def _pointers(outline: Outline, blocks: list[int]) -> list[int]:
    """Such as “Read more: the title of another article”."""
    return [
        block
        for block in blocks
        if (link := outline.links[block]).count(" ") >= 3
        and outline.texts[block].endswith(link)
        and _LEAD_IN.fullmatch(outline.texts[block].removesuffix(link))
    ]


def _headline(page: ParsedPage, headings: list[Element], blocks: list[int]) -> list[int]:
    """It is given as the title instead."""
    h1_texts = {" ".join(h1.text.split()) for h1 in headings if h1.tag == "h1"}
    return [
        block
        for block in blocks[:_FEW_BLOCKS]
        if (text := page.outline.texts[block]) in h1_texts
        or (text in page.title and 3 * len(text) > len(page.title))
    ]


def _loose_ends(outline: Outline, headings: list[Element], blocks: list[int]) -> list[int]:
    """Links before the first text, and links and headings after the last."""
    texts = [block for block in blocks if outline.texts[block] != outline.links[block]]
    titles = {start for _, start, _ in outline.spans(headings)}
    last = next((block for block in reversed(texts) if block not in titles), None)
    return [] if last is None else [block for block in blocks if not texts[0] <= block <= last]


def _outside_the_body(graph: Graph, sizes: Array, chances: Array) -> list[int]:
    """Where an article is plain to see, the doubtful blocks outside the box that holds it."""
    sure = chances > _SURE
    if sizes @ sure < _SURE_SHARE * sizes.sum():
        return []
    starts, stops = graph.box_blocks
    totals = np.append(0, sizes.cumsum(dtype=float))
    body = np.flatnonzero(totals[stops] - totals[starts] >= _BODY_SHARE * totals[-1])[-1]
    doubtful = ~sure
    doubtful[starts[body] : stops[body]] = False
    outside: list[int] = np.flatnonzero(doubtful).tolist()
    return outside
