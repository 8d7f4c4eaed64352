"""The text options, applied to counts. Each looks at a term once, however often it occurs."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from genretui.core.errors import OptionError
from genretui.core.names import genre_key
from genretui.core.settings import TextOptions, checked_choice
from genretui.text.matrix import TermCounts
from genretui.text.tokens import LONGEST_WORD, number_class, tokens


@dataclass(frozen=True)
class Rewriter:
    """Turns counted tokens into a model's terms. It has no state but these two fields."""

    options: TextOptions
    unwanted: frozenset[str]
    """Stop words and hidden names."""

    def apply(self, counted: TermCounts) -> TermCounts:
        options = self.options
        if options.stem or options.lemmas or options.char_ngrams or options.numbers:
            return counted.rewrite(self._replacements()).tidy()
        if self.unwanted:
            wanted = [self.unwanted.isdisjoint(term.split(" ")) for term in counted.terms]
            return counted.keep(np.array(wanted, dtype=bool))
        return counted

    def _replacements(self) -> Callable[[str], list[str]]:
        options, root_of = self.options, root_finder(self.options)

        @cache
        def word_for(token: str) -> str:
            """Empty if the token is dropped."""
            if token in self.unwanted:
                return ""
            if options.numbers in ("drop", "fold") and (folded := number_class(token)):
                return folded if options.numbers == "fold" else ""
            return root_of(token)

        def replacements(term: str) -> list[str]:
            words = [word_for(token) for token in term.split(" ")]
            if not all(words):
                return []
            if options.char_ngrams and len(words) == 1 and not words[0].startswith("<"):
                return _character_runs(words[0], options.char_ngrams)
            return [" ".join(words)]

        return replacements


def root_finder(options: TextOptions) -> Callable[[str], str]:
    """The lemma, then its stem, as far as either is asked for."""
    lemma_of = _lemmatiser(options.lemmas) if options.lemmas else str
    stem_of = _stemmer(options.stem) if options.stem else str
    return lambda token: token if len(token) > LONGEST_WORD else stem_of(lemma_of(token)) or token


def most_frequent(counted: TermCounts, rows: NDArray[np.intp], how_many: int) -> list[str]:
    """Single words, over the given rows. A tie goes to the word that sorts first."""
    totals = counted.counts[rows].sum(axis=0) * [" " not in term for term in counted.terms]
    best = np.argsort(-totals, kind="stable")[:how_many]
    return [counted.terms[column] for column in best if totals[column]]


def genre_words(genres: Iterable[str], terms: Collection[str], options: TextOptions) -> set[str]:
    """The tokens that spell out a genre: `hip`, `hop`, `hiphop`, and any with the same root."""
    words = {word for genre in genres for word in tokens(f"{genre} {genre_key(genre)}")}
    if options.stem or options.lemmas:
        root_of = root_finder(options)
        roots = set(map(root_of, words))
        words.update(term for term in terms if " " not in term and root_of(term) in roots)
    return words


def without_names(counted: TermCounts, names: Sequence[str], options: TextOptions) -> TermCounts:
    """Each row without the terms that hold a word of its own name, or one with the same root."""
    root_of = cache(root_finder(options))
    roots = [set(map(root_of, tokens(name))) for name in names]
    number_of = {root: number for number, root in enumerate(set().union(*roots))}
    words = np.full((len(counted.terms), options.word_ngrams), -1)
    for column, term in enumerate(counted.terms):
        for place, word in enumerate(term.split(" ")):
            words[column, place] = number_of.get(root_of(word), -1)
    counts = counted.counts.copy()
    for own, span in zip(roots, starmap(slice, pairwise(counts.indptr)), strict=True):
        named = np.isin(words[counts.indices[span]], [number_of[root] for root in own])
        counts.data[span][named.any(axis=1)] = 0
    counts.eliminate_zeros()
    return TermCounts(counted.terms, counts)


def _character_runs(word: str, length: int) -> list[str]:
    if len(word) > LONGEST_WORD:
        return [word]
    padded = f"_{word}_"
    return [padded[start : start + length] for start in range(max(1, len(padded) - length + 1))]


def _stemmer(algorithm: str) -> Callable[[str], str]:
    import Stemmer

    name = "english" if algorithm.lower() == "snowball" else algorithm
    stem_word: Callable[[str], str] = Stemmer.Stemmer(
        checked_choice(name, Stemmer.algorithms(), "stemmer"), maxCacheSize=0
    ).stemWord
    return stem_word


def _lemmatiser(language: str) -> Callable[[str], str]:
    from simplemma import lemmatize

    try:
        lemmatize("a", language)
    except ValueError as error:
        raise OptionError(
            f"There are no lemmas for “{language}”. Try a code such as en."
        ) from error
    return lambda token: "".join(tokens(lemmatize(token, language)))
