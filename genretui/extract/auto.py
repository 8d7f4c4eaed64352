"""The default method: exact rules for wikis, and a learned scorer for every other page."""

from functools import cache
from importlib.resources import files

import numpy as np

from genretui.extract.document import ParsedPage
from genretui.extract.learned.graph import graph_of
from genretui.extract.learned.network import Scorer
from genretui.extract.mediawiki import prose_of

WEIGHTS = files("genretui.extract.learned") / "weights.npz"
_THRESHOLD = -0.3


@cache
def shipped_scorer() -> Scorer:
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        return Scorer(arrays)


def choose(page: ParsedPage, scorer: Scorer | None = None) -> list[bool]:
    texts = page.outline.texts
    if page.wiki_article:
        return prose_of(page.outline, page.wiki_article)
    if len(texts) < 2:
        return [True] * len(texts)
    scores = (scorer or shipped_scorer()).log_odds(graph_of(page))
    kept: list[bool] = (scores >= min(_THRESHOLD, scores.max())).tolist()
    return kept
