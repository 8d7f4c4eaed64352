"""What every model is given, and what it answers.

A `Predictor` answers for documents. A `Learner` is a predictor that first learns from a `Dataset`.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.core.progress import OnProgress, ignore
from genretui.core.results import Arithmetic, Working
from genretui.core.settings import Settings, kind_of, voters_of

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
"""For the largest matrices, where single precision halves the time and the memory."""
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Arrays = Sequence[NDArray[Any]]
MapBlocks = Callable[[Callable[[Any, Any], Any], Any, list[Any]], Iterator[Any]]
"""Calls a function with one shared value and each block, and yields the results in order."""


@dataclass(frozen=True)
class Dataset:
    """The N labelled artists that have terms. Artists, terms and genres are in sorted order.

    A term may occur in no row and a genre may have no artist; neither may affect a result.
    """

    counts: csr_array
    """N x terms, int32, with sorted indices."""
    terms: Sequence[str]
    names: Sequence[str]
    genres: Sequence[str]
    labels: Ints
    """N: each artist's first genre."""
    memberships: Bools
    """N x genres: all of each artist's genres."""

    @property
    def one_hot(self) -> Bools:
        """N x genres: each artist's first genre."""
        marks: Bools = self.labels[:, None] == np.arange(len(self.genres))
        return marks

    @property
    def genre_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.genres))

    @property
    def fold_genre_sizes(self) -> Ints:
        """N x genres: the sizes with each artist held out."""
        sizes: Ints = self.genre_sizes - self.one_hot
        return sizes

    def as_queries(self, rows: Ints) -> "Queries":
        return Queries(self.counts[rows], [self.names[row] for row in rows])

    def without(self, rows: Ints) -> "Dataset":
        return self.subset(np.setdiff1d(np.arange(len(self.names)), rows))

    def subset(self, rows: Ints) -> "Dataset":
        return replace(
            self,
            counts=self.counts[rows],
            names=[self.names[row] for row in rows],
            labels=self.labels[rows],
            memberships=self.memberships[rows],
        )


@dataclass(frozen=True)
class Queries:
    """Documents from outside a dataset, counted in its columns. None affects another."""

    counts: csr_array
    names: Sequence[str]
    unseen: Sequence[Mapping[str, int]] = ()
    """For each text from outside the library, the counts of its terms that have no column."""

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        """The counts of a single query, by term."""
        named = zip(self.counts.indices.tolist(), self.counts.data.tolist(), strict=True)
        return {terms[column]: tf for column, tf in named} | dict(*self.unseen)


@dataclass(frozen=True)
class Answers:
    scores: Floats
    """Rows x genres, from 0 to 1: probabilities, or shares of the vote."""
    chosen: Bools
    """Rows x genres: one genre a row, or at least one under `multi_label`."""
    cautions: Mapping[int, str] = field(default_factory=dict)
    """By row: why not to lean on its answer."""

    @staticmethod
    def stacked(parts: Iterable["Answers"]) -> "Answers":
        parts, start = list(parts), 0
        cautions: dict[int, str] = {}
        for part in parts:
            cautions |= {start + row: caution for row, caution in part.cautions.items()}
            start += len(part.scores)
        scores, chosen = zip(*((part.scores, part.chosen) for part in parts), strict=True)
        return Answers(np.vstack(scores), np.vstack(chosen), cautions)

    def rows(self, wanted: Ints | list[int]) -> "Answers":
        cautions = {at: self.cautions[row] for at, row in enumerate(wanted) if row in self.cautions}
        return Answers(self.scores[wanted], self.chosen[wanted], cautions)


@dataclass(frozen=True)
class Focus:
    """Which part of the arithmetic to spell out. The other terms are given as subtotals."""

    terms: Sequence[str] = ()
    """Just these, whether or not the document has them."""
    most: int | None = 15
    """Otherwise this many of the heaviest; `None` is all."""
    against: Queries | None = None
    """A document to compare the query with."""

    def pick(self, weights: Mapping[str, float]) -> list[str]:
        if self.terms:
            return list(self.terms)
        return sorted(weights, key=lambda term: (-round(abs(weights[term]), 9), term))[: self.most]


class Predictor(ABC):
    terms: Sequence[str]
    """The columns of its queries, in sorted order."""
    genres: Sequence[str]
    """The columns of its answers."""

    @property
    @abstractmethod
    def known_terms(self) -> Bools:
        """Those that it has seen. A query with none of them gets no answer."""

    @abstractmethod
    def predict(self, queries: Queries) -> Answers:
        """Answer for documents that it has not learnt from."""

    @abstractmethod
    def evidence(self, query: Queries, genre: int) -> Floats:
        """For each stored count of a single query, how far that term pushes towards `genre`."""

    def arithmetic(self, query: Queries, focus: Focus) -> Arithmetic:
        """The numbers from which a single query's answer can be worked out by hand, if any."""
        return {}

    def workings(self, arithmetic: Arithmetic) -> Iterable[Working]:
        """The same numbers as tables."""
        return ()

    def column_of(self, term: str) -> int | None:
        column = bisect_left(self.terms, term)
        return column if column < len(self.terms) and self.terms[column] == term else None


class ArrayStore(Protocol):
    def get(self, key: str) -> Arrays | None: ...
    def put(self, key: str, arrays: Arrays) -> None: ...


def in_turn(function: Callable[[Any, Any], Any], shared: Any, blocks: list[Any]) -> Iterator[Any]:
    return (function(shared, block) for block in blocks)


@dataclass(frozen=True)
class Runtime:
    """What may make a learner quicker, and never changes its answers."""

    map_blocks: MapBlocks = in_turn
    store: ArrayStore | None = None
    """Shared by all learners of the same counts, so only for what depends on no label."""


class Learner(Predictor):
    """Making one is cheap: it learns when first asked."""

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        on_progress: OnProgress = ignore,
        runtime: Runtime | None = None,
    ) -> None:
        self.data, self.terms, self.genres = data, data.terms, data.genres
        self.settings, self.on_progress, self.runtime = settings, on_progress, runtime or Runtime()

    @property
    def known_terms(self) -> Bools:
        known = np.zeros(len(self.terms), dtype=bool)
        known[self.data.counts.indices] = True
        return known

    @property
    def default_folds(self) -> int:
        """How to cross-validate unless told: 0 for leave-one-out, where that is quick."""
        return 0

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the results should know."""
        return ()

    def leave_one_out(self) -> Answers | None:
        """All N folds at once, blind to each row's own label; `None` if each needs a refit."""
        return None


def learner_for(model: str) -> Callable[..., Learner]:
    """The class that the registry names. It is imported now, as some bring in much of scipy."""
    learner: Callable[..., Learner] = resolve_name(kind_of(model).learner)
    return partial(learner, k=k) if (k := voters_of(model)) else learner


def rounded(scores: Floats) -> Floats:
    """Scores as they are compared and printed, so that rounding noise cannot break a tie."""
    return np.round(scores, 9)


def choose_best(scores: Floats) -> Bools:
    """Mark each row's greatest score; a tie goes to the genre that sorts first."""
    chosen: Bools = np.arange(scores.shape[1]) == rounded(scores).argmax(axis=1)[:, None]
    return chosen


def greatest(values: NDArray[Any], how_many: int) -> Ints:
    """Where the greatest values above 0 are, greatest first. A tie goes to the earlier."""
    values = rounded(values)
    best = np.argsort(-values, kind="stable")[:how_many]
    return best[values[best] > 0]
