"""What a crawl tells its listener, and the questions that it leaves for the user."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from genretui.core.errors import InputError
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
class StatedGenre:
    """A genre that a source gives for an artist, in the source's own spelling."""

    genre: str
    source: str
    """The URL of the page or of the record at MusicBrainz, or the name of an imported file."""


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
class LookupResult:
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
    genres: tuple[str, ...] = ()
    """As the source states them, best first."""
    record: str | None = None
    """The URL at which a person can read what the source says of the artist."""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Fields that later versions added may be missing."""
        try:
            stored = json.loads(text)
            choices = tuple(Choice(*_texts(list(one.values()))) for one in stored.pop("choices"))
            fields = {name: _like(getattr(cls, name), stored[name]) for name in stored}
            return cls(**fields, choices=choices)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError("a look-up is not in the form that `dump` writes") from None


def _like(default: object, value: object) -> Any:
    """A stored field, which is a list of texts or a text according to its default."""
    if isinstance(default, tuple):
        return _texts(value)
    return None if value is None else _texts([value])[0]


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError
    return tuple(values)


@dataclass(frozen=True)
class StoredPage:
    """A page with text that an artist holds, or has dropped."""

    artist_id: int
    artist: str
    url: str | None
    final_url: str | None
    page_key: str
    dropped: bool
