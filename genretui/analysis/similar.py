"""The artists that are most alike, and the reasons in a listener's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from genretui.analysis.array_cache import ArrayCache, array_json, json_array
from genretui.analysis.builtin import guess_library, guesses_key
from genretui.analysis.caching import code_key, key_of
from genretui.analysis.snapshot import Snapshot
from genretui.core.results import SimilarArtist, SimilarArtists
from genretui.engine.builtin.model import BuiltinModel, Guesses
from genretui.engine.likeness.naming import count_namings
from genretui.engine.likeness.search import Likeness, Match
from genretui.engine.likeness.views import embed, heaviest_terms, term_vectors, year_profiles
from genretui.engine.model import Arrays, Ints
from genretui.engine.threads import own_threads
from genretui.text.matrix import TermCounts
from genretui.text.tokens import tokens

_SHOWN_TERMS, _SHOWN_STYLES = 4, 2
_COMMON_IDF = 4.0  # A word in about one artist's text in fifty.
_DULL_IDF = 2.0  # One in seven.
_LIKELY = 0.4


@dataclass(frozen=True)
class Index:
    """Of the artists that have text."""

    rows: Ints
    """Their rows in the snapshot."""
    likeness: Likeness
    terms: list[str]
    """Empty where a term is too common to show."""
    styles: list[list[str]]
    """Each one's likely styles, and then its family."""


class SimilarFinder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def index(self) -> Index:
        """It depends on names and pages alone, so a new label keeps it."""
        snapshot = self._snapshot
        key = key_of(
            [(document.artist, document.page_keys) for document in snapshot.documents],
            snapshot.corpus.counts_key(snapshot.settings),
            guesses_key(snapshot),
            code_key("engine", "analysis/similar.py"),
        )

        def load() -> Index:
            cache = ArrayCache(snapshot.corpus.library.cache, "likeness", 1)
            if (arrays := cache.get(key)) is None:
                cache.put(key, arrays := _index_arrays(snapshot))
            return _index_from(arrays)

        return snapshot.corpus.keep("likeness", key, load)

    def around(self, rows: Sequence[int], k: int) -> Iterator[SimilarArtists]:
        places = self._places
        found = self.index.likeness.most_alike([places[row] for row in rows if row in places], k)
        for row in rows:
            document = self._snapshot.documents[row]
            matches = next(found) if row in places else []
            similar = tuple(self._describe(places[row], match) for match in matches)
            reason = None
            if not similar:
                lack = None if row in places else self._snapshot.lack_of_text(row)
                reason = lack or "its text has nothing in common with any other"
            yield SimilarArtists(document.artist, document.all_genres, similar, reason)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {row: place for place, row in enumerate(self.index.rows.tolist())}

    def _describe(self, place: int, match: Match) -> SimilarArtist:
        index, documents = self.index, self._snapshot.documents
        name, other = documents[index.rows[place]].artist, documents[index.rows[match.row]]
        reasons = []
        if styles := [style for style in index.styles[place] if style in index.styles[match.row]]:
            # The family is last, and worth saying only where no style is shared.
            shown = [style for style in styles if style != index.styles[place][-1]] or styles
            reasons.append(f"both {' and '.join(shown[:_SHOWN_STYLES])}")
        if match.is_named and match.names_back:
            reasons.append("each names the other")
        elif match.is_named:
            reasons.append(f"{name} names them")
        elif match.names_back:
            reasons.append(f"they name {name}")
        said = " ".join(reasons).casefold()
        shared = (index.terms[term] for term in match.terms)
        if words := [w for w in shared if len(w) > 2 and not w.isdigit() and w not in said]:
            reasons.append(f"words: {', '.join(words[:_SHOWN_TERMS])}")
        why = tuple(reasons or ["described in like terms"])
        return SimilarArtist(other.artist, other.all_genres, match.score, why, other.accepted)


def _index_arrays(snapshot: Snapshot) -> Arrays:
    """Counts are taken before stop words and stemming, which may depend on the labels."""
    counted = snapshot.tokens.counted
    rows = np.flatnonzero(np.diff(counted.counts.indptr))
    if not len(rows):
        return [rows, *np.zeros((3, 0, 0)), rows, np.zeros(1, np.intp), json_array([[], []])]
    names, counts = [snapshot.names[row] for row in rows], counted.rows(rows)
    guesses = guess_library(snapshot).rows(rows)
    common = _commoner_than(guesses.model, _COMMON_IDF)
    pages = [snapshot.documents[row].page_keys for row in rows.tolist()]
    namings = count_namings(snapshot.texts_of(pages, "Finding names"), names, common)

    own_names = TermCounts.from_counters(dict.fromkeys(tokens(name), 1) for name in names)
    with own_threads():
        vectors = term_vectors(counts, own_names.in_columns(counted.terms))
        embeddings = embed(vectors, namings, year_profiles(counts, counted.terms), guesses)
    columns, weights = heaviest_terms(vectors)
    del vectors
    used, places = np.unique(columns, return_inverse=True)

    # In a small library even "she" is rare, but it is no reason to give a listener.
    dull = _commoner_than(guesses.model, _DULL_IDF)
    terms = ["" if counted.terms[column] in dull else counted.terms[column] for column in used]
    words = json_array([terms, _likely_styles(guesses)])
    places = places.astype(np.int32)
    return [rows, embeddings, places, weights, namings.indices, namings.indptr, words]


def _index_from(arrays: Arrays) -> Index:
    rows, embeddings, columns, weights, named, ends, words = arrays
    namings = csr_array((np.ones(len(named), dtype=bool), named, ends), (len(rows), len(rows)))
    return Index(rows, Likeness(embeddings, columns, weights, namings), *array_json(words))


def _likely_styles(guesses: Guesses) -> list[list[str]]:
    families = [guesses.model.families[best] for best in guesses.families.argmax(axis=1)]
    return [
        [*(style for style, chance in styles if chance >= _LIKELY), family] if applies else []
        for styles, family, applies in zip(guesses.styles(), families, guesses.applies, strict=True)
    ]


def _commoner_than(model: BuiltinModel, most_idf: float) -> set[str]:
    return set(compress(model.vocabulary, (model.arrays["idf"] < most_idf).tolist()))
