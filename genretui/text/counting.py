"""Counting the tokens of many documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Self

from genretui.core.errors import UnreadablePageError
from genretui.core.limits import MAX_PAGE_TOKENS, MAX_PAGE_VOCABULARY
from genretui.core.settings import AccentedTextOptions, TextOptions
from genretui.text.chunks import chunks_of, count_chunks
from genretui.text.matrix import TermCounts
from genretui.text.tokens import LONGEST_WORD, mark_dates, tokens

_PIECE = 200_000  # Characters. A text this short cannot pass the limits.


@dataclass(frozen=True)
class Counting:
    """The text options that need the text itself. All others are applied to the counts."""

    word_ngrams: int = 1
    dates: bool = False
    keep_accents: bool = False
    heading_weight: int | None = None
    """Applied by whoever reads the pages."""

    @classmethod
    def for_options(cls, options: TextOptions) -> Self:
        dates = options.numbers in ("drop", "fold")
        accents = isinstance(options, AccentedTextOptions)
        return cls(options.word_ngrams, dates, accents, options.heading_weight)

    def tokens_of_chunk(self, chunk: str) -> Sequence[str]:
        if chunk.isascii() and chunk.isalnum():
            return (chunk,)
        return tokens(chunk, keep_accents=self.keep_accents)


def count_terms(documents: Iterable[Iterable[str]], counting: Counting) -> TermCounts:
    """One row for each document, which is the texts of its pages. The terms are in no order."""
    if counting.dates:
        documents = (map(mark_dates, pages) for pages in documents)
    if counting.word_ngrams == 1:
        return count_chunks(map("\n".join, documents)).rewrite(counting.tokens_of_chunk)
    of_chunk = cache(counting.tokens_of_chunk)
    return TermCounts.from_counters(
        Counter(
            chain.from_iterable(
                word_ngrams(_tokens_of(text, of_chunk), counting.word_ngrams) for text in pages
            )
        )
        for pages in documents
    )


def check_size(text: str, counting: Counting) -> None:
    """Raises `UnreadablePageError` if one page's terms would take too much memory to count."""
    if len(text) <= _PIECE:
        return
    seen: set[str] = set()
    total = vocabulary = 0
    for start in range(0, len(text), _PIECE):
        words = _tokens_of(text[start : start + _PIECE], cache(counting.tokens_of_chunk))
        new = set(word_ngrams(words, counting.word_ngrams)) - seen
        seen |= new
        total += len(words)
        vocabulary += sum(2 if " " in term else min(len(term), LONGEST_WORD) for term in new)
        if total > MAX_PAGE_TOKENS:
            raise UnreadablePageError(f"it has more than {MAX_PAGE_TOKENS:,} words")
        if vocabulary > MAX_PAGE_VOCABULARY:
            raise UnreadablePageError("it has too many different words to count")


def _tokens_of(text: str, tokens_of_chunk: Callable[[str], Sequence[str]]) -> list[str]:
    return [token for chunk in chunks_of(text) for token in tokens_of_chunk(chunk)]


def word_ngrams(words: list[str], longest: int) -> Iterator[str]:
    """Runs of up to `longest` tokens, a space apart, the shortest first."""
    for length in range(1, longest + 1):
        yield from map(" ".join, zip(*(words[start:] for start in range(length)), strict=False))
