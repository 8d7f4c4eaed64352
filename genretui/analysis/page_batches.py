"""What a worker does with a batch of stored pages: unpack, extract, count."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import zstandard

from genretui.core.pages import HTML_TYPES, doc_type_of
from genretui.extract.decoding import decode
from genretui.library.bodies import unpack
from genretui.text.counting import Counting, count_terms
from genretui.text.matrix import TermCounts

CACHED_TEXT = "text/plain; charset=utf-8"


@dataclass(frozen=True)
class PackedPage:
    """A stored body, or the text that an earlier run took from it."""

    key: str
    packed: bytes
    content_type: str

    @property
    def is_html(self) -> bool:
        return doc_type_of(self.content_type) in HTML_TYPES


def texts_of(pages: Sequence[PackedPage], method: str) -> list[str]:
    extracted = iter(_extract([page for page in pages if page.is_html], method))
    return [
        next(extracted) if page.is_html else decode(unpack(page.packed), page.content_type)
        for page in pages
    ]


def count_batch(
    documents: Sequence[Sequence[PackedPage]], *, method: str, counting: Counting
) -> tuple[TermCounts, dict[str, bytes]]:
    """A row of counts for each document, and the newly extracted texts, packed, by page key."""
    pages = [page for document in documents for page in document]
    texts = texts_of(pages, method)
    fresh = {
        page.key: zstandard.compress(text.encode(errors="replace"), 1)
        for page, text in zip(pages, texts, strict=True)
        if page.is_html
    }
    remaining = iter(texts)
    return count_terms(
        (islice(remaining, len(document)) for document in documents), counting
    ), fresh


def _extract(pages: Sequence[PackedPage], method: str) -> list[str]:
    if not pages:  # A worker that gets only plain text need not load the extractor.
        return []
    from genretui.extract.main_text import extract_many

    bodies = [(unpack(page.packed), page.content_type) for page in pages]
    return [extraction.text for extraction in extract_many(bodies, method)]
