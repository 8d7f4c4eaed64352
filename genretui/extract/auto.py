"""The default method: exact rules for wikis, and a learned scorer for every other page."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from turbohtml import Element

from genretui.extract.document import ParsedPage
from genretui.extract.learned.characters import Array
from genretui.extract.learned.graph import graph_of
from genretui.extract.learned.network import Scorer
from genretui.extract.mediawiki import prose_of
from genretui.extract.outline import BOX, LINE_BREAK, Outline
from genretui.extract.trimming import trimmed

WEIGHTS = files("genretui.extract.learned") / "weights.npz"

_RECALL_BIAS = 0.5
"""Added to the log-odds, since losing main text costs more than keeping a stray line."""
_SENTENCE = 40  # Characters. Shorter blocks, such as names in an interview, may rightly repeat.
_COMMENTS = re.compile(r"(?<!\S)comments?([-_]?(list|area|section|body|content|respond))?(?!\S)")
_HOPELESS = -4  # Log-odds.
_SHORTEST_POST = 100  # Characters.


@cache
def shipped_scorer() -> Scorer:
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        return Scorer(arrays)


def choose(pages: list[ParsedPage], scorer: Scorer | None = None) -> list[list[bool]]:
    scored = list(filter(_needs_scores, pages))
    learned = map(_by_scores, scored, _scores_of(scored, scorer))
    kept = (next(learned).tolist() if _needs_scores(page) else _by_rules(page) for page in pages)
    return list(map(_without_repeats, (page.outline.texts for page in pages), kept))


class _Scores(NamedTuple):
    """One page's part of a graph."""

    log_odds: Array
    sizes: Array
    boxes: Array


def _scores_of(pages: list[ParsedPage], scorer: Scorer | None) -> Iterator[_Scores]:
    graph = graph_of(pages)
    log_odds = (scorer or shipped_scorer()).log_odds(graph) + _RECALL_BIAS
    sizes = graph.block_sizes[:, 0].astype(float)
    roots = dict.fromkeys(graph.box_roots.tolist())
    for root, next_root in pairwise([*roots, len(graph.box_roots)]):
        start, stop = graph.box_blocks[:, root]
        boxes = graph.box_blocks[:, root:next_root] - start
        yield _Scores(log_odds[start:stop], sizes[start:stop], boxes)


def _needs_scores(page: ParsedPage) -> bool:
    return not page.wiki_article and len(page.outline.texts) > 1


def _by_rules(page: ParsedPage) -> list[bool]:
    if page.wiki_article:
        return prose_of(page.outline, page.wiki_article, page.infoboxes)
    return [True] * len(page.outline.texts)


def _by_scores(page: ParsedPage, scores: _Scores) -> Array:
    log_odds, sizes, boxes = scores
    for _, start, stop in page.outline.spans([*page.menus, *page.infoboxes]):
        log_odds[start:stop] = -np.inf
    if threads := _comment_threads(page.outline):
        comments = np.array(page.outline.within(threads))
        # In a forum they are all there is, so they go only where they follow a post.
        likely = log_odds > np.where(sizes > _SENTENCE, -2, 1)
        if sizes @ (likely & ~comments) > _SHORTEST_POST:
            log_odds[comments] = -np.inf
    chances = 0.5 + 0.5 * np.tanh(log_odds / 2)
    kept = _best_for_f1(chances, sizes)
    _complete_lists(page.outline, kept, log_odds)
    kept = trimmed(page, kept, chances, sizes, boxes)
    _complete_last_line(page.outline, kept, log_odds)
    return kept


def _comment_threads(outline: Outline) -> list[Element]:
    threads = {
        number
        for number, (_, _, id_, classes) in enumerate(outline.labels[0])
        if ("comment" in classes or "comment" in id_) and _COMMENTS.search(f"{classes} {id_}")
    }
    return [outline.elements[place] for place in outline.labelled(threads)]


def _best_for_f1(chances: Array, sizes: Array) -> Array:
    """The likeliest blocks, as many as give the greatest expected F1, and so at least one."""
    order = (-chances).argsort(kind="stable")
    right = (chances * sizes)[order].cumsum()
    expected_f1 = 2 * right / (sizes[order].cumsum() + right[-1])
    kept: Array = chances >= chances[order[expected_f1.argmax()]]
    return kept


def _complete_lists(outline: Outline, kept: Array, log_odds: Array) -> None:
    """A list of albums or tracks is kept whole if a third of it is."""
    flags = kept.tobytes()
    for items, start, stop in outline.landmarks("ul", "ol"):
        size = stop - start
        # An item of several blocks is a card, whose buttons are rightly dropped.
        if size > flags.count(1, start, stop) >= size / 3 and len(items.select("li")) == size:
            kept[start:stop] = log_odds[start:stop] > -np.inf


def _complete_last_line(outline: Outline, kept: Array, log_odds: Array) -> None:
    """A last line as short as "Amen." scores like a label, but is marked up as the text is."""
    line = len(kept) - int(kept[::-1].argmax())
    if (
        line < len(kept)
        and len(outline.texts[line]) < _SENTENCE
        and log_odds[line] > _HOPELESS
        and not outline.links[line]
        and not outline.texts[line].endswith(":")
        and "©" not in outline.texts[line]
        and _continues(outline, line)
    ):
        kept[line] = True


def _continues(outline: Outline, block: int) -> bool:
    """Whether only a line break parts it from the block before, or both are like siblings."""
    if outline.gaps[block] != BOX:
        return outline.gaps[block] == LINE_BREAK
    before, own = outline.innermost(block - 1), outline.innermost(block)
    if before is None or own is None:
        return False
    numbers, elements = outline.labels[1], outline.elements
    return numbers[before] == numbers[own] and elements[before].parent == elements[own].parent


def _without_repeats(texts: list[str], kept: list[bool]) -> list[bool]:
    """Pages repeat text in pull quotes, and in copies for small screens."""
    first_places: dict[str, int] = {}
    return [
        wanted and (len(text) < _SENTENCE or first_places.setdefault(text, place) == place)
        for place, (text, wanted) in enumerate(zip(texts, kept, strict=True))
    ]
