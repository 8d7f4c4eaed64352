"""MusicBrainz, which knows obscure artists too: their genres, sites and Wikidata items."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from urllib.parse import quote

from genretui.core.crawling import Choice, LookupResult
from genretui.core.credits import alternatives
from genretui.core.names import artist_key
from genretui.core.pages import Origin, Outcome
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.hosts import MUSICBRAINZ_DELAY, address_of
from genretui.crawl.names import same_name, split_title
from genretui.crawl.sources.candidates import Candidate, usable_url
from genretui.crawl.sources.source import WELL_KNOWN_ARTIST, Context, Inquiry, ask
from genretui.crawl.sources.wiki.namesakes import may_be_one_act

T = TypeVar("T")

_PROSE = ("official homepage", "biography", "interview", "review", "fanpage", "blog", "allmusic")
"""The kinds of link that lead to text about the artist, best first."""
_LINK_SCORE = 4
_MOST_GENRES = 10
_MOST_COMPARED = 6
"""Namesakes whose records are fetched, at a second each, to compare their titles."""
_MOST_CHOICES = 12
_LUCENE_SPECIAL = re.compile(r'["\\]')
_ITEM = re.compile(r"/(Q\d+)$")


@dataclass(frozen=True)
class _Hit:
    id: str
    name: str
    other_names: tuple[str, ...]
    description: str


@dataclass(frozen=True)
class _Record:
    result: LookupResult
    titles: str
    """Of its albums and recordings, if those were asked for."""


class MusicBrainz:
    name = "MusicBrainz"

    def __init__(self, url: str, context: Context) -> None:
        self.url = url
        self._fetcher = context.fetcher
        self._fetcher.paces.expect_limit(url, MUSICBRAINZ_DELAY)
        self._one_at_a_time = asyncio.Lock()

    def is_needed(self, inquiry: Inquiry) -> bool:
        return not inquiry.is_settled

    async def look_up(self, inquiry: Inquiry, stored: LookupResult | None) -> LookupResult:
        result = stored or await self._by_id(inquiry) or await self._by_name(inquiry)
        if result.choices and not inquiry.musicians:
            inquiry.is_undecided = not (stored and inquiry.has_chosen_another(stored))
        inquiry.has_namesakes |= bool(result.choices or result.namesakes)
        if result.record and address_of(result.record) not in inquiry.dropped:
            inquiry.record = result
            inquiry.name = result.credit or inquiry.job.name
            inquiry.links += (
                Candidate(url, Origin.LINK, result.record, _LINK_SCORE - rank / 10)
                for rank, url in enumerate(result.results)
            )
        return result

    async def check(self) -> str:
        if not await self._search(WELL_KNOWN_ARTIST):
            raise FetchError(Outcome.FAILED, f"it does not know {WELL_KNOWN_ARTIST}")
        return f"knows {WELL_KNOWN_ARTIST}"

    async def _by_id(self, inquiry: Inquiry) -> LookupResult | None:
        record = await self._record(inquiry.musicbrainz_id) if inquiry.musicbrainz_id else None
        return record.result if record else None

    async def _by_name(self, inquiry: Inquiry) -> LookupResult:
        name = inquiry.job.name
        names = [name, *alternatives(name)]
        if inquiry.musicians:
            # The wiki has found one of these names. A later one would be a worse answer, and that
            # one is worth a request only to learn of namesakes.
            is_sure = inquiry.name != name and not inquiry.works.has_albums
            found = names.index(inquiry.name)
            names = names[:found] if is_sure else names[: found + 1]
        for other in names:
            hits = await self._search(split_title(other)[0])
            hits = [hit for hit in hits if address_of(self._page(hit.id)) not in inquiry.dropped]
            if not hits:
                continue
            is_wikis = other == inquiry.name and any(not x.is_redirect for x in inquiry.musicians)
            result = await self._choose(hits, inquiry, has_article=is_wikis)
            if other == name or not result.record:
                return result
            is_doubtful = may_be_one_act(name, other)
            return replace(result, credit=other, read_as=hits[0].name if is_doubtful else None)
        return LookupResult()

    async def _choose(
        self, hits: list[_Hit], inquiry: Inquiry, *, has_article: bool
    ) -> LookupResult:
        """Among namesakes, by the user's titles. Never by genre, which is what is being sought."""
        if len(hits) == 1:
            record = None if has_article else await self._record(hits[0].id)
            return record.result if record else LookupResult()
        for hit in hits[:_MOST_COMPARED] if inquiry.works else ():
            record = await self._record(hit.id, with_titles=True)
            if record and inquiry.works.score(record.titles) > 1:
                others = (
                    self._page(other.id) for other in hits[:_MOST_CHOICES] if other is not hit
                )
                return replace(record.result, namesakes=tuple(others))
        if has_article:
            return LookupResult()
        choices = (Choice(self._page(hit.id), hit.name, hit.description) for hit in hits)
        return LookupResult(choices=tuple(choices)[:_MOST_CHOICES])

    async def _search(self, name: str) -> list[_Hit]:
        """Those of that name. The best hit scores 100 even when it has quite another."""
        escaped = _LUCENE_SPECIAL.sub(r"\\\g<0>", name)
        query = quote(f'artist:"{escaped}"', safe="", errors="replace")
        hits = await self._ask(f"artist?query={query}&fmt=json", _hits_in)
        return (
            [hit for hit in hits if artist_key(hit.name) == artist_key(name)]
            or [hit for hit in hits if same_name(hit.name, name)]
            or [hit for hit in hits if any(same_name(other, name) for other in hit.other_names)]
        )

    async def _record(self, artist_id: str, *, with_titles: bool = False) -> _Record | None:
        """None for an id that it does not know. One that was merged leads to the new record."""
        parts = "url-rels+genres" + ("+release-groups+recordings" if with_titles else "")
        try:
            path = f"artist/{quote(artist_id, safe='')}?inc={parts}&fmt=json"
            return await self._ask(path, lambda artist: self._record_in(artist, artist_id))
        except FetchError as error:
            if error.status in (400, 404):
                return None
            raise

    async def _ask(self, path: str, read: Callable[[Any], T]) -> T:
        async with self._one_at_a_time:
            return await ask(self._fetcher, self.url + path, read)

    def _record_in(self, artist: Any, asked_id: str) -> _Record:
        artist["name"].strip()  # An answer with no name is no record.
        links = [
            (relation["type"], url)
            for relation in artist.get("relations") or ()
            if not relation.get("ended")
            and (url := usable_url((relation.get("url") or {}).get("resource")))
        ]
        items = (_ITEM.search(url) for kind, url in links if kind == "wikidata")
        genres = [genre for genre in artist.get("genres") or () if genre.get("count", 1) > 0]
        genres.sort(key=lambda genre: (-genre.get("count", 1), genre["name"]))
        works = (*(artist.get("release-groups") or ()), *(artist.get("recordings") or ()))
        result = LookupResult(
            record=self._page(str(artist.get("id") or asked_id)),
            item=next((found[1] for found in items if found), None),
            genres=tuple(genre["name"].strip() for genre in genres[:_MOST_GENRES]),
            results=tuple(url for wanted in _PROSE for kind, url in links if kind == wanted),
        )
        return _Record(result, "\n".join(work["title"].title() for work in works))

    def _page(self, artist_id: str) -> str:
        """Where a person can read the record."""
        return f"{self.url.removesuffix('ws/2/')}artist/{artist_id}"


def _hits_in(answer: Any) -> list[_Hit]:
    return [
        _Hit(
            artist["id"].strip(),
            artist["name"].strip(),
            _texts(artist.get("sort-name"), *(x.get("name") for x in artist.get("aliases") or ())),
            _description(artist),
        )
        for artist in answer["artists"]
    ]


def _description(artist: Any) -> str:
    place = (artist.get("area") or {}).get("name") or artist.get("country")
    begin = (artist.get("life-span") or {}).get("begin")
    since = begin and f"{'born' if artist.get('type') == 'Person' else 'since'} {begin[:4]}"
    facts = _texts(artist.get("disambiguation"), artist.get("type"), place, since)
    return ", ".join(facts) or "no description"


def _texts(*values: object) -> tuple[str, ...]:
    return tuple(value for value in values if value and isinstance(value, str))
