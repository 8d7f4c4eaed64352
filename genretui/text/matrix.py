"""Term counts as a sparse matrix with named columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, count
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from genretui.text.counting import Tally


@dataclass(frozen=True)
class TermCounts:
    terms: list[str]
    counts: csr_array
    """Documents x terms, int32."""

    @classmethod
    def from_tally(cls, tally: Tally) -> Self:
        terms = tally.terms.split("\n") if tally.terms else []
        parts = tuple(map(np.asarray, (tally.counts, tally.columns, tally.row_ends)))
        return cls(terms, csr_array(parts, shape=(len(tally.row_ends) - 1, len(terms))))

    def rows(self, wanted: NDArray[np.intp]) -> csr_array:
        """Some rows, given in rising order. All of them cost no copy."""
        return self.counts if len(wanted) == self.counts.shape[0] else self.counts[wanted]

    def keep(self, wanted: NDArray[np.bool_]) -> "TermCounts":
        """Only the terms marked."""
        if wanted.all():
            return self
        return TermCounts(list(compress(self.terms, wanted.tolist())), self.counts[:, wanted])

    def tidy(self) -> "TermCounts":
        """Terms in sorted order, and none unused, so that history leaves no trace in a result."""
        by_term = self.counts.tocsc()
        used = np.flatnonzero(np.diff(by_term.indptr)).tolist()
        used.sort(key=self.terms.__getitem__)
        return TermCounts([self.terms[column] for column in used], by_term[:, used].tocsr())

    def rewrite(self, replacements: Callable[[str], Sequence[str]]) -> "TermCounts":
        """Give each term's counts to its replacements, of which there may be none or several."""
        column_of: defaultdict[str, int] = defaultdict(count().__next__)
        groups = [[column_of[new] for new in replacements(term)] for term in self.terms]
        return TermCounts(list(column_of), self.counts @ summing(groups, len(column_of))).tidy()

    def in_columns(self, terms: Sequence[str]) -> csr_array:
        """The counts under another vocabulary. Terms that it lacks are left out."""
        column_of = {term: column for column, term in enumerate(terms)}
        groups = [[column_of[term]] if term in column_of else [] for term in self.terms]
        return (self.counts @ summing(groups, len(terms))).sorted_indices()


def stack(parts: Iterable[TermCounts]) -> TermCounts:
    """The rows of all the parts, over the union of their terms."""
    column_of: defaultdict[str, int] = defaultdict(count().__next__)
    pieces = []
    for part in parts:
        columns = np.fromiter(map(column_of.__getitem__, part.terms), np.int32, len(part.terms))
        pieces.append((part.counts.data, columns[part.counts.indices], part.counts.indptr))
    width = len(column_of)
    blocks = [csr_array(piece, shape=(len(piece[2]) - 1, width)) for piece in pieces]
    return TermCounts(list(column_of), vstack([csr_array((0, width), dtype=np.int32), *blocks]))


def summing(groups: Sequence[Sequence[int]], width: int) -> csr_array:
    """A matrix whose row i has a 1 in each column of `groups[i]`."""
    ends = np.cumsum([0, *map(len, groups)], dtype=np.int32)
    columns = np.array([column for group in groups for column in group], dtype=np.int32)
    return csr_array((np.ones_like(columns), columns, ends), shape=(len(groups), width))
