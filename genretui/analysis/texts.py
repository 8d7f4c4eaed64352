"""The one way to get a stored page's text. A page is extracted once, and its text is cached."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import zstandard

from genretui.analysis.caching import extraction_key, key_of
from genretui.core.errors import LibraryError
from genretui.core.pages import HTML_TYPES, Extraction, doc_type_of
from genretui.extract.decoding import decode
from genretui.library.bodies import unpack
from genretui.library.cache import Cache
from genretui.library.pages import split_page_key
from genretui.library.store import Library

_KEPT_METHODS = 4
_LONGEST_HEADING = 300  # Characters. A heading that is never closed holds the rest of its page.


@dataclass(frozen=True)
class PageText:
    text: str = ""
    error: str | None = None
    """Why the page cannot be read."""
    title: str = ""
    headings: Sequence[str] = ()
    """Those that are part of the text."""

    @classmethod
    def of(cls, extraction: Extraction) -> "PageText":
        title, *headings = (
            line[:_LONGEST_HEADING] for line in (extraction.title, *extraction.headings)
        )
        return cls(extraction.text, extraction.error, title, headings)

    @classmethod
    def from_cache(cls, cached: bytes) -> "PageText":
        text, title, *headings = cached.decode().split("\0")
        return cls(text, None, title, headings)

    def packed(self) -> bytes:
        parts = "\0".join([self.text, self.title, *self.headings])  # Parsed HTML holds no NUL.
        return zstandard.compress(parts.encode(errors="replace"), 1)

    def weighted(self, heading_weight: int | None) -> str:
        """The text to count, in which the title and each heading occur that many times."""
        if heading_weight is None:
            return self.text
        repeats = [self.title] * heading_weight + [*self.headings] * (heading_weight - 1)
        return "\n".join([self.text, *repeats])


@dataclass(frozen=True)
class PackedPage:
    """A stored body, or the cached text of one. It stays compressed on its way to a worker."""

    key: str
    packed: bytes
    is_cached_text: bool = False

    @property
    def needs_extracting(self) -> bool:
        return not self.is_cached_text and is_html(self.key)


class PageTexts:
    """By page key, under one method of extraction."""

    def __init__(self, library: Library, method: str, cache: Cache | None = None) -> None:
        """Pass another connection's `cache` if `library` is in a read transaction."""
        self.method, self._library, self._cache = method, library, cache or library.cache
        self._kind = f"texts/{key_of(method, extraction_key())}"

    def get(self, keys: Sequence[str]) -> list[PageText]:
        texts, extracted = read_pages([self.packed(key) for key in keys], self.method)
        self.remember(extracted)
        return texts

    def put(self, extractions: Mapping[str, Extraction]) -> None:
        """Keep what was extracted by this method elsewhere, such as in a crawl."""
        self.remember({k: PageText.of(e).packed() for k, e in extractions.items() if not e.error})

    def packed(self, key: str) -> PackedPage:
        if is_html(key) and (text := self._cache.get(self._kind, key)):
            return PackedPage(key, text, is_cached_text=True)
        if (body := self._library.bodies.packed(split_page_key(key)[0])) is None:
            raise LibraryError(f"A page has gone from {self._library.path}. Try again.")
        return PackedPage(key, body)

    def remember(self, texts: Mapping[str, bytes]) -> None:
        """Keep the texts that `read_pages` extracted."""
        self._cache.put_many(self._kind, texts)

    def forget_all_but(self, keys: Collection[str]) -> None:
        self._cache.discard(self._kind, set(self._cache.keys(self._kind)).difference(keys))
        self._cache.discard_kinds(self._cache.kinds("texts/")[:-_KEPT_METHODS])


def read_pages(pages: Sequence[PackedPage], method: str) -> tuple[list[PageText], dict[str, bytes]]:
    """Each page's text; and those newly extracted, for `remember`. A worker may run this."""
    texts: dict[str, PageText] = {}
    web_pages: dict[str, tuple[bytes, str]] = {}
    for page in pages:
        try:
            body, content_type = unpack(page.packed), split_page_key(page.key)[1]
        except LibraryError:
            texts[page.key] = PageText(error="its stored copy is damaged")
            continue
        if page.needs_extracting:
            web_pages[page.key] = body, content_type
        elif page.is_cached_text:
            texts[page.key] = PageText.from_cache(body)
        else:
            texts[page.key] = PageText(decode(body, content_type))
    if web_pages:
        from genretui.extract.main_text import extract_many  # Plain text does without its cost.

        extractions = extract_many(list(web_pages.values()), method)
        texts.update(zip(web_pages, map(PageText.of, extractions), strict=True))
    extracted = {key: texts[key].packed() for key in web_pages if not texts[key].error}
    return [texts[page.key] for page in pages], extracted


def is_html(page_key: str) -> bool:
    return doc_type_of(split_page_key(page_key)[1]) in HTML_TYPES
