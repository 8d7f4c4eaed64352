"""Term counts as a sparse matrix with named columns."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack


@dataclass(frozen=True)
class TermCounts:
    terms: list[str]
    counts: csr_array
    """Documents x terms, int32."""

    @classmethod
    def from_counters(cls, counters: Iterable[Mapping[str, int]]) -> Self:
        column_of = _numbering()
        counts, columns, ends = array("i"), array("i"), array("i", [0])
        for counter in counters:
            counts.extend(counter.values())
            columns.extend(map(column_of.__getitem__, counter))
            ends.append(len(columns))
        parts = tuple(map(np.asarray, (counts, columns, ends)))
        return cls(list(column_of), csr_array(parts, shape=(len(ends) - 1, len(column_of))))

    def rows(self, wanted: NDArray[np.intp]) -> csr_array:
        """Some rows, given in rising order. All of them cost no copy."""
        return self.counts if len(wanted) == self.counts.shape[0] else self.counts[wanted]

    def keep(self, wanted: NDArray[np.bool_]) -> "TermCounts":
        """Only the terms marked."""
        if wanted.all():
            return self
        return TermCounts(list(compress(self.terms, wanted.tolist())), self.counts[:, wanted])

    def summed(self, groups: Sequence[Sequence[int]]) -> "TermCounts":
        """A row for each group of rows."""
        return TermCounts(self.terms, _summing(groups, self.counts.shape[0]) @ self.counts)

    def tidy(self) -> "TermCounts":
        """Terms in sorted order, and none unused, so that history leaves no trace in a result."""
        by_term = self.counts.tocsc()
        used = np.flatnonzero(np.diff(by_term.indptr)).tolist()
        used.sort(key=self.terms.__getitem__)
        by_term = by_term[:, used]
        return TermCounts([self.terms[column] for column in used], by_term.tocsr())

    def rewrite(self, replacements: Callable[[str], Sequence[str]]) -> "TermCounts":
        """Give each term's counts to its replacements, of which there may be none or several."""
        groups, column_of = list(map(replacements, self.terms)), _numbering()
        columns = list(map(column_of.__getitem__, chain.from_iterable(groups)))
        sums = _ones(list(map(len, groups)), columns, len(column_of))
        return TermCounts(list(column_of), self.counts @ sums)

    def in_columns(self, terms: Sequence[str]) -> csr_array:
        """The counts under another vocabulary. Terms that it lacks are left out."""
        column_of = {term: column for column, term in enumerate(terms)}
        groups = [[column_of[term]] if term in column_of else [] for term in self.terms]
        return (self.counts @ _summing(groups, len(terms))).sorted_indices()


def stack(parts: Iterable[TermCounts]) -> TermCounts:
    """The rows of all the parts, over the union of their terms."""
    column_of = _numbering()
    pieces = []
    for part in parts:
        columns = np.fromiter(map(column_of.__getitem__, part.terms), np.int32, len(part.terms))
        pieces.append((part.counts.data, columns[part.counts.indices], part.counts.indptr))
    width = len(column_of)
    blocks = [csr_array(piece, shape=(len(piece[2]) - 1, width)) for piece in pieces]
    return TermCounts(list(column_of), vstack([csr_array((0, width), dtype=np.int32), *blocks]))


def _summing(groups: Sequence[Sequence[int]], width: int) -> csr_array:
    """A matrix whose row i has a 1 in each column of `groups[i]`."""
    return _ones(list(map(len, groups)), list(chain.from_iterable(groups)), width)


def _ones(row_sizes: list[int], columns: list[int], width: int) -> csr_array:
    ends, indices = np.cumsum([0, *row_sizes], dtype=np.int32), np.array(columns, dtype=np.int32)
    return csr_array((np.ones_like(indices), indices, ends), shape=(len(row_sizes), width))


def _numbering() -> defaultdict[str, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)
