"""Why a predictor says what it does: the terms, the pages and the arithmetic."""

from collections.abc import Iterable

from genretui.analysis.classification import vectorise
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.vocabulary import count_texts
from genretui.core.errors import OptionError
from genretui.core.results import Classification, Explanation, Weighted
from genretui.engine.model import Floats, Focus, Predictor, Queries, greatest, rounded
from genretui.text.options import Rewriter


def explain(
    model: str,
    answer: Classification,
    predictor: Predictor,
    query: Queries,
    focus: Focus,
    pages: Queries | None = None,
) -> Explanation:
    """`pages` has a row for each page of the query."""
    arithmetic = predictor.arithmetic(query, focus)
    if focus.against and "against" not in arithmetic:
        raise OptionError(f"{model} does not compare one artist with another. Try knn7.")
    workings = tuple(predictor.workings(arithmetic))
    if not answer.predicted:
        return Explanation(model, answer, workings=workings, arithmetic=arithmetic)

    evidence = predictor.evidence(query, list(predictor.genres).index(answer.predicted[0]))
    terms = [predictor.terms[column] for column in query.counts.indices.tolist()]

    def strongest(pushes: Floats) -> tuple[Weighted, ...]:
        if focus.terms:
            pushes = pushes * [term in focus.terms for term in terms]
        best = greatest(pushes, len(focus.terms) or focus.most or len(terms))
        return tuple(Weighted(terms[at], round(float(evidence[at]), 9)) for at in best)

    parts = _page_parts(pages, query, evidence) if pages else ()
    return Explanation(
        model, answer, strongest(evidence), parts, workings, strongest(-evidence), arithmetic
    )


def page_counts(snapshot: Snapshot, row: int) -> Queries:
    """A row for each of an artist's pages that can be read."""
    pages = [page for page in snapshot.pages_of(row) if page[0] not in snapshot.tokens.unreadable]
    texts = snapshot.page_texts.get([key for key, _ in pages])
    weight = snapshot.settings.text.heading_weight
    named = [(name, page.weighted(weight)) for (_, name), page in zip(pages, texts, strict=True)]
    return vectorise(named, snapshot.rewriter, snapshot.counted.terms)


def as_terms(words: Iterable[str], rewriter: Rewriter, known: Iterable[str]) -> list[str]:
    """What was typed, as the model sees it: `Guitars` may be `guitar`. A term stays as it is."""
    terms, known = [], set(known)
    for word in words:
        tokens = count_texts([word], rewriter.options)
        found = [word] if word in known else rewriter.apply(tokens).terms or tokens.terms
        longest = max((term.count(" ") for term in found), default=0)
        terms += [term for term in found if term.count(" ") == longest] or [word]
    return list(dict.fromkeys(terms))


def _page_parts(pages: Queries, query: Queries, evidence: Floats) -> tuple[Weighted, ...]:
    """Each term's push is split between the pages in proportion to their counts of it."""
    parts = rounded(pages.counts[:, query.counts.indices] @ (evidence / query.counts.data))
    return tuple(sorted(map(Weighted, pages.names, parts.tolist()), key=lambda page: -page.weight))
