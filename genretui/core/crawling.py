"""What a crawl tells its listener, and the questions that it leaves for the user."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from genretui.core.errors import InputError
from genretui.core.pages import Outcome

# What a refresh did with a stored page.
UPDATED, UNCHANGED, KEPT_OLD = "updated", "unchanged", "kept_old"
NOT_ASKED = "not asked"
"""In place of a source's URL: the look-up whose `error` says why some source gave no answer."""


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
    slowest: str | None = None
    """Why it takes that long, where one host's `Crawl-delay` is the cause."""
    outcomes: Mapping[Outcome, int] = field(default_factory=dict)
    """Totals for this crawl."""
    visits: tuple[Visit, ...] = ()
    """Since the last report."""
    pages: Mapping[str, int] = field(default_factory=dict)
    """Pages now held, for the artists whose count changed since the last report."""
    notices: tuple[str, ...] = ()
    """Since the last report, such as a host that asked for a pause."""
    refreshed: Mapping[str, int] = field(default_factory=dict)
    """Stored pages that were checked, by `UPDATED`, `UNCHANGED` and `KEPT_OLD`."""
    stated: int = 0
    """Artists for which a catalogue has stated genres."""
    problem: str | None = None
    """Why the crawl failed as a whole, with advice: no name could be looked up."""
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
class DuplicateArtists:
    """Names that lead to one article, and so may be one artist."""

    artists: tuple[str, ...]
    url: str


@dataclass(frozen=True)
class ReadAs:
    """An artist whose name led only to another act."""

    artist: str
    title: str
    """That act's name."""
    url: str


@dataclass(frozen=True)
class Namesakes:
    """An artist that was taken to be one musician, although there are others of its name."""

    artist: str
    url: str
    others: tuple[str, ...]
    """The URLs of their articles."""


@dataclass(frozen=True)
class Hints:
    """What the user's audio files say of an artist, besides its name."""

    musicbrainz_id: str | None = None
    albums: tuple[str, ...] = ()
    tracks: tuple[str, ...] = ()


@dataclass(frozen=True)
class LookupResult:
    """What one source said of a name. Empty if it knew of no such musician."""

    article: str | None = None
    """The URL under which the artist's article is stored."""
    canonical: str | None = None
    """That article's own URL, whichever title led to it."""
    record: str | None = None
    """The URL at which a person can read what a catalogue says of the artist."""
    item: str | None = None
    """The artist's id at Wikidata."""
    results: tuple[str, ...] = ()
    """The URLs that the source offers, best first."""
    genres: tuple[str, ...] = ()
    """As the source states them, best first."""
    choices: tuple[Choice, ...] = ()
    """The musicians who share the name, where nothing tells which is meant."""
    namesakes: tuple[str, ...] = ()
    """The URLs of the other musicians of the name, where something does."""
    credit: str | None = None
    """The name that was found in place of a credit or a sort name."""
    read_as: str | None = None
    """The act that the name led to, where that may be another than the one meant."""
    error: str | None = None
    # What the result was based on. It is out of date once there is more to go on.
    given: tuple[str, ...] = ()
    """The URLs that the user had given."""
    musicbrainz_id: str | None = None
    works: str | None = None
    """A digest of the titles in the user's files. Only a result from format 1 has none."""

    def to_json(self) -> str:
        return json.dumps(
            {name: value for name, value in asdict(self).items() if value or name == "choices"}
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Empty fields may be missing, except `choices`, by which a look-up is known."""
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
