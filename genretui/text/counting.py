"""Counting the tokens of many documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from genretui.core.errors import UnreadablePageError
from genretui.core.limits import MAX_PAGE_TOKENS, MAX_PAGE_VOCABULARY
from genretui.core.settings import TextOptions
from genretui.text.chunks import chunks_of, count_chunks
from genretui.text.matrix import TermCounts
from genretui.text.tokens import LONGEST_WORD, mark_dates, tokens

_PIECE = 200_000  # Characters. A text this short cannot pass the limits.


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
        _phrases((_tokens_of(text, tokens_of) for text in pages), counting.word_ngrams)
        for pages in documents
    )


def check_size(text: str, counting: Counting) -> None:
    """Raises `UnreadablePageError` if one page's terms would take too much memory to count."""
    if len(text) <= _PIECE:
        return
    seen: set[str] = set()
    total = vocabulary = 0
    for start in range(0, len(text), _PIECE):
        words = _tokens_of(text[start : start + _PIECE], cache(_tokens_of_chunk))
        new = _phrases([words], counting.word_ngrams).keys() - seen
        seen |= new
        total += len(words)
        vocabulary += sum(2 if " " in term else min(len(term), LONGEST_WORD) for term in new)
        if total > MAX_PAGE_TOKENS:
            raise UnreadablePageError(f"it has more than {MAX_PAGE_TOKENS:,} words")
        if vocabulary > MAX_PAGE_VOCABULARY:
            raise UnreadablePageError("it has too many different words to count")


def _tokens_of(text: str, tokens_of_chunk: Callable[[str], Sequence[str]]) -> list[str]:
    return [token for chunk in chunks_of(text) for token in tokens_of_chunk(chunk)]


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
