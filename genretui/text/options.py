"""The text options, applied to counts. Each looks at a term once, however often it occurs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from genretui.core.errors import OptionError
from genretui.core.names import genre_key
from genretui.core.options import checked_choice
from genretui.core.settings import TextOptions
from genretui.text.counting import Counting, word_ngrams
from genretui.text.matrix import TermCounts
from genretui.text.tokens import DATE_TOKEN, LONGEST_WORD, mark_dates, number_class, tokens


@dataclass(frozen=True)
class Rewriter:
    """Turns counted tokens into a model's terms."""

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

    def steps(self, text: str) -> Iterator[tuple[str, list[str]]]:
        """A text's terms after each step that the options ask for, in the text's order."""
        options, counting = self.options, Counting.for_options(self.options)
        marked = mark_dates(text) if counting.dates else text
        words = tokens(marked, keep_accents=counting.keep_accents)
        yield "tokens", tokens(text, keep_accents=counting.keep_accents)
        # A dropped word leaves a gap, which no n-gram crosses.
        word_test = [("words", _ascii_word)] if options.words == "ascii" else []
        for name, step in (*self._word_steps(), *word_test):
            words = [word and step(word) for word in words]
            yield name, ["<date>" if word == DATE_TOKEN else word for word in words if word]
        terms = [term for term in word_ngrams(words, options.word_ngrams) if all(term.split(" "))]
        if options.word_ngrams > 1:
            yield "word n-grams", terms
        if options.char_ngrams:
            yield "character n-grams", [run for term in terms for run in self._char_ngrams(term)]

    def _word_steps(self) -> Iterator[tuple[str, Callable[[str], str]]]:
        """Each maps a word to what replaces it, or to "" if it is dropped."""
        options = self.options
        if self.unwanted:
            yield "stop words", lambda word: "" if word in self.unwanted else word
        if options.numbers == "fold":
            yield "numbers", lambda word: number_class(word) or word
        elif options.numbers == "drop":
            yield "numbers", lambda word: "" if number_class(word) else word
        yield from _root_steps(options)

    def _replacements(self) -> Callable[[str], list[str]]:
        word_for = cache(_chained(self._word_steps()))

        def replacements(term: str) -> list[str]:
            words = [word_for(token) for token in term.split(" ")]
            return self._char_ngrams(" ".join(words)) if all(words) else []

        return replacements

    def _char_ngrams(self, term: str) -> list[str]:
        """Just the term, unless they are asked for."""
        length = self.options.char_ngrams
        if not length or " " in term or _stays_whole(term):
            return [term]
        padded = f"_{term}_"
        return [padded[at : at + length] for at in range(max(1, len(padded) - length + 1))]


def _root_steps(options: TextOptions) -> Iterator[tuple[str, Callable[[str], str]]]:
    """The lemma, then its stem, as far as either is asked for."""

    def guarded(root_of: Callable[[str], str]) -> Callable[[str], str]:
        return lambda word: word if _stays_whole(word) else root_of(word) or word

    if options.lemmas:
        yield "lemmas", guarded(_lemmatiser(options.lemmas))
    if options.stem:
        yield "stems", guarded(_stemmer(options.stem))


def _ascii_word(word: str) -> str:
    """Naive Bayes applies this test itself, as the other models keep such tokens."""
    return word if word.isascii() and word.strip("<>").isalpha() else ""


def _stays_whole(word: str) -> bool:
    """True of a class such as `<year>`, and of an endless word."""
    return word.startswith("<") or len(word) > LONGEST_WORD


def _chained(named_steps: Iterable[tuple[str, Callable[[str], str]]]) -> Callable[[str], str]:
    steps = [step for _, step in named_steps]
    return lambda word: reduce(lambda left, step: left and step(left), steps, word)


def most_frequent(counted: TermCounts, rows: NDArray[np.intp], how_many: int) -> list[str]:
    """Single words, over the given rows. A tie goes to the word that sorts first."""
    totals = counted.counts[rows].sum(axis=0) * [" " not in term for term in counted.terms]
    best = np.argsort(-totals, kind="stable")[:how_many]
    return [counted.terms[column] for column in best if totals[column]]


def genre_words(genres: Iterable[str], terms: Collection[str], options: TextOptions) -> set[str]:
    """The tokens that spell out a genre: `hip`, `hop`, `hiphop`, and any with the same root."""
    words = {word for genre in genres for word in tokens(f"{genre} {genre_key(genre)}")}
    if options.stem or options.lemmas:
        root_of = _chained(_root_steps(options))
        roots = set(map(root_of, words))
        words.update(term for term in terms if " " not in term and root_of(term) in roots)
    return words


def without_names(counted: TermCounts, names: Sequence[str], options: TextOptions) -> TermCounts:
    """Each row without the terms that hold a word of its own name, or one with the same root."""
    root_of = cache(_chained(_root_steps(options)))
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
