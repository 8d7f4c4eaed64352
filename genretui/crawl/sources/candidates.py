"""The pages that sources offer: which are worth a request, and in what order."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from genretui.core.errors import InputError
from genretui.core.pages import Origin
from genretui.core.urls import checked_url
from genretui.crawl.http.hosts import address_of, host_of

_SKIPPED = re.compile(
    # Players, shops, catalogues and sites behind a login have no prose for a spider.
    r"(^|\.)(youtube|youtu|vimeo|spotify|deezer|tidal|soundcloud|facebook|instagram|twitter|tiktok"
    r"|threads|pandora|myspace|amazon|itunes\.apple|music\.apple|google|viaf|worldcat|isni|doi"
    r"|wikidata|wikimedia|toolforge|wmflabs|musicbrainz|shazam|qobuz|beatport|songkick|bandsintown"
    r"|linktr|pinterest|linkedin|setlist"
    # These refuse robots, or forbid them in their terms.
    r"|discogs|lastfm|bandcamp|rateyourmusic)(\.com?)?\.\w+$|(^|\.)(x\.com|last\.fm)$"
)
_ARCHIVE = re.compile(
    r"https?://((web\.)?archive\.org/web|(www\.)?(archive\.(today|is|ph|md)|webcitation\.org"
    r"|ghostarchive\.org))/|https?://[^/]+/(web|wayback)/\d{8,14}\w*/(?=https?:)"
)
_INNER_URL = re.compile(r"(?<=/)https?://.+")
_COST_OF_A_REPEAT = 2
"""What a candidate's score loses for each better one on its host."""


@dataclass(frozen=True, slots=True)
class Candidate:
    url: str
    origin: Origin
    source: str
    """The URL of the article or the service that offered it."""
    score: float = 0


def spread(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The best first, but taking turns between hosts. Each URL once; ties keep their order."""
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if not _SKIPPED.search(urlsplit(original_of(candidate.url)).hostname or ""):
            best.setdefault(address_of(original_of(candidate.url)), candidate)
    repeats: Counter[str] = Counter()
    worth = {}
    for candidate in best.values():
        host = host_of(candidate.url).removeprefix("www.")
        # The wiki's own articles are never dead links, so they cost less.
        cost = _COST_OF_A_REPEAT / (2 if candidate.origin is Origin.RELEASE else 1)
        worth[candidate] = candidate.score - cost * repeats[host]
        repeats[host] += 1
    return sorted(worth, key=lambda candidate: -worth[candidate])


def is_archived(url: str) -> bool:
    return bool(_ARCHIVE.match(url))


def original_of(url: str) -> str:
    """The URL that an archived copy was made from, where it shows; or else the URL itself."""
    inner = _INNER_URL.search(url) if is_archived(url) else None
    return (inner and usable_url(inner[0])) or url


def usable_url(url: object) -> str | None:
    """A URL from a service's answer, which may be anything."""
    try:
        return checked_url(url) if isinstance(url, str) and url.isprintable() else None
    except InputError:
        return None
