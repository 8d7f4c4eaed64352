"""A page, what was extracted from it, and how it came to an artist."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress

HTML_TYPES = ("text/html", "application/xhtml+xml")
TEXT_TYPES = (*HTML_TYPES, "text/plain")


def doc_type_of(content_type: str) -> str:
    """The media type of a Content-Type header, in lower case."""
    return content_type.partition(";")[0].strip().lower()


@dataclass(frozen=True)
class Page:
    """One response or saved file. A page with no URL is known by its content."""

    url: str | None = None
    """As it was asked for."""
    body: bytes | None = None
    """As received; `None` if it failed, or was not worth downloading."""
    content_type: str = ""
    """The whole header, with its charset."""
    final_url: str | None = None
    status: int | None = None
    fetched_at: float | None = None
    etag: str | None = None
    last_modified: str | None = None

    @property
    def doc_type(self) -> str:
        return doc_type_of(self.content_type)


class Outcome(StrEnum):
    PENDING = "pending"
    """Not tried yet."""
    KEPT = "kept"
    RETRY = "retry"
    """Failed in a way that may pass, so the next crawl tries again."""
    FAILED = "failed"
    BARRED = "barred"
    """Closed by robots.txt, or at an address that we may not reach."""
    REJECTED = "rejected"
    """Fetched and turned down: not about the artist, a copy, or without text."""
    DROPPED = "dropped"
    """Removed by the user, for good."""


class Origin(StrEnum):
    GIVEN = "given"
    IMPORTED = "imported"
    ARTICLE = "article"
    """The artist's own article on the wiki, or a guess at its title."""
    RELEASE = "release"
    """An album or song article."""
    LINK = "link"
    """A page that an article cites or links to."""
    SEARCH = "search"


@dataclass(frozen=True)
class PageLink:
    """A page as one artist holds it."""

    page_id: int
    url: str | None
    final_url: str | None
    status: int | None
    doc_type: str | None
    origin: Origin
    outcome: Outcome
    reason: str
    """Why it failed or was turned down."""
    source: str
    """The URL of the page that led to it, or the name of the imported file."""


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    kept: bool


@dataclass(frozen=True, slots=True)
class MeasuredBlock:
    """A block with the measures that the published extraction methods decide by."""

    text: str
    words: int
    text_density: float
    link_density: float
    kept: bool


@dataclass(frozen=True)
class Extraction:
    title: str = ""
    block_texts: Sequence[str] = ()
    kept: Sequence[bool] = ()
    link_texts: Sequence[str] = ()
    """The part of each block's text that lies in links."""
    heading_blocks: Sequence[int] = ()
    error: str | None = None
    """Why the page could not be read, in which case it has no blocks."""

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(map(Block, self.block_texts, self.kept))

    @property
    def text(self) -> str:
        return "\n".join(compress(self.block_texts, self.kept))

    @property
    def headings(self) -> list[str]:
        """Those that are kept."""
        return [self.block_texts[block] for block in self.heading_blocks if self.kept[block]]
