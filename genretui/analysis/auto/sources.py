"""What `auto` draws on in one snapshot, besides the labels. Each part is read when first needed."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from genretui.analysis.builtin import (
    builtin_model,
    guess_library,
    guess_texts,
    guesses_key,
)
from genretui.analysis.caching import code_key, key_of
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.stated import stated_genres
from genretui.core.crawling import StatedGenre
from genretui.engine.auto.collection import Collection
from genretui.engine.auto.reading import Reading, TreeMap
from genretui.engine.builtin.model import Guesses
from genretui.engine.model import Ints
from genretui.genres.tree import GenreTree
from genretui.text.options import genre_words


class Texts(NamedTuple):
    rows: Ints
    """Of the snapshot, one for each of the collection's."""
    collection: Collection
    reading: Reading


class Sources:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self._library = snapshot, snapshot.corpus.library
        self._keep = snapshot.corpus.keep

    @cached_property
    def tree(self) -> GenreTree:
        return self._library.genres.tree()

    @cached_property
    def stated(self) -> list[tuple[StatedGenre, ...]]:
        """By row."""
        by_name = stated_genres(self._library)
        return [by_name.get(name, ()) for name in self.snapshot.names]

    @cached_property
    def guesses(self) -> Guesses:
        """By row."""
        snapshot = self.snapshot
        if not (snapshot.settings.text.hide_genres or snapshot.settings.text.hide_names):
            return guess_library(snapshot)
        pages = [document.page_keys for document in snapshot.documents]
        return self._guessed(snapshot.names, snapshot.texts_of(pages, "Reading genres"))

    def key(self, *, with_stated: bool) -> str:
        """Changes with all of these sources, and can be had without the counts."""
        stated = [(row, _names(own)) for row, own in enumerate(self.stated) if own and with_stated]
        return key_of(self._texts_key, self._tree_key, stated)

    def reading_of(self, rows: Sequence[int], *, with_stated: bool) -> Reading:
        reading = Reading.of(self._tree_map, self.guesses.rows(rows))
        stated = [_names(self.stated[row]) if with_stated else [] for row in rows]
        return reading.with_stated(stated)

    def reading_of_texts(
        self, names: Sequence[str], texts: Iterable[str], stated: Sequence[Sequence[StatedGenre]]
    ) -> Reading:
        reading = Reading.of(self._tree_map, self._guessed(names, texts))
        return reading.with_stated(list(map(_names, stated)))

    def texts(self, *, labelled_only: bool, with_stated: bool) -> Texts:
        """The artists that have terms, or just the labelled ones among them."""
        snapshot, rows = self.snapshot, np.flatnonzero(self.snapshot.has_terms)
        if labelled_only := labelled_only and len(snapshot.member_rows) < len(rows):
            rows = snapshot.member_rows
        key = self.key(with_stated=False), rows.tobytes(), self._labelled_if_used
        texts = self._keep(f"auto texts {labelled_only}", key, lambda: self._texts(rows))
        stated = [_names(self.stated[row]) for row in rows.tolist()] if with_stated else []
        if not any(stated):
            return texts
        make = partial(texts.reading.with_stated, stated)
        return texts._replace(
            reading=self._keep(f"auto stated {labelled_only}", (key, stated), make)
        )

    def _texts(self, rows: Ints) -> Texts:
        if len(rows):
            counts, terms = self.snapshot.counted.rows(rows), self.snapshot.counted.terms
            reading = self.reading_of(rows.tolist(), with_stated=False)
        else:  # A library with no text is treated as one blank document.
            counts, terms = csr_array(np.ones((1, 1), dtype=np.int32)), [""]
            reading = self.reading_of_texts([""], [""], [()])
        return Texts(rows, Collection(counts, terms, reading), reading)

    @cached_property
    def _tree_map(self) -> TreeMap:
        key = self._tree_key, guesses_key(self.snapshot)
        return self._keep("auto tree", key, lambda: TreeMap(builtin_model(), self.tree))

    @cached_property
    def _tree_key(self) -> str:
        genres = self._library.genres
        edits = sorted(genres.aliases().items()), sorted(genres.parents().items())
        return key_of(edits, code_key("genres/tree.py", "genres/tree.txt"))

    @cached_property
    def _texts_key(self) -> str:
        snapshot, text = self.snapshot, self.snapshot.settings.text
        plain = not text.changed()
        terms = snapshot.corpus.counts_key(snapshot.settings) if plain else snapshot.terms_key
        pages = [each.page_keys for each in snapshot.documents]
        return key_of(pages, terms, guesses_key(snapshot), text.hide_genres and self._all_genres)

    @property
    def _all_genres(self) -> list[str]:
        return sorted({genre for each in self.snapshot.documents for genre in each.genres})

    @property
    def _labelled_if_used(self) -> list[bool]:
        """A least document frequency is counted among the labelled artists."""
        documents = self.snapshot.documents if self.snapshot.settings.text.min_df > 1 else ()
        return [bool(document.genres) for document in documents]

    def _guessed(self, names: Sequence[str], texts: Iterable[str]) -> Guesses:
        """What the text options hide from the other models is hidden from the built-in one too."""
        options = self.snapshot.settings.text
        if options.hide_genres:
            words = genre_words(self._all_genres, (), options)
            texts = (_without(words, text) for text in texts)
        if options.hide_names:
            texts = map(_without, (re.findall(r"\w+", name) for name in names), texts)
        return guess_texts(texts)


def _names(stated: Sequence[StatedGenre]) -> list[str]:
    return list(dict.fromkeys(each.genre for each in stated))


def _without(words: Iterable[str], text: str) -> str:
    hidden = {word.casefold() for word in words}
    return "".join(part for part in re.split(r"(\W+)", text) if part.casefold() not in hidden)
