"""What an answer of `auto` rests on: each source's part, and what the built-in model read."""

from collections.abc import Sequence
from dataclasses import replace

from genretui.analysis.builtin import builtin_model
from genretui.core.errors import OptionError
from genretui.core.results import Explanation, Weighted, Working
from genretui.engine.auto.weights import SOURCES
from genretui.engine.model import Floats, Focus
from genretui.genres.tree import GenreTree

_IN_WORDS = {
    "labels": "Likeness to your labelled artists",
    "built-in": "The built-in model",
    "library": "The library's other texts",
    "name": "The genre's name in the text",
    "stated": "Stated genres",
}
_ALL_TERMS = 100_000


def with_sources(
    explained: Explanation,
    leads: Floats | None,
    pages: Sequence[tuple[str, str]],
    tree: GenreTree,
    focus: Focus,
) -> Explanation:
    """`leads` is None for an answer that no label led to. `pages` holds names and texts."""
    if focus.against:
        raise OptionError("auto does not compare one artist with another. Try knn7.")
    answer = explained.answer
    parts = zip(SOURCES, [] if leads is None else leads.tolist(), strict=False)
    pushes = [(source, round(lead, 6)) for source, lead in parts if abs(lead) > 1e-6]
    pushes.sort(key=lambda pair: -pair[1])
    genres = [(answer.family, "family", answer.family_confidence)] if answer.family else []
    genres += [
        (s, "style", p) for s, p in zip(answer.styles, answer.style_confidences, strict=True)
    ]
    read = [{"genre": genre, "kind": kind, "chance": chance} for genre, kind, chance in genres]
    stated = [{"genre": each.genre, "source": each.source} for each in answer.stated]
    terms = _built_in_terms(answer.predicted, pages, tree, focus) if answer.family else ()

    workings = [
        Working(
            "What it rests on",
            ("Source", "Log odds added"),
            tuple((_IN_WORDS[source], push) for source, push in pushes),
        ),
        Working.of("Stated genres", stated, genre="Genre", source="Source"),
        Working.of("Family and styles", read, genre="Genre", kind="Kind", chance="Chance"),
    ]
    weighted = [{"term": term.name, "push": term.weight} for term in terms]
    if leads is None:
        explained = replace(explained, terms=terms, pages=_page_parts(terms, pages))
    else:
        workings.append(
            Working.of("Words that led the built-in model", weighted, term="Term", push="Weight")
        )
    sources = [{"source": source, "push": push} for source, push in pushes]
    arithmetic = {"basis": answer.basis, "sources": sources, "built_in_terms": weighted}
    return replace(explained, workings=tuple(w for w in workings if w.rows), arithmetic=arithmetic)


def _built_in_terms(
    predicted: Sequence[str], pages: Sequence[tuple[str, str]], tree: GenreTree, focus: Focus
) -> tuple[Weighted, ...]:
    text = "\n".join(text for _, text in pages)
    count = _ALL_TERMS if focus.terms else focus.most or _ALL_TERMS
    pushes = builtin_model().terms(text, predicted[0], tree, count) if predicted else []
    wanted = [(term, push) for term, push in pushes if not focus.terms or term in focus.terms]
    return tuple(Weighted(term, round(push, 6)) for term, push in wanted)


def _page_parts(
    terms: Sequence[Weighted], pages: Sequence[tuple[str, str]]
) -> tuple[Weighted, ...]:
    """Each term's push is split between the pages in proportion to their counts of it."""
    texts, parts = [text.lower() for _, text in pages], [0.0] * len(pages)
    for term in terms:
        counts = [text.count(term.name) for text in texts]
        parts = [
            p + term.weight * n / max(sum(counts), 1) for p, n in zip(parts, counts, strict=True)
        ]
    found = (Weighted(name, round(part, 6)) for (name, _), part in zip(pages, parts, strict=True))
    return tuple(sorted(found, key=lambda page: -page.weight)) if terms else ()
