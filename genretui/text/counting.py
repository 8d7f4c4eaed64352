"""Counting the tokens of many documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from genretui.core.settings import TextOptions
from genretui.text.chunks import chunks_of, count_chunks
from genretui.text.matrix import TermCounts
from genretui.text.numbers import mark_dates
from genretui.text.tokens import tokens


@dataclass(frozen=True)
class Counting:
    """The text options that need the text itself. All others are applied to the counts."""

    word_ngrams: int = 1
    dates: bool = False

    @classmethod
    def for_options(cls, options: TextOptions) -> Self:
        return cls(options.word_ngrams, options.numbers in ("drop", "fold"))


def count_terms(documents: Iterable[Iterable[str]], counting: Counting) -> TermCounts:
    """One row for each document, which is the texts of its pages. The terms are in no order."""
    if counting.dates:
        documents = (map(mark_dates, pages) for pages in documents)
    if counting.word_ngrams == 1:
        return count_chunks(map("\n".join, documents)).rewrite(_tokens_of_chunk)
    tokens_of = cache(_tokens_of_chunk)
    return TermCounts.from_counters(
        _phrases(
            ([token for chunk in chunks_of(text) for token in tokens_of(chunk)] for text in pages),
            counting.word_ngrams,
        )
        for pages in documents
    )


def _tokens_of_chunk(chunk: str) -> Sequence[str]:
    return (chunk,) if chunk.isascii() and chunk.isalnum() else tokens(chunk)


def _phrases(pages: Iterable[list[str]], longest: int) -> Counter[str]:
    """Runs of up to `longest` tokens, a space apart. None crosses from one page to the next."""
    counted: Counter[str] = Counter()
    for words in pages:
        for length in range(1, longest + 1):
            runs = zip(*(words[start:] for start in range(length)), strict=False)
            counted.update(map(" ".join, runs))
    return counted
