"""Why a model says what it does: the terms, the pages and the arithmetic."""

from genretui.analysis.classification import answered, classify_rows
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.validation import Validator
from genretui.analysis.vocabulary import count_texts
from genretui.analysis.workings import workings
from genretui.core.pages import TEXT_TYPES, Outcome
from genretui.core.results import Explanation, Weighted
from genretui.engine.model import Floats, Queries, greatest, rounded
from genretui.extract.main_text import extract
from genretui.library.store import Library

_TERMS = 15


def explain(library: Library, validator: Validator, name: str, row: int) -> Explanation:
    """The model is the one of the artist's own fold, which has not seen its label."""
    snapshot = validator.snapshot
    if snapshot.lack_of_text(row):
        return Explanation(name, classify_rows(validator, name, [row])[0], (), (), ())
    member, query = snapshot.member_of.get(row), snapshot.queries([row])
    model = validator.model(name) if member is None else validator.model_without(name, member)
    [answer] = answered(name, model.data, query, model.predict(query))
    if not answer.predicted:
        return Explanation(name, answer, (), (), ())

    evidence = model.evidence(query, list(model.data.genres).index(answer.predicted[0]))
    terms = tuple(
        Weighted(model.data.terms[query.counts.indices[at]], round(float(evidence[at]), 9))
        for at in greatest(evidence, _TERMS)
    )
    pages = _page_parts(library, snapshot, query, evidence)
    return Explanation(name, answer, terms, pages, tuple(workings(model, query)))


def _page_parts(
    library: Library, snapshot: Snapshot, query: Queries, evidence: Floats
) -> tuple[Weighted, ...]:
    """Each term's push is split between the pages in proportion to their counts of it."""
    links = [
        link
        for link in library.pages.links(library.artists.id_of(query.names[0]))
        if link.outcome == Outcome.KEPT and link.doc_type in TEXT_TYPES
    ]
    pages = (library.pages.get(link.page_id) for link in links)
    texts = (extract(page.body or b"", page.content_type, snapshot.method).text for page in pages)
    counted = snapshot.rewriter.apply(count_texts(texts, snapshot.settings.text))
    terms = [snapshot.counted.terms[column] for column in query.counts.indices]
    parts = rounded(counted.in_columns(terms) @ (evidence / query.counts.data)).tolist()
    names = [link.url or link.source or f"page {number}" for number, link in enumerate(links, 1)]
    return tuple(sorted(map(Weighted, names, parts), key=lambda page: -page.weight))
