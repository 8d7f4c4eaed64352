"""Multinomial naive Bayes in log space, with add-one smoothing.

    score(c) = log(N_c / N) + Σ tf(t) × log((T_ct + 1) / (Σ T_ct' + |V|))

N_c and T count the training artists. V is every word of the training artists and the query, less
the 200 most frequent. A word is a term with no digit.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from genretui.core.results import Arithmetic, Working
from genretui.engine.model import (
    Answers,
    Bools,
    Floats,
    Focus,
    Ints,
    Learner,
    Queries,
    choose_best,
    greatest,
    rounded,
)

_STOP_WORDS = 200
_DIGIT = re.compile(r"\d")
_NOT_ASCII = "it has a letter outside a to z"
_CURE = "add more text, or use --stop-words none"
_PRIOR_ALONE = f"the prior decides, as no word is left once the stop words are removed: {_CURE}"


@dataclass(frozen=True)
class Scoring:
    """All the arithmetic for one query."""

    stop_words: list[str]
    vocabulary_size: int
    words: list[str]
    """The query's words that are in V."""
    frequencies: Ints
    counts: Floats
    """Words x genres: T."""
    genre_totals: Floats
    log_priors: Floats

    def log_likelihoods(self, counts: Floats) -> Floats:
        logs: Floats = np.log((counts + 1) / (self.genre_totals + max(1, self.vocabulary_size)))
        return logs

    @property
    def log_scores(self) -> Floats:
        scores: Floats = self.log_priors + self.frequencies @ self.log_likelihoods(self.counts)
        return scores


class NaiveBayes(Learner):
    @property
    def notes(self) -> tuple[str, ...]:
        notes = []
        if not self._vocabulary.any():
            notes.append(
                f"No word is left once the stop words are removed, so the prior decides: {_CURE}."
            )
        if self.settings.multi_label:
            notes.append("It learns first genres, and gives one genre an artist.")
        return tuple(notes)

    def predict(self, queries: Queries) -> Answers:
        scores, lengths = np.zeros((len(queries.names), len(self.genres))), []
        for row in range(len(scores)):
            scoring = self._scoring(queries, row)
            scores[row] = scoring.log_scores
            lengths.append(len(scoring.words))
        return _answers(scores, np.array(lengths))

    def leave_one_out(self) -> Answers:
        """V is the same in every fold, and only the artist's own genre changes."""
        labels, size = self.data.labels, max(1, self._vocabulary.sum())
        counts = self.data.counts[:, self._vocabulary]
        by_word = self._by_word[self._vocabulary]
        numerators = (counts @ by_word.log1p()).toarray()
        by_genre = by_word.T.tocsr()
        for genre in np.unique(labels):
            members = np.flatnonzero(labels == genre)
            own = counts[members].astype(np.float64)
            own.data *= np.log1p(by_genre[[genre]].toarray()[0, own.indices] - own.data)
            numerators[members, genre] = own.sum(axis=1)
        lengths = counts.sum(axis=1)[:, None]
        totals = by_word.sum(axis=0) - lengths * self.data.one_hot
        log_priors = _log_priors(self.data.fold_genre_sizes)
        return _answers(log_priors + numerators - lengths * np.log(totals + size), lengths)

    def evidence(self, query: Queries, genre: int) -> Floats:
        """Each word's log odds for the genre against its strongest rival."""
        scoring = self._scoring(query, 0)
        rival = np.where(np.arange(len(self.genres)) == genre, -np.inf, scoring.log_scores).argmax()
        logs = scoring.log_likelihoods(scoring.counts)
        pushes = scoring.frequencies * (logs[:, genre] - logs[:, rival])
        by_word = dict(zip(scoring.words, pushes.tolist(), strict=True))
        return np.array([by_word.get(self.terms[column], 0.0) for column in query.counts.indices])

    def arithmetic(self, query: Queries, focus: Focus) -> Arithmetic:
        scoring, frequencies = self._scoring(query, 0), query.frequencies(self.terms)
        sizes, artists = self.data.genre_sizes, len(self.data.names)
        present = np.flatnonzero(sizes).tolist()

        def by_genre(values: Floats | Ints) -> dict[str, float]:
            return {self.genres[genre]: values[genre].item() for genre in present}

        def spelt_out(word: str) -> Arithmetic:
            column, tf = self.column_of(word), frequencies.get(word, 0)
            counts = self._counts_of(np.array([len(self.terms) if column is None else column]))[0]
            row = {"term": word, "tf": tf, "counts": by_genre(counts.astype(int))}
            if word in scoring.stop_words:
                return row | {"left_out": "it is a stop word"}
            if not self._is_a_word(word):
                return row | {"left_out": "it has a digit" if _DIGIT.search(word) else _NOT_ASCII}
            if not (tf or counts.any()):
                return row | {"left_out": "no document has it"}
            logs = scoring.log_likelihoods(counts)
            return row | {"log_likelihoods": by_genre(logs), "addends": by_genre(tf * logs)}

        shown = focus.pick({word: frequencies[word] for word in scoring.words})
        rest = ~np.isin(scoring.words, shown)
        return {
            "collection_size": artists,
            "vocabulary_size": scoring.vocabulary_size,
            "query_words": int(scoring.frequencies.sum()),
            "genres": [
                {
                    "genre": self.genres[genre],
                    "artists": int(sizes[genre]),
                    "log_prior": float(scoring.log_priors[genre]),
                    "total_words": int(scoring.genre_totals[genre]),
                    "log_score": score,
                }
                for genre, score in zip(
                    present, rounded(scoring.log_scores[present]).tolist(), strict=True
                )
            ],
            "terms": list(map(spelt_out, shown)),
            "other_terms": {
                "count": int(rest.sum()),
                "addends": by_genre(
                    scoring.frequencies[rest] @ scoring.log_likelihoods(scoring.counts[rest])
                ),
            },
            "stop_words": scoring.stop_words,
        }

    def workings(self, arithmetic: Arithmetic) -> Iterator[Working]:
        genres, terms = arithmetic["genres"], arithmetic["terms"]
        yield Working.of(
            f"Scores, in natural logarithms: |V| = {arithmetic['vocabulary_size']}, "
            f"and {arithmetic['query_words']} of the artist's words are in V",
            [
                row | {"prior": f"{row['artists']}/{arithmetic['collection_size']}"}
                for row in genres
            ],
            *("genre", "prior", "log_prior"),
            total_words="words in genre",
            log_score="log score",
        )
        used = [row for row in terms if "left_out" not in row]
        yield Working.by_genre("log P(word | genre)", used, "log_likelihoods", "term", "tf")
        words = arithmetic["stop_words"]
        lines = tuple((" ".join(words[at : at + 10]),) for at in range(0, len(words), 10))
        yield Working(f"Stop words ({len(words)})", ("most frequent first",), lines)
        yield Working.by_genre("Each word's count in each genre", terms, "counts", "term", "tf")
        rest = arithmetic["other_terms"]
        others = [rest | {"term": f"({rest['count']} others)"}] if rest["count"] else []
        yield Working.by_genre(
            "The sum: tf × log P(word | genre)", used + others, "addends", "term"
        )
        if left_out := [row for row in terms if "left_out" in row]:
            yield Working.of("Not in V", left_out, "term", left_out="why")

    def _scoring(self, queries: Queries, row: int) -> Scoring:
        """The query counts towards the stop words and V, as a held-out artist would."""
        span = slice(*queries.counts.indptr[row : row + 2])
        columns, frequencies = queries.counts.indices[span], queries.counts.data[span]
        unseen: Mapping[str, int] = queries.unseen[row] if queries.unseen else {}
        new_words = [word for word in unseen if self._is_a_word(word)]

        # Only the query's words and the collection's stop words can be among the stop words now.
        own = self._is_word[columns]
        others = np.setdiff1d(self._stop_words, columns)
        known = np.concatenate([columns[own], others])
        words = [self.terms[column] for column in known.tolist()] + new_words
        tf = np.concatenate([frequencies[own], 0 * others, [unseen[w] for w in new_words]])
        counts = self._counts_of(np.append(known, [len(self.terms)] * len(new_words)).astype(int))

        totals = counts.sum(axis=1)
        alphabetical = np.array(sorted(range(len(words)), key=words.__getitem__), dtype=np.intp)
        stopped = alphabetical[self._most_frequent((totals + tf)[alphabetical])]
        kept = np.setdiff1d(np.flatnonzero(tf), stopped)
        return Scoring(
            stop_words=[words[at] for at in stopped.tolist()],
            vocabulary_size=self._known_words + int((totals == 0).sum()) - len(stopped),
            words=[words[at] for at in kept.tolist()],
            frequencies=tf[kept].astype(np.intp),
            counts=counts[kept],
            genre_totals=self._genre_totals - counts[stopped].sum(axis=0),
            log_priors=_log_priors(self.data.genre_sizes),
        )

    def _counts_of(self, columns: Ints) -> Floats:
        """Rows of T. The column past the last stands for a word that no document has."""
        counts, known = np.zeros((len(columns), len(self.genres))), columns < len(self.terms)
        counts[known] = self._by_word[columns[known]].toarray()
        return counts

    def _is_a_word(self, term: str) -> bool:
        if self.settings.text.words == "ascii" and not term.isascii():
            return False
        keeps_numbers = self.settings.text.numbers in ("keep", "fold")
        return keeps_numbers or term.isalpha() or not _DIGIT.search(term)

    @cached_property
    def _is_word(self) -> Bools:
        is_word = np.array([term.isascii() and term.isalpha() for term in self.terms], dtype=bool)
        others = np.flatnonzero(~is_word).tolist()  # Few terms need the whole rule.
        is_word[others] = [self._is_a_word(self.terms[column]) for column in others]
        return is_word

    @cached_property
    def _by_word(self) -> csr_array:
        """Terms x genres: T."""
        return (csr_array(self.data.one_hot.T, dtype=np.float64) @ self.data.counts).T.tocsr()

    @cached_property
    def _totals(self) -> Floats:
        totals: Floats = self._by_word.sum(axis=1) * self._is_word
        return totals

    @cached_property
    def _known_words(self) -> int:
        return int(np.count_nonzero(self._totals))

    @cached_property
    def _genre_totals(self) -> Floats:
        totals: Floats = self._is_word @ self._by_word
        return totals

    @cached_property
    def _stop_words(self) -> Ints:
        return self._most_frequent(self._totals)

    @cached_property
    def _vocabulary(self) -> Bools:
        vocabulary = self._totals > 0
        vocabulary[self._stop_words] = False
        return vocabulary

    def _most_frequent(self, totals: Floats) -> Ints:
        # Stop words that the user chose have already gone, and replace ours.
        how_many = _STOP_WORDS if self.settings.text.stop_words is None else 0
        return greatest(totals, how_many)


def _log_priors(genre_sizes: Ints) -> Floats:
    with np.errstate(divide="ignore"):  # A genre with no artist gets -inf, and cannot win.
        log_priors: Floats = np.log(genre_sizes / genre_sizes.sum(axis=-1, keepdims=True))
    return log_priors


def _answers(log_scores: Floats, words_in_v: Ints) -> Answers:
    odds = np.exp(log_scores - log_scores.max(axis=1, keepdims=True))
    cautions = dict.fromkeys(np.flatnonzero(words_in_v == 0).tolist(), _PRIOR_ALONE)
    return Answers(odds / odds.sum(axis=1, keepdims=True), choose_best(log_scores), cautions)
