"""Deciding which terms the models see, from the text options and the labelled artists."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from genretui.core.errors import InputError, OptionError, UnreadablePageError
from genretui.core.names import did_you_mean, genre_key
from genretui.core.settings import Settings, TextOptions
from genretui.engine.arrays import document_frequencies
from genretui.engine.model import Bools, Dataset, Ints
from genretui.extract.decoding import decode
from genretui.text.counting import Counting, check_size, count_terms
from genretui.text.matrix import TermCounts
from genretui.text.options import Rewriter, genre_words, most_frequent, without_names
from genretui.text.tokens import tokens


@dataclass(frozen=True)
class Prepared:
    rewriter: Rewriter
    counted: TermCounts
    """Every document, labelled or not."""
    rows: Ints
    """The documents that make the dataset."""
    dataset: Dataset


def prepare(
    counted: TermCounts,
    names: Sequence[str],
    genres: Sequence[Sequence[str]],
    settings: Settings,
    rewritten: Callable[[Rewriter], TermCounts] | None = None,
) -> Prepared:
    """Frequencies come from labelled documents alone, so that the others have no effect.

    `rewritten` stands in for `Rewriter.apply`, where the caller may have its result already.
    """
    options, genres = settings.text, list(map(settings.learnt_genres, genres))
    labelled = np.flatnonzero([bool(own) for own in genres])
    basis = labelled if len(labelled) else np.arange(len(names))

    if options.hide_names:
        counted, rewritten = without_names(counted, names, options), None
    unwanted = set(_stop_words(options, counted, basis))
    if options.hide_genres:
        unwanted |= genre_words({g for own in genres for g in own}, counted.terms, options)
    rewriter = Rewriter(options, frozenset(unwanted))
    counted = rewritten(rewriter) if rewritten else rewriter.apply(counted)
    if options.min_df > 1:
        df = document_frequencies(counted.rows(basis))
        counted = counted.keep(df >= options.min_df)

    rows = labelled[np.diff(counted.counts.indptr)[labelled] > 0]
    dataset = _dataset(counted, rows, [names[row] for row in rows], [genres[row] for row in rows])
    return Prepared(rewriter, counted, rows, dataset)


def count_texts(texts: Iterable[str], options: TextOptions) -> TermCounts:
    """Counts for texts that are not in a library, before any `Rewriter`."""
    documents = ([_checked_text(text, options)] for text in texts)
    return count_terms(documents, Counting.for_options(options)).tidy()


def term_steps(
    text: str, options: TextOptions, rewriter: Rewriter | None = None
) -> list[tuple[str, list[str]]]:
    """A text's terms after each step. Pass a library's `rewriter` if the options depend on one."""
    rewriter = rewriter or Rewriter(options, frozenset(_listed_stop_words(options.stop_words)))
    return list(rewriter.steps(_checked_text(text, options)))


def _checked_text(text: str, options: TextOptions) -> str:
    try:
        check_size(text, Counting.for_options(options))
    except UnreadablePageError as error:
        raise InputError(f"The text “{text[:30]}…” cannot be read: {error}.") from error
    return text


def sorted_genres(genres: Iterable[str]) -> list[str]:
    return sorted(set(genres), key=lambda genre: (genre_key(genre), genre))


def encode_labels(genres: Sequence[Sequence[str]], known: Sequence[str]) -> tuple[Ints, Bools]:
    """Each artist's first genre as a column of `known`, and all its genres as marks."""
    column_of = {genre: column for column, genre in enumerate(known)}
    memberships = np.zeros((len(genres), len(known)), dtype=bool)
    for row, own in enumerate(genres):
        for genre in own:
            memberships[row, column_of[genre]] = True
    return np.array([column_of[own[0]] for own in genres], dtype=np.intp), memberships


def _dataset(
    counted: TermCounts, rows: Ints, names: list[str], genres: list[Sequence[str]]
) -> Dataset:
    known = sorted_genres(chain.from_iterable(genres))
    labels, memberships = encode_labels(genres, known)
    return Dataset(counted.rows(rows), counted.terms, names, known, labels, memberships)


def _stop_words(options: TextOptions, counted: TermCounts, basis: Ints) -> list[str]:
    choice = options.stop_words
    if isinstance(choice, str) and choice.isdecimal():
        return most_frequent(counted, basis, int(choice))
    return _listed_stop_words(choice)


def _listed_stop_words(choice: str | Sequence[str] | None) -> list[str]:
    """Those of a language, a file or a list."""
    if not isinstance(choice, str):
        return tokens(" ".join(choice or ()))
    if choice.lower() == "none":
        return []

    import stopwords

    if choice.lower() in stopwords.LANGUAGE_MAPPING or choice.lower() in stopwords.languages():
        return tokens(" ".join(stopwords.get_stopwords(choice.lower())))
    path = Path(choice).expanduser()
    if not path.is_file():
        raise OptionError(
            f"Stop words can be none, a number, a language or a file, and “{choice}” is none of "
            f"these.{did_you_mean(choice, stopwords.languages())}"
        )
    return tokens(decode(path.read_bytes(), "text/plain"))
