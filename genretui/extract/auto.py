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
_CAPTION = re.compile("[Cc]aption|[Cc]redit|[Bb]y-?line")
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
    outline = page.outline
    graph = graph_of(page)
    sizes = graph.block_sizes[:, 0]
    chances = 0.5 + 0.5 * np.tanh((scorer.log_odds(graph) + _LEANING) / 2)
    comments = [e for e in page.body.select("[class*=comment]") if e.matches(_COMMENTS)]
    chances[outline.within([*comments, *page.menus, *page.infoboxes])] = 0
    kept = _best_for_f1(chances, sizes)
    trimmed = kept & ~_asides(outline, kept)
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


def _asides(outline: Outline, kept: Array) -> Array:
    """Of the kept blocks: the headline, captions, bylines, and pointers to other pages."""
    asides = np.zeros(len(kept), bool)
    blocks = np.flatnonzero(kept).tolist()
    asides[[block for block in blocks if _is_pointer(outline, block)]] = True
    starts, stops = np.array(outline.starts), np.array(outline.stops)
    for place in np.flatnonzero(kept[starts] & (stops - starts <= _CAPTION_BLOCKS)).tolist():
        element, tag, start = outline.elements[place], outline.tags[place], outline.starts[place]
        is_headline = tag == "h1" and start in blocks[:_CAPTION_BLOCKS]
        is_caption = tag == "figcaption" or _CAPTION.search(element.attr("class") or "")
        if (is_headline or is_caption) and 2 * len(element.text) > len(outline.texts[start]):
            asides[start : outline.stops[place]] = True
    return asides


def _is_pointer(outline: Outline, block: int) -> bool:
    """Such as “Read more: the title of another article”."""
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
