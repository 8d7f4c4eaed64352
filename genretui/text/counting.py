"""Counting the tokens of many documents. No numpy here, so that workers start quickly."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, filterfalse
from typing import Self

from genretui.core.settings import TextOptions
from genretui.text.numbers import mark_dates
from genretui.text.tokens import chunks, tokens_of_chunk


@dataclass(frozen=True)
class Counting:
    """The text options that need the text itself. All others are applied to the counts."""

    word_ngrams: int = 1
    dates: bool = False

    @classmethod
    def for_options(cls, options: TextOptions) -> Self:
        return cls(options.word_ngrams, options.numbers in ("drop", "fold"))


@dataclass(frozen=True)
class Tally:
    """The counts of a batch, as compressed sparse rows over its own terms."""

    terms: str
    """One a line."""
    row_ends: "array[int]"
    columns: "array[int]"
    counts: "array[int]"


def tally(documents: Iterable[Iterable[str]], counting: Counting) -> Tally:
    """One row for each document, which is the texts of its pages."""
    column_of: defaultdict[bytes, int] = defaultdict(count().__next__)
    row_ends, columns, counts = array("i", [0]), array("i"), array("i")
    for pages in documents:
        texts = map(mark_dates, pages) if counting.dates else pages
        if counting.word_ngrams == 1:
            counted = _count_tokens(texts)
        else:
            counted = _count_phrases(texts, counting.word_ngrams)
        columns.fromlist(list(map(column_of.__getitem__, counted)))
        counts.fromlist(list(counted.values()))
        row_ends.append(len(columns))
    return Tally(b"\n".join(column_of).decode(), row_ends, columns, counts)


def _count_tokens(texts: Iterable[str]) -> Counter[bytes]:
    counted = Counter(chunks("\n".join(texts)))
    unfinished = list(filterfalse(bytes.isalnum, counted))
    for chunk, times in [(chunk, counted.pop(chunk)) for chunk in unfinished]:
        for token in tokens_of_chunk(chunk):
            counted[token] += times
    return counted


def _count_phrases(texts: Iterable[str], longest: int) -> Counter[bytes]:
    """Runs of up to `longest` tokens, a space apart. None crosses from one page to the next."""
    counted: Counter[bytes] = Counter()
    for text in texts:
        words: list[bytes] = []
        for chunk in chunks(text):
            words += (chunk,) if chunk.isalnum() else tokens_of_chunk(chunk)
        for length in range(1, longest + 1):
            runs = zip(*(words[start:] for start in range(length)), strict=False)
            counted.update(map(b" ".join, runs))
    return counted
