"""Multinomial naive Bayes in log space, with add-one smoothing.

    score(c) = log(N_c / N) + Σ tf(t) × log((T_ct + 1) / (Σ T_ct' + |V|))

N_c and T count the training artists. V is every word of the training artists and the query, less
the 200 most frequent. A word is a term with no digit.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.model import (
    Answers,
    Bools,
    Floats,
    Ints,
    Model,
    Queries,
    choose_best,
    greatest,
)

_STOP_WORDS = 200
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Fold:
    """All the arithmetic for one query."""

    stop_words: Ints
    vocabulary_size: int
    words: Ints
    """The query's words that are in V."""
    frequencies: Ints
    genre_totals: Floats
    log_priors: Floats
    log_likelihoods: Floats
    """Words x genres: log P(t | c)."""

    @property
    def log_scores(self) -> Floats:
        scores: Floats = self.log_priors + self.frequencies @ self.log_likelihoods
        return scores


class NaiveBayes(Model):
    @property
    def notes(self) -> tuple[str, ...]:
        notes = []
        if not self._vocabulary.any():
            notes.append("No word is left once the stop words are removed, so the prior decides.")
        if self.settings.multi_label:
            notes.append("It learns first genres, and gives one genre an artist.")
        return tuple(notes)

    def predict(self, queries: Queries) -> Answers:
        counts = queries.counts
        spans = map(slice, counts.indptr, counts.indptr[1:])
        scores = [self.fold(counts.indices[span], counts.data[span]).log_scores for span in spans]
        return _answers(np.reshape(scores, (len(scores), len(self.data.genres))))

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
        return _answers(log_priors + numerators - lengths * np.log(totals + size))

    def evidence(self, query: Queries, genre: int) -> Floats:
        """Each word's log odds for the genre against its strongest rival."""
        fold = self.fold(query.counts.indices, query.counts.data)
        rival = np.where(
            np.arange(len(fold.log_priors)) == genre, -np.inf, fold.log_scores
        ).argmax()
        evidence = np.zeros(query.counts.nnz)
        odds = fold.log_likelihoods[:, genre] - fold.log_likelihoods[:, rival]
        evidence[np.searchsorted(query.counts.indices, fold.words)] = fold.frequencies * odds
        return evidence

    def fold(self, terms: Ints, frequencies: Ints) -> Fold:
        """For a query from outside, which has its part in choosing the stop words and V."""
        words, frequencies = terms[self._is_word[terms]], frequencies[self._is_word[terms]]
        candidates = np.union1d(self._stop_words, words)
        totals = self._totals[candidates]
        totals[np.searchsorted(candidates, words)] += frequencies
        stopped = self._most_frequent(totals)
        kept = np.isin(words, candidates[stopped], invert=True)

        size = self._known_words + int((self._totals[words] == 0).sum()) - len(stopped)
        by_word = self._by_word[candidates].toarray()
        genre_totals = self._genre_totals - by_word[stopped].sum(axis=0)
        numerators = by_word[np.searchsorted(candidates, words[kept])] + 1
        return Fold(
            stop_words=candidates[stopped],
            vocabulary_size=size,
            words=words[kept],
            frequencies=frequencies[kept],
            genre_totals=genre_totals,
            log_priors=_log_priors(self.data.genre_sizes),
            log_likelihoods=np.log(numerators / (genre_totals + size)),
        )

    @cached_property
    def _is_word(self) -> Bools:
        if self.settings.text.numbers in ("keep", "fold"):
            return np.ones(len(self.data.terms), dtype=bool)
        return np.array([t.isalpha() or not _DIGIT.search(t) for t in self.data.terms], dtype=bool)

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


def _answers(log_scores: Floats) -> Answers:
    odds = np.exp(log_scores - log_scores.max(axis=1, keepdims=True))
    return Answers(odds / odds.sum(axis=1, keepdims=True), choose_best(log_scores))
