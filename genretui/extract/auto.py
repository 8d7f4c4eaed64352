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
from genretui.extract.trimming import trimmed

WEIGHTS = files("genretui.extract.learned") / "weights.npz"

_LEANING = 0.5
"""Added to the log-odds, since losing main text costs more than keeping a stray line."""
_SENTENCE = 40  # Characters. Shorter blocks, such as names in an interview, may rightly repeat.
_COMMENTS = re.compile(r"(?<!\S)comments?([-_]?(list|area|section|body|content|respond))?(?!\S)")
_SHORTEST_POST = 100  # Characters.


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
        kept = _by_scores(page, scorer or shipped_scorer()).tolist()
    return _without_repeats(texts, kept)


def _by_scores(page: ParsedPage, scorer: Scorer) -> Array:
    graph = graph_of(page)
    sizes = graph.block_sizes[:, 0].astype(float)
    log_odds = scorer.log_odds(graph) + _LEANING
    log_odds[page.outline.within([*page.menus, *page.infoboxes])] = -np.inf
    if (comments := _comments(page)).any():
        # In a forum they are all there is, so they go only where they follow a post.
        likely = log_odds > np.where(sizes > _SENTENCE, -2, 1)
        if sizes @ (likely & ~comments) > _SHORTEST_POST:
            log_odds[comments] = -np.inf
    chances = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return trimmed(page, graph, _best_for_f1(chances, sizes), chances)


def _comments(page: ParsedPage) -> Array:
    named = page.body.select("[class*=comment], [id^=comment]")
    exact = (e for e in named if _COMMENTS.search(f"{e.attr('class')} {e.attr('id')}"))
    return np.array(page.outline.within(exact))


def _best_for_f1(chances: Array, sizes: Array) -> Array:
    """The likeliest blocks, as many as give the greatest expected F1, and so at least one."""
    order = np.argsort(-chances, kind="stable")
    right = (chances * sizes)[order].cumsum()
    expected_f1 = 2 * right / (sizes[order].cumsum() + right[-1])
    kept: Array = chances >= chances[order[expected_f1.argmax()]]
    return kept


def _without_repeats(texts: list[str], kept: list[bool]) -> list[bool]:
    """Pages repeat text in pull quotes, and in copies for small screens."""
    first_places: dict[str, int] = {}
    return [
        wanted and (len(text) < _SENTENCE or first_places.setdefault(text, place) == place)
        for place, (text, wanted) in enumerate(zip(texts, kept, strict=True))
    ]
