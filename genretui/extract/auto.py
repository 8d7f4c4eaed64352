"""The default method: exact rules for wikis, and a learned scorer for every other page."""

import re
from functools import cache
from importlib.resources import files

import numpy as np

from genretui.extract.document import ParsedPage
from genretui.extract.learned.characters import Array
from genretui.extract.learned.graph import graph_of
from genretui.extract.learned.network import Scorer
from genretui.extract.mediawiki import prose_of
from genretui.extract.outline import Outline

WEIGHTS = files("genretui.extract.learned") / "weights.npz"

_LEANING = 0.5
"""Added to every score, since losing main text costs more than keeping a stray line."""
_SURE = 0.5
_SENTENCE = 40  # Characters. Shorter blocks, such as names in an interview, may rightly repeat.

# The training sets disagree about these, so rules decide.
_CAPTIONS = "figcaption, [class*=caption i], [class*=credit i], [class*=byline i], [rel=author]"
_CAPTION_BLOCKS = 4
_COMMENTS = ".comment-list, .commentlist, .comments-area, .comment-respond"
_LEAD_IN = re.compile(r".{2,25}[:：»>|]\s*")


@cache
def shipped_scorer() -> Scorer:
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        return Scorer(arrays)


def choose(page: ParsedPage, scorer: Scorer | None = None) -> list[bool]:
    texts = page.outline.texts
    if page.wiki_article:
        kept = prose_of(page.outline, page.wiki_article, page.infoboxes)
    elif len(texts) < 2:
        kept = [True] * len(texts)
    else:
        kept = _by_scores(page, scorer or shipped_scorer())
    return _without_repeats(texts, kept)


def _by_scores(page: ParsedPage, scorer: Scorer) -> list[bool]:
    graph = graph_of(page)
    sizes = graph.block_sizes[:, 0]
    chances = scorer.chances(graph, _LEANING)
    chances[page.outline.within([*page.body.select(_COMMENTS), *page.infoboxes])] = 0
    kept = _best_for_f1(chances, sizes)
    trimmed = kept & ~_asides(page, kept)
    # In a gallery the captions are the text.
    chosen: list[bool] = (trimmed if 2 * sizes @ trimmed > sizes @ kept else kept).tolist()
    return chosen


def _best_for_f1(chances: Array, sizes: Array) -> Array:
    """The likeliest blocks, as many as give the greatest expected F1, and so at least one."""
    order = np.argsort(-chances, kind="stable")
    right = (chances * sizes)[order].cumsum(dtype=float)
    expected_f1 = 2 * right / (sizes[order].cumsum(dtype=float) + right[-1])
    kept: Array = chances >= min(_SURE, chances[order[expected_f1.argmax()]])
    return kept


def _asides(page: ParsedPage, kept: Array) -> Array:
    """The headline, captions, bylines, and pointers such as “Read more: a link”."""
    outline = page.outline
    asides = np.zeros(len(kept), bool)
    for element, start, stop in outline.spans(page.body.select(_CAPTIONS)):
        if stop - start <= _CAPTION_BLOCKS and 2 * len(element.text) > len(outline.texts[start]):
            asides[start:stop] = True
    blocks = np.flatnonzero(kept).tolist()
    asides[[block for block in blocks if _is_pointer(outline, block)]] = True
    headings = outline.spans(page.body.iter_elements("h1"))
    asides[[start for _, start, _ in headings if start in blocks[:3]][:1]] = True
    return asides


def _is_pointer(outline: Outline, block: int) -> bool:
    text, link = outline.texts[block], outline.links[block]
    if link.count(" ") < 3 or not text.endswith(link):
        return False
    return bool(_LEAD_IN.fullmatch(text.removesuffix(link)))


def _without_repeats(texts: list[str], kept: list[bool]) -> list[bool]:
    """Pages repeat text in pull quotes, and in copies for small screens."""
    first_places: dict[str, int] = {}
    return [
        wanted and (len(text) < _SENTENCE or first_places.setdefault(text, place) == place)
        for place, (text, wanted) in enumerate(zip(texts, kept, strict=True))
    ]
