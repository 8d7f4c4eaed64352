"""How much a document uses the words of each genre's own name."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from genretui.core.names import search_key
from genretui.engine.model import Floats, Ints

_WORD = re.compile(r"[^\W_]+")
# "Folk/Country" is two names for one genre.
_ALTERNATIVES = re.compile(r"[/,;]| (?:&|or) ")


class GenreNames:
    def __init__(self, genres: Sequence[str], terms: Sequence[str], df: Ints) -> None:
        self._names = [_columns_of_names(genre, terms, df) for genre in genres]
        self.columns = self.columns_of(range(len(genres)))
        """The terms that occur in a name."""

    def columns_of(self, genres: Iterable[int]) -> list[int]:
        return sorted({term for genre in genres for name in self._names[genre] for term in name})

    def count(self, counts: csr_array) -> tuple[Floats, Floats]:
        """Rows x genres: the count of a name's rarest word, and the mean log count of its words."""
        found = counts[:, self.columns].toarray()
        whole = np.zeros((counts.shape[0], len(self._names)))
        partial = np.zeros_like(whole)
        for genre, names in enumerate(self._names):
            for name in names:
                words = found[:, np.searchsorted(self.columns, name)]
                whole[:, genre] += words.min(axis=1)
                partial[:, genre] += np.log1p(words).mean(axis=1) / len(names)
        return whole, partial


def _columns_of_names(genre: str, terms: Sequence[str], df: Ints) -> list[list[int]]:
    names = (
        [term for word in _WORD.findall(name) if (term := _column(word, terms, df)) is not None]
        for name in _ALTERNATIVES.split(search_key(genre))
    )
    return [name for name in names if name]


def _column(word: str, terms: Sequence[str], df: Ints) -> int | None:
    column = bisect_left(terms, word)
    return column if column < len(terms) and terms[column] == word and df[column] else None
