"""What a crawl tells its listener, and the questions that it leaves for the user."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from genretui.core.pages import Outcome


@dataclass(frozen=True)
class Visit:
    """One line of the crawl's log."""

    artist: str
    url: str
    outcome: Outcome
    status: int | None
    reason: str


@dataclass(frozen=True)
class CrawlProgress:
    """Sent a few times a second, and returned when the crawl ends."""

    done: int = 0
    total: int = 0
    """An estimate, which falls as artists run out of candidates; equal to `done` at the end."""
    rate: float = 0.0
    """Pages a second, lately."""
    seconds_left: float | None = None
    outcomes: Mapping[Outcome, int] = field(default_factory=dict)
    """Totals for this crawl."""
    visits: tuple[Visit, ...] = ()
    """Since the last report."""
    pages: Mapping[str, int] = field(default_factory=dict)
    """Pages now held, for the artists whose count changed since the last report."""
    notices: tuple[str, ...] = ()
    """Since the last report, such as a host that asked for a pause."""
    stopped: bool = False
    """The crawl ended early, on request."""
    offline: bool = False
    """No host could be reached, not even the wiki, as when there is no network."""


@dataclass(frozen=True)
class Choice:
    url: str
    title: str
    description: str


@dataclass(frozen=True)
class Ambiguity:
    """A name that several musicians share. Giving the artist one of the URLs settles it."""

    artist: str
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Twins:
    """Names that lead to one article, and so may be one artist."""

    artists: tuple[str, ...]
    url: str


@dataclass(frozen=True)
class Finding:
    """What a wiki or a search engine said of a name. Empty if it knew of no such musician."""

    article: str | None = None
    """The URL under which the artist's article is stored."""
    canonical: str | None = None
    """That article's own URL, whichever title led to it."""
    choices: tuple[Choice, ...] = ()
    """The musicians who share the name."""
    given: tuple[str, ...] = ()
    """The URLs that the user had given by then. A later one settles the choice."""
    results: tuple[str, ...] = ()
    """From a search engine, best first."""


@dataclass(frozen=True)
class Holding:
    """A page with text that an artist holds, or has dropped."""

    artist_id: int
    artist: str
    url: str | None
    final_url: str | None
    page_key: str
    dropped: bool
